"""Whether time grows in step with the pages, and memory not at all: a site, and ten times it."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from bench.measure import Cost, measure
from tests.harness import nginx
from tests.harness.chromium import Chromium

NAME = "scale"
FANOUT = 10

JOB = """
set -eo pipefail
"$0" crawl --render never "$1"
"$0" export observations | wc -l >observations
"$0" export findings | wc -l >findings
"""

HANDOUTS = ["export table -o table.csv", "export xlsx -o audit.xlsx", "report -o report.html"]


@dataclass
class Outcome:
    pages: int
    cost: Cost
    findings: int
    stored_bytes: int
    complete: bool


def pages_in(levels: int) -> int:
    return int((FANOUT ** (levels + 1) - 1) // (FANOUT - 1))


def site_directives(levels: int) -> str:
    """Has nginx make up a tree, in which /p12.html links to /p120.html to /p129.html."""

    def page(links: str) -> str:
        text = " ".join(f"word{word}of${{n}}" for word in range(40))
        return (
            "return 200 '<!doctype html><html lang=en><title>Page number $n of the site</title>"
            '<meta name=description content="All about the subject of page $n">'
            f"<nav><a href=/p.html>Home</a></nav><h1>Page $n</h1><p>{text}</p>{links}';"
        )

    children = "".join(f"<a href=/p${{n}}{i}.html>Page ${{n}}{i}</a>" for i in range(FANOUT))
    return (
        "keepalive_requests 100000; location / { return 404; }"
        f'location ~ "^/p(?<n>\\d{{{levels}}})\\.html$" {{ {page("")} }}'
        f'location ~ "^/p(?<n>\\d{{0,{levels}}})\\.html$" {{ {page(children)} }}'
    )


def _disk_usage(folder: Path) -> int:
    return int(subprocess.check_output(["du", "--summarize", "--block-size=1", folder]).split()[0])


def _seconds_to_open(report: Path) -> float:
    """Until its first screen has been drawn."""
    with Chromium() as tab:
        started = time.monotonic()
        tab.open(report)
        tab.call("Page.captureScreenshot")
        return time.monotonic() - started


def _print_handouts(binary: Path, pages: int, folder: Path) -> None:
    print(f"\n## {NAME}: what is handed on, of {pages:,} pages\n")
    print("| Command | Wall | Peak memory | File |\n|" + " --- |" * 4)
    for command in HANDOUTS:
        cost = measure([str(binary), *command.split()], folder)
        size = (folder / command.split()[-1]).stat().st_size
        memory = f"{cost.peak_kib / 1024:.0f} MiB"
        print(f"| {command} | {cost.wall:.0f} s | {memory} | {size / 1e6:.0f} MB |")
    print(f"\nChromium opens the report in {_seconds_to_open(folder / 'report.html'):.1f} s.")


def _run_once(binary: Path, levels: int, folder: Path) -> Outcome:
    pages = pages_in(levels)
    print(f"{NAME}: {pages:,} pages", file=sys.stderr)
    folder.mkdir()
    with nginx.serve(folder, directives=site_directives(levels)) as server:
        cost = measure(["bash", "-c", JOB, str(binary), server.origin + "/p.html"], folder)
        served = len({request.path for request in server.requests() if request.status == 200})
        exported = int((folder / "observations").read_text())
        if not served == exported == pages:
            print(f"Of {pages} pages, {served} were fetched and {exported} exported")
        findings = int((folder / "findings").read_text())
        stored = _disk_usage(folder / "parallax-data")
    return Outcome(pages, cost, findings, stored, served == exported == pages)


def _print_table(outcomes: list[Outcome]) -> None:
    print(f"\n## {NAME}: crawl, audit and export, on {len(os.sched_getaffinity(0))} cores\n")
    base = statistics.mean(outcome.cost.wall for outcome in outcomes[::2])
    print("| Pages | Findings | Wall | CPU | Peak memory | On disk |\n|" + " --- |" * 6)
    for outcome in outcomes:
        cost = outcome.cost
        print(
            f"| {outcome.pages:,} | {outcome.findings:,} "
            f"| {cost.wall:.1f} s ({cost.wall / base:.1f}x) | {cost.cpu:.1f} s "
            f"| {cost.peak_kib / 1024:.0f} MiB | {outcome.stored_bytes / 1e6:,.0f} MB |"
        )
    sys.stdout.flush()


def run(binary: Path, levels: int) -> bool:
    """Prints the costs of both sites. False if a page was not fetched or not exported."""
    with tempfile.TemporaryDirectory(prefix="bench-") as name:
        # The small site runs before and after, as a machine's speed drifts. Their mean is the base.
        turns = enumerate((levels - 1, levels, levels - 1))
        outcomes = [_run_once(binary, depth, Path(name, str(turn))) for turn, depth in turns]
        _print_table(outcomes)
        for turn in (0, 1):
            _print_handouts(binary, outcomes[turn].pages, Path(name, str(turn)))
    return all(outcome.complete for outcome in outcomes)
