// Redirects, and what became of the rows of a redirect map.

const MAP_RESULTS = {
  "as-mapped": { name: "As mapped", tone: "good" },
  failed: { name: "Not as mapped", tone: "error" },
  "not-evaluated": { name: "Not evaluated", tone: "notice" },
};

function mapResult({ mapResult: result, mappedUrl, mapRemark }) {
  if (!result) return null;
  const { tone, name } = MAP_RESULTS[result];
  return [
    badge(tone, name),
    result !== "as-mapped" && [h("div", pageLink(mappedUrl)), detail(capitalised(mapRemark))],
  ];
}

function redirectTraits({ chain, inBrowser, problem }) {
  return [
    chain.length > 1 && "chain",
    chain.some(({ statusCode }) => statusCode !== 301 && statusCode !== 308) && "temporary",
    inBrowser && "in the browser",
    problem && "broken",
  ];
}

function destination({ redirectsTo, chain, inBrowser, problem }) {
  const hop = ({ url, statusCode }) => detail(`through ${shortUrl(url)} (${statusCode})`);
  return [
    redirectsTo && pageLink(redirectsTo),
    chain.slice(1).map(hop),
    inBrowser && detail("by a refresh tag or a script"),
    problem && detail(`It ${problem}.`),
  ];
}

function codeColumn(title, key) {
  const cell = (row) => key(row) > 0 && statusBadge({ status: String(key(row)) });
  return { title, kind: "narrow", key, cell };
}

function redirectsView() {
  const rows = report.redirects;
  const hasMap = Boolean(crawl.options.redirectMapId);
  const columns = [
    urlColumn("From", (row) => row.url),
    codeColumn("Status", (row) => row.statusCode),
    { title: "To", key: (row) => row.redirectsTo, cell: destination },
    codeColumn("Ends in", (row) => row.finalStatusCode),
    numberColumn("Hops", (row) => (row.inBrowser ? 1 : row.chain.length)),
    numberColumn("Links in", (row) => linkCount(row.url)),
    hasMap && [
      { title: "Redirect map", key: (row) => MAP_RESULTS[row.mapResult]?.name, cell: mapResult },
      { title: "Map says", value: (row) => row.mappedUrl },
      { title: "Remark", value: (row) => row.mapRemark },
    ],
  ];
  const filters = [
    { name: "status", all: "All statuses", values: (row) => [String(row.statusCode)] },
    { name: "show", all: "All kinds", values: redirectTraits },
    {
      name: "map",
      all: "Mapped or not",
      label: (id) => MAP_RESULTS[id]?.name ?? id,
      values: (row) => [row.mapResult],
    },
  ];
  const text = (row) => [row.url, row.redirectsTo, row.mappedUrl];
  const figure = ([map, { name, tone }]) => ({
    value: totals.mapResults[map] ?? 0,
    label: name,
    tone,
    href: href("redirects", { map }),
  });
  return [
    heading(
      "Redirects",
      `Each URL that redirects${hasMap ? ", or should by the redirect map" : ""}. Those that fail come first, and then the longest chains.`,
      h("span", sampleNote(rows.length, totals.redirects, "redirect", "xlsx")),
    ),
    hasMap && figures(Object.entries(MAP_RESULTS).map(figure)),
    h("div.card", listing({ rows, columns, filters, text, noun: "redirect" })),
  ];
}
