"""Stores crawls with bazel-bin/cli/parallax, and packs them for //tests/crawls:upgrade_test.

When a release has a new storage format, run this on its build, from the root of the checkout:
    ARCHIVE=tests/releases/format-2.tar.xz python3 -m unittest tests.releases.record
"""

import os
import signal
import tarfile

from tests.harness.command import ParallaxTest
from tests.releases import sites


def anonymous(entry):
    entry.uid = entry.gid = entry.mtime = 0
    entry.uname = entry.gname = ""
    return entry


class Record(ParallaxTest):
    def test_record(self):
        self.target = ["--data-dir", "data"]
        for price in (20, 25):
            sites.serve(self, sites.shop(price, nonce="first"))
            self.parallax("crawl", sites.ORIGIN)
        (self.folder / "exports").mkdir()
        for kind in ("observations", "findings", "pages", "versions", "changes"):
            self.parallax("export", kind, "-o", f"exports/{kind}.jsonl")

        site = sites.serve(self, sites.chain())
        held = f"{sites.ORIGIN}/{sites.PAUSED_AFTER}"
        site.hold([held])
        crawl = self.start("crawl", f"{sites.ORIGIN}/0", "--project", "paused")
        crawl.wait_until(lambda: site.requests[held], "the crawl reached the held page")
        crawl.signal(signal.SIGINT)
        crawl.wait(130)

        with tarfile.open(os.environ["ARCHIVE"], "w:xz") as archive:
            for name in ("data", "exports"):
                archive.add(self.folder / name, name, filter=anonymous)
