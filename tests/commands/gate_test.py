"""Settings for checks, `parallax audit`, and the gate of a pipeline."""

import contextlib
import os
import subprocess

from tests.harness.command import BINARY, ParallaxTest, wait_until
from tests.harness.server import Server
from tests.harness.site import Handler, Response, Site, page

PASSWORD = "Basic dXNlcjpodXNo"
LONG = "A title that goes on for longer than a result page has room to show"


class PreviewHandler(Handler):
    """Wants a password, and keeps robots away from every page."""

    def do_GET(self):
        if self.headers["Authorization"] == PASSWORD:
            super().do_GET()
        else:
            self.send_error(401)

    def end_headers(self):
        self.send_header("X-Robots-Tag", "noindex, nofollow")
        super().end_headers()


class GateTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site({"/old": page(""), "/long": page(LONG)}))
        links = ["/old", self.site.origin + "/long", "https://stage.shop.example/"]
        self.site.pages["/"] = page("Home", links=links)
        self.command = ["crawl", self.site.origin, "--render", "never"]

    def file(self, name, text, encoding="utf-8"):
        (self.folder / name).write_bytes(text.encode(encoding))
        return name

    def severities(self, check):
        findings = self.findings(self.site.origin)
        return {path: one["severity"] for (path, name), one in findings.items() if name == check}

    def test_the_config_file_steers_a_crawl_and_a_later_audit(self):
        strict = """staging-hosts = ["*.shop.example"]
            [checks.title-long]
            severity = "warning"
            max_characters = 3
            ignore = ['/long$']
            [checks.title-missing]
            enabled = false
            [[agents]]
            token = "NewBot"
            purpose = "ai-search"
        """
        self.parallax(*self.command, "--config", self.file("strict.toml", strict))
        self.assertEqual(self.severities("title-long"), {"/": "warning"})
        self.assertEqual(self.severities("title-missing"), {})
        self.assertEqual(self.severities("link-to-non-production"), {"/": "error"})
        self.assertIn("NewBot", self.observations(self.site.origin)["/"]["robotsTxtAccessByAgent"])

        requests = self.site.requests
        self.parallax("audit")
        self.assertEqual(self.severities("title-long"), {"/": "warning"})
        audit = self.parallax("audit", "--config", self.file("none.toml", ""))
        self.assertIn("title-missing", audit.stdout)
        self.assertEqual(self.severities("title-long"), {"/long": "notice"})
        self.parallax("audit", "--staging-hosts", "other.example")
        self.assertEqual(self.severities("title-long"), {"/long": "notice"})
        self.assertEqual(self.site.requests, requests)

    def test_bad_settings_and_baselines_stop_it_before_any_request(self):
        for flag, text, message in [
            ("--config", "\n[checks.titel-long]", 'in:2: there is no check "titel-long"; did you'),
            ("--baseline", '{"findingId": "a"}\n{"findingId": ', "in:2: the line is not one JSON"),
            ("--baseline", None, "cannot read missing"),
        ]:
            name = "missing" if text is None else self.file("in", text)
            self.assertIn(message, self.parallax(*self.command, flag, name, status=2).stderr)
        self.assertEqual(self.site.requests, {})

    def test_fails_on_its_severity_and_worse(self):
        failed = self.parallax(*self.command, "--fail-on", "error", status=1)
        self.assertIn("Gate failed (--fail-on error): 1 error", failed.stdout)
        mild = ["--config", self.file("mild.toml", 'checks.title-missing = "warning"')]
        self.assertIn("Gate passed", self.parallax("audit", *mild, "--fail-on", "error").stdout)
        self.parallax("audit", "--fail-on", "notice", status=1)

    def test_a_preview_fails_only_on_what_production_lacks(self):
        self.parallax(*self.command)
        known = self.parallax("export", "findings").stdout
        # As PowerShell saves what it redirects.
        baseline = self.file("known.jsonl", known.replace("\n", "\r\n"), "utf-16")
        requests = self.site.requests

        preview = self.enterContext(Site(dict(self.site.pages)))
        preview.RequestHandlerClass = PreviewHandler
        gate = [*self.command, "--project", "preview", "--fail-on", "notice"]
        gate += ["--baseline", baseline, "--map-origin", f"{self.site.origin}={preview.origin}"]
        self.assertIn("401", self.parallax(*gate, status=3).stderr)
        gate += ["--header", f"Authorization: {PASSWORD}"]
        passed = self.parallax(*gate, "--ignore-noindex").stdout
        self.assertRegex(passed, r"baseline: 0 new findings, [1-9]\d* known")
        self.assertIn("title-missing", passed)
        self.assertIn("noindex-page", self.parallax(*gate, status=1).stdout)

        preview.pages["/long"] = page("")
        failed = self.parallax(*gate, "--ignore-noindex", status=1).stdout
        news = failed.partition("Against the baseline")[2]
        self.assertIn(f"title-missing  {self.site.origin}/long", news)
        self.assertNotIn("/old", news)
        self.assertNotIn(preview.origin, failed)
        self.assertEqual(self.site.requests, requests)

    def test_only_the_noindex_that_most_pages_have_is_disregarded(self):
        def hidden(pages):
            self.site.pages = {"/": page("Home", links=["/a", "/b"])}
            self.site.pages |= {"/a": page("A"), "/b": page("B")}
            for path, ways in pages.items():
                if "header" in ways:
                    self.site.pages[path].headers["X-Robots-Tag"] = "noindex"
                if "tag" in ways:
                    self.site.pages[path].body += "<meta name=robots content=noindex>"
            # The delay has the home page judged before the others are known.
            self.parallax(*self.command, "--ignore-noindex", "--delay", "100ms")
            found = set(self.severities("noindex-page"))
            self.assertEqual(set(self.severities("h1-missing")), set(self.site.pages) - found)
            return found

        self.assertEqual(hidden({"/": "header", "/a": "header", "/b": "header tag"}), {"/b"})
        self.assertEqual(hidden({"/": "header tag", "/a": "header tag", "/b": "header"}), set())
        self.assertEqual(hidden({"/": "tag"}), {"/"})
        self.assertEqual(hidden({"/a": "tag", "/b": "tag"}), set())

    def test_no_kind_of_request_for_a_preview_reaches_production(self):
        origin = self.site.origin
        home = f"""<meta property=og:image content={origin}/card.png>
            <script src={origin}/app.js></script><a href={origin}/moved>Moved</a>"""
        script = f"fetch('{origin}/api').then(r => r.text()).then(t => document.title = t)"
        sitemap = f"<urlset><url><loc>{origin}/listed</loc></url></urlset>"
        preview = self.enterContext(Site({"/": page("Home", home), "/listed": page("Listed")}))
        preview.RequestHandlerClass = PreviewHandler
        preview.pages |= {
            "/robots.txt": Response(f"Sitemap: {origin}/map.xml", content_type="text/plain"),
            "/map.xml": Response(sitemap, content_type="application/xml"),
            "/app.js": Response(script, content_type="text/javascript"),
            "/api": Response("From the preview", content_type="text/plain"),
            "/moved": Response(status=301, headers={"Location": preview.origin + "/listed"}),
        }
        flags = ["--map-origin", f"{origin}={preview.origin}", "--ignore-noindex"]
        flags += ["--header", f"Authorization: {PASSWORD}", "--check-external"]
        self.parallax("crawl", origin, *flags)

        self.assertEqual(self.site.requests, {})
        self.assertLessEqual(set(preview.pages), set(preview.requests))
        seen = self.observations(origin)
        self.assertEqual(seen["/"]["renderedTitle"], "From the preview")
        self.assertEqual(seen["/moved"]["url"], origin + "/listed")

    def test_an_unfinished_crawl_never_passes(self):
        self.site.hold(["/old"])
        gate = ["--fail-on", "error"]
        paused = self.parallax(*self.command, *gate, "--max-duration", "1s", status=3)
        self.assertIn("Gate undecided", paused.stdout)
        self.assertIn("Gate undecided", self.parallax("audit", *gate, status=3).stdout)
        self.parallax("audit")
        self.site.release()
        self.parallax(*self.command, *gate, status=1)

    def test_a_crawl_that_shrank_is_undecided_and_no_baseline(self):
        self.site.pages = {path: page(path) for path in ["/a", "/b", "/c"]}
        self.site.pages["/"] = page("Home", links=list(self.site.pages))
        gate = [*self.command, "--fail-on", "error"]
        self.parallax(*gate, "--min-pages", "4")
        whole = dict(self.site.pages)
        self.site.pages = {"/": page("Soon")}
        first = self.parallax(*gate, status=3).stdout
        self.assertRegex(first, r" [1-9]\d* no longer applies")
        for said in [first, self.parallax(*gate, status=3).stdout]:
            self.assertIn("1 page, under half of the 4", said)
            self.assertIn(self.site.origin + "/a", said.partition("Gate undecided")[2])
        self.assert_fields(self.crawl_status(), whole=False)
        self.parallax("audit", "--fail-on", "error", status=3)
        self.parallax("audit", "--fail-on", "error", "--accept-mass-changes")

        self.parallax("prune", "--keep", "1")
        self.site.pages = whole
        self.assertIn("0 new, 0 fixed, 0 no longer applies", self.parallax(*gate).stdout)
        self.assertEqual(self.severities("change-metadata"), {})

    def since(self, *flags):
        """What the summary of another crawl says is new, fixed and so on."""
        summary = self.parallax(*self.command, *flags).stdout
        return summary.partition("Since the last whole crawl: ")[2].partition("\n")[0]

    def test_a_crawl_that_left_pages_out_is_no_baseline_for_a_wider_one(self):
        self.parallax(*self.command)
        self.parallax(*self.command, "--exclude", "/long")
        self.assertEqual(self.since(), "0 new, 0 fixed, 0 no longer applies")
        self.parallax(*self.command, "--include", "/old|/$")
        self.site.pages["/long"].headers["X-Robots-Tag"] = "noindex"
        self.parallax(*self.command)
        self.assertEqual(self.severities("change-became-non-indexable"), {"/long": "error"})

    def test_the_fault_of_a_file_that_is_gone_or_was_not_reached_is_not_fixed(self):
        xml = {"content_type": "application/xml"}
        child = f"<sitemap><loc>{self.site.origin}/child.xml</loc></sitemap>"
        files = {
            "/sitemap.xml": Response(f"<sitemapindex>{child}</sitemapindex>", **xml),
            "/child.xml": Response("<urlset><url", **xml),
            "/llms.txt": page("App"),
        }
        repaired = {"/child.xml": Response("<urlset/>", **xml), "/llms.txt": Response("# Shop")}
        pages = self.site.pages
        for later, expected in [
            (files | repaired, "0 new, 2 fixed, 0 no longer applies"),
            ({}, "1 new, 0 fixed, 2 no longer applies"),
            (
                files | {"/sitemap.xml": Response(status=503)},
                "0 new, 0 fixed, 0 no longer applies, 1 not checked again",
            ),
        ]:
            self.site.pages = pages | files
            self.parallax(*self.command)
            self.site.pages = pages | later
            self.assertEqual(self.since("--retries", "0"), expected)

    def test_an_outage_neither_passes_nor_fixes_anything(self):
        self.site.pages |= {path: page(path, path) for path in ["/a", "/b", "/c"]}
        self.site.pages["/"] = page("Home", links=list(self.site.pages))
        self.parallax(*self.command, "--fail-on", "error", status=1)
        self.site.pages = dict.fromkeys(self.site.pages, page("Maintenance", "Back soon"))
        summary = self.parallax(*self.command, "--fail-on", "error", status=3).stdout
        self.assertIn("6 pages looks like an outage", summary)
        self.assertIn("0 fixed, 0 no longer applies", summary)

    def test_a_link_with_a_new_nonce_leads_to_no_new_page(self):
        for nonce in ["3f9a1c07be", "c41d88e2a5"]:
            link = f"/cart?_wpnonce={nonce}"
            self.site.pages = {"/": page("Home", f'<a href="{link}">Buy</a>'), link: page("")}
            since = self.since()
        self.assertEqual(self.observations(self.site.origin)[link]["statusCode"], 200)
        self.assertEqual(since, "0 new, 0 fixed, 0 no longer applies")
        self.assertEqual(self.export("changes"), [])

    def test_a_command_that_is_killed_before_its_summary_finishes_the_same_crawl(self):
        # A full pipe holds the command at its first line of output.
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        os.set_blocking(writer, False)
        with contextlib.suppress(BlockingIOError):
            while True:
                os.write(writer, b"x")
        os.set_blocking(writer, True)
        self.site.hold(["/old"])
        command = [BINARY, *self.command, *self.target]
        with subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=writer) as crawl:
            try:
                wait_until(lambda: self.site.requests["/old"], "it is under way")
                self.site.release()
                wait_until(lambda: self.crawl_status()["whole"], "the crawl has finished")
            finally:
                crawl.kill()
        crawl_id, requests = self.crawl_status()["crawlId"], self.site.requests

        again = self.parallax(*self.command, "--fail-on", "error", status=1)
        self.assertIn("Gate failed", again.stdout)
        self.assertEqual((self.crawl_status()["crawlId"], self.site.requests), (crawl_id, requests))
        self.parallax(*self.command)
        self.assertNotEqual(self.crawl_status()["crawlId"], crawl_id)


class ServerGateTest(GateTest):
    def setUp(self):
        super().setUp()
        server = Server("all", self.target, self.folder, self.env)
        self.addCleanup(server.close)
        self.target = ["--server", server.await_ready().address]

    def test_a_server_keeps_the_baseline_until_the_summary_is_printed(self):
        flags = ["--data-dir", str(self.folder / "small"), "--keep", "1"]
        server = Server("all", flags, self.folder, self.env)
        self.addCleanup(server.close)
        self.target = ["--server", server.await_ready().address]
        self.parallax(*self.command)
        first = self.crawl_status()["crawlId"]
        self.site.pages["/old"] = page("Old")
        self.assertIn(" 1 fixed", self.since())
        wait_until(lambda: self.start("status", "--crawl", first).child.wait() != 0, "it is pruned")

    def test_a_detached_crawl_cannot_be_gated(self):
        refused = self.parallax(*self.command, "--detach", "--fail-on", "error", status=2)
        self.assertIn("--detach does not wait", refused.stderr)
