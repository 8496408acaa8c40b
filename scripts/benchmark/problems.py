"""What each problem runs, and the table it prints."""

import math
import re
import statistics
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from benchmark import swift
from benchmark.measure import Contestant, Timing, Timings, median_speed, take_turns
from benchmark.sph import ROOT, Run
from benchmark.tables import print_columns, speed_cells

STIR = ROOT / "inputs" / "stir.deck"
SEDOV = ROOT / "inputs" / "sedov.deck"
EVRARD = ROOT / "inputs" / "evrard.deck"
CONTRAST = Path(__file__).with_name("contrast.deck")

# The errors of SWIFT's default scheme (commit 8a8f0d794) on the Sedov deck, by nodes an edge.
NORMS = ("density_l1", "velocity_l1", "pressure_l1")
SWIFT_NORMS = {32: (0.364, 0.415, 0.670), 64: (0.302, 0.279, 0.500)}

OPTIONS = ("conduction=0", "balsara=true", "grad_h=false")
SPARE_LIQUID = (
    "region.box.material=gas",
    *(f"material.spare.{key}" for key in ("eos=murnaghan", "rho0=1", "bulk_modulus=1", "exponent=7")),
)


def rows(options: Namespace, deck: Path) -> list[Run]:
    keys = ("program", "baseline", "size", "steps", "threads", "ranks", "launcher")
    shared = {key: getattr(options, key) for key in keys}
    return [
        Run(deck=deck, scheme=scheme, precision=precision, overrides=tuple(options.overrides), **shared)
        for scheme, precision in options.rows
    ]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)


def workers(ranks: int, threads: int) -> str:
    return f"{ranks} ranks of " * (ranks > 1) + counted(threads, "thread")


def print_heading(options: Namespace) -> None:
    length = counted(options.steps, "step") if options.steps else "whole process"
    team = workers(options.ranks, options.threads)
    size = f"about {options.nodes}" if options.problem == "decks" else f"{options.size}^3"
    size = f"a ball cut from {size}" if options.problem == "evrard" else size
    print(f"{options.problem}: {size} nodes, {length}, {team}, median of {options.repeats}")


def race(
    options: Namespace, ours: dict[str, Run], settings: swift.Settings, scratch: Path
) -> tuple[Timings, list[str]]:
    """Times our rows and SWIFT in turn. Also returns the names of SWIFT's rows."""
    peers = swift.contestants(options.swift, settings, next(iter(ours.values())), scratch)
    timers = {name: run.time for name, run in ours.items()}
    return take_turns({**timers, **peers}, options.repeats, scratch), list(peers)


def with_ticks(run: Run, *overrides: str) -> Run:
    """A baseline may not know individual steps."""
    return replace(run, baseline=None, overrides=(*run.overrides, "run.time_steps=individual", *overrides))


def stir(options: Namespace, scratch: Path) -> Timings:
    ours = {run.name: run for run in rows(options, STIR)}
    timings, peers = race(options, ours, swift.stir_settings(options.size, options.steps, options.swift_cells), scratch)
    table = [["", "updates/s", "slowest", "fastest", "bytes/node", *(f"over {peer}" for peer in peers)]]
    for name, runs in timings.items():
        size = statistics.median(run.bytes_per_node for run in runs)
        ratios = [f"{median_speed(runs) / median_speed(timings[peer]):.2f}" for peer in peers]
        table.append([name, *speed_cells(runs), f"{size:.0f}", *ratios])
    print_heading(options)
    print_columns(table)
    return timings


def accuracy_cells(run: Timing, size: int) -> list[str]:
    """Each norm with its ratio to SWIFT's, the product of those ratios, and the energy error."""
    if not run.report:
        return [""] * (len(NORMS) + 2)
    norms = [run.report["verify"][key]["value"] for key in NORMS]
    energy = f"{run.report['energy_error']:.0e}"
    if size not in SWIFT_NORMS:
        return [*(f"{norm:.3f}" for norm in norms), "", energy]
    ratios = [ours / theirs for ours, theirs in zip(norms, SWIFT_NORMS[size], strict=True)]
    cells = [f"{norm:.3f} ({ratio:.3f})" for norm, ratio in zip(norms, ratios, strict=True)]
    return [*cells, f"{math.prod(ratios):.3f}", energy]


def sedov(options: Namespace, scratch: Path) -> Timings:
    ours = {run.name: run for run in rows(options, SEDOV)}
    ours |= {f"{name}, individual": with_ticks(run) for name, run in ours.items() if run.scheme in ("sph", "accurate")}
    timings, peers = race(options, ours, swift.sedov_settings(options.swift_cells), scratch)
    seconds = {name: [run.process_seconds for run in runs] for name, runs in timings.items()}
    median = {name: statistics.median(values) for name, values in seconds.items()}
    shares = [f"share of {peer}" for peer in peers]
    table = [["", "seconds", "slowest", "fastest", *shares, "steps", *NORMS, "product", "energy_error"]]
    for name, (run, *_) in timings.items():
        times = [f"{value:.2f}" for value in (median[name], max(seconds[name]), min(seconds[name]))]
        ratios = [f"{median[name] / median[peer]:.3f}" for peer in peers]
        table.append([name, *times, *ratios, str(run.steps), *accuracy_cells(run, options.size)])
    print_heading(options)
    print_columns(table)
    if options.size in SWIFT_NORMS:
        print(f"In brackets: over the recorded errors of SWIFT's default scheme, {SWIFT_NORMS[options.size]}")
    else:
        print(f"SWIFT's errors are recorded only for the sizes {sorted(SWIFT_NORMS)}")
    return timings


def evrard(options: Namespace, scratch: Path) -> Timings:
    ours = {run.name: run for run in rows(options, EVRARD)}
    timings, peers = race(options, ours, swift.evrard_settings(options.size, options.swift_cells), scratch)
    median = {name: statistics.median(run.process_seconds for run in runs) for name, runs in timings.items()}
    table = [["", "seconds", *(f"sooner than {peer}" for peer in peers), "steps", *NORMS]]
    for name, (run, *_) in timings.items():
        norms = run.norms or [run.report["verify"][key]["value"] for key in NORMS]
        ratios = [f"{median[peer] / median[name]:.2f}" for peer in peers]
        table.append([name, f"{median[name]:.2f}", *ratios, str(run.steps), *(f"{norm:.3g}" for norm in norms)])
    print_heading(options)
    print_columns(table)
    return timings


def gravity(options: Namespace, scratch: Path) -> Timings:
    """With --phases, the walk's cost stands beside that of a step without gravity."""
    jittered = ("run.time_steps=global", "region.ball.jitter=0.2", "output.snapshots=false")
    groups = []
    for still in rows(options, STIR):
        run = replace(still, deck=EVRARD, baseline=None, overrides=(*jittered, *still.overrides)).unverified(scratch)
        larger = replace(run, size=round(run.size * 10 ** (1 / 3)))
        groups.append({"evrard": run, "10 times the nodes": larger, "stir": still})
    return compare_with_first(options, groups, scratch)


def ticks(options: Namespace, scratch: Path) -> Timings:
    large_box = ("domain.lo=-1,-1,-1", "domain.hi=1,1,1", "region.box.nodes=2*n,2*n,2*n")
    runs: dict[str, Contestant] = {}
    for run in rows(options, SEDOV):
        cases = {"individual": with_ticks(run), "global": run, "8 times the volume": with_ticks(run, *large_box)}
        runs |= {f"{run.name}, {name}": case.time for name, case in cases.items()}
    timings = take_turns(runs, options.repeats, scratch)
    loops = {name: statistics.median(run.report["loop_seconds"] for run in turns) for name, turns in timings.items()}
    table = [["", "steps", "node updates", "loop seconds", "over individual"]]
    for name, (first, *_) in timings.items():
        ratio = loops[name] / loops[name.partition(",")[0] + ", individual"]
        table.append(
            [name, str(first.steps), f"{first.report['node_updates']:.3g}", f"{loops[name]:.2f}", f"{ratio:.2f}"]
        )
    print_heading(options)
    print_columns(table)
    return timings


def compare_with_first(options: Namespace, groups: list[dict[str, Run]], scratch: Path) -> Timings:
    """Times every run in turn, and sets each against the first of its group."""
    named = [{f"{run.name}, {case}": run.time for case, run in group.items()} for group in groups]
    timings = take_turns({name: time for group in named for name, time in group.items()}, options.repeats, scratch)
    table = [["", "nodes", "neighbours", "updates/s", "slowest", "fastest", "speed", "cost a node"]]
    for group in named:
        first = median_speed(timings[next(iter(group))])
        for name in group:
            report, ratio = timings[name][0].report, median_speed(timings[name]) / first
            sizes = [str(report["nodes"]), f"{report['mean_neighbors']:.1f}"]
            table.append([name, *sizes, *speed_cells(timings[name]), f"{ratio:.2f}", f"{1 / ratio:.2f}"])
    print_heading(options)
    print_columns(table)
    return timings


def shapes(options: Namespace, scratch: Path) -> Timings:
    """The cost of the 1-thread row is the speed-up that the threads give."""
    groups = [
        {
            "stir": run,
            "10 times the nodes": replace(run, size=round(run.size * 10 ** (1 / 3))),
            "64:1, free surface": replace(run, deck=CONTRAST),
            "1 thread": replace(run, threads=1),
        }
        for run in rows(options, STIR)
    ]
    return compare_with_first(options, groups, scratch)


def hydro_options(options: Namespace, scratch: Path) -> Timings:
    cases = {"stir": (), **{text: (f"hydro.{text}",) for text in OPTIONS}, "a spare material": SPARE_LIQUID}
    groups = [{case: replace(run, options=settings) for case, settings in cases.items()} for run in rows(options, STIR)]
    return compare_with_first(options, groups, scratch)


def scaled(run: Run, nodes: int) -> Run:
    """Each deck's node count goes as some power of its constant n, which some halve."""
    size = int(re.findall(r"(?m)^n = (\d+)", run.deck.read_text())[0])
    usual, doubled = (replace(run, size=n).count_nodes() for n in (size, 2 * size))
    return replace(run, size=2 * max(1, round(size / 2 * (nodes / usual) ** (1 / math.log2(doubled / usual)))))


def decks(options: Namespace, scratch: Path) -> Timings:
    """The decks' bounds are for their own sizes, so none is verified."""
    runs = {}
    for deck in sorted((ROOT / "inputs").glob("*.deck")):
        for row in rows(options, deck):
            run = replace(row, scheme=None, overrides=("output.snapshots=false", *row.overrides)).unverified(scratch)
            try:
                run = scaled(run, options.nodes)
                replace(run, program=run.baseline or run.program).count_nodes()
            except ValueError as refusal:
                print(f"{run.name} is left out: {refusal}")
            else:
                runs[run.name] = run
    timings = take_turns({name: run.time for name, run in runs.items()}, options.repeats, scratch)
    table = [["", "n", "nodes", "neighbours", "updates/s", "slowest", "fastest"]]
    for name, turns in timings.items():
        report = turns[0].report
        sizes = [str(runs[name].size), str(report["nodes"]), f"{report['mean_neighbors']:.1f}"]
        table.append([name, *sizes, *speed_cells(turns)])
    print_heading(options)
    print_columns(table)
    return timings


def ranks(options: Namespace, scratch: Path) -> Timings:
    groups = []
    for run in rows(options, STIR):
        group = {workers(1, run.threads): run, workers(run.threads, 1): replace(run, ranks=run.threads, threads=1)}
        if options.without_mpi:
            group[f"{workers(1, run.threads)} without MPI"] = replace(run, program=options.without_mpi)
        groups.append(group)
    return compare_with_first(options, groups, scratch)


def scaling(options: Namespace, scratch: Path) -> Timings:
    return {name: runs for run in rows(options, STIR) for name, runs in scale(options, run, scratch).items()}


def scale(options: Namespace, run: Run, scratch: Path) -> Timings:
    """Efficiency is the speed of a rank over that of a lone one."""
    counts = sorted({2**k for k in range(run.ranks.bit_length())} | {run.ranks})
    growth = 1 / 3 if options.scaling == "weak" else 0
    contestants = {
        f"{run.name}, {counted(count, 'rank')}": replace(run, ranks=count, size=round(run.size * count**growth)).time
        for count in counts
    }
    timings = take_turns(contestants, options.repeats, scratch)
    speeds = [median_speed(runs) for runs in timings.values()]
    table = [["ranks", "nodes", "updates/s", "efficiency", "halo", "bytes", "messages", "imbalance"]]
    for count, speed, (first, *_) in zip(counts, speeds, timings.values(), strict=True):
        report = first.report
        traffic = [report[key] / count / first.steps for key in ("bytes_exchanged", "messages_exchanged")]
        pace = [f"{speed:.2e}", f"{speed / count / speeds[0]:.2f}"]
        sizes = [f"{value:.0f}" for value in (report["mean_halo"], *traffic)]
        table.append([str(count), str(report["nodes"]), *pace, *sizes, f"{report['pair_imbalance']:.3f}"])
    print(f"{options.scaling} scaling, {run.name}, {counted(run.threads, 'thread')} a rank; traffic of a rank a step")
    print_columns(table)
    return timings
