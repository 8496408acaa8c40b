"""Liquids and impacts with the default settings hold together. SPH_SWEEP=300 widens the sweep of random problems."""

import os

import h5py
import numpy as np
import pytest
from random_problems import random_problem
from snapshot import read_snapshot

TANK = """
[constants]
n = 12
[run]
dimension = 2
end_time = 2
[domain]
lo = 0, -1
hi = 1, 5
boundary_x = reflect
gravity = 0, -9.81
[material water]
eos = murnaghan
rho0 = 1000
bulk_modulus = 1000*40^2
exponent = 7
[output]
interval = 0.25
"""
SPLASH = """
[region water]
lo = 0.25, 0.5
hi = 0.75, 1
nodes = n/2, n/2
density = 1000
[region floor]
lo = 0, -3/n
hi = 1, 0
nodes = n, 3
density = 1000
fixed_velocity = true
"""
GATE = """
[region water]
lo = 0, -1
hi = 0.5, 0
nodes = n/2, n
density = 1000*(1 - 6*9.81*y/40^2)^(1/6)
[region gate]
lo = 0.5, -1
hi = 0.5 + 3/n, 0.25
nodes = 3, 1.25*n
density = 1000
velocity = 0, 3
fixed_velocity = true
"""
CONTACT = """
[run]
dimension = 1
end_time = 0.2
[domain]
lo = -0.5
hi = 0.5
boundary = reflect
[material gas]
eos = gamma_law
gamma = 5/3
density_update = integrate
[region all]
nodes = 100
density = 1
pressure = 1
"""


def states(sph, deck, *overrides, ranks=None):
    result = sph.run(deck, *overrides, "--threads", 1, ranks=ranks)
    assert result.report["warnings"] == []
    return [read_snapshot(path) for path in result.snapshots]


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_a_block_of_water_settles_on_fixed_nodes_with_its_own_volume(sph, precision):
    series = states(sph, TANK + SPLASH, f"execution.precision={precision}", "run.end_time=4")
    water = series[0]["Coordinates"][:, 1] > 0
    assert all(abs(state["Density"] / 1000 - 1).max() < 0.05 for state in series)
    assert series[-1]["Coordinates"][water, 1].mean() == pytest.approx(0.25 / 2, rel=0.05)
    assert series[-1]["Pressure"][~water].max() < 2 * 1000 * 9.81 * 0.25


def test_water_does_not_ride_up_with_a_gate(sph):
    start, *_, end = states(sph, TANK + GATE, "domain.boundary_y=reflect", "run.end_time=0.7")
    assert end["Coordinates"][start["Velocities"][:, 1] == 0, 1].max() < 0


def test_a_splash_has_the_same_bits_on_several_ranks_and_across_a_restart(sph, mpi):
    short = "run.end_time=0.5", "execution.accumulate=gather"
    expected = states(sph, TANK + SPLASH, *short)[-1]
    stopped = sph.run(TANK + SPLASH, *short)
    sph.repeat(stopped, "run.max_steps=450", "--overwrite")
    found = read_snapshot(sph.repeat(stopped, "--restart", ranks=3).snapshots[-1])
    assert all(np.array_equal(found[name], values) for name, values in expected.items())


def test_a_pool_stays_at_rest(sph):
    pool = "[region water]\nhi = 1, 0\nnodes = n, n\ndensity = 1000*(1 - 6*9.81*y/40^2)^(1/6)\n"
    start, *_, end = states(sph, TANK + pool, "domain.boundary_y=reflect")
    assert end["Coordinates"][:, 1].mean() == pytest.approx(start["Coordinates"][:, 1].mean(), abs=0.1 / 12)
    assert abs(end["Pressure"] - start["Pressure"]).max() < 0.1 * 9810


def test_disorder_does_not_pass_for_a_surface(sph):
    box = "[region water]\nnodes = n, n\ndensity = 1010\njitter = 0.2\n"
    closed = "domain.hi=1,0", "domain.boundary_y=periodic", "domain.gravity=0,0", "run.end_time=0.5"
    with h5py.File(sph.run(TANK + box, *closed).checkpoint) as file:
        assert not file["Nodes/exposure"][:].any()


@pytest.mark.parametrize("contrast", [4, 30, 1000])
def test_a_contact_with_an_integrated_density_stays_at_rest(sph, contrast):
    jump = f"region.all.density=x < 0 ? {contrast} : 1"
    assert abs(states(sph, CONTACT, jump, "hydro.conduction=0")[-1]["Velocities"]).max() < 1e-10
    assert abs(states(sph, CONTACT, jump)[-1]["Velocities"]).max() < 0.05


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_debris_keeps_a_positive_energy(sph, precision):
    series = states(sph, "inputs/debris_cloud.deck", "constants.n=10", f"execution.precision={precision}")
    assert min(state["InternalEnergy"].min() for state in series) > -1e-3


@pytest.mark.parametrize("seed", range(int(os.environ.get("SPH_SWEEP", "18"))))
def test_a_random_impact_does_not_blow_up(sph, seed):
    result = sph.run(random_problem(seed)[0], "--threads", 1)
    assert result.report["warnings"] == []
    first = read_snapshot(result.snapshots[0])
    given = first["Masses"] @ (first["Velocities"] ** 2).sum(axis=1) / 2 + result.history["external_work"].clip(0)
    assert (result.history["kinetic_energy"] < 2 * given).all()
