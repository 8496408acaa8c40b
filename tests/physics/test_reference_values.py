"""The example decks against Spheral's published norms, and norms measured with independent programs."""

from pathlib import Path

import numpy as np
import pytest
from snapshot import read_snapshot

ROOT = Path(__file__).resolve().parents[2]
NOH_PUBLISHED = {  # L1, L2, Linf
    "density": [0.0537637059, 0.0147293555, 1.65586272],
    "pressure": [0.0180821447, 0.00543196502, 0.628944661],
    "velocity": [0.0244638713, 0.00841953630, 0.856129532],
    "energy": [0.0105572154, 0.00336599495, 0.355220541],
    "h": [4.36256068e-4, 1.20107127e-4, 8.48081121e-3],
}
SPHERAL_BLAST = "scheme=spheral nodes_per_h=1.2 xsph=false"


def reported(result, names):
    return [result.report["verify"][name]["value"] for name in names]


def energy_drift(result):
    first, last = (
        np.sum(nodes["Masses"] * (nodes["InternalEnergy"] + np.sum(nodes["Velocities"] ** 2, axis=1) / 2))
        for nodes in map(read_snapshot, result.snapshots)
    )
    return abs(last / first - 1)


def cell_norms(x, error, low, high):
    order = np.argsort(x)
    x, error = x[order], abs(error[order])
    weights = np.diff(np.clip(np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]]), low, high))
    weighted = weights * error
    in_range = (low <= x) & (x <= high)
    return [weighted.sum() / weights.sum(), np.sqrt((weighted**2).sum() / weights.sum()), error[in_range].max()]


@pytest.mark.parametrize("backend", ["serial", "openmp"])
def test_noh_gives_the_published_norms(sph, backend):
    result = sph.run("inputs/noh.deck", "--backend", backend, "--threads", 1)
    nodes = read_snapshot(result.snapshots[-1])
    x = nodes["Coordinates"][:, 0]
    shocked = x <= 0.2
    errors = {
        "density": nodes["Density"] - np.where(shocked, 4, 1),
        "pressure": nodes["Pressure"] - np.where(shocked, 4 / 3, 0),
        "velocity": nodes["Velocities"][:, 0] - np.where(shocked, 0, -1),
        "energy": nodes["InternalEnergy"] - np.where(shocked, 0.5, 0),
        "h": nodes["SmoothingLength"] / 3 - np.where(shocked, 0.0135 / 4, 0.0135),
    }
    for quantity, published in NOH_PUBLISHED.items():
        norms = cell_norms(x, errors[quantity], 0.05, 0.35)
        np.testing.assert_allclose(norms, published, rtol=1e-5, atol=1e-5, err_msg=quantity)
        assert reported(result, [f"{quantity}_{norm}" for norm in ("l1", "l2", "linf")]) == pytest.approx(norms)
    assert energy_drift(result) < 1e-13


@pytest.mark.parametrize(
    ("integrator", "measured"),
    [("rk2", [0.053857, 0.018115, 0.024411, 0.010528]), ("verlet", [0.054062, 0.018239, 0.024438, 0.010571])],
)
def test_noh_gives_the_measured_norms_with_each_integrator(sph, integrator, measured):
    result = sph.run("inputs/noh.deck", f"run.integrator={integrator}", "verify.published_if=0", "--threads", 1)
    norms = reported(result, ["density_l1", "pressure_l1", "velocity_l1", "energy_l1"])
    assert norms == pytest.approx(measured, rel=0.01)


def test_sod_gives_the_measured_norms(sph):
    result = sph.run("inputs/sod.deck", "--threads", 1)
    norms = reported(result, ["density_l1", "pressure_l1", "velocity_l1", "energy_l1"])
    assert norms == pytest.approx([2.4452e-3, 3.0858e-3, 4.7231e-3, 5.7386e-3], rel=0.01)
    assert energy_drift(result) < 1e-12


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hydro", "cfl", "measured"),
    [
        ("nodes_per_h=1.15 viscosity=limited linear=1 quadratic=2 conduction=0.3", 0.4, [0.302, 0.351, 0.727]),
        (f"{SPHERAL_BLAST} linear=2 quadratic=2", 0.5, [0.365, 0.390, 1.043]),
    ],
)
def test_sedov_gives_the_measured_norms(sph, hydro, cfl, measured):
    names = ["density_l1", "velocity_l1", "pressure_l1"]
    overrides = [f"hydro.{setting}" for setting in hydro.split()] + [f"run.cfl={cfl}", "run.dt_acceleration=0"]
    overrides.append("verify.time=1")  # the deck's own bounds are for the default settings
    result = sph.run("inputs/sedov.deck", "constants.n=32", *overrides)
    assert energy_drift(result) < 1e-12
    assert reported(result, names) == pytest.approx(measured, rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(("n", "swift"), [(32, [0.364, 0.415, 0.670]), (64, [0.302, 0.279, 0.500])])
def test_the_default_blast_is_as_accurate_as_swifts(sph, n, swift):
    octant = ["domain.lo=0,0,0", "domain.boundary=reflect", "region.box.nodes=n/2,n/2,n/2", "source.blast.energy=1/8"]
    deck = (ROOT / "inputs/sedov.deck").read_text().replace("momentum_error", "# momentum_error")
    result = sph.run(deck, f"constants.n={n}", *octant)
    ratios = np.divide(reported(result, ["density_l1", "velocity_l1", "pressure_l1"]), swift)
    assert ratios.prod() <= 1
    assert ratios.max() <= 1.1
    assert energy_drift(result) < 1e-12
