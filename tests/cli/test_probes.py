"""Probes: what they read, that they change nothing, and their files across restarts."""

import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

PLOT = Path(__file__).resolve().parents[2] / "scripts" / "plot"
GAS = """
[run]
dimension = 2
max_steps = 12
[domain]
lo = 0, 0
hi = 1, 1
boundary_x = periodic
boundary_y = reflect, open
[material gas]
eos = gamma_law
gamma = 5/3
[region box]
nodes = 48, 48
jitter = 0.2
density = 1
pressure = (x - 0.5)^2 + (y - 0.5)^2 < 0.002 ? 1000 : 0.01 + y/100
velocity = 0.3 + y/10, -0.01
"""
POINTS = {"corner": (0.001, 0), "middle": (0.55, 0.5), "void": (0.5, 3)}
PROBES = "".join(f"[probe {name}]\nat = {x}, {y}\n" for name, (x, y) in POINTS.items())
PROBES += "[probe rider]\nat = 0.999, 0.7\nfollow = true\n"
each_step = pytest.mark.parametrize("steps", ["run.time_steps=global", "run.time_steps=individual"])


def table(run, name):
    return np.atleast_1d(np.genfromtxt(run.folder / f"probe_{name}.csv", delimiter=",", names=True))


def texts(folder):
    return {path.name: path.read_text() for path in folder.glob("probe_*.csv")}


def nodes(snapshot):
    with h5py.File(snapshot) as file:
        return {name: values[:] for name, values in file["PartType0"].items()}


def shepard_mean(state, at):
    """With the quintic spline, over the images of GAS's box."""
    total, weight = np.zeros(4), 0
    for shift, mirror in [(shift, mirror) for shift in (-1, 0, 1) for mirror in (1, -1)]:
        offsets = (state["Coordinates"][:, :2] * [1, mirror] + [shift, 0] - at) * [1, mirror]
        h = np.eye(2) * (3 / state["SmoothingLength"])[:, None, None]
        h = state["HTensor"][:, [[0, 1], [1, 3]]] if "HTensor" in state else h
        q = np.linalg.norm(np.einsum("nab,nb->na", h, offsets), axis=1)
        shape = sum(factor * np.maximum(knot - q, 0) ** 5 for knot, factor in [(3, 1), (2, -6), (1, 15)])
        weights = shape * np.linalg.det(h) * state["Masses"] / state["Density"]
        total += weights @ np.c_[state["Density"], state["Pressure"], state["Velocities"][:, :2] * [1, mirror]]
        weight += weights.sum()
    return total / weight if weight else total


@pytest.mark.parametrize("options", ["--backend=openmp", "--backend=emulated", "hydro.smoothing=asph"])
def test_probes_read_what_the_snapshots_hold(sph, options):
    run = sph.run(GAS + PROBES, options, "run.max_steps=3")
    first, last = map(nodes, run.snapshots)
    offsets = (first["Coordinates"][:, :2] - [0.999, 0.7] + 0.5) % 1 - 0.5
    rider = np.linalg.norm(offsets, axis=1).argmin()
    for state, row in [(first, 0), (last, -1)]:
        for name, at in POINTS.items():
            found = table(run, name)[["density", "pressure", "velocity_x", "velocity_y"]][row].item()
            assert found == pytest.approx(shepard_mean(state, at), rel=1e-10, abs=1e-14), name
        own = [np.atleast_1d(state[name][rider]) for name in ("Coordinates", "Density", "Pressure", "Velocities")]
        assert table(run, "rider")[row].item()[1:] == tuple(np.concatenate(own))


def test_a_gauge_in_the_flyer_plate_reads_the_hugoniot_state(sph):
    run = sph.run("inputs/flyer_plate.deck", "probe.fixed.at=0.002")
    shock = 3940 + 1.49 * 250
    for name in ("gauge", "fixed"):
        rows = table(run, name)
        plateau = rows[abs(rows["time"] / (0.002 / shock) - 1.8) < 0.4]
        assert plateau["pressure"] == pytest.approx(8930 * shock * 250, rel=0.02)
        assert plateau["velocity_x"] == pytest.approx(250, rel=0.02)
        assert rows["time"][(rows["velocity_x"] > 125).argmax()] == pytest.approx(0.002 / shock, rel=0.02)
    for option in ("--probes", "--probes --fields=pressure,x"):
        subprocess.run([sys.executable, PLOT, run.folder, *option.split()], check=True)
        (run.folder / "probes.png").unlink()


def test_a_solids_probe_has_its_stress(sph):
    run = sph.run("inputs/copper_piston.deck", "probe.a.at=0.3", "probe.b.at=0.3", "probe.b.follow=true")
    for name in "ab":
        assert table(run, name)["stress_xx"].min() == pytest.approx(-2 / 3 * 9e7, rel=1e-3)  # at yield


@each_step
def test_probes_change_no_bit_and_have_a_row_a_step(sph, steps):
    plain, probed = sph.run(GAS, steps), sph.run(GAS + PROBES, steps)
    sph.command("compare", plain.snapshots[-1], probed.snapshots[-1])
    rider = table(probed, "rider")
    assert list(rider["time"]) == [0, *plain.history["time"]]
    assert (probed.report["node_updates"] < 6 * 48**2) == ("individual" in steps)
    assert np.diff(rider["x"]) % 1 == pytest.approx(0.37 * np.diff(rider["time"]), rel=0.02)  # asleep or not


@each_step
def test_threads_and_restarts_change_no_row(sph, steps):
    expected = texts(sph.run(GAS + PROBES, steps, "--threads", 1).folder)
    run = sph.run(GAS + PROBES, steps, "run.max_steps=5", "--threads", 3)
    kept = run.checkpoint.rename(sph.scratch / "kept.hdf5")
    for _ in range(2):  # the second time, the files hold rows that are later than the checkpoint
        assert sph.repeat(run, "run.max_steps=12", f"--restart={kept}").stderr == ""
        assert texts(run.folder) == expected
    assert texts(run.folder / "previous-1") == expected


@each_step
def test_ranks_change_no_row(sph, mpi, steps):
    run = sph.repeat(sph.run(GAS + PROBES, steps, "run.max_steps=5", ranks=3), "run.max_steps=12", "--restart", ranks=2)
    assert texts(run.folder) == texts(sph.run(GAS + PROBES, steps).folder)


def test_a_restart_may_add_or_move_a_probe_and_loses_no_file(sph):
    run = sph.run(GAS + PROBES, "run.max_steps=2")
    (run.folder / "probe_void.csv").write_text("edited")
    before = texts(run.folder)
    again = sph.repeat(run, "run.max_steps=4", "--restart", "probe.new.at=0.2,0.2", "probe.middle.at=0.4,0.4")
    assert "probe_void.csv is missing or was changed" in again.stderr
    assert [len(table(run, name)) for name in ("corner", "rider", "new", "middle", "void")] == [5, 5, 3, 3, 3]
    assert texts(run.folder / "previous-1") == before


def test_overwriting_moves_other_probes_aside_and_leaves_a_users_file(sph):
    run = sph.repeat(sph.prepare(GAS + PROBES, "run.max_steps=1"), "probe.extra.at=0,0")
    (run.folder / "probe_notes.csv").write_text("mine")
    sph.repeat(run, "--overwrite")
    assert set(texts(run.folder / "previous-1")) == {"probe_extra.csv"}
    assert texts(run.folder)["probe_notes.csv"] == "mine"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[probe a]\nfollow = true", "[probe a]"),
        ("[probe a]\nat = 0.5", "at in [probe a]"),
        ("[probe a]\nat = 0.5, -0.1", "its y lies beyond a face"),
        ("[probe ../a]\nat = 0, 0", "the name is part of a file's"),
        ("[probe]\nat = 0, 0", "a probe needs a name"),
        pytest.param("".join(f"[probe p{k}]\nat = 0, 0\n" for k in range(257)), "at most 256 probes", id="many"),
    ],
)
def test_a_bad_probe_is_refused(sph, text, cause):
    assert cause in sph.run(GAS + text, status=2).stderr
