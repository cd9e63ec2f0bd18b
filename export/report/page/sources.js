// The pages that link to a URL, or load it.

function linksTo(url) {
  const { pages = [], anchors, vias, notes } = sourcesAt(url) ?? {};
  const { texts } = report;
  return pages.map((page, i) => ({
    target: url,
    page: texts[page],
    anchor: texts[anchors[i]],
    via: texts[vias[i]],
    note: texts[notes[i]],
  }));
}

const linkCount = (url) => sourcesAt(url)?.count ?? 0;

/** Whether the fix for a finding is made on the pages that name its URL. */
function isFixedAtSources({ url, evidence, fate }) {
  const isSoundPage = pageAt(url)?.status === "200" && !resourceAt(url);
  return !fate && linkCount(url) > 0 && ("linkingPages" in evidence || !isSoundPage);
}

function sourcesCard(title, urls) {
  const rows = urls.flatMap(linksTo);
  const total = sum(urls, linkCount);
  const columns = [
    urls.length > 1
      ? urlColumn("Target", (link) => link.target)
      : { title: "Target", value: (link) => link.target },
    {
      title: "On page",
      key: (link) => link.page,
      cell: ({ page, via }) => [
        pageLink(page),
        via && h("div.small", badge("warning", "Redirected"), " ", muted("from "), pageLink(via)),
      ],
    },
    { title: "Anchor text", key: (link) => link.anchor, cell: (link) => link.anchor },
    { title: "Where", kind: "narrow", key: (link) => link.note, cell: (link) => muted(link.note) },
    { title: "Redirected from", value: (link) => link.via },
  ];
  const cut = rows.length < total && [
    `These are ${number(rows.length)} of ${counted(total, "link")}. The report lists up to `,
    `${number(report.maxSources)} to one URL, and fewer where many URLs have that many; `,
    h("code", "parallax export links"),
    " lists them all.",
  ];
  const text = ({ target, page, anchor, via, note }) => [
    urls.length > 1 ? target : "",
    page,
    anchor,
    via,
    note,
  ];
  return card(title, cut, listing({ rows, columns, text, noun: "link", prefix: "links-" }));
}
