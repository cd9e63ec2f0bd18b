// Issues: the findings of one check, with those that follow from them. Wherever an issue is shown,
// its number is that of all these findings, as in the terminal's summary.

const placeName = ({ rule, urlPattern }) => rule ?? shortUrl(urlPattern);

function newInIssue({ newCount, count }) {
  return (
    newCount > 0 && [" ", badge("notice", newCount < count ? `${number(newCount)} new` : "New")]
  );
}

/** The largest of the sections of the site that an issue is in. */
function placesLine(issue) {
  const { places } = issue;
  const [{ exampleUrls, rule }] = places;
  if (places.length === 1 && !rule && exampleUrls.length <= 2) {
    return exampleUrls.map((url, i) => [i > 0 && ", ", pageLink(url)]);
  }
  const place = (one, i) => [
    i > 0 && ", ",
    h(
      "a.url",
      { href: issueHref(issue, places.length > 1 && { place: placeName(one) }) },
      placeName(one),
    ),
  ];
  return [
    places.slice(0, 3).map(place),
    places.length > 3 && muted(` and ${number(places.length - 3)} more`),
  ];
}

/** What follows from an issue, summed over its places. */
function consequencesOf({ places }) {
  const byCheck = groupedBy(
    places.flatMap((place) => place.consequences),
    ({ checkId }) => checkId,
  );
  return [...byCheck.values()].map((parts) => ({
    ...parts[0],
    count: sum(parts, ({ count }) => count),
  }));
}

/** What its number is made of, where that is not plain. */
function makeUpOf(issue) {
  const consequences = consequencesOf(issue);
  const grades = issue.severities.map((severity) => counted(issue[`${severity}s`], severity));
  const own = issue.sample.filter(({ checkId }) => checkId === issue.checkId);
  const links = sum(own.filter(isFixedAtSources), ({ url }) => linkCount(url));
  // A finding about a whole origin says how many pages it stands for; a duplicate, how many match.
  const pages = issue.checkId.endsWith("-duplicate") ? 0 : sum(own, ({ evidence }) => Number(evidence.pages ?? 0));
  const atLeast = issue.sample.length < issue.count ? "at least " : "";
  return present([
    grades.length > 1 && grades.join(", "),
    consequences.length > 0 &&
      `includes what it causes: ${consequences.map(({ checkId }) => checkId).join(", ")}`,
    links > 0 && `linked or used ${atLeast}${counted(links, "time")}`,
    pages > own.length && `stands for ${atLeast}${counted(pages, "page")}`,
    issue.clicks > 0 && `on URLs with ${counted(issue.clicks, "click")}`,
  ]).join(" · ");
}

function consequencesCard(issue) {
  const rows = consequencesOf(issue);
  if (!rows.length) return null;
  const name = ({ checkId }) => [
    h("a.name", { href: href("findings", { check: checkId }) }, checkOf(checkId).summary),
    detail(checkId),
  ];
  const columns = [
    severityColumn,
    { title: "Check", value: (row) => row.checkId, cell: name },
    numberColumn("Findings", (row) => row.count),
  ];
  return card(
    "What follows from it",
    `${number(sum(rows, ({ count }) => count))} of this issue's ${counted(issue.count, "finding")}`,
    plainTable(columns, rows, "consequence"),
  );
}

function placesCard(issue) {
  if (issue.places.length < 2) return null;
  const link = (place) =>
    h("a.url", { href: issueHref(issue, { place: placeName(place) }) }, placeName(place));
  const columns = [
    issue.severities.length > 1 && severityColumn,
    { title: "Where", value: (place) => place.rule ?? place.urlPattern, cell: link },
    numberColumn("Findings", (place) => place.count),
  ];
  return card(
    "Where",
    "One faulty template or rule is one line.",
    plainTable(columns, issue.places, "place"),
  );
}

/** `isFull` adds where it is, why it matters and how to fix it. */
function issueEntry(issue, isFull) {
  const { summary: title, why, fix } = issue.check;
  const makeUp = makeUpOf(issue);
  return h(
    "li.issue",
    badge(issue.severity),
    h("h3", h("a.name", { href: issueHref(issue) }, title), newInIssue(issue)),
    h("span.count", counted(issue.count, "finding")),
    isFull && [
      h("p", placesLine(issue)),
      issue.sample.length > 0 && glimpse(issue.sample[0].evidence),
      makeUp && h("p.muted.small", capitalised(makeUp)),
      h("p.why", why),
      h("p.fix", h("b", "Fix: "), fix),
    ],
  );
}

const ISSUE_ORDER = hasClicks
  ? "Errors and warnings on the most clicked URLs come first."
  : "The worst come first.";

function issuesView() {
  const columns = [
    severityColumn,
    {
      title: "Issue",
      key: (issue) => issue.check.summary,
      cell: (issue) => [
        h("a.name", { href: issueHref(issue) }, issue.check.summary),
        newInIssue(issue),
        detail(present([issue.check.category, issue.checkId, makeUpOf(issue)]).join(" · ")),
      ],
    },
    { title: "Where", key: (issue) => issue.places.map(placeName).join(", "), cell: placesLine },
    numberColumn("Findings", (issue) => issue.count),
    hasClicks && numberColumn("Clicks", (issue) => issue.clicks),
    { title: "Check", value: (issue) => issue.checkId },
    { title: "Fix", value: (issue) => issue.check.fix },
  ];
  const text = (issue) => [
    issue.check.summary,
    issue.checkId,
    ...issue.places.flatMap(({ urlPattern, rule }) => [urlPattern, rule]),
    ...consequencesOf(issue).map(({ checkId }) => checkId),
    ...issue.sample.map(({ url }) => url),
  ];
  const filters = [severityFilter, categoryFilter];
  return [
    heading("Issues", `Findings grouped by cause. ${ISSUE_ORDER}`),
    h("div.card", listing({ rows: issues, columns, filters, text, noun: "issue" })),
  ];
}

/** Where a link from an earlier report leads once its check is no issue of its own. */
function absentIssueView(check) {
  const rows = [...findings, ...goneFindings].filter(({ checkId }) => checkId === check.id);
  const coverage = h("a", { href: href("coverage", { q: check.id }) }, "whether it was evaluated");
  return [
    heading(
      check.summary,
      rows.some(({ issue }) => issue)
        ? "In this crawl its findings follow from another issue."
        : h("span", "This crawl has no such finding. Coverage says ", coverage, "."),
    ),
    advice(check),
    rows.length > 0 && h("div.card", findingListing(rows)),
  ];
}

function exampleCard(issue, finding) {
  return h(
    "section.card",
    h(
      "div.finding",
      h(
        "div.inline",
        h("h2", issue.count > 1 ? "An example" : "What was found"),
        pageLink(finding.url),
      ),
      finding.message !== issue.check.summary && h("p", finding.message),
      evidenceOf(finding),
    ),
  );
}

function issueView(params) {
  const id = params.get("id");
  const issue = issues.find(({ checkId }) => checkId === id);
  if (!issue) return checks.has(id) ? absentIssueView(checks.get(id)) : null;
  const { sample } = issue;
  const example = sample.find(({ place }) => placeName(place) === params.get("place")) ?? sample[0];
  const command = consequencesOf(issue).length ? "findings" : `findings --check ${id}`;
  const places = {
    name: "place",
    all: "All places",
    label: String,
    values: ({ place }) => [placeName(place)],
  };
  const targets = new Set(
    sample
      .filter(({ checkId }) => checkId === id)
      .filter(isFixedAtSources)
      .map(({ url }) => url),
  );
  return [
    heading(
      issue.check.summary,
      h(
        "span.inline",
        badge(issue.severity),
        h("span.count", counted(issue.count, "finding")),
        h("span", placesLine(issue)),
        h("code", id),
      ),
      capitalised(makeUpOf(issue)),
    ),
    advice(issue.check),
    example && exampleCard(issue, example),
    placesCard(issue),
    consequencesCard(issue),
    issue.count > 1 &&
      card(
        "Findings",
        sampleNote(sample.length, issue.count, "finding", command),
        findingListing(sample, { showSeverity: issue.severities.length > 1, filters: [places] }),
      ),
    targets.size > 0 && sourcesCard("Where it is linked or used", [...targets]),
  ];
}
