"""Which code a deck's pair passes take, and that what is left out of it changes nothing."""

from pathlib import Path

import numpy as np
import pytest
from snapshot import read_snapshot

DECKS = sorted((Path(__file__).resolve().parents[2] / "inputs").glob("*.deck"))
SMALL = "inputs/stir.deck", "constants.n=8", "run.max_steps=3", "output.snapshots=true"
GENERAL = "takes the general path"
WATER = ["eos=murnaghan", "rho0=1", "bulk_modulus=1", "exponent=7"]


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_no_example_takes_the_general_path(sph, precision):
    for deck in DECKS:
        assert GENERAL not in sph.command(deck, "--check", f"execution.precision={precision}").stdout, deck


@pytest.mark.parametrize("option", ["conduction=0", "balsara=true", "grad_h=false", "viscosity_switch=morris_monaghan"])
def test_nor_does_an_option_that_costs_a_multiply(sph, option):
    assert sph.run(*SMALL, f"hydro.{option}").report["general_passes"] == []


def test_a_run_says_when_it_does(sph):
    assert sph.run(*SMALL, "hydro.viscosity=tensor").report["general_passes"] == ["force"]
    assert f"the force pass {GENERAL}" in sph.run(*SMALL, "hydro.viscosity=tensor", "--check").stdout


def test_a_spare_material_changes_neither_the_code_nor_a_bit(sph):
    spare = sph.run(*SMALL, *(f"material.water.{key}" for key in WATER), "region.box.material=gas")
    assert spare.report["general_passes"] == []
    expected, found = (read_snapshot(run.snapshots[-1]) for run in (sph.run(*SMALL), spare))
    assert all(np.array_equal(found[name], values) for name, values in expected.items())


def test_snapshots_keep_the_datasets_of_a_spare_solid(sph):
    solid = [*WATER, "strength=constant", "shear_modulus=1", "yield_stress=1"]
    solid += ["damage=grady_kipp", "weibull_k=1e9", "weibull_m=6"]
    run = sph.run(*SMALL, *(f"material.rock.{key}" for key in solid), "region.box.material=gas")
    found = read_snapshot(sph.repeat(run, "run.max_steps=5", "--restart").snapshots[-1])
    assert not any(found[name].any() for name in ("DeviatoricStress", "PlasticStrain", "Damage"))
