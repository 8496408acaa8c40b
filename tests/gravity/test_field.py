"""The potential and the acceleration, against sums in NumPy."""

import h5py
import numpy as np
import pytest
from bodies import BALL, LONE_NODE, pull, read
from scipy.integrate import cumulative_trapezoid

DIRECT = "gravity.tolerance=0"
Q = np.linspace(0, 2, 200001)
SPLINE = (np.maximum(2 - Q, 0) ** 3 / 4 - np.maximum(1 - Q, 0) ** 3) / np.pi
MASS_WITHIN = cumulative_trapezoid(4 * np.pi * Q**2 * SPLINE, Q, initial=0)
DEPTH_OF_SHELLS = cumulative_trapezoid(4 * np.pi * Q * SPLINE, Q, initial=0)


def direct_sum(nodes):
    """From Newton's shell theorems, by quadrature over the spline."""
    x = nodes["Coordinates"][:, None] - nodes["Coordinates"]
    r, e = np.linalg.norm(x, axis=2), nodes["SmoothingLength"][:, None] / 2
    within = np.interp(r / e, Q, MASS_WITHIN) / np.where(r > 0, r, 1)
    depth = within + (DEPTH_OF_SHELLS[-1] - np.interp(r / e, Q, DEPTH_OF_SHELLS)) / e
    force = within / np.where(r > 0, r, 1) ** 2
    weight = -0.7 * nodes["Masses"] / 2
    return (depth + depth.T) @ weight, np.einsum("ij,ijk->ik", (force + force.T) * weight, x)


def errors(found, exact):
    return np.linalg.norm(found - exact, axis=1) / np.linalg.norm(exact, axis=1)


@pytest.mark.parametrize("kernel", ["cubic", "wendland_c2"])
@pytest.mark.parametrize("backend", ["serial", "openmp", "emulated"])
def test_with_no_tolerance_it_is_the_direct_sum(sph, backend, kernel):
    run = sph.run(BALL, DIRECT, "hydro.smoothing=fixed", f"hydro.kernel={kernel}", "--backend", backend)
    nodes = read(run.snapshots[-1])
    potential, g = direct_sum(nodes)
    assert nodes["Potential"] == pytest.approx(potential, rel=1e-8)
    assert errors(pull(run), g).max() < 1e-7


@pytest.mark.parametrize("tolerance", [1e-3, 1e-4, 1e-7])
def test_the_tree_errs_by_about_the_tolerance(sph, tolerance):
    tree, direct = (pull(sph.run(BALL, "constants.n=22", f"gravity.tolerance={t}")) for t in (tolerance, 0))
    # The tolerance is for each cell, and more are taken as it falls.
    allowed = 2e-3 * (tolerance / 1e-3) ** 0.6
    assert np.median(errors(tree, direct)) < allowed
    assert 0 < errors(tree, direct).max() < 5 * allowed


def test_a_node_that_has_flown_far_does_not_blur_the_rest(sph):
    """It leaves the ball in one cell of the curve, so that all its keys tie."""
    deck = BALL + LONE_NODE.format(name="far", x=1e9)
    tree, direct = (pull(sph.run(deck, f"gravity.tolerance={t}")) for t in (1e-4, 0))
    assert errors(tree, direct).max() < 1e-3


@pytest.mark.parametrize("count", [1, 2, 40])
def test_nodes_in_one_place_pull_nowhere(sph, tmp_path, count):
    with h5py.File(tmp_path / "heap.hdf5", "w") as file:
        file["PartType0/Coordinates"], file["PartType0/Masses"] = np.zeros((count, 3)), np.ones(count)
    deck = BALL.split("[region")[0] + f"[region heap]\nfile = {tmp_path}/heap.hdf5\nenergy = 0\n"
    run = sph.run(deck, "hydro.h_min=1", "hydro.h_max=1")
    assert read(run.snapshots[-1])["Potential"] == pytest.approx(-0.7 * 1.4 * count, rel=1e-5)
    assert not pull(run).any()


@pytest.mark.parametrize(("mass", "length", "time"), [(111, 62, 45), (-90, -30, -40)])
def test_the_units_do_not_matter(sph, mass, length, time):
    scaled = [
        f"gravity.constant=0.7*2^({3 * length - mass - 2 * time})",
        f"region.ball.density=(0.3 + 0.1*x)*2^({mass})",
        f"region.ball.move_to=x*sqrt(r)*2^({length}), y*sqrt(r)*2^({length}), z*sqrt(r)*2^({length})",
        f"region.ball.where=r < 2^({length})",
        f"region.ball.energy=0.05*2^({2 * length - 2 * time})",
    ]
    steps = ["run.max_steps=3", "execution.precision=mixed"]
    found, usual = pull(sph.run(BALL, *scaled, *steps)), pull(sph.run(BALL, *steps))
    assert errors(found / 2.0 ** (length - 2 * time), usual).max() < 1e-4


def test_a_point_mass_adds_plummers_potential(sph):
    point = ["gravity.point_mass=3", "gravity.point_center=0.5,0,-2", "gravity.point_softening=0.4"]
    both, own, alone = (sph.run(BALL, DIRECT, *keys) for keys in (point, [], [*point, "gravity.self=false"]))
    x = read(own.snapshots[-1])["Coordinates"] - [0.5, 0, -2]
    r = np.hypot(np.linalg.norm(x, axis=1), 0.4)
    assert read(alone.snapshots[-1])["Potential"] == pytest.approx(-2.1 / r)
    assert pull(alone) == pytest.approx(-2.1 * x / r[:, None] ** 3)
    assert pull(both) == pytest.approx(pull(own) + pull(alone))


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["domain.boundary=periodic"], "along x it is periodic"),
        (["domain.boundary_z=open,reflect"], "along z it is reflect"),
        (["run.dimension=2", "domain.lo=0,0", "domain.hi=1,1"], "needs dimension = 3"),
        (["hydro.xsph=true"], "xsph in [hydro]"),
        (["gravity.constant=0"], "constant in [gravity]: must be greater than 0"),
        (["gravity.tolerance=-1"], "tolerance in [gravity]: must be at least 0"),
    ],
)
def test_what_it_cannot_do_is_refused_by_name(sph, overrides, words):
    run = sph.run(BALL, *overrides, status=2)
    assert words in run.stderr
    assert not run.folder.exists()


def test_a_node_on_a_bare_point_mass_is_refused(sph):
    assert "point_softening" in sph.run(BALL, "constants.n=5", "gravity.point_mass=1", status=2).stderr


def test_the_constant_is_required(sph):
    assert "constant in [gravity]: this key is required" in sph.run(BALL.replace("constant = 0.7", ""), status=2).stderr
