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
  keepInHistory({}, href(view, params));
}

/** Adds to what the current entry of the history keeps for a return, and may change its hash. */
function keepInHistory(state, hash) {
  try {
    history.replaceState({ ...history.state, ...state }, "", hash);
  } catch {
    // Some viewers of attachments forbid it; the views work without.
  }
}

const issueHref = ({ checkId }, params) => href("issue", { id: checkId, ...params });
const findingHref = (finding) => href("finding", { id: finding.findingId });

/** Leads to what the report knows of the URL, or else to the URL itself. */
function pageLink(url) {
  if (!isKnown(url)) return webLink(url, shortUrl(url), "url");
  return h("a.url", { href: href("page", { url }) }, shortUrl(url));
}
