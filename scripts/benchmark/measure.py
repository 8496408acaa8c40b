"""Runs programs in turn, and keeps what each run measured."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn


@dataclass(frozen=True)
class Process:
    status: int
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Timing:
    process_seconds: float
    steps: int
    updates_per_second: float
    bytes_per_node: float
    report: dict[str, Any] = field(default_factory=dict)  # empty for SWIFT
    baseline: "Timing | None" = None  # of the same run by another build, straight afterwards
    norms: tuple[float, ...] = ()  # SWIFT's, where they are measured


Contestant = Callable[[Path], Timing]
Timings = dict[str, list[Timing]]


def execute(command: list[str], folder: Path) -> Process:
    with (folder / "log.txt").open("w") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
    return Process(process.returncode, seconds, usage.ru_maxrss * 1024)


def fail(program: str, process: Process, folder: Path) -> NoReturn:
    log = (folder / "log.txt").read_text(errors="replace")
    sys.exit(f"{program} ended with status {process.status}:\n{log[-2000:]}")


def take_turns(contestants: Mapping[str, Contestant], repeats: int, scratch: Path) -> Timings:
    timings: Timings = {name: [] for name in contestants}
    for repeat in range(1, repeats + 1):
        for name, measure in contestants.items():
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                timing = measure(Path(folder))
            timings[name].append(timing)
            figures = f"{timing.updates_per_second:.2e} updates/s, {timing.process_seconds:.2f} s in all"
            if timing.baseline:
                figures += f"; baseline {timing.baseline.updates_per_second:.2e} updates/s"
            print(f"run {repeat}, {name}: {figures}", file=sys.stderr)
    return timings


def median_speed(runs: list[Timing]) -> float:
    return statistics.median(run.updates_per_second for run in runs)
