// The first screen.

const WORST_SHOWN = 5;

function worstIssues() {
  if (!issues.length) {
    const verdict = summary.observations
      ? "No check found a fault in what was covered."
      : "No page has been audited.";
    return card("No issues", "", h("p.muted", verdict));
  }
  const byCheck = new Map();
  for (const issue of issues) {
    const key = `${issue.severity} ${issue.checkId}`;
    byCheck.set(key, [...(byCheck.get(key) ?? []), issue]);
  }
  const worst = [...byCheck.values()].slice(0, WORST_SHOWN);
  return card(
    "Fix these first",
    `${counted(findingCount, "finding")}, grouped by cause into ${counted(issues.length, "issue")}`,
    h(
      "ol.flush",
      worst.map(([first, ...others]) => issueEntry(first, others)),
    ),
    issues.length > worst.length &&
      h("p.end", h("a", { href: href("issues") }, `All ${number(issues.length)} issues`)),
  );
}

function overviewView() {
  const bySeverity = SEVERITIES.map((severity) => ({
    value: severityCount(severity),
    label: capitalised(severity) + (severityCount(severity) === 1 ? "" : "s"),
    tone: severity,
    href: href("issues", { severity }),
  }));
  return [
    heading(`Site audit of ${siteName()}`, `Crawled on ${moment(crawl.createdAt)}`),
    banners(),
    figures([
      ...bySeverity,
      { value: storedCount, label: "URLs crawled", href: href("pages") },
      {
        value: totals.indexablePages,
        label: "Indexable pages",
        href: href("pages", { show: "indexable" }),
      },
    ]),
    h(
      "div.split",
      worstIssues(),
      h("div.stack", coverageCard(), comparison && changesCard(), agentsCard()),
    ),
    charts(),
  ];
}
