// Issues: findings grouped by cause.

function issuePlace(issue) {
  return h("span.url.muted", shortUrl(issue.urlPattern), issue.rule && ` · ${issue.rule}`);
}

function newInIssue({ newCount, count }) {
  return (
    newCount > 0 && [" ", badge("notice", newCount < count ? `${number(newCount)} new` : "New")]
  );
}

/** Some findings are about a file or a link's target, which is no page. */
function issueReach({ reach, urlCount, sample, checkId }) {
  const own = sample.filter((finding) => finding.checkId === checkId);
  const isPage = ({ url }) => pages.get(url)?.raw && pages.get(url).status === "200";
  return counted(reach, reach > urlCount || own.every(isPage) ? "page" : "URL");
}

/** The other issues that need the same fix or, if there are none, what the pattern stands for. */
function placeDetail(issue, others) {
  const listed = (items) => items.slice(0, 3).map((item, i) => [i > 0 && ", ", item]);
  if (!others.length) {
    const examples = issue.exampleUrls.slice(0, 2).map(pageLink);
    return examples.length > 1 && [" · such as ", listed(examples)];
  }
  const other = (one) => [
    h("a.url", { href: issueHref(one) }, one.rule ?? shortUrl(one.urlPattern)),
    ` (${number(one.reach)})`,
  ];
  const more = others.length > 3 && ` and ${number(others.length - 3)} more`;
  return [" · also ", listed(others.map(other)), more];
}

const foldedCount = (issue) => sum(issue.consequences, ({ count }) => count);

/** What follows from an issue, in a line. */
function consequenceLine(issue) {
  if (!issue.consequences.length) return null;
  const ids = issue.consequences.map(({ checkId }) => checkId).join(", ");
  return `Also causes ${counted(foldedCount(issue), "finding")}: ${ids}`;
}

function consequencesCard(issue) {
  if (!issue.consequences.length) return null;
  const name = ({ checkId }) => [
    h("a.name", { href: href("findings", { check: checkId }) }, checkOf(checkId).summary),
    detail(checkId),
  ];
  return card(
    "What follows from it",
    `${number(foldedCount(issue))} of this issue's ${counted(issue.count, "finding")}`,
    plainTable(
      [
        severityColumn,
        { title: "Check", cell: name },
        { title: "Findings", kind: "number", cell: ({ count }) => number(count) },
      ],
      issue.consequences,
    ),
  );
}

function issueEntry(issue, others) {
  const { summary: title, why, fix } = issue.check;
  return h(
    "li.issue",
    badge(issue.severity),
    h("h3", h("a.name", { href: issueHref(issue) }, title), newInIssue(issue)),
    h("span.count", issueReach(issue)),
    h("p", issuePlace(issue), h("span.muted.small", placeDetail(issue, others))),
    issue.sample.length > 0 && glimpse(issue.sample[0].evidence),
    issue.consequences.length > 0 && h("p.muted.small", consequenceLine(issue)),
    h("p.why", why),
    h("p.fix", h("b", "Fix: "), fix),
  );
}

function issuesView() {
  const columns = [
    severityColumn,
    {
      title: "Issue",
      key: (issue) => issue.check.summary,
      cell: (issue) => [
        h("a.name", { href: issueHref(issue) }, issue.check.summary),
        newInIssue(issue),
        detail(`${issue.check.category} · ${issue.checkId}`),
        detail(consequenceLine(issue)),
      ],
    },
    { title: "Where", key: (issue) => issue.urlPattern, cell: issuePlace },
    {
      title: "URLs",
      kind: "number",
      key: (issue) => issue.reach,
      cell: (issue) => number(issue.reach),
    },
  ];
  const text = (issue) => [
    issue.urlPattern,
    issue.rule,
    issue.check.summary,
    issue.checkId,
    ...issue.consequences.map(({ checkId }) => checkId),
    ...issue.sample.map(({ url }) => url),
  ];
  const filters = [severityFilter, categoryFilter];
  return [
    heading("Issues", "Findings grouped by cause, worst first. One faulty template is one line."),
    h("div.card", listing({ rows: issues, columns, filters, text, noun: "issue" })),
  ];
}

function issueView(params) {
  const issue = issues[Number(params.get("n")) - 1];
  if (!issue) return null;
  const [first] = issue.sample;
  const note = sampleNote(
    issue.sample.length,
    issue.count,
    "finding",
    issue.consequences.length ? "findings" : `findings --check ${issue.checkId}`,
  );
  return [
    heading(
      issue.check.summary,
      h(
        "span.inline",
        badge(issue.severity),
        h("span", issueReach(issue)),
        issuePlace(issue),
        h("code", issue.checkId),
      ),
    ),
    advice(issue.check),
    first &&
      h(
        "section.card",
        h(
          "div.finding",
          h(
            "div.inline",
            h("h2", issue.count > 1 ? "An example" : "What was found"),
            pageLink(first.url),
          ),
          first.message !== issue.check.summary && h("p", first.message),
          evidenceOf(first),
        ),
      ),
    consequencesCard(issue),
    issue.count > 1 &&
      card(
        "Findings",
        note,
        findingListing(issue.sample, { showSeverity: issue.severities.length > 1 }),
      ),
  ];
}
