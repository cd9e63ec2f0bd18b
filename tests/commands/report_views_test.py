"""The report leaves its reader at no dead end: each list is whole, and each row leads on."""

import csv
import json
import re
from urllib.parse import quote

from tests.harness.command import wait_until
from tests.harness.firefox import Firefox
from tests.harness.report import VIEWS, ReportCase
from tests.harness.server import Server
from tests.harness.site import Response, Site, page

TOOLS = [f"/tool/{number}" for number in range(130)]
STORY = "".join(f"<p>Part {part} of the long walk over the hills to the sea." for part in range(12))
REVIEWS = "<script>document.write('<p>Readers found it well worth the climb. '.repeat(30))</script>"
ROBOTS = "User-agent: GPTBot\nDisallow: /a\nDisallow: /tool/"


def moved(target, status=301):
    return Response(status=status, headers={"Location": target})


def workshop():
    manual = '<footer><a href="/manual">=Manual of {}</a></footer><img src=/logo.png alt="">'
    return {
        "/": page("Home", links=[*TOOLS, "/a", "/old", "/caf%C3%A9"]),
        "/robots.txt": Response(ROBOTS, content_type="text/plain"),
        "/a": page("A", "<p class=price>9.99</p>"),
        "/old": moved("/new"),
        "/new": page("New"),
        "/caf%C3%A9": page("Tea room"),
        **{path: page(path, manual.format(path)) for path in TOOLS},
    }


class ReportViewsTest(ReportCase):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site(workshop()))

    def crawl(self, *flags, render="never"):
        summary = self.parallax("crawl", self.site.origin, "--render", render, *flags).stdout
        self.parallax("report")
        return summary

    def open(self, view):
        self.tab.open(self.file, f"#{view}")

    def open_page(self, path):
        self.open(f"page?url={quote(self.site.origin + path, safe='')}")

    def click(self, selector, text=""):
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        script = f"{nodes}.find(node => node.textContent.includes({json.dumps(text)})).click()"
        answer = self.tab.call("Runtime.evaluate", expression=script, userGesture=True)
        self.assertNotIn("exceptionDetails", answer)

    def follow(self, selector, text=""):
        self.tab.evaluate("document.querySelector('h1').id = 'left'")
        self.click(selector, text)
        self.tab.wait_for("!document.getElementById('left')")

    def rows(self, selector="tbody tr"):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.tab.evaluate(f"{found}.map(row => [...row.cells].map(c => c.textContent))")

    def test_a_broken_link_lists_every_source_to_copy_or_download(self):
        self.crawl()
        self.open("issue?id=link-internal-broken")
        self.assertEqual(self.tab.texts("[role=status]"), ["130 links"])
        self.assertEqual(self.rows()[0], ["/tool/0", "=Manual of /tool/0", "footer"])

        self.tab.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder))
        self.click(".copy button", "CSV")
        saved = self.folder / "links.csv"
        wait_until(lambda: saved.exists() and saved.stat().st_size, "the list is saved")
        with saved.open(encoding="utf-8-sig", newline="") as file:
            anchors = {row["On page"]: row["Anchor text"] for row in csv.DictReader(file)}
        self.assertEqual(anchors, {self.site.origin + p: f"'=Manual of {p}" for p in TOOLS})

        self.tab.evaluate("addEventListener('copy', e => copied = e.clipboardData.getData('text'))")
        self.tab.press(*"//tool/12")
        self.click(".copy button", "Copy")
        lines = self.tab.evaluate("copied").splitlines()
        self.assertEqual((lines[0].split("\t")[:2], len(lines)), (["Target", "On page"], 12))

    def test_a_text_parity_finding_shows_the_passages_that_differ(self):
        self.site.pages["/"] = page("Story", STORY + REVIEWS)
        self.crawl(render="auto")
        self.open("issue?id=parity-content-js-only")
        raw, rendered = self.tab.texts(".sides p")
        self.assertIn("Readers found it well worth the climb.", rendered)
        self.assertNotIn("long walk", raw + rendered)

    def test_a_page_behind_a_redirect_shows_its_links_in(self):
        self.crawl()
        self.open_page("/new")
        self.assertEqual(
            self.rows(".listing tbody tr"), [["/Redirected from /old", "/old", "body"]]
        )

    def test_urls_are_shown_and_found_decoded(self):
        self.crawl()
        for typed in ["café", "cafe\u0301", "caf%c3%a9"]:
            self.open(f"pages?q={quote(typed)}")
            self.assertEqual(self.tab.texts("tbody .url"), ["/café"])

    def test_agents_show_each_rule_largest_first_and_lead_to_its_pages(self):
        self.crawl()
        self.open("agents")
        self.assertEqual(self.tab.texts(".rule"), ["Disallow: /tool/ (130)", "Disallow: /a (1)"])
        self.follow(".rule a", "/a")
        self.assertEqual(self.tab.texts("tbody .url"), ["/a"])

    def test_an_issue_has_one_count_everywhere(self):
        untitled = ["/x/1", "/x/2", "/y/1", "/y/2", "/y/3"]
        self.site.pages["/a"] = page("A", links=untitled)
        self.site.pages.update(dict.fromkeys(untitled, page("")))
        listing = "".join(f"<url><loc>{self.site.origin}{p}</loc></url>" for p in ["/", "/manual"])
        sitemap = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listing}</urlset>'
        self.site.pages["/sitemap.xml"] = Response(sitemap, content_type="application/xml")
        printed = dict(re.findall(r"([a-z0-9-]+), (\d+)\b", self.crawl()))
        for check, count in {"title-missing": "5", "link-internal-broken": "2"}.items():
            self.assertEqual(printed[check], count)
            link = f'a.name[href="#issue?id={check}"]'
            self.open("overview")
            self.assertEqual(self.tab.texts(f".issue:has({link}) .count"), [f"{count} findings"])
            self.open("issues")
            self.assertEqual(self.tab.texts(f"tr:has({link}) .number"), [count])
            self.follow(link)
            self.assertEqual(self.tab.texts(".heading .count"), [f"{count} findings"])
            self.assertEqual(self.tab.texts("[role=status]")[0], f"{count} findings")
            exported = [issue for issue in self.export("issues") if issue["checkId"] == check]
            self.assertEqual(sum(issue["count"] for issue in exported), int(count))

    def test_changes_pass_over_a_limited_crawl_and_lead_to_pages(self):
        self.site.pages.update({"/tool/1": page(""), "/tool/2": page("")})
        self.crawl()
        self.crawl("--max-pages", "3")
        self.open("changes")
        self.assertEqual(
            self.tab.texts("#fixed .url, #gone .url, .listing td[data-label=What]"), []
        )

        self.site.pages["/tool/1"] = page("Mended")
        del self.site.pages["/tool/2"]
        self.crawl()
        self.open("changes")
        self.assertEqual(set(self.tab.texts("#new .url")), {"/tool/1", "/tool/2"})
        self.assertEqual(self.tab.texts("#fixed .url"), ["/tool/1"])
        self.assertEqual(set(self.tab.texts("#gone .url")), {"/tool/2"})
        self.assertIn(["/tool/2", "Status", "200", "404"], self.rows())
        self.follow("#fixed tbody a")
        self.assertEqual(self.rows(), [["Title", "(none)", "Mended"]])
        self.follow("a.url", "/tool/1")
        self.assertEqual(self.tab.texts("h1"), ["Mended"])

        self.open("trend")
        self.assertEqual([row[2] for row in self.rows()], ["135", "3", "135"])
        self.assertIn("Not whole: it hit --max-pages", self.rows()[1][0])

    def test_a_link_to_an_issue_outlasts_the_report(self):
        self.crawl()
        self.open("issues")
        self.follow("a.name", "client error")
        shared, [title] = self.tab.evaluate("location.hash"), self.tab.texts("h1")
        self.site.pages.update(dict.fromkeys(TOOLS[:9], page("")))
        self.crawl()
        self.tab.open(self.file, shared)
        self.assertEqual(self.tab.texts("h1"), [title])
        self.site.pages["/manual"] = page("Manual")
        self.crawl()
        self.tab.open(self.file, shared)
        self.assertEqual((self.tab.texts("h1"), self.tab.texts(".good")), ([title], ["Fixed"]))

    def test_going_back_keeps_the_place_in_a_list(self):
        self.crawl()
        self.open("pages")
        self.click("button", "Show more")
        top = self.tab.evaluate("scrollTo(0, document.body.scrollHeight), scrollY")
        self.follow("tbody a", "/tool/99")
        self.assertEqual(self.tab.evaluate("scrollY"), 0)
        self.tab.evaluate("history.back()")
        self.tab.wait_for("document.querySelector('h1').textContent == 'Pages'")
        place = self.tab.evaluate("[scrollY, document.activeElement.textContent]")
        self.assertEqual((place, len(self.rows())), ([top, "/tool/99"], 136))

    def test_dark_outlasts_a_reload(self):
        self.crawl()
        for is_dark in [True, False]:
            self.open("overview")
            self.click("#theme")
            self.open("overview")
            self.assertEqual(len(self.tab.texts(".dark h1")), is_dark)

    def test_clicks_extractions_and_a_redirect_map_through_a_server(self):
        self.site.pages["/tool/7"] = page("")
        (self.folder / "map.csv").write_text("old,new\n/old,/new\n/a,/new\n")
        clicks = f"Top pages,Clicks,Impressions\n{self.site.origin}/tool/7,70,700\n"
        (self.folder / "clicks.csv").write_text(clicks)
        server = Server("all", self.target, self.folder, self.env)
        self.addCleanup(server.close)
        self.target = ["--server", server.await_ready().address]
        self.crawl(
            "--extract=price=.price", "--redirect-map=map.csv", "--search-console=clicks.csv"
        )

        self.open("overview")
        self.assertEqual(self.tab.texts(".issue h3")[0], "The page has no title")
        self.open("pages")
        first, _, second = (
            dict(zip(self.tab.texts("th"), row, strict=True)) for row in self.rows()[:3]
        )
        self.assert_fields(first, URL="/tool/7", Clicks="70", Impressions="700", Errors="1")
        self.assertEqual((second["URL"], second["Extracted: price"]), ("/a", "9.99"))
        self.open("redirects")
        self.assertEqual(
            self.tab.texts("[data-label='Redirect map'] .badge"), ["Not as mapped", "As mapped"]
        )
        self.open("resources")
        self.follow("tbody a", "/logo.png")
        self.assertEqual(self.tab.texts("[role=status]"), ["129 links"])
        self.open("structure")
        self.follow("tbody a", "/tool/")
        self.assertEqual(self.tab.texts("[role=status]"), ["130 of 136 pages"])

    def test_firefox_draws_every_view(self):
        self.crawl()
        self.crawl()
        with Firefox() as firefox:
            for view in [*VIEWS, "issue?id=link-internal-broken"]:
                self.open(view)
                firefox.open(self.file, f"#{view}")
                self.assertEqual(firefox.texts("h1, tbody tr"), self.tab.texts("h1, tbody tr"))
            firefox.evaluate("document.getElementById('theme').click()")
            firefox.open(self.file)
            self.assertEqual(len(firefox.texts(".dark h1")), 1)
