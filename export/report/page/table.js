// Lists that can be searched, filtered and sorted.

const ROWS_AT_ONCE = 100;
const collator = new Intl.Collator("en", { numeric: true });

/** A column has a `title`, a `cell(row)`, a `kind` (wide, narrow, number) and maybe a sort `key(row)`. */
function tableRow(columns, row) {
  const cell = (column) =>
    h(`td.${column.kind ?? "wide"}`, { "data-label": column.title }, column.cell(row));
  return h("tr", columns.map(cell));
}

function plainTable(columns, rows) {
  const head = columns.map(({ kind, title }) => h(`th.${kind ?? ""}`, { scope: "col" }, title));
  const body = rows.map((row) => tableRow(columns, row));
  return h("table.rows.flush", h("thead", h("tr", head)), h("tbody", body));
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

/** A filter has a `name` in the URL, a label for `all`, and the `values(row)` that a row has. */
function filterMenu(filter, rows, chosen, choose) {
  const values = new Set(rows.flatMap(filter.values).filter(Boolean));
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

/** Its state lives in the URL, so a view has at most one. `text(row)` is what search looks in. */
class Listing {
  constructor({ rows, columns, filters = [], text, noun }) {
    Object.assign(this, { rows, columns, filters, text, noun });
    this.state = currentRoute().params;
    this.limit = ROWS_AT_ONCE;
    this.status = h("span", { role: "status" });
    this.body = h("tbody");
    this.heads = columns.map((column) => this.head(column));
    this.more = h(
      "div.more",
      h("button", { type: "button", click: () => this.showMore() }, "Show more"),
    );
    this.element = h(
      "div.listing.flush",
      { expand: () => this.draw(Infinity) },
      this.controls(),
      h("table.rows", h("thead", h("tr", this.heads)), this.body),
      this.more,
    );
    this.draw();
  }

  get(name) {
    return this.state.get(name) ?? "";
  }

  set(name, value) {
    this.state.set(name, value);
    remember(name, value);
    this.draw(ROWS_AT_ONCE);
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
      placeholder: `Search ${this.noun}s (press /)`,
      "aria-label": `Search ${this.noun}s`,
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
    return h("div.controls", search, menus, this.order, this.status);
  }

  matches() {
    const words = this.get("q").toLowerCase().split(/\s+/).filter(Boolean);
    const active = this.filters.filter(({ name }) => this.get(name));
    return this.rows.filter((row) => {
      const text = words.length ? this.text(row).join(" ").toLowerCase() : "";
      return (
        words.every((word) => text.includes(word)) &&
        active.every(({ name, values }) => values(row).includes(this.get(name)))
      );
    });
  }

  showMore() {
    const first = this.limit;
    this.draw(first + ROWS_AT_ONCE);
    this.body.rows[first]?.querySelector("a")?.focus();
  }

  draw(limit = this.limit) {
    this.limit = limit;
    const order = this.get("sort");
    const rows = sorted(this.matches(), this.columns, order);
    this.body.replaceChildren(...rows.slice(0, limit).map((row) => tableRow(this.columns, row)));
    if (!rows.length) {
      this.body.append(
        h("tr", h("td.muted", { colspan: this.columns.length }, `No ${this.noun}s.`)),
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
