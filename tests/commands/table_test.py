"""`export table`, `diff`, `sitemap` and the links' targets."""

import csv
import json
import sqlite3

from tests.harness.command import ParallaxTest
from tests.harness.site import Response, Site, page


def moved(target, status=301):
    return Response(status=status, headers={"Location": target})


class TableTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        pages = {"/": page("Home", links=["/a", "/old"]), "/old": moved("/new")}
        self.site = self.enterContext(Site({**pages, "/a": page("A"), "/new": page("New")}))

    def crawl(self, *flags):
        self.parallax("crawl", self.site.origin, "--render", "never", *flags)

    def test_an_extraction_of_any_name_is_a_column_in_every_format(self):
        names = ["title", "Title", 'a,"b"']
        self.site.pages["/a"] = page("A", "<i>one</i><i>two</i>")
        self.crawl(*(f"--extract={name}=i" for name in names))
        expected = {"title": "A", **{f"extracted.{name}": "one | two" for name in names}}
        self.assert_fields(self.export("table", "--url", "/a$")[0], **expected)
        lines = self.parallax("export", "table", "--url", "/a$", "--format=csv").stdout.splitlines()
        self.assert_fields(next(csv.DictReader(lines)), **expected)
        self.parallax("export", "sqlite", "-o", "out.db")
        database = sqlite3.connect(self.folder / "out.db")
        self.addCleanup(database.close)
        query = "SELECT extracted_title, extracted_title_2 FROM page_table WHERE title = 'A'"
        self.assertEqual(database.execute(query).fetchall(), [("one | two", "one | two")])

    def test_sqlite_has_the_resources(self):
        self.site.pages["/a"] = page("A", "<img src=/gone.png alt=Gone>")
        self.crawl()
        self.parallax("export", "sqlite", "-o", "out.db")
        database = sqlite3.connect(self.folder / "out.db")
        self.addCleanup(database.close)
        found = database.execute("SELECT kind, status_code, page_count FROM resources").fetchall()
        self.assertEqual(found, [("image", 404, 1)])

    def test_links_give_the_first_status_and_the_innermost_place(self):
        other = self.enterContext(Site({"/moved": moved("/gone", 302)}))
        body = f"""<header><div role=navigation><a href={other.origin}/moved>Away</a></div></header>
            <main><article><footer><a href=/private>Closed</a></footer></article></main>"""
        self.site.pages["/"] = page("Home", body)
        self.site.pages["/robots.txt"] = Response(
            "User-agent: *\nDisallow: /private", 200, "text/plain"
        )
        self.crawl("--check-external")
        closed, away = self.export("links")
        self.assert_fields(closed, place="footer", targetStatusCode=None, problem=None)
        self.assert_fields(away, place="nav", targetStatusCode=302, problem="answers 404")
        self.assertEqual(away["redirectsTo"], other.origin + "/gone")

    def test_a_page_that_only_a_redirect_leads_to_is_not_lost(self):
        self.site.pages["/a"] = page("A", "<meta http-equiv=refresh content='0; url=/'>")
        self.crawl()
        [row] = self.export("table", "--url", "/old")
        self.assert_fields(row, statusCode=301, title="New", indexabilityReason="redirect")
        self.parallax("export", "sitemap", "-o", "sitemap.xml")
        listed = (self.folder / "sitemap.xml").read_text().replace(self.site.origin, "")
        self.assertEqual(
            listed.splitlines()[2:-1], [f"<url><loc>{p}</loc></url>" for p in ["/", "/new"]]
        )

        shown = json.loads(self.parallax("page", self.site.origin + "/new", "--json").stdout)
        self.assert_fields(shown["row"], title="New", indexable=True, inlinks=1)
        self.assertEqual([link["target"] for link in shown["linksIn"]], [self.site.origin + "/old"])
        self.assertIn("redirected from", self.parallax("page", self.site.origin + "/new").stdout)

    def test_diff_needs_a_crawl_to_compare_with_and_says_what_it_left_out(self):
        self.crawl()
        self.assertIn("--against", self.parallax("export", "diff", status=2).stderr)
        self.parallax("export", "diff", "--against", "no-such-crawl", status=2)
        self.parallax("export", "diff", "--against-project", "nobody", status=2)
        self.site.pages["/"] = page("-Sale", links=["/a", "/old"])
        self.crawl("--max-pages", "1")
        done = self.parallax("export", "diff", "--format", "csv")
        self.assertIn(f"{self.site.origin}/,title,Home,'-Sale", done.stdout)
        self.assertNotIn(",page,", done.stdout)
        self.assertIn("left out 2 pages", done.stderr)
