"""`parallax page`: one Page, its versions and findings, and its stored bodies."""

import hashlib
import json
import os
import pty
import subprocess

from tests.harness.command import BINARY, PATIENCE, ParallaxTest
from tests.harness.site import Response, Site, page

FRAMED = "<nav>Menu</nav><main><h1>Tents</h1><p>{}</p></main><footer>Imprint</footer>"
SCRIPT = "<script>document.querySelector('p').append(' Now ' + 'scripted.')</script>"
XHTML = '<html xmlns="http://www.w3.org/1999/xhtml"><head><script/></head><body>Seen</body></html>'


class PageTest(ParallaxTest):
    def crawl(self, pages, render="never"):
        self.site = self.enterContext(Site(pages))
        self.recrawl(render)

    def recrawl(self, render="never"):
        self.parallax("crawl", self.site.origin, "--render", render)

    def page(self, path):
        return json.loads(self.parallax("page", self.site.origin + path, "--json").stdout)

    def body(self, path, kind, *flags):
        done = self.parallax("page", self.site.origin + path, "--body", kind, *flags)
        return (done.log / "out").read_bytes()

    def assert_text(self, path, expected):
        self.assertEqual(self.body(path, "text").decode(), expected)
        text_hash = self.page(path)["versions"][-1]["textHash"]
        self.assertEqual(text_hash, hashlib.sha256(expected.encode()).hexdigest())

    def test_shows_each_version_and_gives_its_body(self):
        first = page("Home", FRAMED.format("Old"))
        self.crawl({"/": first})
        self.site.pages["/"] = page("Home", FRAMED.format("New"))
        self.recrawl()

        shown = self.page("/")
        self.assert_fields(shown, url=self.site.origin + "/", versionCount=2)
        old, new = (version["versionId"] for version in shown["versions"])
        self.assertIn(new, self.parallax("page", shown["pageId"]).stdout)
        self.assert_text("/", "Tents\nNew")
        self.assertEqual(self.body("/", "text", "--version", "1"), b"Tents\nOld")
        self.assertEqual(self.body("/", "raw", "--version", old).decode(), first.body)

    def test_text_and_findings_follow_the_rendered_dom(self):
        late_title = "<script>document.title = 'Other'</script>"
        self.crawl({"/": page("Home", FRAMED.format("Dry.") + SCRIPT + late_title)}, "auto")
        findings = {finding["findingId"] for finding in self.export("findings", "--url", "/$")}
        other = self.enterContext(Site({"/": page("Another site")}))
        self.parallax("crawl", other.origin, "--render", "never")

        self.assertIn(b"Dry. Now scripted.", self.body("/", "rendered"))
        self.assert_text("/", "Tents\nDry. Now scripted.")
        self.assertTrue(findings)
        self.assertEqual({each["findingId"] for each in self.page("/")["findings"]}, findings)

    def test_bodies_of_every_kind_are_exact(self):
        pages = {
            "/latin": Response(b"<p>Gr\xfc\xdfe", content_type="text/html; charset=iso-8859-1"),
            "/xhtml": Response(XHTML.encode(), content_type="application/xhtml+xml"),
            "/large": Response(os.urandom(3 << 20), content_type="application/pdf"),
        }
        self.crawl({"/": page("Home", links=pages), **pages})

        for path, response in pages.items():
            self.assertTrue(self.body(path, "raw") == response.body, path)
        self.assert_text("/latin", "Grüße")
        self.assert_text("/xhtml", "Seen")
        self.assert_text("/large", "")

    def test_control_characters_never_reach_a_terminal(self):
        body = "one\x1b[2J\ttwo\r\nthree\x9b\x07"
        self.crawl({"/": Response(body)})
        self.assertEqual(self.body("/", "raw").decode(), body)

        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [BINARY, "page", self.site.origin, "--body", "raw", *self.target]
        subprocess.run(command, stdout=terminal, env=self.env, check=True, timeout=PATIENCE)
        self.assertEqual(os.read(screen, 1000).decode(), "one�[2J\ttwo\r\nthree��\r\n")

    def test_says_that_its_findings_come_from_an_unfinished_crawl(self):
        self.crawl({"/": page("Home", links=["/slow"]), "/slow": page("Slow")})
        self.assertEqual(self.parallax("page", self.site.origin).stderr, "")
        self.site.hold(["/slow"])
        self.parallax("crawl", self.site.origin, "--render=never", "--max-duration=1s")
        self.assertIn("is paused", self.parallax("page", self.site.origin).stderr)

    def test_says_what_is_not_there(self):
        self.crawl({"/": page("Home", links=["/gone"])})
        home = self.site.origin
        for arguments, cause in [
            ([home + "/other"], "has no page"),
            (["words"], "neither"),
            ([], "one URL"),
            ([home + "/gone", "--body", "raw"], "never answered 2xx"),
            ([home, "--body", "rendered"], "no rendered DOM"),
            ([home, "--body", "raw", "--version", "2"], "no version 2"),
            ([home, "--body", "raw", "--json"], "not both"),
            ([self.page("/")["pageId"], "--project", "other"], "has no page"),
        ]:
            self.assertIn(cause, self.parallax("page", *arguments, status=2).stderr)
