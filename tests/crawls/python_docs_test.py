"""A real site of some size: Debian's python3-doc behind nginx."""

import hashlib
import re
from urllib.parse import urljoin

from tests.harness import nginx
from tests.harness.command import ParallaxTest


def linked_pages():
    """The files that links lead to from the first page, which a few are not."""
    root = nginx.PYTHON_DOCS
    files = {f"/{file.relative_to(root)}" for file in root.rglob("*.html")}
    found, waiting = set(), {"/index.html"}
    while waiting:
        found.add(path := waiting.pop())
        hrefs = set(re.findall(r'<a [^>]*href="([^"#]+)', (root / path[1:]).read_text()))
        waiting |= {urljoin(path, href) for href in hrefs} & (files - found)
    return found


class PythonDocsTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.server = self.enterContext(nginx.serve(nginx.PYTHON_DOCS))

    def html_pages(self):
        return {
            path: seen
            for path, seen in self.observations(self.server.origin).items()
            if seen["statusCode"] == 200 and seen["contentType"] == "text/html"
        }

    def bytes_sent(self):
        return sum(request.bytes_sent for request in self.server.requests())

    def finding_ids(self):
        return {finding["findingId"] for finding in self.export("findings")}

    def test_reaches_every_page_with_one_request_each_and_recrawls_for_next_to_nothing(self):
        crawl = ["crawl", f"{self.server.origin}/index.html", "--render", "never"]
        self.parallax(*crawl, timeout=280)

        pages = self.html_pages()
        self.assertEqual(set(pages), linked_pages())
        self.assertGreater(len(pages), 500)
        for path, seen in pages.items():
            body = (nginx.PYTHON_DOCS / path[1:]).read_bytes()
            self.assertEqual(seen["contentHash"], hashlib.sha256(body).hexdigest(), path)
            self.assertTrue(seen["rawTitle"], path)
        requested = [request.path for request in self.server.requests()]
        self.assertEqual(len(requested), len(set(requested)))

        first_bytes, findings = self.bytes_sent(), self.finding_ids()
        self.server.forget_requests()
        self.parallax(*crawl, timeout=280)

        print(f"nginx sent {first_bytes} bytes, and for the recrawl {self.bytes_sent()}")
        self.assertLess(self.bytes_sent(), first_bytes * 0.02)
        self.assertEqual(self.export("changes"), [])
        self.assertEqual(self.finding_ids(), findings)
        recrawled = self.html_pages()
        self.assertEqual(set(recrawled), set(pages))
        self.assertEqual({seen["retrieval"] for seen in recrawled.values()}, {"not-modified"})

    def test_rendering_the_tutorial_finds_no_fault(self):
        self.parallax("crawl", f"{self.server.origin}/tutorial/index.html", "--scope", "prefix")

        pages = self.html_pages()
        files = (nginx.PYTHON_DOCS / "tutorial").glob("*.html")
        self.assertEqual(set(pages), {f"/tutorial/{file.name}" for file in files})
        for seen in pages.values():
            self.assert_fields(seen, renderStatus="rendered", renderedTitle=seen["rawTitle"])
        findings = self.findings(self.server.origin)
        self.assertEqual([key for key in findings if key[1].startswith("parity-")], [])
