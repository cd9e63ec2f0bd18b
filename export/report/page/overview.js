// The first screen.

const WORST_SHOWN = 5;

/** What must not be missed among the findings, however mild. */
function headlines() {
  return summary.headlines.map(({ message, url }) =>
    h("p.banner.headline", h("b", message), " ", muted(url)),
  );
}

function worstIssues() {
  if (!issues.length) {
    const verdict = summary.observations
      ? "No check found a fault in what was covered."
      : "No page has been audited.";
    return card("No issues", "", h("p.muted", verdict));
  }
  const worst = issues.slice(0, WORST_SHOWN);
  const moreErrors = issues.slice(WORST_SHOWN).filter(({ severity }) => severity === "error");
  return card(
    "Fix these first",
    `${counted(findingCount, "finding")} in ${counted(issues.length, "issue")}. ${ISSUE_ORDER}`,
    h(
      "ol.flush",
      worst.map((issue) => issueEntry(issue, true)),
      moreErrors.map((issue) => issueEntry(issue, false)),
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
    href: href("findings", { severity }),
  }));
  return [
    heading(`Site audit of ${siteName()}`, `Crawled on ${moment(crawl.createdAt)}`),
    banners(),
    headlines(),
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
