// Lists that can be searched, filtered and sorted.

const ROWS_AT_ONCE = 100;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * A column has a `title`, a `cell(row)`, a `kind` (wide, narrow, number, text) and maybe a sort
 * `key(row)`. Its `value(row)`, or else its key, is what a copy gets. One with no cell is only there.
 */
function tableRow(columns, row) {
  const cell = (column) =>
    h(`td.${column.kind ?? "wide"}`, { "data-label": column.title }, column.cell(row));
  return h("tr", columns.map(cell));
}

const shownColumns = (columns) => present(columns).filter(({ cell }) => cell);

function numberColumn(title, key, format = number) {
  return { title, kind: "number", key, cell: (row) => key(row) != null && format(key(row)) };
}

function textColumn(title, key) {
  return {
    title,
    kind: "text",
    key,
    cell: (row) => key(row) && h("div", { title: key(row) }, key(row)),
  };
}

function urlColumn(title, key, kind = "wide") {
  return { title, kind, key, cell: (row) => key(row) && h("div", pageLink(key(row))) };
}

function plainTable(columns, rows, noun) {
  const shown = shownColumns(columns);
  const head = shown.map(({ kind, title }) => h(`th.${kind ?? ""}`, { scope: "col" }, title));
  const body = rows.map((row) => tableRow(shown, row));
  return h(
    "div.flush",
    h("table.rows", h("thead", h("tr", head)), h("tbody", body)),
    h(
      "div.more",
      copyButtons(columns, () => rows, noun),
    ),
  );
}

/** `order` is a column's title, after a "-" for descending. Rows with no value come last. */
function sorted(rows, columns, order) {
  const column = columns.find(({ title }) => title === order.replace(/^-/, ""));
  if (!column?.key) return rows;
  const sign = order.startsWith("-") ? -1 : 1;
  return [...rows].sort((first, second) => {
    const [a, b] = [column.key(first), column.key(second)];
    if (a == null || b == null) return (a == null) - (b == null);
    return sign * (typeof a === "string" ? collator.compare(a, b) : a - b);
  });
}

/**
 * A filter has a `name` in the URL, a label for `all`, and the `values(row)` that a row has. One that
 * `isLinkedOnly` has too many for a menu, and shows only where a link has set it.
 */
function filterMenu(filter, rows, chosen, choose) {
  const values = new Set(filter.isLinkedOnly ? [] : rows.flatMap(filter.values).filter(Boolean));
  if (chosen) values.add(chosen);
  if (values.size < 2 && !chosen) return null;
  const options =
    filter.order?.filter((value) => values.has(value)) ?? [...values].sort(collator.compare);
  const menu = h(
    "select",
    { name: filter.name, "aria-label": capitalised(filter.name), change: () => choose(menu.value) },
    h("option", { value: "" }, filter.all),
    options.map((value) => h("option", { value }, (filter.label ?? capitalised)(value))),
  );
  menu.value = chosen;
  return menu;
}

const searchable = (text) => text.normalize("NFC").toLowerCase();

/**
 * Its state lives in the URL, under `prefix` where a view has several. `text(row)` is what search
 * looks in.
 */
class Listing {
  constructor({ rows, columns, filters = [], text, noun, prefix = "" }) {
    Object.assign(this, { rows, text, noun, prefix, allColumns: columns });
    this.columns = shownColumns(columns);
    this.filters = present(filters);
    this.state = currentRoute().params;
    this.limit = history.state?.[`${prefix}rows`] ?? ROWS_AT_ONCE;
    this.status = h("span", { role: "status" });
    this.body = h("tbody");
    this.heads = this.columns.map((column) => this.head(column));
    this.more = h(
      "div.more",
      h("button", { type: "button", click: () => this.showMore() }, "Show more"),
    );
    this.element = h(
      "div.listing.flush",
      { expand: () => this.draw(Infinity) },
      this.controls(),
      h("div.scroll", h("table.rows", h("thead", h("tr", this.heads)), this.body)),
      this.more,
    );
    this.draw();
  }

  get(name) {
    return this.state.get(this.prefix + name) ?? "";
  }

  set(name, value) {
    this.state.set(this.prefix + name, value);
    remember(this.prefix + name, value);
    this.show(ROWS_AT_ONCE);
  }

  show(limit) {
    keepInHistory({ [`${this.prefix}rows`]: limit });
    this.draw(limit);
  }

  head({ title, kind, key }) {
    const [first, second] = kind === "number" ? [`-${title}`, title] : [title, `-${title}`];
    const click = () => this.set("sort", this.get("sort") === first ? second : first);
    const label = key ? h("button", { type: "button", click }, title) : title;
    return h(`th.${kind ?? ""}`, { scope: "col" }, label);
  }

  controls() {
    const search = h("input", {
      type: "search",
      value: this.get("q"),
      placeholder: `Search ${plural(this.noun)} (press /)`,
      "aria-label": `Search ${plural(this.noun)}`,
      input: () => this.set("q", search.value),
    });
    const menus = this.filters.map((filter) =>
      filterMenu(filter, this.rows, this.get(filter.name), (value) => this.set(filter.name, value)),
    );
    this.order = h(
      "select.order",
      { "aria-label": "Order", change: () => this.set("sort", this.order.value) },
      h("option", { value: "" }, "Default order"),
      this.columns
        .filter(({ key }) => key)
        .map(({ title }) => [
          h("option", { value: title }, `${title} ↑`),
          h("option", { value: `-${title}` }, `${title} ↓`),
        ]),
    );
    const copy = copyButtons(this.allColumns, () => this.matches(), this.noun);
    return h("div.controls", search, menus, this.order, this.status, copy);
  }

  /** The rows that search and filters let through, in the chosen order. */
  matches() {
    const words = searchable(this.get("q")).split(/\s+/).filter(Boolean);
    const active = this.filters.filter(({ name }) => this.get(name));
    const rows = this.rows.filter((row) => {
      const written = words.length ? this.text(row).join(" ") : "";
      const text = searchable(`${written} ${readable(written)}`);
      return (
        words.every((word) => text.includes(word)) &&
        active.every(({ name, values }) => values(row).includes(this.get(name)))
      );
    });
    return sorted(rows, this.columns, this.get("sort"));
  }

  showMore() {
    const first = this.limit;
    this.show(first + ROWS_AT_ONCE);
    this.body.rows[first]?.querySelector("a")?.focus();
  }

  draw(limit = this.limit) {
    this.limit = limit;
    const order = this.get("sort");
    const rows = this.matches();
    this.body.replaceChildren(...rows.slice(0, limit).map((row) => tableRow(this.columns, row)));
    if (!rows.length) {
      this.body.append(
        h("tr", h("td.muted", { colspan: this.columns.length }, `No ${plural(this.noun)}.`)),
      );
    }
    this.more.hidden = rows.length <= limit;
    const all = counted(this.rows.length, this.noun);
    this.status.textContent =
      rows.length < this.rows.length ? `${number(rows.length)} of ${all}` : all;
    this.order.value = order;
    this.columns.forEach(({ title }, i) => {
      const direction = order === title ? "ascending" : "descending";
      if (order.replace(/^-/, "") === title) this.heads[i].setAttribute("aria-sort", direction);
      else this.heads[i].removeAttribute("aria-sort");
    });
  }
}

const listing = (spec) => new Listing(spec).element;
