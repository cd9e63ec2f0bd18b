// The first screen.

const WORST_SHOWN = 5;

/** How many of the issues' findings are of their severity. The rest only cause such findings. */
function weightOf(group) {
  return sum(group, (issue) => {
    const isWorst = ({ severity }) => severity === issue.severity;
    const own = issue.sample.some((finding) => finding.checkId === issue.checkId && isWorst(finding));
    const folded = sum(issue.consequences.filter(isWorst), ({ count }) => count);
    return folded + (own ? issue.count - foldedCount(issue) : 0);
  });
}

function errorLine(group) {
  const [first] = group;
  return h(
    "li.issue",
    badge(first.severity),
    h("h3", h("a.name", { href: issueHref(first) }, first.check.summary)),
    h("span.count", counted(sum(group, ({ count }) => count), "finding")),
  );
}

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
  const byCheck = new Map();
  for (const issue of issues) {
    const key = `${issue.severity} ${issue.checkId}`;
    byCheck.set(key, [...(byCheck.get(key) ?? []), issue]);
  }
  const rank = ([{ severity }]) => SEVERITIES.indexOf(severity);
  const groups = [...byCheck.values()].sort((a, b) => rank(a) - rank(b) || weightOf(b) - weightOf(a));
  const worst = groups.slice(0, WORST_SHOWN);
  const moreErrors = groups.slice(WORST_SHOWN).filter(([{ severity }]) => severity === "error");
  return card(
    "Fix these first",
    `${counted(findingCount, "finding")}, grouped by cause into ${counted(issues.length, "issue")}`,
    h(
      "ol.flush",
      worst.map(([first, ...others]) => issueEntry(first, others)),
      moreErrors.map(errorLine),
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
