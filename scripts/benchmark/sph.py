"""Describes one run of sph, and times it."""

import json
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from benchmark.measure import Timing, execute, fail

ROOT = Path(__file__).resolve().parents[2]
BOUND_MISSED = 1  # an exit status
PRECISIONS = ("double", "mixed")
SCHEMES = {
    "sph": ("hydro.scheme=sph",),
    "spheral": ("hydro.scheme=spheral",),
    "accurate": ("hydro.scheme=accurate",),
    # The match for SWIFT's gadget2.
    "lean": (
        "hydro.scheme=sph",
        "hydro.viscosity=monaghan_gingold",
        "hydro.balsara=true",
        "hydro.viscosity_switch=none",
        "hydro.energy_update=standard",
        "hydro.grad_h=true",
        "hydro.conduction=0",
        "hydro.xsph=false",
        "hydro.correct_velocity_gradient=false",
    ),
}


@dataclass(frozen=True)
class Run:
    program: str
    deck: Path
    scheme: str | None  # None keeps the deck's
    precision: str
    size: int
    steps: int | None
    threads: int
    ranks: int
    launcher: str
    overrides: tuple[str, ...]
    baseline: str | None = None
    options: tuple[str, ...] = ()  # settings that change the scheme

    @property
    def name(self) -> str:
        return f"{self.scheme or self.deck.stem}:{self.precision}"

    def command(self) -> list[str]:
        """Of two settings of a key the later wins, so the user's overrides beat the size but not the row's name."""
        extent = [f"constants.n={self.size}", *([f"run.max_steps={self.steps}"] if self.steps else [])]
        scheme = SCHEMES[self.scheme] if self.scheme else ()
        settings = [*extent, *self.overrides, *scheme, *self.options, f"execution.precision={self.precision}"]
        flags = ["--threads", str(self.threads), "--output", "output", "--quiet"]
        launcher = [*shlex.split(self.launcher), "-n", str(self.ranks)] if self.ranks > 1 else []
        return [*launcher, self.program, str(self.deck), *settings, *flags]

    def without(self, section: str, folder: Path) -> "Run":
        """The same run from a copy of the deck."""
        deck = folder / self.deck.name
        deck.write_text(re.sub(rf"(?ms)^\[{section}\].*?(?=^\[|\Z)", "", self.deck.read_text()))
        return replace(self, deck=deck)

    def unverified(self, folder: Path) -> "Run":
        """An older build may not know the keys of [verify]."""
        overrides = tuple(text for text in self.overrides if not text.startswith("verify."))
        return replace(self.without("verify", folder), overrides=overrides)

    def count_nodes(self) -> int:
        """Raises ValueError, with the program's message, if it refuses the deck."""
        command = [word for word in replace(self, ranks=1).command() if word != "--quiet"]
        done = subprocess.run([*command, "--check"], capture_output=True, text=True, check=False)
        found = re.search(r"^# (\d+) nodes", done.stdout, re.MULTILINE)
        if done.returncode or not found:
            raise ValueError(done.stderr.strip())
        return int(found[1])

    def time(self, folder: Path) -> Timing:
        timing = self.time_alone(folder)
        if not self.baseline:
            return timing
        other = folder / "baseline"
        other.mkdir()
        return replace(timing, baseline=replace(self.unverified(other), program=self.baseline).time_alone(other))

    def time_alone(self, folder: Path) -> Timing:
        """A missed bound is left for the tables to show: the decks' bounds are for the default scheme in double."""
        run = self.without("hydro", folder) if self.scheme == "accurate" else self  # which takes no other key
        process = execute(run.command(), folder)
        report_file = folder / "output" / "report.json"
        if process.status not in (0, BOUND_MISSED) or not report_file.exists():
            fail(self.program, process, folder)
        report = json.loads(report_file.read_text())
        if report["ranks"] != self.ranks:
            sys.exit(f"{self.program} ran on {report['ranks']} of {self.ranks} ranks. Was it built with this MPI?")
        bytes_per_node = report["peak_memory_bytes"] * report["ranks"] / report["nodes"]
        return Timing(process.seconds, report["steps"], report["updates_per_second"], bytes_per_node, report)
