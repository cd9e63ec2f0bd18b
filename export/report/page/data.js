// The embedded data (parallax.internal.Report), indexed.

const report = JSON.parse(document.getElementById("data").textContent);
const { crawl, summary, totals, comparison } = report;

const SEVERITIES = ["error", "warning", "notice"];
const checks = new Map(report.checks.map((check) => [check.id, check]));

/** A server may run checks that the program which wrote the report does not know. */
function checkOf(id) {
  return checks.get(id) ?? { id, summary: id, why: "", fix: "", category: "Other" };
}

/** A finding about a whole origin says how many pages it stands for; a duplicate, how many match. */
function pagesOfOrigins({ checkId, sample, count }) {
  if (checkId.endsWith("-duplicate") || sample.length < count) return 0;
  return sum(sample, ({ evidence }) => Number(evidence.pages));
}

const issues = report.issues.map(({ issue, ...counts }, index) => ({
  ...issue,
  ...counts,
  index,
  check: checkOf(issue.checkId),
}));
for (const issue of issues) {
  issue.sample = issue.sample.map(({ finding, isNew }) => ({
    ...finding,
    isNew,
    issue,
    check: checkOf(finding.checkId),
  }));
  issue.severities = [...new Set([issue, ...issue.sample].map(({ severity }) => severity))];
  issue.reach = pagesOfOrigins(issue) || issue.urlCount;
}

const findings = issues.flatMap((issue) => issue.sample);
const findingCount = sum(issues, (issue) => issue.count);
// The crawl's own count includes observations that are not stored yet.
const storedCount = summary.observations - summary.unreadableObservations;
const pages = new Map(report.pages.map((page) => [page.url, page]));

const homeOrigin = crawl.siteCount <= 1 ? /^https?:\/\/[^/]+/.exec(crawl.seeds[0])?.[0] : null;

function siteName() {
  const host = (crawl.seeds[0] ?? "").replace(/^https?:\/\/([^/@]*@)?([^/]+).*/, "$2");
  return crawl.siteCount > 1 ? `${host} and ${counted(crawl.siteCount - 1, "more site")}` : host;
}

/** Without the origin, if the whole crawl is of that one. */
function shortUrl(url) {
  return homeOrigin && url.startsWith(`${homeOrigin}/`) ? url.slice(homeOrigin.length) : url;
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
    "Search and filters see only these; ",
    h("code", `parallax export ${command}`),
    " lists them all.",
  ];
}
