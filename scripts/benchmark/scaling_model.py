"""Weak scaling on GPUs, modelled from the traffic of a real run on several ranks. docs/clusters.md has the method."""

import math
from argparse import Namespace
from pathlib import Path

from benchmark.measure import Timings, take_turns
from benchmark.problems import STIR, rows
from benchmark.tables import print_columns

BANDWIDTH = 12.5e9  # bytes a second, for each GPU
LATENCY = 5e-6
FIRST_BYTES = 40  # of a halo node: its ID, position and h, which the search must wait for
PEERS = 26
PAIR_SHARE = 0.4  # of a step, in which the later messages can hide
GHOST_COST = 0.35  # of a node's: it is sorted and packed, but has no row
UPKEEP = 0.015  # of a step: the survey of the territory, and a decomposition every 32 steps
IMBALANCE = 1.01


def shell(nodes: float) -> float:
    """The nodes within reach of a cube, at stir's support."""
    return float((nodes ** (1 / 3) + 4) ** 3 - nodes)


def model(options: Namespace, scratch: Path) -> Timings:
    run = rows(options, STIR)[0]
    timings = take_turns({run.name: run.time}, 1, scratch)
    report = timings[run.name][0].report
    rank_steps = report["ranks"] * report["steps"]
    excess = report["mean_halo"] / shell(report["nodes"] / report["ranks"])
    ghost_bytes = report["bytes_exchanged"] / rank_steps / report["mean_halo"]
    rounds = report["messages_exchanged"] / rank_steps / min(PEERS, report["ranks"] - 1)
    collectives = report["collectives"] / report["steps"]
    print(f"Counted: {excess:.2f} shells of halo, {ghost_bytes:.0f} bytes a halo node, {rounds:.1f} messages a peer")
    print(f"and {collectives:.1f} collectives a step. Assumed: {options.rate:.3g} updates a second. This is a model.")

    def efficiency(nodes: float, gpus: int) -> float:
        alone, halo = nodes / options.rate, excess * shell(nodes)
        computing = IMBALANCE * (alone * (1 + UPKEEP) + GHOST_COST * halo / options.rate)
        hidden = PAIR_SHARE * alone * max(0, 1 - 2 * halo / nodes)
        waiting = FIRST_BYTES * halo / BANDWIDTH + max(0, (ghost_bytes - FIRST_BYTES) * halo / BANDWIDTH - hidden)
        return float(alone / (computing + waiting + LATENCY * (rounds * PEERS + collectives * math.log2(gpus))))

    table = [["GPUs", "weak, 400^3 each", "weak, 200^3 each", "strong, 512^3 in all"]]
    for gpus in (8, 64, 512, 4096):
        table.append([str(gpus), *(f"{efficiency(nodes, gpus):.1%}" for nodes in (400**3, 200**3, 512**3 / gpus))])
    print_columns(table)
    return timings
