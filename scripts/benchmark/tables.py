"""The tables that several problems share."""

import statistics

from benchmark.measure import Timing, Timings, median_speed


def print_columns(table: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for name, *cells in table:
        print("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip())


def speed_cells(runs: list[Timing]) -> list[str]:
    """The median, the slowest and the fastest."""
    speeds = [run.updates_per_second for run in runs]
    return [f"{speed:.2e}" for speed in (median_speed(runs), min(speeds), max(speeds))]


def our_rows(timings: Timings) -> Timings:
    return {name: runs for name, runs in timings.items() if runs[0].report}


def baseline_rows(timings: Timings) -> Timings:
    rows = {name: [run.baseline for run in runs if run.baseline] for name, runs in timings.items()}
    return {name: runs for name, runs in rows.items() if runs}


def print_baselines(timings: Timings) -> None:
    table = [["", "updates/s", "baseline", "speed", "least", "greatest", "bytes/node", "baseline"]]
    for name, theirs in baseline_rows(timings).items():
        ours = timings[name]
        turns = [a.updates_per_second / b.updates_per_second for a, b in zip(ours, theirs, strict=True)]
        speeds = [f"{median_speed(runs):.2e}" for runs in (ours, theirs)]
        ratios = [f"{ratio:.2f}" for ratio in (median_speed(ours) / median_speed(theirs), min(turns), max(turns))]
        sizes = [f"{statistics.median(run.bytes_per_node for run in runs):.0f}" for runs in (ours, theirs)]
        table.append([name, *speeds, *ratios, *sizes])
    print("\nspeed over the baseline's: of the medians, and the least and greatest of one turn")
    print_columns(table)


def phase_nanoseconds(run: Timing) -> dict[str, float]:
    report = run.report
    scale = 1e9 * report["threads"] * report["ranks"] / (report["nodes"] * report["steps"])
    return {phase: seconds * scale for phase, seconds in {**report["timers"], "all": report["loop_seconds"]}.items()}


def print_phases(timings: Timings) -> None:
    rows = our_rows(timings) | {f"{name}, baseline": runs for name, runs in baseline_rows(timings).items()}
    costs = {name: [phase_nanoseconds(run) for run in runs] for name, runs in rows.items()}
    every_run = [run for runs in costs.values() for run in runs]
    phases = [phase for phase in every_run[0] if any(run.get(phase) for run in every_run)]
    table = [["", *phases]]
    for name, runs in costs.items():
        table.append([name, *(f"{statistics.median(run.get(phase, 0) for run in runs):.1f}" for phase in phases)])
    print("\nnanoseconds of one thread for one node in one step; each is a median")
    print_columns(table)


def print_missed_bounds(timings: Timings) -> None:
    for name, runs in our_rows(timings).items():
        checks = {key: check for run in runs for key, check in run.report.get("verify", {}).items() if missed(check)}
        for key, check in checks.items():
            least = f"{check['least']:.3g} to " if "least" in check else ""
            print(f"{name} missed its deck's bound on {key}: {check['value']} against {least}{check['bound']:.3g}")


def missed(check: dict[str, object]) -> bool:
    return check["held"] is False
