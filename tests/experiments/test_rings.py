"""geometry = rz, against the exact solutions of bodies of revolution."""

import csv
import subprocess
import sys
from math import factorial
from pathlib import Path

import h5py
import numpy as np
import pytest
from experiment_decks import SOLID, last, read
from scipy.optimize import brentq
from scipy.special import j0, j1

PLOT = Path(__file__).resolve().parents[2] / "scripts" / "plot"
CYLINDER = """
[constants]
n = 16
[run]
dimension = 2
geometry = rz
end_time = 1
[domain]
lo = 0, 0
hi = 6/n, 1
boundary_x = periodic
[region body]
nodes = 6, n
density = 1
"""
GAS = CYLINDER + "pressure = 0.6\n[material gas]\neos = gamma_law\ngamma = 5/3\n"
BAR = CYLINDER + "energy = 0\n" + SOLID
IN_A_PIPE = "domain.boundary_y=reflect"


def shock_radius(state, degrees, near, half_speed):
    """The last place on a ray where the smoothed radial speed is above the middle of its jump."""
    x, h = state["Coordinates"][:, :2], state["SmoothingLength"] / 3
    speed = (x * state["Velocities"][:, :2]).sum(1) / np.hypot(*x.T)
    radii, ray = near * np.linspace(0.9, 1.2, 301), np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    close = np.hypot(*(x - near * ray).T) < near / 2
    weights = np.exp(-((radii[:, None, None] * ray - x[close]) ** 2).sum(2) / h[close] ** 2)
    return radii[weights @ speed[close] / weights.sum(1) > half_speed][-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("deck", "radius", "half_speed", "order"),
    [("sedov_rz", 1.1517 * 0.05**0.4, 0.15 * 1.1517 * 0.05**-0.6, 0.5), ("noh_rz", 0.2, -0.5, 0.8)],
)
def test_spherical_shocks_converge_and_stay_round(sph, deck, radius, half_speed, order):
    coarse, fine = (sph.run(f"inputs/{deck}.deck", f"constants.n={n}", "--threads", 1) for n in (64, 128))
    assert fine.stderr == ""
    for norm in ("density_l1", "velocity_l1", "pressure_l1"):
        assert np.log2(coarse.report["verify"][norm]["value"] / fine.report["verify"][norm]["value"]) > order
    along, *others = (shock_radius(last(fine), degrees, radius, half_speed) for degrees in (0, 5, 45, 90))
    assert others == pytest.approx([along] * 3, rel=0.02)


@pytest.mark.slow
def test_the_taylor_bar_ends_as_dyna3ds_does(sph):
    found = sph.run("inputs/taylor_rz.deck", "--threads", 1).report["verify"]
    assert found["length"]["value"] == pytest.approx(2.166, rel=0.015)
    assert found["radius"]["value"] == pytest.approx(0.702, rel=0.05)


def test_masses_totals_grids_and_probes_are_those_of_the_body(sph):
    keys = ["region.body.velocity=2,0", "source.s.energy=3", "source.s.center=0,0", "source.s.radius=0.3"]
    run = sph.run(GAS, IN_A_PIPE, *keys, "run.max_steps=1", "output.grid=3,8", "probe.p.at=0.1,0")
    mass, history = np.pi * 6 / 16, run.history
    assert read(run.snapshots[0])["Masses"].sum() == pytest.approx(mass, rel=1e-12)
    assert history["total_energy"] == pytest.approx(mass * (2 + 0.9) + 3, rel=1e-12)
    assert history["momentum_x"] == pytest.approx(2 * mass, rel=1e-12)
    assert history["momentum_y"] == 0
    with h5py.File(run.folder / "test_grid_0000.hdf5") as file:
        assert file["Density"][:] == pytest.approx(1, rel=0.01)
    assert np.genfromtxt(run.folder / "probe_p.csv", delimiter=",", names=True)["density"][0] == pytest.approx(1, 0.01)
    subprocess.run([sys.executable, PLOT, run.folder, "--map", "--points", "--profile", "--along", "r"], check=True)


@pytest.mark.parametrize("deck", [GAS, BAR.replace("density = 1", "density = 1.01")], ids=["gas", "solid"])
def test_an_even_pressure_moves_nothing(sph, deck):
    assert abs(last(sph.run(deck, IN_A_PIPE, "run.end_time=3"))["Velocities"]).max() < 1e-9


@pytest.mark.parametrize("where", ["x<0.2", "y<0.5"])
@pytest.mark.parametrize("around", [[], ["material.gas.eos=stiffened_gas", "material.gas.p_inf=10"]], ids=str)
def test_nor_does_it_around_a_bubble(sph, where, around):
    thin = "[material thin]\neos = gamma_law\ngamma = 1.4\n[region bubble]\nmaterial = thin\nnodes = 6, n\n"
    thin += f"density = 0.01\npressure = 0.6\nwhere = {where}\n"
    run = sph.run(GAS + thin, IN_A_PIPE, *around, "region.body.material=gas", "run.end_time=0.3")
    assert abs(last(run)["Velocities"]).max() < 0.01


def test_a_jittered_bar_survives_its_impact(sph):
    assert sph.run("inputs/taylor_rz.deck", "constants.n=4", "region.bar.jitter=0.3", "run.end_time=40").stderr == ""


def lame_mode():
    """The first radial wave number of a free cylinder in plane strain, with K = 1 and G = 0.5."""
    return brentq(lambda k: (1 + 2 / 3) * k * j0(k) - 2 * 0.5 * j1(k), 1, 3)


@pytest.mark.parametrize("steps", ["global", "individual"])
@pytest.mark.parametrize(
    ("deck", "face", "k", "speed"), [(GAS, "reflect", 3.8317, 1), (BAR, "open", lame_mode(), np.sqrt(5 / 3))]
)
def test_a_cylinder_breathes_at_bessels_frequency(sph, deck, face, k, speed, steps):
    series = "+".join(f"({(-1) ** m / factorial(m) / factorial(m + 1)})*({k}*y/2)^{2 * m + 1}" for m in range(9))
    period = 2 * np.pi / (k * speed)
    keys = [f"region.body.velocity=0,1e-4*({series})", f"run.end_time={period}", f"run.time_steps={steps}"]
    run = sph.run(deck, "constants.n=32", f"domain.boundary_y={face}", *keys, "probe.p.at=0.1,0.5", "probe.p.follow=on")
    rows = np.genfromtxt(run.folder / "probe_p.csv", delimiter=",", names=True)
    v, t = rows["velocity_y"], rows["time"]
    _, rising = np.flatnonzero(v[:-1] * v[1:] < 0)
    assert np.interp(0, v[rising : rising + 2], t[rising : rising + 2]) == pytest.approx(0.75 * period, rel=0.02)
    assert run.report["energy_error"] < 1e-12


def test_a_stretched_bar_has_youngs_stress_and_poissons_radius(sph):
    young, poisson = 9 * 0.5 / 3.5, 2 / 7
    deck = BAR.replace("6/n, 1", "3, 1").replace("6, n", "3*n, n").replace("periodic", "reflect, open")
    deck += "[region grip]\nlo = 3, 0\nhi = 3.5, 1\nnodes = n/2, n\ndensity = 1\nenergy = 0\n"
    deck += "velocity = 1e-4, 0\nfixed_velocity = true\n"
    run = sph.run(deck, "constants.n=8", "run.end_time=60", "run.damping_time=3")
    before, after = read(run.snapshots[0]), last(run)
    middle = before["Coordinates"][:, 0] < 1.2
    strain = [np.polyfit(before["Coordinates"][middle, a], after["Coordinates"][middle, a], 1)[0] - 1 for a in (0, 1)]
    assert -strain[1] / strain[0] == pytest.approx(poisson, rel=0.05)
    stress = after["DeviatoricStress"][middle, 0] - after["Pressure"][middle]
    assert np.median(stress) == pytest.approx(young * strain[0], rel=0.05)


def test_hoop_strain_alone_opens_flaws(sph):
    flaws = ["material.solid.damage=grady_kipp", "material.solid.weibull_k=1e20", "material.solid.weibull_m=6"]
    ring = ["region.body.lo=0,5", "region.body.hi=6/n,5.25", "region.body.nodes=6,4", "region.body.velocity=0,0.03"]
    assert last(sph.run(BAR, *flaws, *ring, "run.end_time=2"))["Damage"].min() > 0.5


@pytest.mark.slow
def test_the_sphere_goes_through_the_plate(sph):
    run = sph.run("inputs/sphere_plate.deck", "constants.n=10", "--threads", 1)
    plate, *others = csv.DictReader(sph.command("fragments", run.snapshots[-1]).stdout.splitlines())
    whole = 2770 * np.pi * 0.03**2 * 0.002
    assert whole * (1 - (2 / 6) ** 2) < float(plate["mass"]) < whole * (1 - (1 / 6) ** 2)  # a hole of 1 to 2 radii
    # No faster than the sphere, and no slower than if it had taken all of the hole's metal along.
    assert 2000 / (1 + 3 * 4 * 0.4 / 4) < float(others[0]["velocity_x"]) < 2000
    behind = np.genfromtxt(run.folder / "probe_behind.csv", delimiter=",", names=True)
    assert behind["density"][0] == 0 < behind["density"].max()


def test_a_snapshot_starts_a_run_of_its_own_geometry_only(sph):
    rings, plane = (sph.run(GAS, IN_A_PIPE, f"run.geometry={name}", "run.max_steps=0") for name in ("rz", "cartesian"))
    deck = GAS.replace("nodes = 6, n\ndensity = 1\n", "")
    again = sph.run(deck, IN_A_PIPE, f"region.body.file={rings.snapshots[0]}", "run.max_steps=0")
    assert last(again)["Density"] == pytest.approx(last(rings)["Density"], rel=1e-3)
    assert (
        "along y" in sph.run(deck, f"region.body.file={rings.snapshots[0]}", "region.body.shift=0,1", status=2).stderr
    )
    assert "plane run" in sph.run(deck, f"region.body.file={plane.snapshots[0]}", status=2).stderr
    assert "rings" in sph.run(deck, f"region.body.file={rings.snapshots[0]}", "run.geometry=cartesian", status=2).stderr


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (["domain.lo=0,-1"], "y is the radius"),
        (["domain.boundary_y=periodic"], "cannot be periodic"),
        (["region.body.lo=0,-0.5"], "negative radius"),
        (["domain.boundary_y=inflow,open"], "is the axis"),
        (["hydro.scheme=accurate"], "geometry in [run]"),
        (["gravity.constant=1"], "dimension = 3"),
        (["gravity.constant=1", "gravity.self=no", "gravity.point_mass=1", "gravity.point_center=0,1"], "on the axis"),
        (["run.dimension=3", "domain.lo=0,0,0", "domain.hi=1,1,1"], "needs dimension = 2"),
    ],
)
def test_what_has_no_meaning_is_refused(sph, keys, words):
    assert words in sph.run(GAS, *keys, status=2).stderr
