"""`export xlsx`, and any other kind as a sheet."""

import html
import os
import re
import resource
import subprocess
import zipfile

import openpyxl

from tests.harness.command import BINARY, ParallaxTest
from tests.harness.site import Response, Site, page

SHEETS = ["Summary", "Issues", "Findings", "Pages", "Broken links", "Redirects", "Resources"]
EXCEL_ROWS = 1_048_576


class WorkbookTest(ParallaxTest):
    def crawl(self, pages, *flags):
        self.site = self.enterContext(Site(pages))
        self.parallax("crawl", self.site.origin, "--render", "never", *flags)

    def book(self, kind="xlsx"):
        self.parallax("export", kind, "-o", "out.xlsx")
        return openpyxl.load_workbook(self.folder / "out.xlsx")

    def records(self, sheet):
        header, *rows = sheet.values
        return [dict(zip(header, row, strict=True)) for row in rows]

    def test_sheets_agree_with_the_other_exports(self):
        old = Response(status=301, headers={"Location": "/gone"})
        self.crawl({"/": page("", "<footer><a href=/old>Sale</a></footer>"), "/old": old})
        book = self.book()
        self.assertEqual(book.sheetnames, SHEETS)
        findings = len(self.export("findings"))
        self.assertEqual(len(self.records(book["Findings"])), findings)
        self.assertEqual(sum(row["Findings"] for row in self.records(book["Issues"])), findings)
        [link] = self.records(book["Broken links"])
        self.assert_fields(link, **{"Anchor text": "Sale", "Status": 301, "Place": "footer"})
        self.assertEqual(
            link["Problem"], f"It redirects to {self.site.origin}/gone, which answers 404"
        )
        self.assertEqual([row["Status"] for row in self.records(book["Pages"])], [200, 404, 301])
        self.assertEqual(book["Pages"].auto_filter.ref[-1], "4")

    def test_text_from_the_web_stays_text(self):
        injected = "<r></r></is></c><c><f>1+1</f></c><c><is><r></r>"
        titles = ["=1+1", "007", "<r><t>x</t></r>", injected, "a\x01b\uffff", "é" * 40_000]
        pages = {f"/{i}": page(html.escape(title)) for i, title in enumerate(titles)}
        self.crawl({"/": page("_x0041_", links=pages), **pages})
        for kind, sheet, column in [("xlsx", "Pages", "Title"), ("table", "table", "title")]:
            book = self.book(kind)
            read = [row[column] for row in self.records(book[sheet])]
            self.assertEqual(read[1:6], [*titles[:4], "a\ufffdb\ufffd"])
            self.assertTrue(read[6].startswith("éé") and len(read[6]) <= 32_767)
            self.assertNotIn("f", {cell.data_type for s in book for row in s for cell in row})
        with zipfile.ZipFile(self.folder / "out.xlsx") as archive:
            self.assertIn(b"_x005F_x0041_", archive.read("xl/worksheets/sheet1.xml"))

    def test_rows_past_the_limit_go_on_in_a_further_sheet(self):
        many = page("Links", "".join(f"<a href=/>{number}</a>" for number in range(30_000)))
        pages = {f"/{number}": many for number in range(35)}
        self.crawl({"/": page("Home", links=pages), **pages})
        self.parallax("export", "links", "-o", "out.xlsx")
        with zipfile.ZipFile(self.folder / "out.xlsx") as archive:
            names = re.findall(rb'<sheet name="([^"]+)"', archive.read("xl/workbook.xml"))
            with archive.open("xl/worksheets/sheet1.xml") as first:
                self.assertIn(b'<dimension ref="A1:M%d"' % EXCEL_ROWS, first.read(1000))
            second = archive.read("xl/worksheets/sheet2.xml")
        self.assertEqual(names, [b"links", b"links 2"])
        self.assertEqual(second.count(b"<row "), 35 * 30_001 - (EXCEL_ROWS - 1) + 1)
        for part in [b"anchorText", b"<autoFilter", b'state="frozen"']:
            self.assertIn(part, second)

    def test_a_full_disk_leaves_the_old_file(self):
        self.crawl({"/": page("Home", "".join(f"<a href=/>{n}</a>" for n in range(3000)))})
        (self.folder / "out.xlsx").write_text("old")

        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

        command = [BINARY, "export", "links", "-o", "out.xlsx", *self.target]
        done = subprocess.run(
            command,
            cwd=self.folder,
            preexec_fn=limit_files,
            restore_signals=False,
            capture_output=True,
            check=False,
        )
        self.assertEqual(done.returncode, 3, done.stderr)
        self.assertIn(b"cannot write out.xlsx", done.stderr)
        self.assertEqual(
            [(self.folder / n).read_text() for n in os.listdir(self.folder) if "xlsx" in n], ["old"]
        )
