// What is new, what is fixed and what no longer applies since the last whole crawl.

function changeTable(rows, title, count) {
  if (!rows.length) return h("p.muted", "None.");
  return plainTable(
    [
      severityColumn,
      { title: "Issue", cell: title },
      { title: "Where", cell: issuePlace },
      { title: "Findings", kind: "number", cell: (issue) => number(count(issue)) },
    ],
    rows,
  );
}

function changesView() {
  if (!comparison) {
    return heading(
      "Changes",
      "There is no earlier whole crawl of these seeds to compare with: one that finished, read its seeds and hit no limit. After such a crawl, the next report shows what is new and what is fixed.",
    );
  }
  const { earlier, newCount, fixedCount, noLongerAppliesCount, notRechecked } = comparison;
  const newIssue = (issue) => h("a.name", { href: issueHref(issue) }, issue.check.summary);
  const earlierIssue = (issue) => [
    h("span.name", checkOf(issue.checkId).summary),
    issue.exampleUrls.length > 1 &&
      detail(`Such as ${issue.exampleUrls.slice(0, 3).map(shortUrl).join(", ")}`),
  ];
  return [
    heading("Changes", `Findings, compared with the whole crawl of ${moment(earlier.createdAt)}.`),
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
    card(
      "New",
      "",
      changeTable(
        issues.filter((issue) => issue.newCount),
        newIssue,
        (issue) => issue.newCount,
      ),
    ),
    card(
      "Fixed",
      "A finding counts as fixed only where this crawl came back and ran its check again.",
      changeTable(comparison.fixed, earlierIssue, (issue) => issue.count),
    ),
    card(
      "No longer applies",
      "The page is gone or no longer indexable, so the finding went away without a fix.",
      changeTable(comparison.noLongerApplies, earlierIssue, (issue) => issue.count),
    ),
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
