"""The accurate scheme against exact solutions. A bound is that of the default scheme, or of an order of convergence."""

import numpy as np
import pytest
from accurate_decks import GAS, accurate, read

TICKS = "run.time_steps=individual"
OCTANT = ["domain.lo=0,0,0", "domain.boundary=reflect", "region.box.nodes=n/2,n/2,n/2", "source.blast.energy=1/8"]
NORMS = ("density_l1", "velocity_l1", "pressure_l1")


def errors(sph, deck, n, *overrides, names=NORMS):
    text = deck if "\n" in deck else accurate(f"inputs/{deck}.deck")
    report = sph.run(text.replace("momentum_error", "#"), f"constants.n={n}", *overrides, "--threads", 1).report
    assert report["warnings"] == []
    assert report["energy_error"] < 1e-12 or deck in ("evrard", "polytrope")
    return np.array([report["verify"][name]["value"] for name in names])


@pytest.mark.parametrize(
    ("deck", "n", "norm", "order"),
    [
        ("noh", 50, "density_l1", 1),
        ("sod", 50, "density_l1", 1),
        ("gas_water", 100, "pressure_l1", 1),
        ("noh_asph", 25, "density_l1", 1),
        ("gresho", 16, "velocity_l1", 1),
        ("acoustic_wave", 32, "velocity_l1", 2),
    ],
)
def test_errors_fall_at_the_order_of_the_method(sph, deck, n, norm, order):
    coarse, fine = (errors(sph, deck, size, names=[norm]) for size in (n, 2 * n))
    assert np.log2(coarse / fine) > order - 0.2


def test_the_blast_beats_swifts_with_any_steps(sph):
    usual = errors(sph, "sedov", 32, *OCTANT)
    assert np.all(usual < 0.8 * np.array([0.364, 0.415, 0.670]))
    for steps in (TICKS, "run.cfl=0.2"):
        assert np.all(errors(sph, "sedov", 32, *OCTANT, steps) < 1.15 * usual), steps


def test_ticks_follow_a_cold_inflow_as_global_steps_do(sph):
    assert np.all(errors(sph, "noh_3d", 14, TICKS) < 1.15 * errors(sph, "noh_3d", 14))


def test_evrards_collapse_is_no_worse_than_with_the_default(sph):
    default = sph.run("inputs/evrard.deck", "constants.n=16").report["verify"]
    assert np.all(errors(sph, "evrard", 16) < [default[name]["value"] for name in NORMS])


@pytest.mark.slow
def test_the_envelope_after_the_bounce_keeps_its_energy_positive(sph):
    errors(sph, "evrard", 10, "run.end_time=2.2", "verify.energy_error=0.01")


@pytest.mark.slow
def test_a_star_and_a_column_stay_as_gravity_holds_them(sph):
    assert errors(sph, "polytrope", 12, names=["density_l1"]) < 0.01 * (24 / 12) ** 2
    assert np.all(errors(sph, "hydrostatic_column", 32, "run.end_time=12") < 0.1 / 32)


SQUARE = f"""{GAS}[run]\ndimension = 2\nend_time = 2
[domain]\nlo = 0, 0\nhi = 0.5, 0.5\nboundary = reflect
[region light]\nnodes = 12, 12\ndensity = 1\npressure = 2.5
[region heavy]\nhi = 0.25, 0.25\nnodes = 12, 12\ndensity = 4\npressure = 2.5
"""


def test_a_dense_square_keeps_its_shape_and_its_pressure(sph):
    first, last = map(read, sph.run(SQUARE).snapshots)
    assert abs(last["Pressure"] / 2.5 - 1).mean() < 0.008
    assert np.linalg.norm(last["Coordinates"] - first["Coordinates"], axis=1).max() < 1 / 24


@pytest.mark.parametrize("steps", ["run.time_steps=global", TICKS])
def test_cold_gas_that_expands_far_keeps_its_density_to_the_edge(sph, steps):
    deck = f"{GAS}[run]\ndimension = 2\nend_time = 1\ncfl = 0.2\n[domain]\nlo = -1, -1\nhi = 1, 1\n"
    deck += "[region ball]\nnodes = 24, 24\nwhere = r < 1\ndensity = 121\nenergy = 0\nvelocity = 10*x, 10*y\n"
    assert read(sph.run(deck, steps).snapshots[-1])["Density"] == pytest.approx(1, rel=0.05)


def test_water_runs_out_as_measured(sph):
    assert sph.run(accurate("inputs/dam_break.deck"), "constants.n=8").report["verify"]["front"]["held"]


@pytest.mark.slow
def test_water_that_thins_to_a_film_and_breaks_stays_water(sph):
    run = sph.run(accurate("inputs/dam_break.deck"), "constants.n=8", "run.end_time=0.6", "output.interval=0.05")
    for snapshot in run.snapshots:  # a flow at Mach 0.1 that stops dead is squeezed by a tenth
        assert read(snapshot)["Density"] == pytest.approx(1000, rel=0.1)


def test_a_piston_of_fixed_nodes_drives_the_exact_shock(sph):
    deck = f"{GAS}[run]\ndimension = 1\nend_time = 0.4\n[domain]\nlo = 0\nhi = 1\nboundary_x = open, reflect\n"
    deck += "[region gas]\nnodes = 200\ndensity = 1\npressure = 0.6\n"
    deck += (
        "[region piston]\nhi = 0.05\nnodes = 10\ndensity = 1\npressure = 0.6\nvelocity = 0.3\nfixed_velocity = true\n"
    )
    run = sph.run(deck)
    nodes = read(run.snapshots[-1])
    behind = (nodes["Coordinates"][:, 0] > 0.25) & (nodes["Coordinates"][:, 0] < 0.45)
    assert nodes["Pressure"][behind].mean() == pytest.approx(0.6 + 0.3 * (0.2 + np.hypot(1, 0.2)), rel=0.01)
    assert run.report["energy_error"] < 1e-12


@pytest.mark.parametrize("nodes", ["1, 1", "2, 1", "9, 1"])
def test_lone_nodes_and_strings_fly_on(sph, nodes):
    deck = f"{GAS}[run]\ndimension = 2\nend_time = 1\n[domain]\nlo = 0, 0\nhi = 1, 0.1\n"
    run = sph.run(deck + f"[region few]\nnodes = {nodes}\ndensity = 1\npressure = 1\nvelocity = 0, 1\n")
    assert read(run.snapshots[-1])["Coordinates"][:, 1] == pytest.approx(1.05)
    assert run.report["energy_error"] < 1e-12
