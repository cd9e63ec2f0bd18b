// The list of URLs, with the columns of `export table`.

const statusBadge = ({ status }) => badge(statusTone(status), statusLabel(status));
const yesOrNo = (value) => (value == null ? null : value ? "Yes" : "No");

const NOT_INDEXABLE = {
  status: "not a 200",
  redirect: "redirects",
  robots: "disallowed",
  noindex: "noindex",
  canonical: "canonicalised",
};

const indexability = (page) =>
  page.indexable ? "Yes" : `No: ${NOT_INDEXABLE[page.indexabilityReason]}`;
const extractions = crawl.options.extractions.map(({ name }) => name);
const extractedOf = ({ extracted }, name) =>
  Object.hasOwn(extracted, name) ? extracted[name] : null;

function pageTraits(page) {
  return [
    page.indexable ? "indexable" : "not indexable",
    page.issues.length ? "with issues" : "without issues",
    page.inSitemap === false && "not in a sitemap",
    page.renderFailed && "render failed",
    Object.keys(page.blockingRules).length > 0 && "blocked for an agent",
  ];
}

/** The URL of each directory that it is in. */
function directoriesOf({ url }) {
  const parts = url.split("?")[0].split("/").slice(0, -1);
  return parts.slice(2).map((_, i) => `${parts.slice(0, i + 3).join("/")}/`);
}

function countColumn(title, key, tone) {
  return {
    ...numberColumn(title, key),
    cell: (row) => (key(row) ? h(`b.toned.${tone}`, number(key(row))) : muted("0")),
  };
}

const gradeColumns = SEVERITIES.map((severity) =>
  countColumn(capitalised(plural(severity)), (row) => row[plural(severity)], severity),
);

function pageColumns() {
  const narrow = (title, key) => ({ title, kind: "narrow", key, cell: key });
  return [
    urlColumn("URL", (page) => page.url),
    { title: "Status", kind: "narrow", key: (page) => page.status, cell: statusBadge },
    narrow("Indexable", indexability),
    textColumn("Title", (page) => page.title),
    hasClicks && numberColumn("Clicks", (page) => page.clicks),
    gradeColumns,
    extractions.map((name) => textColumn(`Extracted: ${name}`, (page) => extractedOf(page, name))),
    numberColumn("Depth", (page) => page.depth),
    numberColumn("Links in", (page) => page.inlinks),
    numberColumn("Links out", (page) => page.outlinks),
    numberColumn(
      "Link score",
      (page) => page.linkScore,
      (score) => score.toFixed(1),
    ),
    numberColumn("Words", (page) => page.wordCount),
    hasClicks && numberColumn("Impressions", (page) => page.impressions),
    narrow("In sitemap", (page) => yesOrNo(page.inSitemap)),
    numberColumn(
      "Needs JS",
      (page) => page.scriptShare,
      (share) => `${share}%`,
    ),
    numberColumn(
      "Time",
      (page) => page.responseTimeMs,
      (time) => `${number(time)} ms`,
    ),
    textColumn("Description", (page) => page.description),
    textColumn("H1", (page) => page.h1),
    narrow("Type", (page) => page.contentType),
    urlColumn("Canonical", (page) => page.canonical, "text"),
    urlColumn("Redirects to", (page) => page.redirectsTo, "text"),
  ];
}

function pagesView() {
  const rules = (page) =>
    Object.entries(page.blockingRules).map(([agent, rule]) => `${agent}: ${rule}`);
  const filters = [
    { name: "status", all: "All statuses", label: statusLabel, values: (page) => [page.status] },
    { name: "depth", all: "All depths", values: (page) => [depthLabel(page.depth)] },
    { name: "show", all: "All kinds", values: pageTraits },
    {
      name: "directory",
      all: "All directories",
      label: shortUrl,
      values: directoriesOf,
      isLinkedOnly: true,
    },
    { name: "rule", all: "Blocked or not", label: String, values: rules, isLinkedOnly: true },
  ];
  const rows = [...pageList].sort((a, b) => b.clicks - a.clicks || (a.url < b.url ? -1 : 1));
  const text = (page) => [
    page.url,
    page.title,
    page.raw?.title,
    page.h1,
    ...Object.values(page.extracted),
  ];
  return [
    heading(
      "Pages",
      "Each URL that the crawl asked for or was led to. The table scrolls sideways.",
      h("span", sampleNote(rows.length, totals.urls, "URL", "table")),
    ),
    h("div.card.pinned", listing({ rows, columns: pageColumns(), filters, text, noun: "page" })),
  ];
}
