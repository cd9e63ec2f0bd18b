// The list of URLs, and all that is known of one.

const titleOf = (page) => (page.rendered ?? page.raw)?.title ?? "";
const statusBadge = (page) => badge(statusTone(page.status), statusLabel(page.status));

function numberColumn(title, key, unit = "") {
  return { title, kind: "number", key, cell: (row) => key(row) != null && number(key(row)) + unit };
}

function pageTraits(page) {
  return [
    page.exclusion ? "not indexable" : "indexable",
    page.issues.length ? "with issues" : "without issues",
    page.renderFailed && "render failed",
    page.blockedAgents.length > 0 && "blocked for an agent",
  ];
}

function pagesView() {
  const columns = [
    {
      title: "Page",
      key: (page) => page.url,
      cell: (page) => [pageLink(page.url), detail(titleOf(page))],
    },
    { title: "Status", kind: "narrow", key: (page) => page.status, cell: statusBadge },
    numberColumn("Issues", (page) => page.issues.length),
    numberColumn("Depth", (page) => page.depth),
    numberColumn("Links in", (page) => page.inlinkCount),
    numberColumn("Words", (page) => (page.rendered ?? page.raw)?.words),
    numberColumn("Needs JS", (page) => page.scriptShare, "%"),
    numberColumn("Time", (page) => page.responseTimeMs, " ms"),
  ];
  const filters = [
    { name: "status", all: "All statuses", label: statusLabel, values: (page) => [page.status] },
    { name: "depth", all: "All depths", values: (page) => [depthLabel(page.depth)] },
    { name: "show", all: "All kinds", values: pageTraits },
  ];
  const rows = [...report.pages].sort((a, b) => (a.url < b.url ? -1 : 1));
  const text = (page) => [page.url, titleOf(page), page.raw?.title];
  return [
    heading(
      "Pages",
      "Each URL that the crawl asked for or was led to.",
      h("span", sampleNote(rows.length, totals.urls, "URL", "observations")),
    ),
    h("div.card", listing({ rows, columns, filters, text, noun: "page" })),
  ];
}

function passesCard({ raw, rendered, renderFailed }) {
  const fields = {
    title: "Title",
    description: "Description",
    h1: "H1",
    canonical: "Canonical",
    robots: "Robots",
    words: "Words",
    links: "Links",
  };
  const row = ([field, name]) => {
    const before = String(raw[field]);
    const sides = rendered
      ? difference(before, String(rendered[field]))
      : [before || muted("(none)")];
    return h(
      "tr",
      h("th", { scope: "row" }, name),
      sides.map((side) => h("td", side)),
    );
  };
  const head = present(["Raw HTML", rendered && "Rendered"]).map((name) =>
    h("th", { scope: "col" }, name),
  );
  const unrendered = renderFailed ? "The render failed." : "It was not rendered.";
  return card(
    "What the page says",
    rendered ? "Before and after its scripts ran" : unrendered,
    h(
      "table.passes.flush",
      h("thead", h("tr", h("th"), head)),
      h("tbody", Object.entries(fields).map(row)),
    ),
  );
}

function responseCard(page) {
  const blocked = page.blockedAgents;
  return card(
    "Facts",
    "",
    facts([
      ["Status", statusBadge(page)],
      ["Redirects to", page.redirectsTo && pageLink(page.redirectsTo)],
      ["Error", page.error],
      ["Indexable", page.exclusion ? `No: ${page.exclusion}` : "Yes"],
      ["Depth", page.depth ?? "Not linked"],
      ["Time", page.responseTimeMs != null && `${number(page.responseTimeMs)} ms`],
      ["Type", page.contentType],
      ["Size", page.bodyBytes > 0 && bytes(page.bodyBytes)],
      ["Needs JS", page.scriptShare != null && `${page.scriptShare}% of its words`],
      ["Blocked for", blocked.length === totals.agents.length ? "All agents" : blocked.join(", ")],
    ]),
  );
}

function pageFindingsCard(page) {
  const entries = [...page.issues]
    .sort((a, b) => a - b)
    .map((index) => {
      const issue = issues[index];
      const title = h(
        "p.inline",
        badge(issue.severity),
        h("a.name", { href: issueHref(issue) }, issue.check.summary),
      );
      const own = issue.sample.filter(({ url }) => url === page.url);
      const details = own.map((finding) => [
        finding.message !== issue.check.summary && h("p", finding.message),
        evidenceOf(finding),
      ]);
      return h(
        "div.finding",
        title,
        own.length ? details : detail("Its evidence is not in this report's sample."),
      );
    });
  return card("Findings", "", entries.length ? entries : h("p.muted", "None on this URL."));
}

function inlinksCard({ inlinks, inlinkCount }) {
  const entry = ({ source, text, isJsOnly }) =>
    h(
      "li",
      pageLink(source),
      isJsOnly && [" ", badge("warning", "Script only")],
      detail(text && `“${text}”`),
    );
  const shown = inlinks.length < inlinkCount ? `; here are ${inlinks.length}` : "";
  return card(
    "Links to it",
    inlinkCount
      ? `From ${counted(inlinkCount, "page")}${shown}`
      : "No other crawled page links here.",
    inlinkCount > 0 && h("ul.plain-list", inlinks.map(entry)),
  );
}

function pageView(params) {
  const page = pages.get(params.get("url"));
  if (!page) return null;
  return [
    heading(
      titleOf(page) || shortUrl(page.url),
      h("span.inline", h("span.url", page.url), h("span.small", webLink(page.url, "Open"))),
    ),
    h(
      "div.split",
      h("div.stack", page.raw && passesCard(page), pageFindingsCard(page)),
      h("div.stack", responseCard(page), inlinksCard(page)),
    ),
  ];
}
