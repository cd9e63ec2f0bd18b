"""What a command costs, with all the processes that it starts."""

import ctypes
import os
import re
import resource
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.harness.processes import descendants

PR_SET_CHILD_SUBREAPER = 36
SAMPLE_SECONDS = 0.25

# wget2 ends with this when a site has a broken link.
SERVER_ERROR_STATUS = 8


@dataclass
class Cost:
    wall: float
    cpu: float
    # The larger of one process's exact peak and the sampled sum of all processes' shares.
    peak_kib: int
    # That sum, from start to end.
    samples_kib: list[int]


def _cpu_of_ended_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _proportional_kib(pid: int) -> int:
    with suppress(OSError):
        if found := re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text()):
            return int(found[1])
    return 0


def _sample_kib(pid: int, seconds: float, ended: threading.Event) -> list[int]:
    samples = []
    while not ended.wait(seconds):
        samples.append(sum(map(_proportional_kib, descendants(pid))))
    return samples


def _children() -> set[int]:
    """With those that are ending: their time is not counted until they have been reaped."""
    lists = Path("/proc/self/task").glob("*/children")
    return {int(pid) for children in lists for pid in children.read_text().split()}


def _reap_all_but(bystanders: set[int]) -> None:
    deadline = time.monotonic() + 10
    while (orphans := _children() - bystanders) and time.monotonic() < deadline:
        for pid in orphans:
            os.waitpid(pid, os.WNOHANG)
        time.sleep(0.02)


def measure(command: list[str], folder: Path, sample_seconds: float = SAMPLE_SECONDS) -> Cost:
    """Runs the command in `folder`, and ends the benchmark if it fails."""
    # Orphans, such as a browser's, then become our children, and their time is counted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    bystanders = set(descendants(os.getpid()))
    # What an earlier workload left unreaped would be charged to this command.
    _reap_all_but(bystanders)
    log, peak_file, ended = folder / "log", folder / "peak", threading.Event()
    # A child of Python would start out with Python's own peak, so time(1) stands between.
    timed = ["time", "--quiet", "--format=%M", f"--output={peak_file}", *command]
    env = {**os.environ, "no_proxy": "127.0.0.1"}
    with log.open("wb") as output, ThreadPoolExecutor(1) as sampler:
        cpu_before, started = _cpu_of_ended_children(), time.monotonic()
        child = subprocess.Popen(timed, cwd=folder, env=env, stdout=output, stderr=output)
        sampled = sampler.submit(_sample_kib, child.pid, sample_seconds, ended)
        try:
            status = child.wait()
            wall = time.monotonic() - started
        finally:
            ended.set()
    if status not in (0, SERVER_ERROR_STATUS):
        sys.exit(f"{' '.join(command)} gave {status}:\n{log.read_text(errors='replace')[-3000:]}")
    _reap_all_but(bystanders)
    peak_kib = max([*sampled.result(), int(peak_file.read_text())])
    return Cost(wall, _cpu_of_ended_children() - cpu_before, peak_kib, sampled.result())
