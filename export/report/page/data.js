// The embedded data (parallax.internal.Report), indexed.

const report = JSON.parse(document.getElementById("data").textContent);
const { crawl, summary, totals, comparison } = report;

const SEVERITIES = ["error", "warning", "notice"];
const checks = new Map(report.checks.map((check) => [check.id, check]));

/** A server may run checks that the program which wrote the report does not know. */
function checkOf(id) {
  return checks.get(id) ?? { id, summary: id, why: "", fix: "", category: "Other" };
}

const issues = report.issues.map((issue) => ({ ...issue, check: checkOf(issue.checkId) }));
for (const issue of issues) {
  issue.sample = issue.sample.map(({ finding, isNew, place }) => ({
    ...finding,
    isNew,
    issue,
    place: issue.places[place],
    check: checkOf(finding.checkId),
  }));
  issue.severities = SEVERITIES.filter((severity) => issue[`${severity}s`] > 0);
}

const findings = issues.flatMap((issue) => issue.sample);
const findingCount = sum(issues, (issue) => issue.count);

/** Those of the earlier crawl that have gone. `fate` says how. */
const goneFindings = [
  ["Fixed", comparison?.fixed],
  ["No longer applies", comparison?.noLongerApplies],
].flatMap(([fate, listed = []]) =>
  listed.map((finding) => ({ ...finding, fate, check: checkOf(finding.checkId) })),
);
const differences = comparison?.differences ?? [];

// The crawl's own count includes observations that are not stored yet.
const storedCount = summary.observations - summary.unreadableObservations;
const hasClicks = Boolean(crawl.options.searchConsoleId);
const pageList = report.pages.map(({ row, ...details }) => ({ ...row, ...details }));

/** Looks up the items for any spelling of a URL's escapes. */
function byUrl(items) {
  const keyOf = (url) => url.replace(/%[\da-f]{2}/gi, (escape) => escape.toUpperCase());
  const groups = groupedBy(items, ({ url }) => keyOf(url));
  return (url) => groups.get(keyOf(url)) ?? [];
}

const findingsAt = byUrl(findings);
const goneFindingsAt = byUrl(goneFindings);
const differencesAt = byUrl(differences);
const [pageAt, resourceAt, redirectAt, sourcesAt] = [
  pageList,
  report.resources,
  report.redirects,
  report.sources,
]
  .map(byUrl)
  .map((itemsAt) => (url) => itemsAt(url)[0]);

/** Whether the report has anything to say of a URL. */
function isKnown(url) {
  const listed = pageAt(url) ?? resourceAt(url) ?? redirectAt(url);
  return Boolean(listed ?? findingsAt(url)[0] ?? goneFindingsAt(url)[0] ?? differencesAt(url)[0]);
}

const homeOrigin = crawl.siteCount <= 1 ? /^https?:\/\/[^/]+/.exec(crawl.seeds[0])?.[0] : null;

function siteName() {
  const host = (crawl.seeds[0] ?? "").replace(/^https?:\/\/([^/@]*@)?([^/]+).*/, "$2");
  return crawl.siteCount > 1 ? `${host} and ${counted(crawl.siteCount - 1, "more site")}` : host;
}

/** Decoded, and without the origin if the whole crawl is of that one. */
function shortUrl(url) {
  const isHome = homeOrigin && url.startsWith(`${homeOrigin}/`);
  return readable(isHome ? url.slice(homeOrigin.length) : url);
}

function severityCount(severity) {
  return summary[`${severity}s`];
}

/** Each reason for which a check gave no verdict, the most frequent first. */
function notEvaluated() {
  const reasons = new Map();
  for (const result of summary.checks) {
    for (const [reason, cases] of Object.entries(result.notEvaluated)) {
      if (!reasons.has(reason)) reasons.set(reason, { reason, cases: 0, checks: [] });
      reasons.get(reason).cases += cases;
      reasons.get(reason).checks.push(result.checkId);
    }
  }
  return [...reasons.values()].sort((a, b) => b.cases - a.cases);
}

/** Says that a list is a sample, if it is. */
function sampleNote(listed, total, noun, command) {
  if (listed >= total) return "";
  return [
    `This is a sample: ${number(listed)} of ${counted(total, noun)}. `,
    "Search, filters and copies see only these; ",
    h("code", `parallax export ${command}`),
    " lists them all.",
  ];
}
