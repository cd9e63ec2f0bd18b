"""Extraction alone, by both routes and by trafilatura, on saved HTML files."""

import os
import re
import subprocess
import tarfile
import tempfile
from pathlib import Path

from bench.crawlers import PEERS, ROOT, build, from_pip
from tests.harness import nginx

NAME = "extraction"
PEER = "trafilatura"
SAVED_PAGES = ROOT.parent / "shared/data/pages/pages.tar.xz"


def _pages_a_second_of_peer(files: list[Path]) -> float:
    command = [from_pip("trafilatura==2.4.0") / "python", PEERS / "trafilatura_extract.py", *files]
    return len(files) / float(subprocess.check_output(command))


def _time_routes(program: Path, title: str, folder: Path, with_peer: bool) -> bool:
    files = sorted(folder.rglob("*.html"))
    size = sum(map(os.path.getsize, files)) / 1e6
    print(f"\n## {NAME}: {title}, {len(files)} files of {size:.0f} MB, on one core\n", flush=True)
    routes = subprocess.run([program, *files], check=False, stdout=subprocess.PIPE, text=True)
    print(routes.stdout, end="", flush=True)
    ours = re.match(r"auto .* ([\d.]+) pages/s", routes.stdout)
    if routes.returncode != 0 or not ours:
        return False
    if with_peer:
        theirs = _pages_a_second_of_peer(files)
        print(f"{PEER} {theirs:.1f} pages/s; auto is {float(ours[1]) / theirs:.1f} times as fast")
    return True


def run(with_peer: bool) -> bool:
    """Prints the speeds on the Python docs, and on the saved pages where those are at hand."""
    program = build("//bench:extraction")
    timed = _time_routes(program, "the Python docs", nginx.PYTHON_DOCS, with_peer)
    if not SAVED_PAGES.exists():
        print(f"There are no saved pages at {SAVED_PAGES}.")
        return timed
    with tempfile.TemporaryDirectory(prefix="bench-") as folder, tarfile.open(SAVED_PAGES) as pages:
        pages.extractall(folder)
        return _time_routes(program, "the saved pages", Path(folder), with_peer) and timed
