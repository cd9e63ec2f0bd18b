// The site by directory.

function structureView() {
  const rows = report.directories;
  const largest = Math.max(...rows.map(({ urls }) => urls));
  const name = ({ url }) => {
    const level = url.split("/").length - 4;
    const link = h(
      "a.url",
      { href: href("pages", { directory: url }) },
      level ? shortUrl(url) : readable(url),
    );
    link.style.marginLeft = `${level * 18}px`;
    return link;
  };
  const columns = [
    { title: "Directory", key: (row) => row.url, cell: name },
    { title: "Share", kind: "bar", cell: (row) => track(row.urls, largest) },
    numberColumn("URLs", (row) => row.urls),
    numberColumn("Indexable", (row) => row.indexable),
    hasClicks && numberColumn("Clicks", (row) => row.clicks),
    gradeColumns,
  ];
  return [
    heading(
      "Structure",
      "Each directory that holds more than one URL. Its numbers include all that is below it.",
      rows.length < totals.directories &&
        `These are the largest ${number(rows.length)} of ${number(totals.directories)}.`,
    ),
    h("div.card", listing({ rows, columns, text: (row) => [row.url], noun: "directory" })),
  ];
}
