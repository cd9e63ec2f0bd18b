"""`parallax checks`, and the page of the manual that it writes."""

import json
from pathlib import Path

from tests.harness.command import ParallaxTest


class ChecksTest(ParallaxTest):
    def test_the_manual_is_current(self):
        self.assertTrue(
            self.parallax("checks", "--markdown").stdout
            == Path("docs/checks.md").read_text(encoding="utf-8"),
            "run: tools/run checks --markdown > docs/checks.md",
        )

    def test_lists_each_check_on_a_line_with_no_data_directory(self):
        checks = [json.loads(s) for s in self.parallax("checks", "--json").stdout.splitlines()]
        lines = [line.split(maxsplit=2) for line in self.parallax("checks").stdout.splitlines()]
        for check in checks:
            self.assertIn([check["severity"], check["id"], check["summary"]], lines)
        self.assertFalse((self.folder / "data").exists())

    def test_explains_one_with_its_thresholds(self):
        self.assertIn("min_raw_words = 100", self.parallax("checks", "parity-content-lost").stdout)
        check = json.loads(self.parallax("checks", "parity-content-lost", "--json").stdout)
        self.assertEqual(check["thresholds"], {"min_raw_words": 100, "min_kept_share": 0.5})
        wrong = self.parallax("checks", "parity-content-lots", status=2)
        self.assertIn('did you mean "parity-content-lost"', wrong.stderr)
