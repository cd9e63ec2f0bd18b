// What the crawl covered, what it left out, and what each check came to.

const SKIP_REASONS = new Map([
  ["out-of-scope", "out of scope"],
  ["excluded", "excluded"],
  ["nofollow", "behind nofollow"],
  ["max-depth", "over the depth limit"],
  ["max-pages", "over the page limit"],
  ["query-variants", "too many variants"],
  ["trap", "crawler traps"],
]);

/** What a reader must know before trusting the numbers. */
function banners() {
  const { done, queued, skipped } = crawl.counts;
  const reason = crawl.reason ? ` (${crawl.reason})` : "";
  const overLimit = (skipped["max-pages"] ?? 0) + (skipped["max-depth"] ?? 0);
  const covered =
    crawl.state === "cancelled"
      ? `only the ${counted(storedCount, "URL")} crawled until then`
      : `${number(storedCount)} of the ${counted(Math.max(storedCount, done + queued), "URL")} found so far`;
  const lines = [
    crawl.state === "failed" && `The crawl failed${reason}.`,
    !["finished", "failed"].includes(crawl.state) &&
      `The crawl is ${crawl.state}${reason}: this report covers ${covered}.`,
    overLimit > 0 && `The crawl hit a limit and left out at least ${counted(overLimit, "URL")}.`,
    crawl.state === "finished" &&
      !crawl.whole &&
      overLimit === 0 &&
      `The crawl is not whole: ${crawl.whyNotWhole}.`,
    report.notes.map((note) => `${note}.`),
  ];
  return present(lines).map((line) => h("p.banner", line));
}

function coverageFacts() {
  const { counts } = crawl;
  const ifAny = (count) => count > 0 && number(count);
  const skipped = Object.entries(counts.skipped).map(([reason, count]) => [
    `Skipped: ${SKIP_REASONS.get(reason) ?? reason}`,
    ifAny(count),
  ]);
  return facts(
    [
      ["URLs crawled", number(storedCount)],
      ["Still queued", ifAny(counts.queued)],
      ["HTML pages", number(totals.htmlPages)],
      ["Indexable", number(totals.indexablePages)],
      ["Rendered", crawl.options.render === "never" ? "Off" : number(counts.rendered)],
      ["Renders that failed", ifAny(counts.renderFailed)],
      ["Errors and no response", ifAny(counts.errors)],
      ["Disallowed by robots.txt", ifAny(counts.blockedByRobots)],
      ...skipped,
    ],
    "figures-right",
  );
}

function coverageCard() {
  const reasons = notEvaluated();
  const line = ({ reason, checks: ids }) =>
    h("li.sentence.muted.small", `${reason} (${counted(ids.length, "check")})`);
  return card(
    "Coverage",
    "",
    coverageFacts(),
    reasons.length > 0 &&
      h("div.end", h("h3", "Not evaluated"), h("ul", reasons.slice(0, 3).map(line))),
    h("p.end", h("a", { href: href("coverage") }, `All ${checks.size} checks`)),
  );
}

function settingsFacts() {
  const { options, seeds, seedCount, sites } = crawl;
  const lines = (texts) => texts.map((text) => h("div.url", text));
  const more = seedCount - Math.min(seeds.length, 5);
  return facts([
    ["Seeds", [lines(seeds.slice(0, 5)), more > 0 && muted(`and ${number(more)} more`)]],
    ["Failed seeds", lines(present(sites.map((site) => site.seedError)).slice(0, 5))],
    ["Started", moment(crawl.createdAt)],
    ["Ended", crawl.endedAt && moment(crawl.endedAt)],
    ["Scope", options.list ? "only the seeds" : options.scope],
    ["Include", lines(options.include)],
    ["Exclude", lines(options.exclude)],
    ["Rendering", options.render],
    ["User agent", options.userAgent],
    ["External links", options.checkExternal ? "checked" : "not checked"],
    ["robots.txt", options.ignoreRobots && "ignored"],
    ["noindex", options.audit?.ignoreNoindex && "disregarded"],
  ]);
}

function notEvaluatedCard() {
  const reasons = notEvaluated();
  const columns = [
    {
      title: "Reason",
      value: ({ reason }) => reason,
      cell: ({ reason, checks: ids }) => [h("div.sentence", reason), detail(ids.join(", "))],
    },
    numberColumn("Cases", ({ cases }) => cases),
    { title: "Checks", value: ({ checks: ids }) => ids.join(", ") },
  ];
  return card(
    "Not evaluated",
    "Where a check could neither pass nor fail. A case is one check on one URL, or on a whole site.",
    reasons.length
      ? plainTable(columns, reasons, "reason")
      : h("p.muted", "Every check that applied gave a verdict."),
  );
}

function checkRows() {
  const results = new Map(summary.checks.map((result) => [result.checkId, result]));
  return report.checks.map((check) => {
    const found = results.get(check.id)?.findings ?? 0;
    const unjudged = sum(Object.values(results.get(check.id)?.notEvaluated ?? {}), Number);
    let result = "no findings";
    if (found) result = "findings";
    else if (crawl.options.audit?.checks[check.id]?.off) result = "off";
    else if (unjudged) result = "not evaluated";
    return {
      ...check,
      checkId: check.id,
      severity: results.get(check.id)?.severity,
      found,
      unjudged,
      result,
    };
  });
}

function checkListing() {
  const outcome = (row) => {
    if (!row.found)
      return badge(row.result === "no findings" ? "good" : "notice", capitalised(row.result));
    return h(
      "a",
      { href: href("findings", { check: row.id }) },
      badge(row.severity ?? "notice", counted(row.found, "finding")),
    );
  };
  const columns = [
    {
      title: "Check",
      key: (row) => row.summary,
      cell: (row) => [row.summary, detail(`${row.category} · ${row.id}`)],
    },
    {
      title: "Result",
      kind: "narrow",
      key: (row) => -row.found,
      value: (row) => row.result,
      cell: outcome,
    },
    { title: "Id", value: (row) => row.id },
    { title: "Findings", value: (row) => row.found },
    numberColumn("Not evaluated", (row) => row.unjudged || null),
  ];
  const filters = [
    categoryFilter,
    { name: "result", all: "All results", values: (row) => [row.result] },
  ];
  const text = (row) => [row.id, row.summary, row.category];
  return listing({ rows: checkRows(), columns, filters, text, noun: "check" });
}

function coverageView() {
  return [
    heading("Coverage", "What was crawled, what was left out, and what each check came to."),
    banners(),
    h("div.halves", card("URLs", "", coverageFacts()), card("Settings", "", settingsFacts())),
    notEvaluatedCard(),
    card("Checks", "A check also has no findings where it had nothing to look at.", checkListing()),
  ];
}
