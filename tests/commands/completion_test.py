"""Presses Tab in real shells, and looks at the words that the program is then given."""

import os
import pty
import re
import select
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.harness.command import PATIENCE

BUILT = Path("." if "TEST_SRCDIR" in os.environ else "bazel-bin")

# What is typed, with \t for Tab, and what results.
CASES = {
    "exp\t": "export",
    "--vers\t": "--version",
    "help stat\t": "help status",
    "crawl --max-p\t": "crawl --max-pages",
    "crawl --scope pr\t": "crawl --scope prefix",
    "crawl --scope=do\t": "crawl --scope=domain",
    "crawl --list --render ne\t": "crawl --list --render never",
    "crawl --seeds-file seed\t": "crawl --seeds-file seeds.csv",
    "crawl --seeds-file my\t": "crawl --seeds-file my list.txt",
    "crawl --data-dir si\t": "crawl --data-dir site",
    "crawl --list si\t": "crawl --list site",
    "export -o seed\t": "export -o seeds.csv",
    "export --format csv find\t": "export --format csv findings",
    "export findings --severity error,w\t": "export findings --severity error,warning",
    "export findings --check parity-noindex-r\t": "export findings --check parity-noindex-removed",
    "checks parity-noindex-r\t": "checks parity-noindex-removed",
    "serve fe\t": "serve fetcher",
    "serve all --brok\t": "serve all --brokers",
    # Nothing fits these.
    "report --brok\t": "report --brok",
    "serve all fetc\t": "serve all fetc",
    "crawl --project seed\t": "crawl --project seed",
    "crawl --data-dir seed\t": "crawl --data-dir seed",
    "status seed\t": "status seed",
}


class CompletionTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run([BUILT / "cli/reference/write_reference", self.folder / "share"], check=True)
        (self.folder / "work/site").mkdir(parents=True)
        for name in ["seeds.csv", "my list.txt", "site.txt"]:
            (self.folder / "work" / name).touch()
        program = self.folder / "parallax"
        program.write_text('#!/bin/sh\necho "given<$*>"\n')
        program.chmod(0o755)

    def start(self, shell):
        self.terminal, theirs = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        child = subprocess.Popen(
            ["setsid", "--ctty", *shell],
            cwd=self.folder / "work",
            env={"HOME": self.folder, "PATH": f"{self.folder}:/usr/bin:/bin", "TERM": "xterm"},
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
        )
        os.close(theirs)
        self.addCleanup(child.wait)
        self.addCleanup(child.kill)

    def enter(self, line):
        os.write(self.terminal, line.encode() + b"\n")
        shown = b""
        while not (given := re.search(rb"given<(.*)>", shown)):
            self.assertTrue(select.select([self.terminal], [], [], PATIENCE)[0], shown)
            shown += os.read(self.terminal, 4096)
        # Shells differ in what they put after a finished word.
        return given[1].decode().rstrip("/=,")

    def check(self, shell, loading):
        self.start(shell)
        self.enter(f"{loading}; parallax")
        self.assertEqual({typed: self.enter(f"parallax {typed}") for typed in CASES}, CASES)

    def test_bash(self):
        self.check(["bash", "--norc"], "source ~/share/bash-completion/completions/parallax")

    def test_zsh(self):
        loading = "fpath=(~/share/zsh/vendor-completions $fpath); autoload compinit; compinit -u"
        self.check(["zsh", "--no-rcs"], loading)

    def test_fish(self):
        self.check(
            ["fish", "--no-config"], "source ~/share/fish/vendor_completions.d/parallax.fish"
        )
