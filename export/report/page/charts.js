// Bar charts. Each bar carries its number as text, so nothing rests on colour or on sight.

function track(part, whole, tone = "") {
  const fill = h(`span.${tone}`);
  fill.style.width = part ? `max(2px, ${(100 * part) / whole}%)` : "0";
  return h("span.track", { "aria-hidden": "true" }, fill);
}

function barChart(title, subtitle, bars, whenEmpty = "Nothing to show.") {
  const total = sum(bars, (bar) => bar.count);
  if (!total) return card(title, subtitle, h("p.muted", whenEmpty));
  const row = ({ label, count, tone, link }) =>
    h(
      "li",
      link && count ? h("a", { href: link }, label) : h("span", label),
      track(count, total, tone),
      h("span.number", number(count)),
      h("span.number.muted", percent(count, total)),
    );
  return card(title, subtitle, h("ul.bars", bars.map(row)));
}

function statusTone(status) {
  if (status === "blocked") return "notice";
  return { 2: "good", 3: "warning" }[status[0]] ?? "error";
}

function statusLabel(status) {
  return { blocked: "Disallowed", failed: "No response" }[status] ?? status;
}

function statusChart() {
  const bars = Object.entries(totals.statuses).map(([status, count]) => ({
    label: statusLabel(status),
    count,
    tone: statusTone(status),
    link: href("pages", { status }),
  }));
  return barChart("Status codes", "The first answer to each URL", bars);
}

function depthLabel(depth) {
  const unlinked = totals.depths.length - 1;
  return totals.depths[depth == null ? unlinked : Math.min(depth, unlinked - 1)].label;
}

function depthChart() {
  const bars = totals.depths
    .filter((bin) => bin.count)
    .map((bin) => ({ ...bin, link: href("pages", { depth: bin.label }) }));
  return barChart("Depth", "Links followed from a seed", bars);
}

function charts() {
  const unrendered =
    crawl.options.render === "never" ? "Rendering was turned off." : "No page was rendered.";
  return h(
    "div.halves",
    statusChart(),
    depthChart(),
    barChart("Response time", "Time on the network, redirects included", totals.responseTimes),
    barChart(
      "Text that needs JavaScript",
      "Rendered pages, by the share of their words that the raw HTML lacks",
      totals.scriptShares,
      unrendered,
    ),
  );
}
