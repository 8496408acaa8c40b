"""Runs a deck on the emulator, and adds up what its log says of one step."""

import json
import os
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

WARP_LANES = 32
SITE_COUNTS = ("visits", "lanes", "bytes", "requests", "sectors", "bank_cycles")  # see warp_trace.h


@dataclass
class Kernel:
    """All the launches of one kernel, or the calls of one library function."""

    name: str
    is_library: bool
    in_search: bool
    launches: int = 0
    warps: int = 0
    bytes: float = 0
    sites: dict[tuple[str, bool], Counter[str]] = field(default_factory=dict)  # by "file:line", and whether it writes

    @property
    def is_pair_pass(self) -> bool:
        return "_gather_" in self.name or "_atomic_" in self.name

    def total(self, count: str) -> float:
        return sum(site[count] for site in self.sites.values())

    @property
    def lane_use(self) -> float:
        return self.total("lanes") / (WARP_LANES * self.total("visits") or 1)

    def a_load(self, count: str) -> float:
        """At the line whose loads take the most bank cycles in all, so that cheap loads do not hide it."""
        loads = [site for (_, writes), site in self.sites.items() if not writes]
        busiest = max(loads, key=lambda site: site["bank_cycles"], default=Counter(requests=1))
        return busiest[count] / busiest["requests"]


@dataclass
class Step:
    nodes: int
    kernels: list[Kernel]
    events: Counter[str]  # by kind

    @property
    def launches(self) -> int:
        return self.events["launch"] + self.events["library"]

    @property
    def other_bytes_a_node(self) -> float:
        """Outside the pair passes and the search."""
        return (
            sum(kernel.bytes for kernel in self.kernels if not kernel.is_pair_pass and not kernel.in_search)
            / self.nodes
        )


def add_up(events: list[dict[str, Any]], nodes: int) -> Step:
    kernels: dict[tuple[str, bool], Kernel] = {}
    in_search = False
    for event in events:
        if event["kind"] == "phase":
            in_search = event["name"] == "search"
        if event["kind"] not in ("launch", "library"):
            continue
        name = event["name"].removesuffix("_kernel")
        kernel = kernels.setdefault((name, in_search), Kernel(name, event["kind"] == "library", in_search))
        kernel.launches += 1
        kernel.warps += event.get("warps", 0)
        kernel.bytes += event["bytes"]
        for site in event.get("sites", []):
            counts = kernel.sites.setdefault((site["line"], site["writes"]), Counter())
            counts.update({count: site[count] for count in SITE_COUNTS})
    return Step(nodes, list(kernels.values()), Counter(event["kind"] for event in events))


def count_step(program: Path, deck: Path, overrides: list[str]) -> Step:
    """From the search of step 4 to that of step 5: one of each part of a step, and of the run loop between them."""
    with tempfile.TemporaryDirectory() as scratch:
        log, output = Path(scratch, "counts"), Path(scratch, "output")
        command = [str(program), str(deck), *overrides, "output.snapshots=true", "--output", str(output)]

        def run(steps: int, *options: str) -> dict[str, Any]:
            words, environment = (
                [*command, f"run.max_steps={steps}", *options],
                os.environ | {"SPH_COUNT_LOG": str(log)},
            )
            done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
            # A run this short may miss its deck's bounds, and still has a report.
            path = output / "report.json"
            report: dict[str, Any] = json.loads(path.read_text()) if path.exists() else {}
            if report.get("steps") != steps:
                raise RuntimeError(done.stderr.strip() or f"the run ended before step {steps}")
            return report

        # Set-up would take the emulator longer than the steps. Its own first step allocates, and so does the first
        # that guesses its sizes.
        run(1, "--backend", "openmp")
        report = run(5, "--backend", "emulated", "--restart")
        events = [json.loads(line) for line in log.read_text().splitlines()]
    searches = [k for k, event in enumerate(events) if (event["kind"], event["name"]) == ("phase", "search")]
    if report["node_updates"] < report["nodes"] * report["steps"]:
        searches.pop()  # that of closing the books
    return add_up(events[searches[-2] : searches[-1]], report["nodes"])
