// What is new, fixed or changed since the last whole crawl.

const FIELD_NAMES = {
  page: "In the crawl",
  statusCode: "Status",
  indexabilityReason: "Why not indexable",
  h1: "H1",
  wordCount: "Words",
  inlinks: "Links in",
  outlinks: "Links out",
};

function fieldName(field) {
  if (field.startsWith("extracted.")) return field.replace("extracted.", "Extracted: ");
  return FIELD_NAMES[field] ?? evidenceLabel(field);
}

/** The values before and after, as text. */
function valuesIn({ field, before, after }) {
  const text = (value) => (typeof value === "boolean" ? yesOrNo(value) : String(value ?? ""));
  return [before, after].map((value) => text(field === "page" ? value !== null : value));
}

function differenceColumns() {
  const side = (title, i) => ({
    title,
    value: (row) => valuesIn(row)[i],
    cell: (row) => difference(...valuesIn(row))[i],
  });
  const name = ({ field }) => fieldName(field);
  return [
    { title: "What", kind: "narrow", key: name, cell: name },
    side("Before", 0),
    side("Now", 1),
  ];
}

function differencesCard(url) {
  const rows = differencesAt(url);
  return (
    rows.length > 0 &&
    card("Since the last whole crawl", "", plainTable(differenceColumns(), rows, "change"))
  );
}

function changedValuesCard() {
  const columns = [urlColumn("URL", (row) => row.url), differenceColumns()];
  const filters = [
    { name: "field", all: "All values", label: fieldName, values: (row) => [row.field] },
  ];
  const text = (row) => [row.url, ...valuesIn(row)];
  const rows = [...differences].sort((a, b) => collator.compare(a.url, b.url));
  return card(
    "What changed on pages",
    [
      "Only what both crawls saw is compared. ",
      sampleNote(rows.length, comparison.differenceCount, "change", "diff"),
    ],
    rows.length
      ? listing({ rows, columns, filters, text, noun: "change", prefix: "values-" })
      : h("p.muted", "Nothing."),
  );
}

function fateCard(title, meaning, rows, total, prefix) {
  const cut = rows.length < total && ` These are ${number(rows.length)} of ${number(total)}.`;
  const list = rows.length ? findingListing(rows, { prefix }) : h("p.muted", "None.");
  const section = card(title, [meaning, cut], list);
  section.id = prefix.slice(0, -1);
  return section;
}

function changesView() {
  if (!comparison) {
    return heading(
      "Changes",
      "There is no earlier whole crawl of these seeds to compare with: one that finished, read its seeds and hit no limit. After such a crawl, the next report shows what is new and what is fixed.",
    );
  }
  const { earlier, newCount, fixedCount, noLongerAppliesCount, notRechecked } = comparison;
  const withFate = (name) => goneFindings.filter(({ fate }) => fate === name);
  return [
    heading("Changes", `Compared with the whole crawl of ${moment(earlier.createdAt)}.`),
    banners(),
    figures([
      { value: newCount, label: "New", tone: "error", href: href("findings", { age: "new" }) },
      { value: fixedCount, label: "Fixed", tone: "good" },
      { value: noLongerAppliesCount, label: "No longer applies" },
      {
        value: findingCount - newCount,
        label: "Still there",
        href: href("findings", { age: "old" }),
      },
      { value: notRechecked, label: "Not checked again" },
    ]),
    fateCard(
      "New",
      "The earlier crawl did not have them.",
      findings.filter(({ isNew }) => isNew),
      newCount,
      "new-",
    ),
    fateCard(
      "Fixed",
      "A finding counts as fixed only where this crawl came back and ran its check again.",
      withFate("Fixed"),
      fixedCount,
      "fixed-",
    ),
    fateCard(
      "No longer applies",
      "The page is gone or no longer indexable, so the finding went away without a fix.",
      withFate("No longer applies"),
      noLongerAppliesCount,
      "gone-",
    ),
    changedValuesCard(),
  ];
}

function changesCard() {
  return card(
    "Since the last whole crawl",
    moment(comparison.earlier.createdAt),
    facts(
      [
        ["New findings", number(comparison.newCount)],
        ["Fixed", number(comparison.fixedCount)],
        ["No longer applies", number(comparison.noLongerAppliesCount)],
        ["Not checked again", comparison.notRechecked > 0 && number(comparison.notRechecked)],
      ],
      "figures-right",
    ),
    h("p.end", h("a", { href: href("changes") }, "What changed")),
  );
}
