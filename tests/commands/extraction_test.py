"""Custom extraction and PDFs, from the command line to the exports."""

import csv
import io
import json
import shutil
import sqlite3

from tests.harness.command import ParallaxTest
from tests.harness.site import Response, Site, page

CONFIG = r"""
[[extract]]
name = "sizes"
xpath = "//li"
[[extract]]
name = "sku"
regex = 'sku: (\w+)'
"""


def pdf(*pages, title="Care"):
    """Each page is a list of lines, and each line is its font size and its text."""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /MediaBox [0 0 595 842] /Resources << /Font << /F "
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> /Kids ["
        + " ".join(f"{4 + 2 * i} 0 R" for i in range(len(pages)))
        + "] >>",
        f"<< /Title ({title}) >>",
    ]
    for lines in pages:
        shown = " ".join(f"/F {size} Tf 0 -{size + 4} Td ({text}) Tj" for size, text in lines)
        stream = f"BT 50 800 Td {shown} ET"
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    file = io.StringIO()
    file.write("%PDF-1.4\n")
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{file.tell():010} 00000 n \n"
        file.write(f"{number} 0 obj\n{content}\nendobj\n")
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R >>"
    body = f"{file.getvalue()}{table}{trailer}\nstartxref\n{file.tell()}\n%%EOF\n"
    return Response(body, content_type="application/pdf")


class SiteTest(ParallaxTest):
    def serve(self, pages):
        self.site = self.enterContext(Site({"/": page("Home", links=list(pages)), **pages}))

    def crawl(self, *flags, render="never"):
        self.parallax("crawl", self.site.origin, "--render", render, *flags)
        return self.observations(self.site.origin)


class ExtractionTest(SiteTest):
    def test_a_crawl_and_its_stored_pages_give_the_same_values(self):
        script = "<script>document.querySelector('ul').innerHTML += '<li>44'</script>"
        self.serve({"/boots": page("Boots", f"<ul><li>42</ul>sku: B7 {script}"), "/a.pdf": pdf([])})
        (self.folder / "shop.toml").write_text(CONFIG)
        flags = ["--config", "shop.toml", "--extract", "sku=title"]
        seen = self.crawl(*flags, render="auto")
        wanted = {
            "sizes": {"raw": ["42"], "rendered": ["42", "44"]},
            "sku": {"raw": ["Boots"], "rendered": ["Boots"]},
        }
        self.assertEqual(seen["/boots"]["extracted"], wanted)
        self.assertEqual(seen["/a.pdf"]["extracted"]["sku"], {"raw": [], "rendered": None})

        requests = self.site.requests
        table = self.parallax("extract", *flags, "--url", "boots|pdf", "--format", "csv").stdout
        [row] = csv.DictReader(io.StringIO(table.removeprefix("\ufeff")))
        self.assertEqual(row["url"], self.site.origin + "/boots")
        self.assertEqual(json.loads(row["extracted"]), wanted)
        self.assertEqual(self.site.requests, requests)

        self.parallax("export", "sqlite", "-o", "crawl.db")
        query = (
            "SELECT extracted ->> '$.sizes.rendered[1]' FROM crawl_pages WHERE url LIKE '%boots'"
        )
        database = sqlite3.connect(self.folder / "crawl.db")
        self.addCleanup(database.close)
        self.assertEqual(database.execute(query).fetchall(), [("44",)])

    def test_a_lost_body_gives_null_and_a_warning(self):
        self.serve({})
        self.crawl()
        [pack] = self.folder.glob("data/bodies/*/*/packs/*/*")
        pack.unlink()
        answer = self.parallax("extract", "--extract", "a=title")
        self.assertEqual(json.loads(answer.stdout)["extracted"]["a"]["raw"], None)
        self.assertIn("null for 1 page", answer.stderr)

    def test_too_many_values_are_cut_and_every_name_stays(self):
        self.serve({"/long": page("Long", f"<p>{'word ' * 900}" * 100, links=["/"])})
        seen = self.crawl(*(f"--extract=p{i}=p" for i in range(12)))["/long"]
        self.assertEqual(seen["omitted"], ["extracted"])
        self.assertEqual(
            [len(found["raw"]) > 10 for found in seen["extracted"].values()], [True] * 12
        )

    def test_wrong_input_is_refused_before_any_request(self):
        self.serve({})
        (self.folder / "key.toml").write_text("[[extract]]\nname = 'a'\nselector = 'p'")
        (self.folder / "xpath.toml").write_text("\n[[extract]]\nname = 'a'\nxpath = '//p['")
        for flags, message in [
            (["--extract", "a[rel=next]"], "takes NAME=CSS"),
            (["--extract", "a=p", "--extract", "a=q"], 'two extractions are named "a"'),
            (["--drop-selector", "p >"], '--drop-selector "p >" is not valid'),
            (["--config", "key.toml"], 'key.toml:3: [[extract]] has no setting "selector"'),
            (["--config", "xpath.toml"], 'xpath.toml:2: extract "a": xpath "//p["'),
        ]:
            self.assertIn(
                message, self.parallax("crawl", self.site.origin, *flags, status=2).stderr
            )
        self.assertIn("nothing to extract", self.parallax("extract", status=2).stderr)
        self.assertEqual(self.site.requests, {})


class PdfTest(SiteTest):
    CARE = pdf([(20, "Boot care"), (10, "Wax the *leather* and leave the"), (10, "boots to dry.")])

    def markdown(self, path):
        return self.parallax("page", self.site.origin + path, "--body", "markdown").stdout

    def test_headings_paragraphs_and_many_pages_are_read(self):
        download = Response(self.CARE.body, content_type="application/octet-stream")
        book = pdf(*([(10, f"This is page {number}.")] for number in range(1, 2001)))
        self.serve({"/care.pdf": self.CARE, "/download": download, "/book.pdf": book})
        seen = self.crawl("--content-selector", "h1")
        for path in ("/care.pdf", "/download"):
            self.assert_fields(seen[path], rawTitle="Care", parseError=None, rawPass=None)
            self.assertEqual(
                self.markdown(path),
                "# Boot care\n\nWax the \\*leather\\* and leave the boots to dry.",
            )
        self.assertEqual(self.markdown("/book.pdf").count("This is page"), 2000)
        self.crawl("--chunk-size", "30")
        self.assertEqual({change["type"] for change in self.export("changes")}, {"reread"})

    def test_a_broken_one_says_so_and_withholds_no_verdict(self):
        self.serve({"/a.pdf": self.CARE})
        self.crawl()
        unevaluated = len(self.export("unevaluated"))
        self.site.pages["/a.pdf"] = Response("%PDF-1.4 and no more", content_type="application/pdf")
        self.assertEqual(self.crawl()["/a.pdf"]["parseError"], "the PDF is broken")
        self.assertLessEqual(len(self.export("unevaluated")), unevaluated)
        self.assertEqual(self.export("chunks", "--url", "pdf"), [])

    def test_text_follows_once_poppler_is_installed(self):
        self.serve({"/care.pdf": self.CARE})
        self.env["PATH"] = str(self.folder)
        self.assertIn("install poppler-utils", self.crawl()["/care.pdf"]["parseError"])
        for tool in ("pdfinfo", "pdftotext"):
            (self.folder / tool).symlink_to(shutil.which(tool))
        self.crawl()
        [change] = self.export("changes")
        self.assertEqual((change["type"], len(change["chunksAdded"])), ("reread", 1))
