// Single findings, and the list of all.

const severityColumn = {
  title: "Severity",
  kind: "narrow",
  key: (row) => SEVERITIES.indexOf(row.severity),
  value: (row) => row.severity,
  cell: (row) => badge(row.severity),
};

const severityFilter = {
  name: "severity",
  all: "All severities",
  order: SEVERITIES,
  values: (row) => row.severities ?? [row.severity],
};

const categoryFilter = {
  name: "category",
  all: "All categories",
  label: String,
  values: (row) => [checkOf(row.checkId).category],
};

/** How a finding stands against the earlier crawl, unless it was there and still is. */
function newBadge({ isNew, fate }) {
  if (fate) return [" ", badge(fate === "Fixed" ? "good" : "notice", fate)];
  return isNew && [" ", badge("notice", "New")];
}

function findingText(finding) {
  const { url, message, checkId, evidence, check } = finding;
  return [url, message, checkId, check.summary, ...Object.values(evidence)];
}

/** "Final status" for final_status or finalStatus. */
function evidenceLabel(name) {
  return capitalised(
    name
      .split(/[_-]|(?=[A-Z])/)
      .join(" ")
      .toLowerCase(),
  );
}

function evidenceOf(finding) {
  const { evidence } = finding;
  const sources = new Set(
    isFixedAtSources(finding) ? linksTo(finding.url).map(({ page }) => page) : [],
  );
  const relatedUrls = finding.relatedUrls.filter((url) => !sources.has(url));
  const pair = pairIn(evidence);
  const rest = Object.entries(evidence)
    .filter(([name]) => !pair?.some(({ key }) => key === name))
    .map(([name, text]) => [evidenceLabel(name), text && h("code", text)]);
  const related = relatedUrls.map((url) => h("div", pageLink(url)));
  const list = facts([...rest, ["Related URLs", related]]);
  return [pair && sideBySide(pair, evidence), list.childElementCount > 0 && list];
}

function advice({ why, fix }) {
  return h(
    "div.halves",
    card("Why it matters", "", h("p", why)),
    card("How to fix it", "", h("p", fix)),
  );
}

function causeOf({ causedBy, issue }) {
  if (!causedBy || !issue) return null;
  const cause = findings.find(({ findingId }) => findingId === causedBy);
  const target = cause ? findingHref(cause) : issueHref(issue);
  return h(
    "p",
    "This follows from: ",
    h("a", { href: target }, (cause ?? issue).check.summary),
    cause && [" at ", pageLink(cause.url)],
  );
}

function findingView(params) {
  const finding = [...findings, ...goneFindings].find(
    ({ findingId }) => findingId === params.get("id"),
  );
  if (!finding) return null;
  const { issue, check } = finding;
  return [
    heading(
      check.summary,
      h("span.inline", badge(finding.severity), newBadge(finding), h("code", finding.checkId)),
      finding.fate && `This is what the crawl of ${moment(comparison.earlier.createdAt)} found.`,
    ),
    h(
      "section.card",
      h(
        "div.finding",
        h("p.inline", pageLink(finding.url), h("span.small", webLink(finding.url, "Open"))),
        finding.message !== check.summary && h("h2", finding.message),
        causeOf(finding),
        evidenceOf(finding),
      ),
      issue?.count > 1 &&
        h(
          "p.end",
          h(
            "a",
            { href: issueHref(issue) },
            `One of ${number(issue.count)} findings in this issue`,
          ),
        ),
    ),
    advice(check),
    finding.fate && differencesCard(finding.url),
    isFixedAtSources(finding) && sourcesCard("Where it is linked or used", [finding.url]),
  ];
}

function findingListing(rows, { showSeverity = true, filters = [], prefix = "" } = {}) {
  const pairs = ({ evidence }) => Object.entries(evidence).map((pair) => pair.join(": "));
  const columns = [
    showSeverity ? severityColumn : { title: "Severity", value: severityColumn.value },
    {
      title: "Finding",
      key: (finding) => finding.message,
      cell: (finding) => [
        h("a", { href: findingHref(finding) }, finding.message),
        !prefix && newBadge(finding),
        prefix && glimpse(finding.evidence),
      ],
    },
    urlColumn("URL", (finding) => finding.url),
    hasClicks && numberColumn("Clicks", (finding) => pageAt(finding.url)?.clicks),
    { title: "Check", value: (finding) => finding.checkId },
    { title: "Evidence", value: (finding) => pairs(finding).join("; ") },
  ];
  const usual = [
    severityFilter,
    categoryFilter,
    { name: "check", all: "All checks", label: String, values: (finding) => [finding.checkId] },
    { name: "age", all: "New and old", values: (finding) => [finding.isNew ? "new" : "old"] },
  ];
  return listing({
    rows,
    columns,
    filters: [...filters, ...usual],
    text: findingText,
    noun: "finding",
    prefix,
  });
}

function findingsView() {
  return [
    heading(
      "Findings",
      "Each fault on each URL, with its evidence.",
      h("span", sampleNote(findings.length, findingCount, "finding", "findings")),
    ),
    h("div.card", findingListing(findings)),
  ];
}
