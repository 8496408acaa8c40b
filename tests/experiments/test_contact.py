"""contact = free: bodies push each other, and do nothing else."""

import numpy as np
import pytest
from experiment_decks import BLOCK_ON_PLATE, last, read

STRONG = [
    "material.copper.strength=constant",
    "material.copper.shear_modulus=4.5e10",
    "material.copper.yield_stress=9e7",
]
PLATE_NODES = 125


@pytest.mark.slow
@pytest.mark.parametrize("n", [5, 6, 8])
def test_the_rings_part_whole_and_bounce_back(sph, n):
    run = sph.run("inputs/free_rings.deck", f"constants.n={n}", "--threads", 1)
    assert run.stderr == ""
    left, right = np.split(last(run)["Coordinates"][:, 0], 2)
    assert left.max() + 1 < right.min()
    assert -0.059 < np.split(last(run)["Velocities"][:, 0], 2)[0].mean() < 0


@pytest.mark.parametrize("keys", [[], ["run.time_steps=individual"], ["execution.precision=mixed"]], ids=str)
def test_a_block_rests_on_a_plate_and_keeps_its_speed(sph, keys):
    run = sph.run(BLOCK_ON_PLATE, *keys, "--threads", 1)
    block = {name: values[PLATE_NODES:] for name, values in last(run).items()}
    assert block["Velocities"][:, 0].mean() == pytest.approx(0.05, rel=0.01)
    assert 1.5 - 0.3 / 5 < block["Coordinates"][:, 1].mean() < 1.5
    assert run.report["energy_error"] < (1e-6 if "mixed" in str(keys) else 1e-12)


@pytest.mark.parametrize("nodes", ["24,12", "4,2"])
def test_so_does_a_finer_or_coarser_one(sph, nodes):
    run = sph.run(BLOCK_ON_PLATE, f"region.block.nodes={nodes}", "run.end_time=30", "--threads", 1)
    assert last(run)["Velocities"][PLATE_NODES:, 0].mean() == pytest.approx(0.05, rel=0.01)
    assert len(sph.command("fragments", run.snapshots[-1]).stdout.splitlines()) == 3


def test_a_liquid_runs_over_a_plate_and_gains_no_energy(sph):
    water = [f"material.water.{key}" for key in ("eos=murnaghan", "rho0=1", "bulk_modulus=1", "exponent=7")]
    run = sph.run(BLOCK_ON_PLATE, *water, "region.block.material=water", "region.plate.material=solid", "--threads", 1)
    assert run.stderr == ""
    assert (run.history["kinetic_energy"] - run.history["external_work"]).max() < 1.01 * 0.05**2


def test_a_welded_block_does_not(sph):
    run = sph.run(BLOCK_ON_PLATE, "hydro.contact=welded", "run.end_time=5")
    assert last(run)["Velocities"][PLATE_NODES:, 0].mean() < 0.6 * 0.05


def test_a_cube_slides_too(sph):
    deep = ["run.dimension=3", "domain.lo=0,0,0", "domain.hi=5,2,2", "domain.gravity=0,-0.01,0", "run.end_time=8"]
    deep += ["region.plate.hi=5,1,2", "region.plate.nodes=20,4,8", "region.block.nodes=8,4,4"]
    deep += ["region.block.lo=1,1,0.5", "region.block.hi=3,2,1.5", "region.block.velocity=0.2,0,0"]
    block = last(sph.run(BLOCK_ON_PLATE, *deep, "--threads", 1))
    assert block["Velocities"][640:, 0].mean() == pytest.approx(0.2, rel=0.01)
    assert block["Coordinates"][640:, 1].mean() > 1.5 - 0.5 / 4  # a free fall would take it to 1.18


@pytest.mark.parametrize("lattice", ["cubic", "close_packed"])
def test_solids_that_touch_and_part_feel_nothing(sph, lattice):
    keys = [f"region.{name}.lattice={lattice}" for name in ("plate", "block")]
    run = sph.run(BLOCK_ON_PLATE, *keys, "domain.gravity=0,0", "region.block.velocity=0.05,0.05", "run.end_time=5")
    assert last(run)["Velocities"] == pytest.approx(read(run.snapshots[0])["Velocities"], abs=1e-12)


@pytest.mark.parametrize("strength", [[], STRONG], ids=["liquid", "solid"])
def test_a_shock_crosses_and_no_tension_does(sph, strength):
    run = sph.run("inputs/flyer_plate.deck", "hydro.contact=free", *strength)
    gauge = np.genfromtxt(run.folder / "probe_gauge.csv", delimiter=",", names=True)
    assert gauge["velocity_x"][(gauge["time"] > 0.75e-6) & (gauge["time"] < 1.1e-6)] == pytest.approx(250, rel=0.02)
    away = sph.run("inputs/flyer_plate.deck", "hydro.contact=free", "constants.speed=-500", *strength)
    assert last(away)["Velocities"][:100, 0].mean() == pytest.approx(-500, rel=1e-3)


def test_two_streams_of_gas_slip_past_each_other(sph):
    deck = "[run]\ndimension=2\nend_time=0.5\n[domain]\nlo=0,0\nhi=0.5,1\nboundary=reflect\nboundary_x=periodic\n"
    deck += "[material gas]\neos=gamma_law\ngamma=5/3\n"
    for name, lo, hi, v in (("low", 0, 0.5, -0.5), ("high", 0.5, 1, 0.5)):
        deck += f"[region {name}]\nlo=0,{lo}\nhi=0.5,{hi}\nnodes=12,12\ndensity=1\npressure=1\nvelocity={v},0\n"
    free, welded = (last(sph.run(deck, f"hydro.contact={kind}"))["Velocities"][144:, 0] for kind in ("free", "welded"))
    assert free.mean() == pytest.approx(0.5, rel=0.01)
    assert welded.mean() < 0.99 * 0.5


def test_one_region_is_warned_of_and_the_accurate_scheme_is_refused(sph):
    assert "give each body its own" in sph.run("inputs/rubber_rings.deck", "hydro.contact=free", "--check").stderr
    refusal = sph.run("inputs/gas_water.deck", "hydro.contact=free", "hydro.scheme=accurate", status=2).stderr
    assert "contact in [hydro]" in refusal
