"""`parallax help`, and the page of the manual that it writes."""

from pathlib import Path

from tests.harness.command import ParallaxTest


class HelpTest(ParallaxTest):
    def test_the_manual_lists_the_current_crawl_flags(self):
        self.target = []
        self.assertEqual(
            self.parallax("help", "crawl", "--markdown").stdout,
            Path("docs/crawl-flags.md").read_text(encoding="utf-8"),
            "run: tools/run help crawl --markdown > docs/crawl-flags.md",
        )
