// How the stored crawls of the same seeds compare.

const DAYS = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** The table below has the same numbers, so the chart is for the eye alone. */
function columnChart(title, field, tone) {
  const { trend } = report;
  const highest = Math.max(1, ...trend.map((point) => point[field]));
  const column = (point, i) => {
    const bar = h(`span.${tone}.${point.whyNotWhole ? "partial" : ""}`);
    bar.style.height = `max(1px, ${(90 * point[field]) / highest}px)`;
    const isLabelled = trend.length <= 10 || i === 0 || i === trend.length - 1;
    return h(
      "li",
      { title: `${moment(point.createdAt)}: ${number(point[field])}` },
      h("b", isLabelled && number(point[field])),
      bar,
      muted(isLabelled ? DAYS.format(new Date(point.createdAt)) : "\u00a0"),
    );
  };
  return card(title, "", h("ol.columns", { "aria-hidden": "true" }, trend.map(column)));
}

function trendView() {
  const { trend } = report;
  const columns = [
    {
      title: "Crawl",
      value: (point) => point.createdAt,
      cell: (point) => [
        moment(point.createdAt),
        point.crawlId === crawl.crawlId && [" ", badge("notice", "This one")],
        detail(point.whyNotWhole && `Not whole: ${point.whyNotWhole}`),
      ],
    },
    {
      title: "Id",
      kind: "narrow",
      key: (point) => point.crawlId,
      cell: (point) => h("code", point.crawlId),
    },
    numberColumn("URLs", (point) => point.urls),
    gradeColumns,
    { title: "Not whole", value: (point) => point.whyNotWhole },
  ];
  return [
    heading(
      "Trend",
      trend.length > 1
        ? "The stored crawls of these seeds."
        : "No earlier crawl of these seeds is stored.",
      trend.some((point) => point.whyNotWhole) &&
        "A striped bar is a crawl that is not whole, so a drop there shows no fix.",
    ),
    trend.length > 1 &&
      h(
        "div.halves",
        SEVERITIES.map((severity) =>
          columnChart(capitalised(plural(severity)), plural(severity), severity),
        ),
        columnChart("URLs crawled", "urls", ""),
      ),
    h("div.card", plainTable(columns, [...trend].reverse(), "crawl")),
  ];
}
