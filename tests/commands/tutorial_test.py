"""docs/tutorial.md: its commands work, and print what it shows."""

import re
import shutil
import subprocess
from pathlib import Path

from tests.harness.command import BINARY, PATIENCE, ParallaxTest


class TutorialTest(ParallaxTest):
    def test_each_block_of_commands_prints_the_lines_shown_below_it(self):
        shutil.copytree("examples/shop", self.folder / "examples/shop")
        self.env["PATH"] = f"{BINARY.parent}:{self.env['PATH']}"
        manual = Path("docs/tutorial.md").read_text(encoding="utf-8")
        blocks = re.findall(r"^```(sh)?\n(.*?)^```$", manual, re.MULTILINE | re.DOTALL)
        self.assertEqual({language for language, _ in blocks}, {"sh", ""})

        printed = ""
        for language, text in blocks:
            if language == "sh":
                printed = self.shell(text)
            else:
                for line in text.splitlines():
                    self.assertIn(line, printed)

    def shell(self, script):
        process = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
        self.assertEqual(process.returncode, 0, script + process.stderr)
        return process.stdout
