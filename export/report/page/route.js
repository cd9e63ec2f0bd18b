// The URL's hash names the view and its state, as in #pages?status=404&sort=depth.

function currentRoute() {
  const [, view, query] = /^#?([^?]*)\??(.*)$/.exec(location.hash);
  return { view: view || "overview", params: new URLSearchParams(query) };
}

function href(view, params = {}) {
  const query = new URLSearchParams(params).toString();
  return `#${view}${query && "?"}${query}`;
}

/** Notes a change of state in the URL, without a step in the history or a redraw. */
function remember(name, value) {
  const { view, params } = currentRoute();
  if (value) params.set(name, value);
  else params.delete(name);
  markAsShown(href(view, params));
}

/** Marks the current entry of the history, and changes its hash if one is given. */
function markAsShown(hash) {
  try {
    history.replaceState({ shown: true }, "", hash);
  } catch {
    // Some viewers of attachments forbid it; the views work without.
  }
}

const issueHref = (issue) => href("issue", { n: issue.index + 1 });
const findingHref = (finding) => href("finding", { id: finding.findingId });

/** Leads to the page's view, if the report has one. */
function pageLink(url) {
  if (!pages.has(url)) return h("span.url", shortUrl(url));
  return h("a.url", { href: href("page", { url }) }, shortUrl(url));
}
