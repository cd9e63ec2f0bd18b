"""However a crawl ends, its browser and the browser's profile go with it."""

import re
import signal
from pathlib import Path

from tests.harness import processes
from tests.harness.command import ParallaxTest, wait_until
from tests.harness.site import Site, page


class BrowserCleanupTest(ParallaxTest):
    def setUp(self):
        """Starts a crawl and lets it run until a page in the browser waits for its script."""
        super().setUp()
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.env["TMPDIR"] = str(self.temporary)
        self.site = self.enterContext(Site({"/": page("Home", '<script src="/a.js"></script>')}))
        self.site.hold(["/a.js"])
        self.crawl = self.start("crawl", self.site.origin, "--render-timeout", "300s")
        self.crawl.wait_until(lambda: self.site.requests["/a.js"], "the browser wants the script")

        self.children = processes.descendants(self.crawl.child.pid)
        profile = re.search(r"--user-data-dir=(\S+)", " ".join(self.children.values()))
        self.assertTrue(profile, f"no browser among {self.children}")
        self.profile = Path(profile[1])
        self.assertTrue(self.profile.is_dir())

    def assert_nothing_is_left(self):
        wait_until(lambda: not processes.still_running(self.children), "its processes end")
        wait_until(lambda: not self.profile.exists(), f"{self.profile} is removed")
        wait_until(lambda: not any(self.temporary.iterdir()), "the temporary folder is empty")

    def test_after_the_last_page(self):
        self.site.release()
        self.crawl.wait()
        self.assert_nothing_is_left()

    def test_after_an_interrupt(self):
        self.crawl.signal(signal.SIGINT)
        self.crawl.wait(130)
        self.assert_nothing_is_left()

    def test_after_a_kill(self):
        self.crawl.signal(signal.SIGKILL)
        self.crawl.wait(-signal.SIGKILL)
        self.assert_nothing_is_left()
