"""Rendering a React site: speed beside Playwright, and memory over a long crawl."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench import crawlers, react_site
from bench.measure import Cost, measure
from tests.harness import nginx

REACT, TIMER, MEMORY = "react", "react-timer", "render-memory"
NAMES = [REACT, TIMER, MEMORY]
PEER = "playwright"
PAGES = {REACT: 400, TIMER: 250, MEMORY: 5000}

# Counted from the load event. The timer starts a little later, and React needs time after it.
FIXED_WAIT_MS = react_site.TIMER_MS + 250
# Reading a browser's memory takes CPU time from the crawl.
SAMPLE_SECONDS = 1.0
MEMORY_PARTS = 5
MAX_GROWTH = 1.15


@dataclass
class _Site:
    start: str
    # The SHA-256 of the right DOM, by URL.
    doms: dict[str, str]


@dataclass
class _Renderer:
    name: str
    command: list[str]
    # Given the folder in which the command ran, the SHA-256 of each URL's DOM.
    read_doms: Callable[[Path], dict[str, str]]


@dataclass
class _Run:
    cost: Cost
    reached: int
    right: int


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _chromium() -> str:
    return shutil.which("chromium-headless-shell") or sys.exit("Install chromium-headless-shell.")


def _parallax(binary: Path) -> _Renderer:
    def read_doms(folder: Path) -> dict[str, str]:
        lines = subprocess.check_output([binary, "export", "versions"], cwd=folder).splitlines()
        return {version["url"]: version.get("domHash") for version in map(json.loads, lines)}

    return _Renderer("parallax", [str(binary), "crawl", "--chromium", _chromium()], read_doms)


def _playwright(wait: str, tabs: str) -> _Renderer:
    def read_doms(folder: Path) -> dict[str, str]:
        lines = (folder / "doms.jsonl").read_text().splitlines()
        return {page["url"]: _sha256(page["dom"]) for page in map(json.loads, lines)}

    modules = crawlers.from_npm("playwright-core@1.66.1")
    script = str(crawlers.PEERS / "playwright_crawl.js")
    command = ["env", f"NODE_PATH={modules}", "node", script, _chromium(), wait, tabs]
    return _Renderer(f"{PEER}, {tabs} tabs", command, read_doms)


@contextmanager
def _serve(pages: int, delay_ms: int) -> Iterator[_Site]:
    with tempfile.TemporaryDirectory(prefix="bench-site-") as root:
        doms = react_site.write(Path(root), pages, delay_ms)
        with nginx.serve(Path(root), directives=react_site.NGINX_DIRECTIVES) as server:
            hashes = {server.origin + path: _sha256(dom) for path, dom in doms.items()}
            yield _Site(next(iter(hashes)), hashes)


def _crawl(renderer: _Renderer, site: _Site) -> _Run:
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        cost = measure([*renderer.command, site.start], Path(folder), SAMPLE_SECONDS)
        doms = renderer.read_doms(Path(folder))
    wrong = [url for url, dom in site.doms.items() if doms.get(url) != dom]
    if wrong:
        print(f"{renderer.name} missed or got wrong {len(wrong)} DOMs, such as that of {wrong[0]}")
    return _Run(cost, len(site.doms.keys() & doms.keys()), len(site.doms) - len(wrong))


def _print_title(name: str, pages: int) -> None:
    print(f"\n## {name}: {pages} pages, on {len(os.sched_getaffinity(0))} cores\n")


def _compare(name: str, renderers: list[_Renderer], pages: int, runs: int) -> bool:
    samples: dict[str, list[_Run]] = {renderer.name: [] for renderer in renderers}
    with _serve(pages, react_site.TIMER_MS if name == TIMER else 0) as site:
        for number in range(1, runs + 1):
            for renderer in renderers:
                print(f"{name}: {renderer.name}, run {number} of {runs}", file=sys.stderr)
                samples[renderer.name].append(_crawl(renderer, site))

    _print_title(name, pages)
    print("| Crawler | Right DOMs | Wall | Pages/s | CPU | CPU a page | Peak memory |")
    print("| --- " * 7 + "|")
    medians = {
        crawler: sorted(done, key=lambda one: one.cost.wall)[runs // 2]
        for crawler, done in samples.items()
    }
    base = medians[renderers[0].name].cost
    for crawler, median in medians.items():
        cost = median.cost
        print(
            f"| {crawler} | {median.right} | {cost.wall:.1f} s ({cost.wall / base.wall:.1f}x) "
            f"| {pages / cost.wall:.1f} | {cost.cpu:.1f} s ({cost.cpu / base.cpu:.1f}x) "
            f"| {1000 * cost.cpu / pages:.0f} ms "
            f"| {cost.peak_kib / 1024:.0f} MiB ({cost.peak_kib / base.peak_kib:.1f}x) |"
        )
    # A peer may read a page too early on a busy machine, which its row shows.
    reached = all(one.reached == pages for done in samples.values() for one in done)
    return reached and all(one.right == pages for one in samples[renderers[0].name])


def _watch_memory(renderer: _Renderer, pages: int) -> bool:
    print(f"{MEMORY}: {renderer.name}", file=sys.stderr)
    with _serve(pages, 0) as site:
        done = _crawl(renderer, site)
    samples = done.cost.samples_kib
    if len(samples) < MEMORY_PARTS:
        sys.exit(f"{MEMORY} ended too soon to show a trend; give it more --rendered-pages.")

    _print_title(MEMORY, pages)
    print("| Part of the run | Mean memory | Peak memory |\n| --- | --- | --- |")
    means = []
    for number in range(MEMORY_PARTS):
        first, end = (len(samples) * edge // MEMORY_PARTS for edge in (number, number + 1))
        part = samples[first:end]
        means.append(sum(part) / len(part))
        print(f"| {number + 1} | {means[-1] / 1024:.0f} MiB | {max(part) / 1024:.0f} MiB |")
    # The first part includes starting, and the filling of caches.
    growth = means[-1] / means[1]
    print(
        f"\n{done.right} right DOMs in {done.cost.wall:.0f} s, at "
        f"{1000 * done.cost.cpu / pages:.0f} ms of CPU a page. The last part's mean is "
        f"{growth:.2f} times the second's, and {MAX_GROWTH} is allowed."
    )
    return done.right == pages and growth <= MAX_GROWTH


def run(name: str, binary: Path, pages: int | None, runs: int, skipped: list[str]) -> bool:
    """Runs one of NAMES. False if a page was missed, our DOM was wrong, or memory grew."""
    pages = pages or PAGES[name]
    if name == MEMORY:
        return _watch_memory(_parallax(binary), pages)
    renderers = [_parallax(binary)]
    if PEER not in skipped:
        wait = str(FIXED_WAIT_MS) if name == TIMER else "networkidle"
        renderers += [_playwright(wait, tabs) for tabs in ("reused", "fresh")]
    return _compare(name, renderers, pages, runs)
