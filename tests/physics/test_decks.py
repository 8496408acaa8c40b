"""Every example deck verifies itself when coarse, converges as it should, and can fail."""

from pathlib import Path

import numpy as np
import pytest
from linear_shear import seed_growth

DECKS = sorted(deck.stem for deck in (Path(__file__).resolve().parents[2] / "inputs").glob("*.deck"))
DECKS.remove("taylor_rz")  # its bounds are for its own size, at which tests/experiments/ runs it
COARSE_N = {"gas_water": 50, "gresho": 24, "kelvin_helmholtz": 24, "noh": 50, "noh_3d": 12, "sod_3d": 8, "stir": 12}
COARSE_N |= {"basalt_impact": 8, "copper_piston": 100, "rubber_rings": 4, "taylor_impact": 3, "tensile_rod": 60}
COARSE_N |= {"dam_break": 8, "debris_cloud": 10, "polytrope": 10, "cloud_wind": 3, "free_rings": 4, "sphere_plate": 6}
USUAL_COARSE_N = 16


def checks(sph, deck, n, *overrides, status=0):
    return sph.run(f"inputs/{deck}.deck", f"constants.n={n}", *overrides, "--threads", 1, status=status).report[
        "verify"
    ]


@pytest.mark.parametrize("deck", DECKS)
def test_a_deck_verifies_itself_when_coarse_and_does_not_warn(sph, deck):
    report = sph.run(f"inputs/{deck}.deck", f"constants.n={COARSE_N.get(deck, USUAL_COARSE_N)}", "--threads", 1).report
    assert [check["held"] for check in report["verify"].values()].count(True) >= 2
    assert report["warnings"] == []


@pytest.mark.parametrize(
    ("deck", "n", "order"), [("acoustic_wave", 64, 2), ("gas_water", 200, 1), ("noh_2d", 16, 1), ("sod", 25, 1)]
)
def test_errors_fall_at_the_order_of_the_method(sph, deck, n, order):
    coarse, fine = (checks(sph, deck, size)["velocity_l1"]["value"] for size in (n, 2 * n))
    assert np.log2(coarse / fine) == pytest.approx(order, abs=0.3)


def test_asph_beats_sph_on_a_planar_shock(sph):
    flattened, round_ = (
        checks(sph, "noh_asph", 40, f"hydro.smoothing={smoothing}", "verify.time=1") for smoothing in ("asph", "sph")
    )
    for norm in ("density_l1", "pressure_l1", "velocity_l1"):
        assert flattened[norm]["value"] < round_[norm]["value"] / 2


def test_the_shear_layers_expected_growth_is_that_of_linear_theory(sph):
    nearly_incompressible = np.log(seed_growth(3, 10, cells=100) / seed_growth(2, 10, cells=100))
    assert nearly_incompressible * 0.4446 / (2 * np.pi) == pytest.approx(0.1897, rel=0.03)  # Michalke's rate
    mode = checks(sph, "kelvin_helmholtz", 16, "run.max_steps=1", "run.dt_max=1e-9")["mode_amplitude"]
    assert mode["published"] == pytest.approx(seed_growth(1, 2.5), rel=1e-3)
    assert mode["value"] == pytest.approx(1)
    assert mode["held"] is None


def test_a_shear_layer_that_viscosity_holds_still_fails(sph):
    mode = checks(sph, "kelvin_helmholtz", 24, "hydro.viscosity=monaghan_gingold", status=1)["mode_amplitude"]
    assert mode["held"] is False


@pytest.mark.parametrize("precision", ["double", "mixed"])
@pytest.mark.parametrize("n", [4, 12])
@pytest.mark.parametrize(
    ("overrides", "missed"),
    [
        ([], []),
        (["hydro.scheme=spheral"], []),
        (["hydro.linear=0", "hydro.quadratic=0"], ["viscosity_ratio"]),
        (["hydro.nodes_per_h=1.15/4^(1/3)"], ["mean_neighbors"]),
    ],
)
def test_the_benchmark_fails_if_it_skips_work(sph, n, precision, overrides, missed):
    found = checks(sph, "stir", n, f"execution.precision={precision}", *overrides, status=int(bool(missed)))
    assert [name for name, check in found.items() if not check["held"]] == missed


def test_the_benchmark_shows_the_same_work_on_several_ranks(sph, mpi):
    alone, shared = (sph.run("inputs/stir.deck", "constants.n=8", ranks=ranks).report["verify"] for ranks in (None, 3))
    for name in ("mean_neighbors", "viscosity_ratio"):
        assert shared[name]["value"] == pytest.approx(alone[name]["value"], rel=1e-12)
