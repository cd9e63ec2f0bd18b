"""The crawlers that the benchmark times, and how each is installed."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "bench/peers"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "parallax/bench"


@dataclass
class Crawler:
    name: str
    work: str
    # Given the parallax binary, returns a command that takes the start URL as its last argument.
    install: Callable[[Path], list[str]]


def _run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode != 0:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def install_packages() -> None:
    _run("bash", "-c", 'source "$0" && install_packages bench', ROOT / "tools/setup.sh")


def build(target: str) -> Path:
    """Returns the program of a target such as "//cli:parallax"."""
    _run(
        "bash", "-c", 'set -o pipefail; source "$0" && build "$1"', ROOT / "tools/setup.sh", target
    )
    return ROOT / "bazel-bin" / target.removeprefix("//").replace(":", "/")


def _install_once(package: str, install: Callable[[Path], None]) -> Path:
    folder = CACHE / package.replace("/", "_")
    if not (folder / "complete").exists():
        print(f"Installing {package} into {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        install(folder)
        (folder / "complete").touch()
    return folder


def from_pip(package: str) -> Path:
    """Returns the folder of the package's programs."""

    def install(folder: Path) -> None:
        _run(sys.executable, "-m", "venv", folder)
        _run(folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check", package)

    return _install_once(package, install) / "bin"


def from_npm(package: str) -> Path:
    """Returns the folder for NODE_PATH."""

    def install(folder: Path) -> None:
        if not shutil.which("npm"):
            sys.exit(f"Install Node.js and npm to get {package}, or leave it out with --skip.")
        _run("npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, package)

    return _install_once(package, install) / "node_modules"


def _scrapy(_: Path) -> list[str]:
    return [str(from_pip("scrapy==2.14.1") / "python"), str(PEERS / "scrapy_crawl.py")]


def _spider_rs(_: Path) -> list[str]:
    modules = from_npm("@spider-rs/spider-rs@0.0.157")
    return ["env", f"NODE_PATH={modules}", "node", str(PEERS / "spider_rs_crawl.js")]


# Each runs with its own default concurrency.
PARALLAX_RAW = Crawler(
    "parallax",
    "every field, storage, audit",
    lambda binary: [str(binary), "crawl", "--render", "never"],
)


def other_parallax(binary: Path) -> Crawler:
    """Another build, such as the last release."""
    return Crawler("--against", PARALLAX_RAW.work, lambda _: PARALLAX_RAW.install(binary.resolve()))


SCRAPY = Crawler("scrapy", "title, canonical, words, hash, links, JSON Lines", _scrapy)
SPIDER_RS = Crawler("spider-rs", "links only", _spider_rs)
WGET2 = Crawler(
    "wget2",
    "links only",
    lambda _: ["wget2", "--quiet", "--spider", "--recursive", "--level=0"],
)
