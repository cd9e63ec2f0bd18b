// Draws the view that the URL names, and wires up the frame around it.

/** A view with a `name` has a tab; the others light the tab that they belong `under`. */
const VIEWS = new Map([
  ["overview", { name: "Overview", draw: overviewView }],
  ["issues", { name: "Issues", draw: issuesView }],
  ["findings", { name: "Findings", draw: findingsView }],
  ["pages", { name: "Pages", draw: pagesView }],
  ["structure", { name: "Structure", draw: structureView }],
  ["resources", { name: "Resources", draw: resourcesView }],
  ["redirects", { name: "Redirects", draw: redirectsView }],
  ["agents", { name: "Agents", draw: agentsView }],
  ["changes", { name: "Changes", draw: changesView }],
  ["trend", { name: "Trend", draw: trendView }],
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

const linksInView = () => [...main.querySelectorAll("a")];

/** Notes the reader's place in the current entry of the history. */
function keepPlace(link) {
  keepInHistory({ top: scrollY, ...(link && { link: linksInView().indexOf(link) }) });
}

function navigate() {
  const { top = 0, link } = history.state ?? {};
  show();
  (linksInView()[link] ?? main).focus({ preventScroll: true });
  scrollTo(0, top);
}

/** Some viewers of attachments refuse storage; the choice then lasts until the report is closed. */
function storedTheme(choice) {
  try {
    if (choice) localStorage.setItem("parallax-theme", choice);
    return localStorage.getItem("parallax-theme");
  } catch {
    return choice;
  }
}

function setUpTheme() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (choice = storedTheme()) => {
    const isDark = choice ? choice === "dark" : system.matches;
    document.documentElement.classList.toggle("dark", isDark);
    button.setAttribute("aria-pressed", isDark);
  };
  apply();
  system.addEventListener("change", () => apply());
  button.addEventListener("click", () =>
    apply(storedTheme(document.documentElement.classList.contains("dark") ? "light" : "dark")),
  );
}

function focusSearch(event) {
  const search = main.querySelector("input[type=search]");
  const isPlainSlash = event.key === "/" && !event.ctrlKey && !event.metaKey;
  if (!isPlainSlash || !search || event.target.matches("input")) return;
  event.preventDefault();
  search.focus();
}

document.getElementById("site").textContent = siteName();
document.getElementById("colophon").textContent =
  `Parallax ${report.version} · project ${crawl.projectId} · crawl ${crawl.crawlId}`;
document.getElementById("skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", navigate);
addEventListener("keydown", focusSearch);
addEventListener("click", ({ target }) => keepPlace(target.closest("a")));
addEventListener("scrollend", () => keepPlace());
addEventListener("beforeprint", () => {
  for (const list of main.querySelectorAll(".listing")) list.dispatchEvent(new Event("expand"));
});
history.scrollRestoration = "manual";
setUpTheme();
show();
scrollTo(0, history.state?.top ?? 0);
