"""Orbits, collapse and damping, against Kepler and the energy's books."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from bodies import BALL, energy, read

ROOT = Path(__file__).resolve().parents[2]
each_step = pytest.mark.parametrize("steps", ["run.time_steps=global", "run.time_steps=individual"])
FALLING = ["run.max_steps=1000", "run.end_time=1", "constants.n=14"]

RING = """
[run]
dimension = 2
end_time = 2*pi
[domain]
lo = -2, -2
hi = 2, 2
[gravity]
constant = 0.5
self = false
point_mass = 2
[material dust]
eos = gamma_law
gamma = 5/3
[hydro]
linear = 0
quadratic = 0
[region ring]
nodes = 48, 48
where = r > 0.4 && r < 2
density = 1
energy = 0
velocity = -y/r^1.5, x/r^1.5
"""


@each_step
def test_a_cold_disc_follows_keplers_law(sph, steps):
    run = sph.run(RING, steps)
    first, last = (read(path)["Coordinates"] @ [1, 1j, 0] for path in run.snapshots)
    # Verlet's phase errs by a third of (omega dt)^2 for each radian, and a node moves at most h, 0.09, in a step.
    r = abs(first)
    assert np.all(abs(np.angle(last / first / np.exp(2j * np.pi / r**1.5))) < 2 * np.pi / r**1.5 * (0.09 / r) ** 2)
    assert run.report["energy_error"] < 1e-4
    assert run.history["total_energy"][-1] == pytest.approx(energy(run.snapshots[-1], share=1))


@pytest.mark.slow
def test_two_stars_keep_a_circular_orbit_for_five_periods(sph):
    star = sph.run("inputs/polytrope.deck", "constants.n=8", "run.damping_time=1", "verify.time=0").snapshots[-1]
    mass, apart = read(star)["Masses"].sum(), 6
    speed, period = np.sqrt(mass / apart / 2), 2 * np.pi * np.sqrt(apart**3 / (2 * mass))
    deck = BALL.split("[region")[0].replace("0.7", "1").replace("5/3", "2").replace("max_steps = 0", "")
    for name, sign in (("a", 1), ("b", -1)):
        deck += (
            f"[region {name}]\nfile = {star}\nshift = {sign * apart / 2}, 0, 0\nadd_velocity = 0, {sign * speed}, 0\n"
        )
    run = sph.run(deck, f"run.end_time={5 * period}", f"output.interval={period / 4}", "--threads", 1)
    centers = np.array([(read(path)["Coordinates"] @ [1, 1j, 0]).reshape(2, -1).mean(1) for path in run.snapshots])
    line = centers[:, 0] - centers[:, 1]
    assert abs(line) == pytest.approx(apart, rel=0.01)
    assert np.unwrap(np.angle(line))[-1] == pytest.approx(10 * np.pi, rel=0.01)


SOLID = BALL.replace("gamma_law\ngamma = 5/3", "murnaghan\nrho0 = 0.3\nbulk_modulus = 1\nexponent = 4")
SOLID = SOLID.replace("exponent", "strength = constant\nshear_modulus = 0.5\nyield_stress = 0.02\nexponent")
SOLID = SOLID.replace("move_to", "#").replace(" + 0.1*x", "")
GRIP = "[region grip]\nlo = 0.9, 0, 0\nhi = 1.3, 0.4, 0.4\nnodes = 2, 2, 2\ndensity = 1\nenergy = 0.05\n"
GRIP += "velocity = 0.5, 0, 0\nfixed_velocity = true\n"
CASES = {
    "gas": [BALL],
    "solid": [SOLID],
    "asph": [BALL, "hydro.smoothing=asph"],
    "mixed": [BALL, "execution.precision=mixed"],
    "grip": [BALL + GRIP, "hydro.smoothing=fixed"],
    "tilted": [BALL, "domain.gravity=0,1,0"],
    "damped": [BALL, "run.damping_time=0.5"],
}


@each_step
@pytest.mark.parametrize("case", CASES)
def test_a_collapse_keeps_its_energy_but_for_booked_work(sph, case, steps):
    run = sph.run(*CASES[case], *FALLING, steps, "run.cfl=0.2", "constants.n=18", "run.end_time=0.8")
    first, last = map(energy, run.snapshots)
    assert run.history["total_energy"][-1] == pytest.approx(last)
    assert last - first == pytest.approx(run.history["external_work"][-1], abs=2e-3 * abs(first))
    assert run.report["energy_error"] < 2e-3
    if case not in ("solid", "grip"):  # whose nodes all want one step
        assert (run.report["node_updates"] < run.report["nodes"] * run.report["steps"]) == ("individual" in steps)
    assert run.history["external_work"].any() == (case in ("grip", "tilted", "damped"))


@pytest.mark.parametrize("option", ["run.integrator=rk2", "run.integrator=verlet", "hydro.scheme=spheral"])
def test_so_it_does_with_the_other_global_steps(sph, option):
    assert sph.run(BALL, *FALLING, "run.end_time=0.7", option, "run.cfl=0.2").report["energy_error"] < 2e-3


@each_step
def test_damping_takes_a_free_flight_down_by_e_in_its_time(sph, steps):
    deck = BALL.replace("[gravity]\nconstant = 0.7\n", "")
    run = sph.run(deck, *FALLING, steps, "run.damping_time=0.5", "region.ball.velocity=3,0,0")
    nodes = read(run.snapshots[-1])
    assert np.average(nodes["Velocities"][:, 0], weights=nodes["Masses"]) == pytest.approx(3 * np.exp(-2), rel=1e-3)
    assert run.report["energy_error"] < 1e-12
    assert "potential_energy" not in run.history


def test_the_reference_for_the_collapse_is_that_of_a_finer_mesh(sph):
    """The values are from a separate spherical code with 2,000 shells."""
    curve = json.loads((sph.run("inputs/evrard.deck", "constants.n=8").folder / "exact.json").read_text())["curve"]
    r = [0.02, 0.05, 0.1, 0.2, 0.5]
    assert np.interp(r, curve["distance"], curve["density"]) == pytest.approx(
        [200, 76.1, 21.0, 1.915, 0.4085], rel=0.02
    )
    assert np.interp(r, curve["distance"], curve["pressure"]) == pytest.approx(
        [160, 67.6, 20.3, 0.2346, 0.0229], rel=0.02
    )
    assert np.interp(r, curve["distance"], curve["velocity"]) == pytest.approx(
        [-0.018, -0.051, -0.141, -1.402, -0.999], abs=0.01
    )


@pytest.mark.slow
def test_the_collapses_errors_fall_with_n(sph):
    coarse, fine = (sph.run("inputs/evrard.deck", f"constants.n={n}").report["verify"] for n in (20, 28))
    assert all(fine[name]["value"] < coarse[name]["value"] for name in ("density_l1", "velocity_l1", "pressure_l1"))


@pytest.mark.slow
def test_the_recipe_settles_a_planet_and_collides_two(sph, tmp_path):
    shutil.copytree(ROOT / "inputs" / "planets", tmp_path / "inputs" / "planets")
    sph.command("inputs/planets/settle.deck", "constants.n=12")
    sph.command("inputs/planets/collide.deck", "run.end_time=2000")
    planet, both = (
        read(tmp_path / "output" / name) for name in ("planet/planet_0001.hdf5", "collide/collide_0002.hdf5")
    )
    # The weight of the layers above, at their own densities.
    r = np.linalg.norm(planet["Coordinates"], axis=1)
    order = np.argsort(r)
    mass, r = planet["Masses"][order], r[order]
    weight = np.cumsum((6.674e-11 * np.cumsum(mass) * mass / (4 * np.pi * r**4))[::-1])[::-1]
    deep = slice(20, 60)
    assert planet["Pressure"][order][deep].mean() == pytest.approx(weight[deep].mean(), rel=0.2)
    assert np.array_equal(both["MaterialID"], np.tile(planet["MaterialID"], 2))
    assert both["InternalEnergy"].mean() > 2 * planet["InternalEnergy"].mean()
