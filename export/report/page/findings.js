// Single findings, and the list of all.

const severityColumn = {
  title: "Severity",
  kind: "narrow",
  key: (row) => SEVERITIES.indexOf(row.severity),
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

const newBadge = (finding) => finding.isNew && [" ", badge("notice", "New")];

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

function evidenceOf({ evidence, relatedUrls }) {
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
  if (!causedBy) return null;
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
  const finding = findings.find(({ findingId }) => findingId === params.get("id"));
  if (!finding) return null;
  const { issue, check } = finding;
  return [
    heading(
      check.summary,
      h("span.inline", badge(finding.severity), newBadge(finding), h("code", finding.checkId)),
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
      issue.count > 1 &&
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
  ];
}

function findingListing(rows, { showSeverity }) {
  const columns = [
    showSeverity && severityColumn,
    {
      title: "Finding",
      key: (finding) => finding.message,
      cell: (finding) => [
        h("a", { href: findingHref(finding) }, finding.message),
        newBadge(finding),
      ],
    },
    { title: "URL", key: (finding) => finding.url, cell: (finding) => pageLink(finding.url) },
  ];
  const filters = [
    severityFilter,
    categoryFilter,
    { name: "check", all: "All checks", label: String, values: (finding) => [finding.checkId] },
    { name: "age", all: "New and old", values: (finding) => [finding.isNew ? "new" : "old"] },
  ];
  return listing({ rows, columns: present(columns), filters, text: findingText, noun: "finding" });
}

function findingsView() {
  return [
    heading(
      "Findings",
      "Each fault on each URL, with its evidence.",
      h("span", sampleNote(findings.length, findingCount, "finding", "findings")),
    ),
    h("div.card", findingListing(findings, { showSeverity: true })),
  ];
}
