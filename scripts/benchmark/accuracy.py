"""Error against the time to a solution, over n, for the blast and the vortex."""

import statistics
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from benchmark import swift
from benchmark.measure import Timing, Timings
from benchmark.problems import NORMS, SEDOV, race, rows, with_ticks
from benchmark.sph import ROOT
from benchmark.tables import print_columns

# The title, the deck, its norm, and its sizes over --size.
PANELS = (
    ("3-D blast, individual steps", SEDOV, "pressure_l1", (1 / 4, 3 / 8, 1 / 2, 3 / 4, 1)),
    ("2-D vortex", ROOT / "inputs" / "gresho.deck", "velocity_l1", (1 / 4, 1 / 2, 1, 2)),
)
Curves = dict[str, list[tuple[int, float, float]]]  # of each contestant: n, seconds and error


def error_of(run: Timing, norm: str) -> float:
    return float(run.norms[NORMS.index(norm)] if run.norms else run.report["verify"][norm]["value"])


def follow(options: Namespace, deck: Path, norm: str, factors: tuple[float, ...], scratch: Path) -> Curves:
    """SWIFT is built for one dimension, and is taken to be for 3-D."""
    curves: Curves = {}
    settings = replace(swift.sedov_settings(options.swift_cells), measured_within=(0, 0.45))
    for factor in factors:
        size = 2 * max(1, round(options.size * factor / 2))
        sized = Namespace(**vars(options) | {"size": size, "swift": options.swift * (deck == SEDOV)})
        ours = {run.name: with_ticks(run) if deck == SEDOV else run for run in rows(sized, deck)}
        folder = scratch / f"{deck.stem}-{size}-{factor}"
        folder.mkdir()
        for name, runs in race(sized, ours, replace(settings, cells=max(3, min(settings.cells, size // 8))), folder)[
            0
        ].items():
            seconds = statistics.median(run.process_seconds for run in runs)
            curves.setdefault(name, []).append((size, seconds, error_of(runs[0], norm)))
    return curves


def draw(results: list[Curves], path: Path) -> None:
    from matplotlib.figure import Figure  # only this problem needs it

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for index, ((title, _, norm, _), curves) in enumerate(zip(PANELS, results, strict=True)):
        plot = figure.add_subplot(1, len(PANELS), index + 1)
        for name, points in curves.items():
            plot.semilogx(*list(zip(*points, strict=True))[1:], "o-", label=name.replace("$", r"\$"))
            for size, seconds, error in points:
                plot.annotate(str(size), (seconds, error), xytext=(3, 4), textcoords="offset points", fontsize=7)
        plot.set(title=title, xlabel="seconds, whole process", ylabel=f"L1 error of {norm[:-3]}", ylim=(0, None))
        plot.legend()
    figure.savefig(path, dpi=90)


def accuracy(options: Namespace, scratch: Path) -> Timings:
    results = [follow(options, deck, norm, factors, scratch) for _, deck, norm, factors in PANELS]
    for (title, _, norm, _), curves in zip(PANELS, results, strict=True):
        table = [[title, "n", "seconds", norm]]
        for name, points in curves.items():
            table += [[name, str(size), f"{seconds:.2f}", f"{error:.3g}"] for size, seconds, error in points]
        print_columns(table)
    draw(results, options.picture)
    print(options.picture)
    return {}
