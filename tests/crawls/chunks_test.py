"""Text, Markdown and chunks as they are stored with a version, and the feed of their changes."""

import hashlib

from tests.harness.command import ParallaxTest
from tests.harness.site import UNPACKED, Response, Site, page

GUIDE = "<h1>Boots</h1><p>Wax them.<h2>Drying</h2><p>Keep them <a href='/heat{}'>from heat</a>.{}"


def guide(query="", more=""):
    return Response("<!doctype html><title>Boots</title>" + GUIDE.format(query, more))


class ChunksTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site({"/": guide()}))
        self.index = {}

    def crawl(self, *flags, render="never"):
        """Returns the types of the changes, having checked that they keep the index in step."""
        self.parallax("crawl", self.site.origin, "--list", "--render", render, *flags)
        changes = self.export("changes")
        chunks = {chunk["chunkId"]: chunk["text"] for chunk in self.export("chunks")}
        for change in changes:
            for chunk_id in change["chunksRemoved"]:
                del self.index[chunk_id]
            self.index |= {chunk_id: chunks[chunk_id] for chunk_id in change["chunksAdded"]}
        self.assertEqual(self.index, chunks)
        return [change["type"] for change in changes]

    def body(self, form, *flags):
        return self.parallax("page", self.site.origin, "--body", form, *flags).stdout

    def test_each_version_keeps_its_markdown(self):
        self.crawl()
        first = (
            f"# Boots\n\nWax them.\n\n## Drying\n\nKeep them [from heat]({self.site.origin}/heat)."
        )
        self.site.pages["/"] = guide(more=" Stuff them.")
        self.assertEqual(self.crawl(), ["modified"])
        [change] = self.export("changes")
        self.assertEqual([len(change["chunksAdded"]), len(change["chunksRemoved"])], [1, 1])
        self.assertEqual(self.body("markdown", "--version", "1"), first)
        [record] = self.export("pages", "--with-text", "--with-markdown")
        self.assert_fields(record, markdown=first + " Stuff them.", text=self.body("text"))

    def test_markdown_that_differs_in_a_nonce_is_no_change_and_no_part_of_a_reread(self):
        self.site.pages["/"] = guide("?nonce=1")
        self.crawl()
        self.site.pages["/"] = guide("?nonce=2")
        self.assertEqual(self.crawl(), [])
        self.assertEqual(self.crawl("--chunk-size", "500"), [])
        self.assertIn("nonce=1", self.body("markdown"))

    def test_another_size_or_selector_rereads_the_version(self):
        self.crawl()
        self.assertEqual(self.crawl("--chunk-size", "12"), ["reread"])
        self.assertLessEqual(max(map(len, self.index.values())), 12)
        self.assertEqual(self.crawl("--drop-selector", "h2", "--max-age", "1d"), ["reread"])
        text = self.body("text")
        self.assertNotIn("Drying", text)
        [version] = self.export("versions")
        self.assertEqual(version["textHash"], hashlib.sha256(text.encode()).hexdigest())
        self.site.pages["/"] = guide(more=" Stuff them.")
        self.assertEqual(self.crawl(), ["modified"])

    def test_a_crawl_without_rendering_rereads_the_stored_dom(self):
        script = "<script>document.body.append('Drawn by a script. It says more.')</script>"
        self.site.pages["/"] = page("Shell", script)
        self.crawl(render="auto")
        self.assertEqual(self.crawl("--chunk-size", "20"), ["reread"])
        self.assertIn("Drawn by a script.", " ".join(self.index.values()))
        self.crawl("--chunk-size", "20", "--drop-selector", "h1")
        self.assertEqual(
            self.crawl("--chunk-size", "20", "--drop-selector", "h1", render="auto"), []
        )
        self.assertEqual(len(self.export("versions")), 1)

    def test_content_is_read_without_its_body_and_mended_from_it(self):
        self.site.pages["/"] = guide(more=UNPACKED)
        self.crawl()
        chunks = self.export("chunks")
        [body] = self.folder.glob("data/bodies/*/*/bodies/*/*")
        [pack] = self.folder.glob("data/bodies/*/*/packs/*/*")
        pack.write_bytes(b"rubbish")
        self.assertEqual(self.export("chunks"), chunks)
        body.unlink()
        self.assertEqual(self.export("chunks"), chunks)
        [mended] = self.folder.glob("data/bodies/*/*/bodies/*/*")
        mended.unlink()
        self.assertIn("no chunks for 1 page", self.parallax("export", "chunks").stderr)
        self.assertEqual(self.crawl(), [])

    def test_pruning_removes_the_content_of_old_versions_and_readings(self):
        self.crawl()
        self.site.pages["/"] = guide(more=" Stuff them.")
        self.crawl()
        self.crawl("--chunk-size", "12")
        self.assertIn(" 3 stored documents", self.parallax("prune", "--keep", "1").stdout)
        self.assertEqual(self.crawl("--chunk-size", "12"), [])

    def test_a_page_with_too_many_chunks_keeps_the_first_and_says_so(self):
        self.site.pages["/"] = Response("<p>" + "a" * 60_000)
        self.parallax("crawl", self.site.origin, "--chunk-size", "1")
        self.assertEqual(self.export("observations")[0]["omitted"], ["chunks"])
        self.assertEqual(len(self.export("changes")[0]["chunksAdded"]), 50_000)
        self.assertEqual(len(self.body("markdown")), 60_000)
