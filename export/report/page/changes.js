// What is new and what is fixed since the last crawl.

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
      "There is no earlier finished crawl of these seeds to compare with. Crawl again, and the next report shows what is new and what is fixed.",
    );
  }
  const { earlier, fixed, notRechecked } = comparison;
  const newIssue = (issue) => h("a.name", { href: issueHref(issue) }, issue.check.summary);
  const fixedIssue = (issue) => [
    h("span.name", checkOf(issue.checkId).summary),
    issue.exampleUrls.length > 1 &&
      detail(`Such as ${issue.exampleUrls.slice(0, 3).map(shortUrl).join(", ")}`),
  ];
  return [
    heading("Changes", `Findings, compared with the crawl of ${moment(earlier.createdAt)}.`),
    figures([
      { value: newCount, label: "New", tone: "error", href: href("findings", { age: "new" }) },
      { value: fixedCount, label: "Fixed", tone: "good" },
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
      changeTable(fixed, fixedIssue, (issue) => issue.count),
    ),
  ];
}

function changesCard() {
  return card(
    "Since the last crawl",
    moment(comparison.earlier.createdAt),
    facts(
      [
        ["New findings", number(newCount)],
        ["Fixed", number(fixedCount)],
        ["Not checked again", comparison.notRechecked > 0 && number(comparison.notRechecked)],
      ],
      "figures-right",
    ),
    h("p.end", h("a", { href: href("changes") }, "What changed")),
  );
}
