"""Renders that are spared: stored DOMs, shared redirect targets and samples."""

import hashlib
import shutil
import signal

from tests.harness.command import ParallaxTest
from tests.harness.site import Response, Site, page

SCRIPT = "text/javascript"
TITLE_FROM_API = "fetch('/api').then(r => r.text()).then(t => document.title = t)"


def tagged(response):
    """The response with an ETag, and a 304 for whoever has that."""
    tag = f'"{hashlib.sha256(response.body.encode()).hexdigest()}"'
    response.headers["ETag"] = tag
    unchanged = Response(status=304, headers={"ETag": tag})
    return lambda headers: unchanged if headers["If-None-Match"] == tag else response


def script(code, **headers):
    return Response(code, content_type=SCRIPT, headers=headers)


def text(body, **headers):
    return Response(body, content_type="text/plain", headers=headers)


def redirect(target, **headers):
    return Response(status=301, headers={"Location": target, **headers})


def loading(source, title="Raw"):
    return page(title, f'<script src="{source}"></script>')


def article(number, source="/site.js"):
    body = f"<article><h1>Soup {number}</h1><p>Simmer for {number} minutes.</p></article>"
    return page(f"Soup {number}", f'{body}<script src="{source}"></script>')


class RenderLessTest(ParallaxTest):
    def serve(self, linked, others=None):
        pages = {"/": page("Home", links=linked)} | linked | (others or {})
        self.site = self.enterContext(Site(pages))

    def crawl(self, *flags):
        """Returns the observations, and keeps the requests of this crawl in `asked`."""
        before = self.site.requests
        self.output = self.parallax("crawl", self.site.origin, *flags).stdout
        self.asked = self.site.requests - before
        return self.observations(self.site.origin)

    def assert_renders(self, seen, paths, title, reused):
        outcomes = {(seen[path]["renderedTitle"], seen[path]["renderReused"]) for path in paths}
        self.assertEqual(outcomes, {(title, reused)})


class ReuseTest(RenderLessTest):
    def test_a_script_that_tabs_keep_in_their_cache_counts_for_every_page(self):
        pages = {f"/{number}": tagged(loading("/app.js")) for number in range(24)}
        lasting = {"Cache-Control": "public, max-age=999999"}
        self.serve(pages, {"/app.js": tagged(script("document.title = 'One'", **lasting))})
        self.assert_renders(self.crawl(), pages, "One", reused=False)

        self.assert_renders(self.crawl(), pages, "One", reused=True)
        self.assertEqual(self.asked["/app.js"], 1)
        self.assertIn("24 of them from a stored DOM", self.output)

        self.site.pages["/app.js"] = tagged(script("document.title = 'Two'", **lasting))
        self.assert_renders(self.crawl(), pages, "Two", reused=False)
        self.assertEqual(self.asked["/app.js"], 1)

    def test_equal_bytes_are_as_good_as_a_304(self):
        others = {"/app.js": script(TITLE_FROM_API), "/api": text("One")}
        self.serve({"/a": loading("/app.js")}, others)
        self.crawl()
        self.assert_renders(self.crawl(), ["/a"], "One", reused=True)

        self.site.pages["/api"] = text("Two")
        self.assert_renders(self.crawl(), ["/a"], "Two", reused=False)
        self.assertEqual((self.asked["/api"], self.asked["/app.js"]), (1, 1))

    def test_a_change_is_seen_wherever_the_render_read_it(self):
        receive = "onmessage = event => document.title = event.data"
        linked = {
            "/redirect": loading("/latest.js"),
            "/frame": page("Raw", f'<script>{receive}</script><iframe src="/inner"></iframe>'),
            "/worker": page("Raw", f"<script>new Worker('/worker.js').{receive}</script>"),
            "/import": page("Raw", "<script>import('/module.js')</script>"),
            "/missing": loading("/late.js", "One"),
        }

        def edition(title):
            return {
                "/latest.js": redirect(f"/{title}.js"),
                f"/{title}.js": script(f"document.title = '{title}'"),
                "/inner": page("", f"<script>parent.postMessage('{title}')</script>"),
                "/worker.js": script(f"postMessage('{title}')"),
                "/module.js": script(f"document.title = '{title}'"),
            }

        self.serve(linked, edition("One"))
        self.crawl()
        self.assert_renders(self.crawl(), linked, "One", reused=True)

        self.site.pages |= edition("Two") | {"/late.js": script("document.title = 'Two'")}
        self.assert_renders(self.crawl(), linked, "Two", reused=False)

    def test_headers_and_robots_txt_that_change_the_render_are_changes(self):
        set_title = script("document.title = 'Run'")
        linked = {"/policy": loading("/a.js"), "/robots": loading("/b.js")}
        self.serve(linked, {"/a.js": set_title, "/b.js": set_title})
        self.assert_renders(self.crawl(), linked, "Run", reused=False)

        linked["/policy"].headers["Content-Security-Policy"] = "script-src 'none'"
        self.site.pages["/robots.txt"] = text("User-agent: *\nDisallow: /b.js")
        self.assert_renders(self.crawl(), linked, "Raw", reused=False)

    def test_a_request_with_a_credential_has_its_page_rendered_again(self):
        with_token = TITLE_FROM_API.replace("'/api'", "'/api', {headers: {Authorization: 'Key'}}")
        linked = {"/cookie": loading("/cookie.js"), "/token": loading("/token.js")}
        others = {
            "/cookie.js": script("document.cookie = 'user=1';" + TITLE_FROM_API),
            "/token.js": script(with_token),
            "/api": tagged(text("Yours")),
        }
        self.serve(linked, others)
        self.crawl()
        self.assert_renders(self.crawl(), linked, "Yours", reused=False)

    def test_pruning_keeps_what_reuse_needs_and_its_loss_costs_a_render(self):
        self.serve({"/a": loading("/app.js")}, {"/app.js": script("document.title = 'One'")})
        self.crawl()
        self.crawl()
        self.parallax("prune", "--keep", "1")
        self.assert_renders(self.crawl(), ["/a"], "One", reused=True)

        shutil.rmtree(next(self.folder.glob("data/bodies/*/*/packs")))
        self.assert_renders(self.crawl(), ["/a"], "One", reused=False)
        self.assertEqual(self.export("changes"), [])


class RedirectTest(RenderLessTest):
    def test_a_target_is_downloaded_once_whether_it_is_met_first_or_last(self):
        stamp = "<script>document.title = performance.timeOrigin</script>"
        self.serve(
            {"/early": tagged(page("", stamp, ["/to-early"])), "/to-late": redirect("/late")},
            {"/to-early": redirect("/early"), "/late": tagged(page("", stamp, ["/late"]))},
        )
        for retrieval in ["fetched", "not-modified"]:
            seen = self.crawl()
            for target in ["/early", "/late"]:
                self.assertEqual(self.asked[target], 1)
                pair = [target, "/to-" + target[1:]]
                title = seen[target]["renderedTitle"]
                self.assert_renders(seen, pair, title, reused=retrieval != "fetched")
                self.assertEqual({seen[path]["retrieval"] for path in pair}, {retrieval})

    def test_an_answer_to_a_cookie_serves_no_other_task(self):
        self.serve(
            {
                "/enter": redirect("/room", **{"Set-Cookie": "key=1"}),
                "/room": lambda headers: page("Open" if headers["Cookie"] else "Locked"),
            }
        )
        seen = self.crawl("--render", "never")
        self.assertEqual(
            [seen[path]["rawTitle"] for path in ["/enter", "/room"]], ["Open", "Locked"]
        )

    def test_a_lost_body_behind_a_redirect_is_downloaded_again(self):
        self.serve({"/old": redirect("/new")}, {"/new": tagged(page("New"))})
        self.crawl("--render", "never")
        shutil.rmtree(next(self.folder.glob("data/bodies/*/*/packs")))
        seen = self.crawl("--render", "never")
        self.assert_fields(seen["/old"], rawTitle="New", retrieval="fetched")


class SampleTest(RenderLessTest):
    def statuses(self, seen, paths):
        return [seen[path]["renderStatus"] for path in paths]

    def test_five_pages_are_rendered_and_then_every_twentieth(self):
        pages = {f"/{number}": article(number) for number in range(66)}
        self.serve(pages, {"/site.js": script("")})
        statuses = self.statuses(self.crawl("--render", "sample"), pages)
        self.assertEqual((statuses.count("rendered"), statuses.count("sampled-out")), (8, 58))
        self.assertEqual({self.asked[path] for path in pages}, {1})
        self.assertIn("58 sampled out", self.output)

        self.crawl("--render", "sample")
        self.assertEqual(self.export("changes"), [])

    def test_a_late_difference_has_all_later_pages_rendered_even_after_a_kill(self):
        code = "if (location.pathname.slice(1) >= 5) document.title = 'Another'"
        pages = {f"/{number}": article(number) for number in range(40)}
        for number in range(39):
            pages[f"/{number}"].body += f'<a href="/{number + 1}">Next</a>'
        self.serve({"/0": pages["/0"]}, pages | {"/site.js": script(code)})
        self.site.hold(["/30"])
        crawl = self.start("crawl", self.site.origin, "--render", "sample")
        crawl.wait_until(lambda: self.site.requests["/30"], "it comes to the held page")
        crawl.signal(signal.SIGKILL)
        crawl.wait(-signal.SIGKILL)
        self.site.release()

        statuses = self.statuses(self.crawl("--render", "sample"), pages)
        self.assertEqual(statuses, ["rendered"] * 5 + ["sampled-out"] * 19 + ["rendered"] * 16)

    def test_a_sample_is_rendered_with_the_cookie_that_its_page_sets(self):
        home = loading("/app.js")
        home.headers["Set-Cookie"] = "user=1"
        self.serve({"/a": home}, {"/app.js": script("document.title = document.cookie")})
        self.assert_renders(self.crawl("--render", "sample"), ["/a"], "user=1", reused=False)
