"""`sph fragments`, on blocks whose masses and motions are known."""

import csv
import io
from argparse import Namespace
from pathlib import Path
from runpy import run_path

import h5py
import numpy as np
import pytest

BLOCKS = """
[run]
dimension = 2
max_steps = 0
[domain]
lo = 0, 0
hi = 4, 1
[material water]
eos = murnaghan
rho0 = 2
bulk_modulus = 1
exponent = 7
[material @oil, "thick"]
eos = murnaghan
rho0 = 1
bulk_modulus = 1
exponent = 7
[region touching]
material = @oil, "thick"
hi = 1, 1
nodes = 4, 4
density = 1
[region large]
material = water
lo = 1, 0
hi = 2.5, 1
nodes = 6, 4
density = 2
velocity = y, 3
[region apart]
material = water
lo = 3, 0
nodes = 4, 4
density = 2
velocity = -1, 0
"""


def fragments(sph, snapshot):
    heading, *rows = csv.reader(io.StringIO(sph.command("fragments", snapshot).stdout))
    assert heading == ["mass", "nodes", "x", "y", "z", "velocity_x", "velocity_y", "velocity_z", "material"]
    return np.array([row[:-1] for row in rows], dtype=float), [row[-1] for row in rows]


def test_gaps_and_materials_part_the_blocks(sph):
    numbers, materials = fragments(sph, sph.run(BLOCKS).snapshots[0])
    expected = [[3, 24, 1.75, 0.5, 0, 0.5, 3, 0], [2, 16, 3.5, 0.5, 0, -1, 0, 0], [1, 16, 0.5, 0.5, 0, 0, 0, 0]]
    assert numbers == pytest.approx(np.array(expected))
    assert materials == ["water", "water", '\'@oil, "thick"']


def test_a_broken_rod_has_the_fragments_that_pieces_counts(sph):
    run = sph.run("inputs/tensile_rod.deck", "constants.n=60")
    numbers, _ = fragments(sph, run.snapshots[-1])
    assert len(numbers) == run.report["verify"]["pieces"]["value"]
    with h5py.File(run.snapshots[-1]) as file:
        whole = file["PartType0/Damage"][:] <= 0.99
        assert numbers[:, 0].sum() == pytest.approx(file["PartType0/Masses"][:][whole].sum())
    assert f"{np.sum(~whole)} of the {len(whole)} nodes" in sph.command("fragments", run.snapshots[-1]).stderr


def test_plot_draws_their_distribution(sph):
    plot = run_path(str(Path(__file__).resolve().parents[2] / "scripts" / "plot"))
    snapshot = plot["Snapshot"](sph.run(BLOCKS).snapshots[0])
    counts, shares = plot["draw_fragments"](snapshot, Namespace(sph=sph.path), {}).axes
    assert counts.lines[0].get_xydata() == pytest.approx(np.array([[3, 1], [2, 2], [1, 3]]))
    assert shares.lines[0].get_ydata() == pytest.approx([3 / 6, 5 / 6, 1])


def test_bad_input_is_refused(sph):
    run = sph.run(BLOCKS)
    assert "usage" in sph.command("fragments", status=2).stderr
    assert "not a snapshot" in sph.command("fragments", run.checkpoint, status=2).stderr
    with h5py.File(run.snapshots[0], "r+") as file:
        file["PartType0/Coordinates"][5] = np.nan
    assert "row 5 holds nan" in sph.command("fragments", run.snapshots[0], status=2).stderr
