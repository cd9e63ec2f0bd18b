"""Build folders: how Parallax serves one must cause no finding."""

from tests.harness.command import ParallaxTest

SHOP = "https://shop.example"


def document(title, canonical=None, links=()):
    head = f'<link rel="canonical" href="{SHOP}{canonical}">' if canonical else ""
    anchors = "".join(f'<a href="{link}">{link}</a> ' for link in links)
    return f"<!doctype html><title>{title}</title>{head}<body><h1>{title}</h1>{anchors}"


class FolderTest(ParallaxTest):
    def crawl(self, files):
        for name, content in files.items():
            path = self.folder / "public" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content)
        self.parallax("crawl", "public", "--base-url", SHOP, "--render", "never")
        return {path: seen["url"] for path, seen in self.observations(SHOP).items()}

    def test_subfolders_have_no_slash_where_the_build_writes_none(self):
        files = {
            "index.html": document("Home", "/", ["/guide"]),
            "guide/index.html": document("Guide", "/guide"),
            "unlinked/index.html": document("Unlinked", "/unlinked"),
        }
        paths = ["/", "/guide", "/unlinked"]
        self.assertEqual(self.crawl(files), {path: SHOP + path for path in paths})

    def test_a_link_without_its_slash_is_redirected(self):
        files = {
            "index.html": document("Home", "/", ["/guide"]),
            "guide/index.html": document("Guide", "/guide/"),
        }
        self.assertEqual(self.crawl(files)["/guide"], f"{SHOP}/guide/")
        self.assertIn(("/guide", "link-to-redirect"), self.findings(SHOP))

    def test_the_error_page_is_no_duplicate(self):
        files = dict.fromkeys(["index.html", "404.html", "other.html"], document("Shop"))
        self.assertIn("/404.html", self.crawl(files))
        duplicates = {path for path, check in self.findings(SHOP) if check == "title-duplicate"}
        self.assertEqual(duplicates, {"/", "/other.html"})
