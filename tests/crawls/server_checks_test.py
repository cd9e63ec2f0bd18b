"""Certificates, site probes, response times, other crawlers and searches, on real servers."""

import time

from tests.harness import tls
from tests.harness.command import ParallaxTest
from tests.harness.site import Response, Site, page

# Parallax gives such names to the loopback interface, with no look-up.
HOST = "shop.localhost"
TWIN = f"www.{HOST}"
HOME = f"https://{HOST}/"
QUICKLY = ["--retries", "0", "--render", "never"]


def article(name, more="", links=()):
    return page(name, f"<p>{' '.join(f'{name}{i}' for i in range(80))}</p>{more}", links)


def redirect(status, location):
    return Response(status=status, headers={"Location": location})


class ChecksTest(ParallaxTest):
    def fired(self, *prefixes):
        """The findings of some checks, as (check, URL, severity)."""
        return {
            (finding["checkId"], finding["url"], finding["severity"])
            for finding in self.export("findings")
            if finding["checkId"].startswith(prefixes)
        }


class TlsTest(ChecksTest):
    def setUp(self):
        super().setUp()
        self.root = tls.issue(self.folder, "Root")
        self.middle = tls.issue(self.folder, "Middle", self.root)
        self.env["CURL_CA_BUNDLE"] = str(self.root.path)

    def leaf(self, **details):
        return tls.issue(self.folder, "leaf", self.middle, **{"hosts": [HOST, TWIN], **details})

    def serve(self, pages, *chain):
        return self.enterContext(tls.secure(Site(pages), *chain) if chain else Site(pages))

    def checks_for(self, *chain, status=3, flags=()):
        site = self.serve({"/": article("home")}, *chain)
        home = f"https://{HOST}:{site.server_port}/"
        self.parallax("crawl", home, *QUICKLY, *flags, status=status)
        found = self.fired("certificate-", "robots-txt-", "http-server-")
        self.assertTrue(all(url.startswith(home) for _, url, _ in found), found)
        return [check for check, _, _ in found]

    def test_an_invalid_certificate_replaces_its_fetch_errors(self):
        for details in ({"days": (-9, -1)}, {"days": (1, 9)}, {"hosts": ["other.localhost"]}):
            found = self.checks_for(self.leaf(**details), self.middle)
            self.assertEqual(found, ["certificate-invalid"], details)
        own = tls.issue(self.folder, "own", hosts=[HOST])
        self.assertEqual(self.checks_for(own, flags=["--ignore-robots"]), ["certificate-invalid"])

    def test_only_a_missing_intermediate_makes_a_chain_incomplete(self):
        self.assertEqual(self.checks_for(self.leaf()), ["certificate-chain-incomplete"])
        stranger = tls.issue(self.folder, "Other Root")
        self.assertEqual(
            self.checks_for(self.leaf(), stranger, self.root, self.middle, status=0), []
        )
        self.env["CURL_CA_BUNDLE"] = str(stranger.path)
        self.assertEqual(self.checks_for(self.leaf(), self.middle), ["robots-txt-unreachable"])

    def test_a_certificate_is_expiring_late_in_its_life(self):
        for days, expected in (((-80, 10), ["certificate-expiring"]), ((-3, 3), [])):
            self.assertEqual(self.checks_for(self.leaf(days=days), self.middle, status=0), expected)

    def test_the_http_home_page_and_the_twin_must_lead_to_the_site(self):
        proxy = self.enterContext(tls.Proxy())
        self.env |= {"http_proxy": proxy.url, "https_proxy": proxy.url}
        chain = self.leaf(), self.middle
        plain, twin = self.serve({}), self.serve({}, *chain)
        proxy.routes = {(HOST, 80): plain, (TWIN, 443): twin}
        proxy.routes[HOST, 443] = self.serve({"/": article("home")}, *chain)

        def crawl(http_answer, twin_answer):
            plain.pages["/"], twin.pages["/"] = http_answer, twin_answer
            self.summary = self.parallax("crawl", HOME, *QUICKLY).stdout
            return self.fired("http-not-", "www-", "certificate-", "robots-txt-")

        http = ("http-not-redirected", f"http://{HOST}/")
        self.assertEqual(
            crawl(article("home"), article("home")),
            {(*http, "warning"), ("www-twin-not-redirected", f"https://{TWIN}/", "warning")},
        )
        self.assertEqual([plain.requests, twin.requests], [{"/robots.txt": 1, "/": 1}] * 2)
        self.assertEqual(crawl(redirect(301, HOME), redirect(301, HOME)), set())
        self.assertIn("2 fixed", self.summary)
        proxy.routes[TWIN, 443] = self.serve({}, tls.issue(self.folder, "own", hosts=[TWIN]))
        self.assertEqual(crawl(redirect(302, HOME), None), {(*http, "notice")})

    def test_response_time_is_the_servers(self):
        def slowly(_):
            time.sleep(0.1)
            return article("slow")

        paths = [f"/{number}" for number in range(4)]
        pages = {"/": article("home", links=paths), **dict.fromkeys(paths, slowly)}
        home = f"https://{HOST}:{self.serve(pages, self.leaf(), self.middle).server_port}/"
        (self.folder / "p.toml").write_text("[checks.response-slow]\nmax_seconds = 0.09")
        self.parallax("crawl", home, *QUICKLY, "--config", "p.toml")
        self.assertEqual(self.fired("response-"), {("response-slow", home, "notice")})


class AgentTest(ChecksTest):
    def test_a_crawler_that_is_let_in_and_turned_away_opens_the_summary(self):
        posed = []

        def unless(token, theirs, ours):
            def answer(headers):
                if "Parallax" not in headers["User-Agent"]:
                    posed.append(headers["User-Agent"])
                return theirs if token in headers["User-Agent"] else ours

            return answer

        pages = {
            "/": unless("GPTBot", Response(status=403), article("home", links=["/a", "/own/b"])),
            "/a": unless("Acme", None, article("a")),
            "/own/b": unless("Acme", Response(status=404), article("b")),
            "/robots.txt": Response(
                "User-agent: Parallax\nUser-agent: GPTBot\nAllow: /\n\n"
                "User-agent: *\nDisallow: /own",
                content_type="text/plain",
            ),
        }
        site = self.enterContext(Site(pages))
        agents = ["--compare-agent", "gptbot", "--compare-agent", "Acme/2"]
        lines = self.parallax("crawl", site.origin, *QUICKLY, *agents).stdout.strip().splitlines()
        self.assertEqual(
            [line.strip().split(" (")[0] for line in lines[2:4]],
            [
                'robots.txt lets "Acme/2" in, and the server answers it with a dropped connection',
                "robots.txt lets GPTBot in, and the server answers it with 403",
            ],
        )
        home = f"{site.origin}/"
        self.assertEqual(
            self.fired("agent-"),
            {("agent-blocked", home, "warning"), ("agent-blocked", home, "notice")},
        )
        self.assertEqual(sum("GPTBot/" in agent for agent in posed), 3)
        self.assertEqual(site.requests["/own/b"], 2)


class SearchTest(ChecksTest):
    def test_searches_read_the_stored_html_dom_and_text(self):
        script = "<script>document.body.append('Old' + 'Co')</script>"
        latin = "<title>x</title><p>Gr\xfc\xdfe von OldCo".encode("latin-1")
        pages = {
            "/": article("home", "<!-- GTM-1 -->", ["/script", "/latin", "/gone", "/a.txt"]),
            "/script": article("script", script),
            "/latin": Response(latin, content_type="text/html; charset=iso-8859-1"),
            "/a.txt": Response("OldCo", content_type="text/plain"),
        }
        site = self.enterContext(Site(pages))

        def found(command, *searches, status=0):
            tables = (
                f"[[search]]\nname = '{name}'\npattern = '{pattern}'\nexpect = '{expect}'\n{more}\n"
                for name, pattern, expect, more in searches
            )
            (self.folder / "p.toml").write_text("".join(tables))
            self.output = self.parallax(*command, "--config", "p.toml", status=status)
            return {
                (finding["evidence"]["name"], finding["url"].removeprefix(site.origin))
                for finding in self.export("findings", "--check", "custom-search")
            }

        crawl = ["crawl", site.origin]
        self.assertEqual(
            found(
                crawl, ("tag", "GTM-\\d", "present", ""), ("raw", "Gr\xfc\xdfe|OldCo", "absent", "")
            ),
            {("tag", "/script"), ("tag", "/latin"), ("raw", "/latin")},
        )
        text = ("text", "GTM|script79|Gr\xfc\xdfe", "absent", "in = 'text'")
        self.assertEqual(found(crawl, text), {("text", "/script"), ("text", "/latin")})
        self.assertIn("0 fixed", self.output.stdout)

        requests = site.requests
        self.assertEqual(
            found(
                ["audit"],
                ("dom", "OldCo", "absent", "in = 'rendered'\nurls = '/scr'"),
                ("unrendered", "nowhere", "present", "in = 'rendered'"),
            ),
            {("dom", "/script"), ("unrendered", "/script")},
        )
        for pattern, expect, more in (
            ("(", "absent", ""),
            ("a", "gone", ""),
            ("a", "absent", "x=1"),
        ):
            found(crawl, ("mine", pattern, expect, more), status=2)
            self.assertRegex(self.output.stderr, 'p.toml:\\d.*"mine"')
        self.assertEqual(site.requests, requests)
