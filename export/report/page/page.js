// All that is known of one URL, be it a page, a resource or the target of a link.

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

function pageFacts(page) {
  const blocked = Object.keys(page.blockingRules);
  return [
    ["Status", statusBadge(page)],
    ["Error", page.fetchError],
    ["Indexable", indexability(page)],
    ["In sitemap", yesOrNo(page.inSitemap)],
    [
      "Clicks",
      page.clicks != null &&
        `${number(page.clicks)}, of ${counted(page.impressions, "impression")}`,
    ],
    ["Depth", page.depth ?? "Not linked"],
    ["Links in", counted(page.inlinks, "page")],
    ["Links out", counted(page.outlinks, "page")],
    ["Link score", page.linkScore.toFixed(1)],
    ["Time", page.responseTimeMs != null && `${number(page.responseTimeMs)} ms`],
    ["Type", page.contentType],
    ["Size", page.bodyBytes > 0 && bytes(page.bodyBytes)],
    ["Needs JS", page.scriptShare != null && `${page.scriptShare}% of its words`],
    ["Blocked for", blocked.length === totals.agents.length ? "All agents" : blocked.join(", ")],
    ...extractions.map((name) => [name, extractedOf(page, name)]),
  ];
}

function resourceFacts(resource) {
  return [
    ["Status", resourceStatus(resource)],
    ["Error", resource.fetchError],
    ["Kind", capitalised(resource.kind)],
    ["Type", resource.contentType],
    ["Size", resource.bytes != null && bytes(resource.bytes)],
    ["Used on", counted(resource.pageCount, "page")],
  ];
}

function factsCard(url) {
  const [page, resource, redirect] = [pageAt(url), resourceAt(url), redirectAt(url)];
  const target = redirect?.redirectsTo ?? page?.redirectsTo;
  const list = facts([
    ...(page ? pageFacts(page) : resource ? resourceFacts(resource) : []),
    ["Redirects to", target && pageLink(target)],
    ["Redirect map", redirect && mapResult(redirect)],
  ]);
  return card(
    "Facts",
    "",
    list.childElementCount ? list : h("p.muted", "It is not a page of this crawl."),
  );
}

function findingEntry(finding) {
  return h(
    "div.finding",
    h(
      "p.inline",
      badge(finding.severity),
      h("a.name", { href: findingHref(finding) }, finding.check.summary),
      newBadge(finding),
    ),
    finding.message !== finding.check.summary && h("p", finding.message),
    evidenceOf(finding),
  );
}

function urlFindingsCard(url) {
  const listed = findingsAt(url);
  const unlisted = [...(pageAt(url)?.issues ?? [])]
    .sort((a, b) => a - b)
    .map((index) => issues[index])
    .filter((issue) => !listed.some((finding) => finding.issue === issue))
    .map((issue) =>
      h(
        "div.finding",
        h(
          "p.inline",
          badge(issue.severity),
          h("a.name", { href: issueHref(issue) }, issue.check.summary),
        ),
        detail("Its evidence is not in this report's sample."),
      ),
    );
  const entries = [
    ...listed.map(findingEntry),
    ...unlisted,
    ...goneFindingsAt(url).map(findingEntry),
  ];
  return card("Findings", "", entries.length ? entries : h("p.muted", "None on this URL."));
}

function pageView(params) {
  const url = params.get("url") ?? "";
  if (!isKnown(url)) return null;
  const page = pageAt(url);
  return [
    heading(
      page?.title || shortUrl(url),
      h("span.inline", h("span.url", readable(url)), h("span.small", webLink(url, "Open"))),
    ),
    h(
      "div.split",
      h("div.stack", page?.raw && passesCard(page), differencesCard(url), urlFindingsCard(url)),
      factsCard(url),
    ),
    linkCount(url) > 0
      ? sourcesCard(page || !resourceAt(url) ? "Links to it" : "Pages that use it", [url])
      : page && card("Links to it", "No other crawled page links here."),
  ];
}
