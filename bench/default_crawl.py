"""The Python docs with default settings: a first crawl, an unchanged recrawl, and a sample."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.measure import Cost, measure
from tests.harness import nginx

NAME = "default-crawl"


@dataclass
class Outcome:
    name: str
    cost: Cost
    counts: dict[str, int]
    findings: set[str]


def _crawl(name: str, binary: Path, arguments: list[str], folder: Path) -> Outcome:
    def read(*command: str) -> bytes:
        return subprocess.check_output([binary, *command], cwd=folder, stderr=subprocess.DEVNULL)

    print(f"{NAME}: {name}", file=sys.stderr)
    cost = measure([str(binary), "crawl", *arguments], folder)
    findings = {json.loads(line)["findingId"] for line in read("export", "findings").splitlines()}
    return Outcome(name, cost, json.loads(read("status", "--json"))["counts"], findings)


def _run_once(binary: Path, start: str) -> list[Outcome]:
    with tempfile.TemporaryDirectory(prefix="bench-") as name:
        folder = Path(name)
        (folder / "sample").mkdir()
        return [
            _crawl("First crawl", binary, [start], folder),
            _crawl("Unchanged recrawl", binary, [start], folder),
            _crawl("--render sample", binary, ["--render", "sample", start], folder / "sample"),
        ]


def run(binary: Path, runs: int) -> bool:
    """Prints each crawl's median run. False unless the recrawl found what the first crawl did."""
    with nginx.serve(nginx.PYTHON_DOCS, directives="log_not_found off;") as server:
        rounds = [_run_once(binary, server.origin + "/index.html") for _ in range(runs)]
    first, recrawl, sample = (
        sorted(outcomes, key=lambda outcome: outcome.cost.wall)[runs // 2]
        for outcomes in zip(*rounds, strict=True)
    )
    print(f"\n## {NAME}, on {len(os.sched_getaffinity(0))} cores\n")
    print("| Crawl | Pages | Renders | Findings | Wall | Faster | CPU | Peak memory |")
    print("|" + " --- |" * 8)
    for outcome in (first, recrawl, sample):
        cost, counts = outcome.cost, outcome.counts
        print(
            f"| {outcome.name} | {counts['done']} | {counts['rendered'] - counts['rendersReused']} "
            f"| {len(outcome.findings)} | {cost.wall:.2f} s | {first.cost.wall / cost.wall:.1f}x "
            f"| {cost.cpu:.2f} s | {cost.peak_kib / 1024:.0f} MiB |"
        )
    return bool(
        first.findings == recrawl.findings and first.counts["done"] == sample.counts["done"]
    )
