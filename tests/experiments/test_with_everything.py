"""Rings, contact and flows with threads, ranks, restarts, a device, and each other."""

import pytest
from experiment_decks import BLOCK_ON_PLATE

TICKS = "run.time_steps=individual"
CASES = {
    "gas rings": ["inputs/sedov_rz.deck", "constants.n=24"],
    "gas rings by ticks": ["inputs/sedov_rz.deck", "constants.n=48", TICKS],
    "solid rings": ["inputs/sphere_plate.deck", "constants.n=6"],
    "free rings": ["inputs/sphere_plate.deck", "constants.n=6", "hydro.contact=free", TICKS],
    "contact": [BLOCK_ON_PLATE, "region.block.velocity=0.05,-0.1"],
    "wind": ["inputs/cloud_wind.deck", "constants.n=2", "region.wind.jitter=0.1"],
    "accurate wind": ["inputs/cloud_wind.deck", "constants.n=2", "hydro.scheme=accurate"],
    "all": ["inputs/cloud_wind.deck", "constants.n=2", "run.geometry=rz", "hydro.contact=free"],
}
each_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)
EARLY, LATE = "run.max_steps=7", "run.max_steps=16"


@each_case
def test_threads_and_a_restart_change_no_bit(sph, case):
    whole = sph.run(*case, LATE, "--threads", 1)
    parts = sph.repeat(sph.run(*case, EARLY, "--threads", 7), LATE, "--restart", "--threads", 2)
    sph.command("compare", parts.snapshots[-1], whole.snapshots[-1])
    assert whole.report["energy_error"] < 1e-12


@each_case
def test_nor_do_ranks(sph, mpi, case):
    parts = sph.repeat(sph.run(*case, EARLY, ranks=3), LATE, "--restart", ranks=4)
    sph.command("compare", parts.snapshots[-1], sph.run(*case, LATE).snapshots[-1])
    assert parts.report["energy_error"] < 1e-12


@pytest.mark.slow
@each_case
def test_the_emulated_device_and_mixed_precision_agree(sph, case):
    reference = sph.run(*case, LATE, "--backend", "serial").snapshots[-1]
    sph.command("compare", sph.run(*case, LATE, "--backend", "emulated").snapshots[-1], reference, "--rtol", 1e-9)
    mixed = sph.run(*case, LATE, "execution.precision=mixed").snapshots[-1]
    sph.command("compare", mixed, reference, "--rtol", 1e-3, "--fields", "Coordinates,Velocities,Density")


@pytest.mark.parametrize(
    "option",
    [
        "hydro.scheme=spheral",
        "hydro.smoothing=asph",
        "hydro.viscosity=tensor",
        "hydro.viscosity_switch=cullen_dehnen",
        "run.integrator=verlet",
        "execution.accumulate=tiled",
    ],
)
@pytest.mark.parametrize("case", ["free rings", "all"])
def test_other_options_keep_the_energy(sph, case, option):
    assert sph.run(*CASES[case], LATE, "run.time_steps=global", option).report["energy_error"] < 1e-12


@pytest.mark.parametrize("key", ["run.geometry=rz", "hydro.contact=free", "domain.boundary_x=outflow"])
def test_a_restart_cannot_turn_one_on(sph, key):
    run = sph.run("inputs/cloud_wind.deck", "constants.n=2", "run.max_steps=1")
    assert "a restart cannot change this" in sph.repeat(run, key, "--restart", status=2).stderr
