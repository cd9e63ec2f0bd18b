"""The HTML report, read in Chromium as a person would."""

import html
import json
import signal

from tests.harness.report import VIEWS, ReportCase
from tests.harness.site import Response, Site, page

MARKUP = '</script><b id="from-page">Bold</b><img src=x onerror="document.body.id=1"><!--'
PRODUCTS = ["/product/red-boots", "/product/123", "/product/hat"]
OTHERS = ["/about", "/help", "/terms"]


def retitled(before, after):
    literal = json.dumps(after).replace("<", "\\u003c")
    return page(html.escape(before), f"<script>document.title = {literal}</script>")


def shop():
    return {
        "/": page("Home", links=[*PRODUCTS, *OTHERS, "/markup"]),
        "/robots.txt": Response("User-agent: GPTBot\nDisallow: /", content_type="text/plain"),
        "/markup": retitled(MARKUP, f"{MARKUP} again"),
        **{path: retitled("Shop: loading", "Shop: in stock") for path in PRODUCTS},
        **{path: page(path) for path in OTHERS},
    }


class ReportTest(ReportCase):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site(shop()))

    def crawl_and_report(self):
        self.assertIn(" report -o ", self.parallax("crawl", self.site.origin).stdout)
        self.parallax("report")

    def follow(self, text):
        """Presses Tab until a link with this text has the focus, and then Enter."""
        for _ in range(100):
            self.tab.press("Tab")
            if self.tab.texts("a:focus-visible") == [text]:
                self.tab.press("Enter")
                self.tab.wait_for("document.activeElement.id == 'view'")
                return
        self.fail(f"the keyboard does not reach {text!r}")

    def test_a_crawler_that_the_server_turns_away_comes_first(self):
        home = self.site.pages["/"]
        self.site.pages["/"] = lambda headers: (
            Response(status=403) if "ClaudeBot" in headers["User-Agent"] else home
        )
        self.parallax("crawl", self.site.origin, "--render=never", "--compare-agent=ClaudeBot")
        self.parallax("report")
        self.tab.open(self.file)
        [line] = self.tab.texts(".heading + .headline")
        self.assertIn("robots.txt lets ClaudeBot in, and the server answers it with 403", line)

    def test_keyboard_leads_from_a_search_to_a_finding_and_its_page(self):
        self.crawl_and_report()
        self.tab.open(self.file)
        self.follow("Issues")
        self.tab.press(*"/parity-title")
        self.assertEqual(self.tab.texts("tbody .url"), ["/product/*", "/markup"])
        self.assertEqual(self.tab.texts("tbody .number"), ["4"])
        self.assertEqual(self.tab.evaluate("location.hash"), "#issues?q=parity-title")

        self.tab.open(self.file, "#findings?check=parity-title-differs&sort=-URL")
        self.assertEqual(self.tab.texts("tbody .url"), [*sorted(PRODUCTS)[::-1], "/markup"])
        self.tab.press(*"/boots")
        [message] = self.tab.texts("tbody a:not(.url)")
        self.follow(message)
        self.assertEqual(self.tab.texts(".sides p"), ["Shop: loading", "Shop: in stock"])
        self.assertEqual(self.tab.texts("del, ins"), ["loading", "in stock"])

        self.follow("/product/red-boots")
        self.assertEqual(self.tab.texts("h1"), ["Shop: in stock"])
        self.assertEqual(self.tab.texts(".listing tbody a"), ["/"])

        self.tab.open(self.file, "#agents")
        self.assertIn("GPTBot0%8Disallow: / (8)", self.tab.texts("tr"))
        self.assertIn("Googlebot100%0", self.tab.texts("tr"))

    def test_markup_stays_text_in_every_view_even_narrow_and_dark(self):
        self.crawl_and_report()
        self.tab.resize(360, 700)
        self.tab.prefer("dark")
        self.tab.open(self.file, "#findings?q=markup&check=parity-title-differs")
        details = self.tab.evaluate("[...document.querySelectorAll('td a')].map(a => a.hash)")
        shown = set()
        for view in [
            *(f"#{view}" for view in VIEWS),
            "#issue?id=parity-title-differs",
            "#constructor",
            *details,
        ]:
            with self.subTest(view):
                self.tab.open(self.file, view)
                self.assertEqual(self.tab.texts("#from-page, img"), [])
                self.assertEqual(len(self.tab.texts(".dark h1")), 1)
                self.assertLessEqual(self.tab.evaluate("document.body.scrollWidth"), 360)
                if MARKUP in self.tab.texts("main")[0]:
                    shown.add(view.partition("?")[0])
        self.assertLessEqual({"#pages", "#page", "#finding"}, shown)

    def test_overview_names_every_error_once_and_no_notice_among_them(self):
        checks = ["description-missing", "og-missing", "canonical-missing", "viewport-missing"]
        checks += ["csp-missing", "nosniff-missing", "parity-title-differs"]
        config = self.folder / "strict.toml"
        config.write_text("".join(f'[checks.{check}]\nseverity = "error"\n' for check in checks))
        self.parallax("crawl", self.site.origin, "--config", str(config))
        self.parallax("report")
        exported = self.parallax("export", "findings").stdout.splitlines()
        errors = {f["checkId"] for f in map(json.loads, exported) if f["severity"] == "error"}
        self.assertGreater(len(errors), 5)

        self.tab.open(self.file)
        self.assertEqual(self.tab.texts(".issue > .badge"), ["Error"] * len(errors))

    def test_second_crawl_shows_what_is_new_and_fixed(self):
        self.parallax("crawl", self.site.origin)
        self.site.pages["/markup"] = page("Plain")
        self.site.pages["/about"] = retitled("About", "About us")
        self.site.pages["/product/hat"] = Response("Down", status=500)
        self.parallax("crawl", self.site.origin, "--retries", "0")
        self.parallax("report")

        self.tab.open(self.file, "#findings?age=new&check=parity-title-differs")
        self.assertEqual(self.tab.texts("tbody .url"), ["/about"])
        self.tab.open(self.file, "#changes")
        fixed = self.tab.texts("#fixed tbody .url")
        self.assertIn("/markup", fixed)
        self.assertEqual([place for place in fixed if "/product/" in place], [])

    def test_check_that_a_later_audit_turns_off_has_fixed_nothing(self):
        self.parallax("crawl", self.site.origin, "--render", "never")
        self.site.pages["/about"] = page("About", "<h1>About</h1>")
        self.parallax("crawl", self.site.origin, "--render", "never")
        (self.folder / "off.toml").write_text('checks.description-missing = "off"')
        self.parallax("audit", "--config", "off.toml")
        self.parallax("report")
        self.tab.open(self.file, "#changes")
        self.assertEqual(self.tab.texts("#fixed tbody .url"), ["/about"])

    def test_running_and_interrupted_crawls_say_how_much_they_cover(self):
        self.site.hold(["/terms"])
        crawl = self.start("crawl", self.site.origin, "--render", "never")
        crawl.wait_until(lambda: self.site.requests["/terms"], "the held page is asked for")
        crawl.wait_until(lambda: len(self.export("observations")) == 7, "the rest is audited")
        for state in ["running", "paused (interrupted)"]:
            said = self.parallax("report").stderr
            self.assertIn("covers 7 of the 8 URLs", said)
            self.assertNotIn("could not be run", said)
            self.tab.open(self.file)
            [banner] = self.tab.texts(".banner")
            self.assertIn(f"is {state}: this report covers 7 of the 8 URLs", banner)
            crawl.signal(signal.SIGKILL)
            crawl.wait(-signal.SIGKILL)

    def test_directory_that_cannot_be_written_still_gives_a_report(self):
        self.site.hold(["/terms"])
        crawl = self.start("crawl", self.site.origin, "--render", "never")
        crawl.wait_until(lambda: self.site.requests["/terms"], "the held page is asked for")
        crawl.wait_until(lambda: self.export("observations"), "a page is audited")
        crawl.close()
        # Unlike a change of permissions, this stops root too.
        lock = self.folder / "data/parallax.lock"
        lock.unlink()
        lock.mkdir()

        self.assertIn("site-wide checks could not be run", self.parallax("report").stderr)
        self.tab.open(self.file)
        self.assertIn("site-wide checks could not be run", self.tab.texts(".banner")[-1])
