"""What each release stored opens whole, and an upgrade is no change of the site."""

import hashlib
import json
import tarfile

from tests.harness.command import ParallaxTest
from tests.harness.site import Response
from tests.releases import sites
from tests.releases.sites import ORIGIN

IDS = {
    "observations": "observationId",
    "findings": "findingId",
    "pages": "pageId",
    "versions": "versionId",
    "changes": "changeId",
}


def within(new, old):
    """`new` without the fields that were added since `old`, at any depth."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {name: within(value, old[name]) for name, value in new.items() if name in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(within, new, old))
    return new


class Upgrade:
    """The cases, for the data directory in a subclass's `archive`."""

    def setUp(self):
        super().setUp()
        with tarfile.open(f"tests/releases/{self.archive}") as archive:
            archive.extractall(self.folder)

    def exported_then(self, kind):
        lines = (self.folder / f"exports/{kind}.jsonl").read_bytes().splitlines()
        self.assertTrue(lines, kind)
        return [json.loads(line) for line in lines]

    def changes(self):
        """Those of the site."""
        changes = [change for change in self.export("changes") if change["type"] != "reread"]
        return {change["url"].removeprefix(ORIGIN): change["type"] for change in changes}

    def chunk_ids(self):
        return {chunk["chunkId"] for chunk in self.export("chunks")}

    def test_every_record_is_exported_as_it_was(self):
        for kind, key in IDS.items():
            with self.subTest(kind):
                then = {record[key]: record for record in self.exported_then(kind)}
                now = {record[key]: record for record in self.export(kind)}
                self.assertEqual(set(now), set(then))
                self.assertEqual(within(now, then), then)

    def test_the_body_of_every_version_comes_back(self):
        for version in self.exported_then("versions"):
            flags = ["--version", version["versionId"], "--body", "raw"]
            body = self.parallax("page", version["url"], *flags).stdout
            self.assertEqual(hashlib.sha256(body.encode()).hexdigest(), version["contentHash"])
        text = self.parallax("page", f"{ORIGIN}/app", "--body", "text").stdout
        self.assertIn("A script loaded this review.", text)

    def test_a_new_audit_neither_loses_nor_invents_a_finding(self):
        then = {(record["checkId"], record["url"]) for record in self.exported_then("findings")}
        self.parallax("audit")
        now = {(record["checkId"], record["url"]) for record in self.export("findings")}
        # This newer check reads only links, which were always recorded. These pages have none.
        leaves = ["/app", "/nonce", "/priced", "/tagged"]
        self.assertEqual(now, then | {("page-dead-end", ORIGIN + path) for path in leaves})

    def test_the_report_is_written(self):
        self.parallax("report", "-o", "report.html")
        self.assertIn("link-internal-broken", (self.folder / "report.html").read_text("utf-8"))

    def test_new_bytes_with_the_same_content_are_no_change(self):
        pages = sites.shop(25, nonce="second")
        pages["/tagged"] = Response(status=304)
        sites.serve(self, pages)
        self.parallax("crawl", ORIGIN)
        self.assertEqual(self.observations(ORIGIN)["/tagged"]["retrieval"], "not-modified")
        self.assertEqual(self.changes(), {})
        self.assertEqual(len(self.export("versions")), len(self.exported_then("versions")))

    def test_an_edit_is_a_change(self):
        sites.serve(self, sites.shop(30, nonce="second"))
        self.parallax("crawl", ORIGIN)
        self.assertEqual(self.changes(), {"/priced": "modified"})

    def test_the_next_crawl_brings_an_empty_or_a_filled_index_up_to_date(self):
        filled = self.chunk_ids()
        self.assertTrue(filled)
        sites.serve(self, sites.shop(30, nonce="second"))
        self.parallax("crawl", ORIGIN, "--chunk-size", "40")
        for index in [set(), filled]:
            for change in self.export("changes"):
                index -= set(change["chunksRemoved"])
                index |= set(change["chunksAdded"])
            self.assertEqual(index, self.chunk_ids())

    def test_a_paused_crawl_resumes(self):
        self.target += ["--project", "paused"]
        paused = self.crawl_status()
        site = sites.serve(self, sites.chain())
        self.parallax("crawl", f"{ORIGIN}/0")
        self.assert_fields(self.crawl_status(), state="finished", crawlId=paused["crawlId"])
        self.assertEqual(set(self.observations(ORIGIN)), set(sites.chain()))
        asked = [i for i in range(sites.CHAIN_LENGTH) if site.requests[f"{ORIGIN}/{i}"]]
        self.assertEqual(asked, list(range(sites.PAUSED_AFTER, sites.CHAIN_LENGTH)))


class FromFormat1Test(Upgrade, ParallaxTest):
    archive = "format-1.tar.xz"
