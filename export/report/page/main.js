// Draws the view that the URL names, and wires up the frame around it.

/** A view with a `name` has a tab; the others light the tab that they belong `under`. */
const VIEWS = new Map([
  ["overview", { name: "Overview", draw: overviewView }],
  ["issues", { name: "Issues", draw: issuesView }],
  ["findings", { name: "Findings", draw: findingsView }],
  ["pages", { name: "Pages", draw: pagesView }],
  ["agents", { name: "Agents", draw: agentsView }],
  ["changes", { name: "Changes", draw: changesView }],
  ["coverage", { name: "Coverage", draw: coverageView }],
  ["issue", { under: "issues", draw: issueView }],
  ["finding", { under: "findings", draw: findingView }],
  ["page", { under: "pages", draw: pageView }],
]);

const main = document.getElementById("view");

function show() {
  const { view, params } = currentRoute();
  const entry = VIEWS.get(view);
  const content =
    entry?.draw(params) ??
    heading("Not in this report", "The link may come from the report of another crawl.");
  main.replaceChildren(...present([content]));
  const tab = ([id, { name }]) =>
    name &&
    h("a", { href: href(id), "aria-current": id === (entry?.under ?? view) ? "page" : null }, name);
  document.getElementById("tabs").replaceChildren(...present([...VIEWS].map(tab)));
  const title = main.querySelector("h1").textContent;
  document.title = view === "overview" ? title : `${title} · ${siteName()}`;
}

function navigate() {
  show();
  main.focus({ preventScroll: true });
  // An entry of the history that was shown before keeps its place on the page.
  if (!history.state) scrollTo(0, 0);
  markAsShown();
}

function setUpTheme() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (dark) => {
    document.documentElement.classList.toggle("dark", dark);
    button.setAttribute("aria-pressed", dark);
  };
  apply(system.matches);
  system.addEventListener("change", () => apply(system.matches));
  button.addEventListener("click", () =>
    apply(!document.documentElement.classList.contains("dark")),
  );
}

function focusSearch(event) {
  const search = main.querySelector("input[type=search]");
  const isPlainSlash = event.key === "/" && !event.ctrlKey && !event.metaKey;
  if (!isPlainSlash || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
}

document.getElementById("site").textContent = siteName();
document.getElementById("colophon").textContent =
  `Parallax ${report.version} · project ${crawl.projectId} · crawl ${crawl.crawlId}`;
document.getElementById("skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", navigate);
addEventListener("keydown", focusSearch);
addEventListener("beforeprint", () =>
  main.querySelector(".listing")?.dispatchEvent(new Event("expand")),
);
setUpTheme();
show();
markAsShown();
