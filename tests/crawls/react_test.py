"""A real React application, whose HTML is an empty shell."""

import json
from pathlib import Path

from tests.harness.command import ParallaxTest
from tests.harness.site import Response, Site, page

MODULES = Path("/usr/share/nodejs")

SHELL = """<div id="root"></div>
<script src="/react.js"></script><script src="/react-dom.js"></script>
<script src="/app.js"></script>"""

APP = """
const h = React.createElement;

// As with a lazy route, the view arrives some time after the first paint.
const Walk = React.lazy(() => new Promise((resolve) => setTimeout(resolve, 1500, {
  default: function Walk() {
    const [walk, setWalk] = React.useState(null);
    React.useEffect(() => {
      fetch(`/api${location.pathname}`).then((response) => response.json()).then(setWalk);
    }, []);
    React.useEffect(() => { if (walk) document.title = walk.name; }, [walk]);
    return walk && h("main", null,
      h("h1", null, walk.name),
      h("p", null, walk.route),
      walk.nearby.map((href) => h("p", {key: href}, h("a", {href}, "Nearby"))));
  },
})));

ReactDOM.createRoot(document.getElementById("root"))
  .render(h(React.Suspense, {fallback: "Loading"}, h(Walk)));
"""

WALKS = {
    "/": {"name": "Lakeside", "nearby": ["/ridge", "/gorge"]},
    "/ridge": {"name": "Ridge", "nearby": ["/summit"]},
    "/gorge": {"name": "Gorge", "nearby": ["/"]},
    "/summit": {"name": "Summit", "nearby": []},
}
ROUTE_WORDS = 120


def application():
    scripts = {
        "/react.js": (MODULES / "react/umd/react.production.min.js").read_bytes(),
        "/react-dom.js": (MODULES / "react-dom/umd/react-dom.production.min.js").read_bytes(),
        "/app.js": APP,
    }
    pages = {path: Response(code, content_type="text/javascript") for path, code in scripts.items()}
    for path, walk in WALKS.items():
        route = " ".join(f"step{number}" for number in range(ROUTE_WORDS))
        data = json.dumps({**walk, "route": route})
        pages[path] = page("Walks", SHELL)
        pages[f"/api{path}"] = Response(data, content_type="application/json")
    return pages


class ReactTest(ParallaxTest):
    def test_every_route_is_found_and_rendered(self):
        site = self.enterContext(Site(application()))
        self.parallax("crawl", site.origin)

        seen, findings = self.observations(site.origin), self.findings(site.origin)
        self.assertEqual(set(seen), set(WALKS))
        for path, walk in WALKS.items():
            with self.subTest(path):
                self.assert_fields(
                    seen[path],
                    rawTitle="Walks",
                    rawWordCount=0,
                    renderErrors=[],
                    renderedTitle=walk["name"],
                    renderedWordCount=1 + ROUTE_WORDS + len(walk["nearby"]),
                )
                self.assertEqual(
                    [(link["href"], link["isJsOnly"]) for link in seen[path]["internalLinks"]],
                    [(site.origin + href, True) for href in walk["nearby"]],
                )
                self.assertIn((path, "parity-content-js-only"), findings)
                self.assertEqual(site.requests[path], 1)
        self.assertEqual(site.requests["/react-dom.js"], 1, "pages share their scripts")
