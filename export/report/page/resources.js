// The images, scripts, stylesheets and other files that pages load.

function resourceStatusName({ statusCode, fetchError }) {
  return statusCode == null ? (fetchError ? "No response" : "Not requested") : String(statusCode);
}

function resourceStatus(resource) {
  const name = resourceStatusName(resource);
  return badge(resource.statusCode == null ? "notice" : statusTone(name), name);
}

function resourcesView() {
  const rows = report.resources;
  const kinds = Object.entries(totals.resources).sort((a, b) => b[1] - a[1]);
  const total = sum(kinds, ([, count]) => count);
  const columns = [
    urlColumn("URL", (file) => file.url),
    { title: "Status", kind: "narrow", key: resourceStatusName, cell: resourceStatus },
    {
      title: "Kind",
      kind: "narrow",
      key: (file) => file.kind,
      cell: (file) => capitalised(file.kind),
    },
    {
      title: "Type",
      kind: "narrow",
      key: (file) => file.contentType,
      cell: (file) => muted(file.contentType?.split(";")[0]),
    },
    numberColumn("Size", (file) => file.bytes, bytes),
    numberColumn("Pages", (file) => file.pageCount),
  ];
  const filters = [
    { name: "kind", all: "All kinds", values: (file) => [file.kind] },
    { name: "status", all: "All statuses", values: (file) => [resourceStatusName(file)] },
  ];
  const text = (file) => [file.url, file.contentType];
  return [
    heading(
      "Resources",
      "The files that pages and their stylesheets load. Those with an error come first.",
      h("span", sampleNote(rows.length, total, "resource", "resources")),
    ),
    figures([
      kinds.map(([kind, value]) => ({
        value,
        label: capitalised(kind === "media" ? kind : plural(kind)),
        href: href("resources", { kind }),
      })),
      { value: totals.resourceBytes, label: "In all", format: bytes },
      { value: totals.brokenResources, label: "With an error", tone: "error" },
    ]),
    h("div.card", listing({ rows, columns, filters, text, noun: "resource" })),
  ];
}
