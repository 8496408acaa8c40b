"""precision = mixed against double: every option, every deck, any units, any place."""

import numpy as np
import pytest
import test_options as gas
import test_solid_options as solid
from snapshot import assert_same, in_units, read_snapshot
from test_decks import COARSE_N, DECKS, USUAL_COARSE_N, checks

MIXED = "execution.precision=mixed"
VECTORISED = ("--backend", "openmp", "--threads", 1)


def assert_close(state, expected, tolerance):
    for name, values in expected.items():
        assert abs(state[name] - values).max() <= tolerance * abs(values).max(), name


@gas.each_case
def test_each_gas_option_follows_double_on_each_back_end(sph, case):
    case = case | {"run.max_steps": 2}
    expected = gas.run(sph, case)[2]
    for backend, threads, mode in [("serial", 1, "gather"), *gas.EXECUTIONS]:
        execution = f"execution.accumulate={mode}", "execution.tile_size=32", "--backend", backend, "--threads", threads
        result, _, last = gas.run(sph, case, MIXED, *execution)
        assert result.report["precision"] == "mixed"
        assert result.report["energy_error"] < 1e-6
        assert_close(last, expected, 1e-3)
        assert not np.array_equal(last["Velocities"], expected["Velocities"])


@solid.each_case
def test_each_solid_option_follows_double(sph, case):
    expected = solid.last_of(solid.run(sph, case, "run.max_steps=4"))
    result = solid.run(sph, case, "run.max_steps=4", MIXED, *VECTORISED)
    assert result.report["energy_error"] < 1e-6
    assert_close(solid.last_of(result), expected, 1e-3)


# A float holds neither a solar mass in grams squared, nor a parsec in centimetres cubed.
@pytest.mark.parametrize("exponents", [(111, 62, 45), (-90, -30, -40)])
@gas.each_case
def test_astronomical_and_microscopic_units_change_nothing(sph, case, exponents):
    units = dict(zip(("mass", "length", "time"), (2.0**k for k in exponents), strict=True))
    case = case | {"run.max_steps": 2}
    scaled = gas.run(sph, case, MIXED, *VECTORISED, **units)[2]
    assert_close(in_units(scaled, case["run.dimension"], **units), gas.run(sph, case, MIXED, *VECTORISED)[2], 1e-5)


BLAST = """
[constants]
origin = 0
[run]
dimension = 2
max_steps = 20
[domain]
lo = origin, origin
hi = origin + 1, origin + 1
boundary_x = periodic
boundary_y = reflect
[material gas]
eos = gamma_law
gamma = 1.4
[region box]
nodes = 40, 40
jitter = 0.2
density = 1
pressure = (x - origin)^2 + (y - origin)^2 < 0.1 ? 10 : 1
"""


def last_of_blast(sph, *overrides, deck=BLAST):
    return read_snapshot(sph.run(deck, *overrides).snapshots[-1])


def test_far_from_the_origin_is_as_accurate(sph):
    expected = last_of_blast(sph, *VECTORISED)
    far = last_of_blast(sph, MIXED, "constants.origin=2^22", *VECTORISED)  # where floats are 20 spacings apart
    far["Coordinates"][:, :2] -= 2**22
    assert_close(far, expected, 1e-4)


@pytest.mark.parametrize("mode", ["gather", "tiled"])
def test_the_bits_do_not_depend_on_the_threads(sph, mode):
    settings = MIXED, f"execution.accumulate={mode}", "execution.tile_size=64", "--backend", "openmp", "--threads"
    one, three = last_of_blast(sph, *settings, 1), last_of_blast(sph, *settings, 3)
    assert all(np.array_equal(one[name], three[name]) for name in one)


def test_a_contrast_beyond_floats_runs_in_double(sph):
    deck = BLAST + "[region speck]\nlo = 0.5, 0.5\nhi = 0.500001, 0.500001\nnodes = 8, 8\ndensity = 1\npressure = 1\n"
    settings = "run.max_steps=2", *VECTORISED
    assert_same(last_of_blast(sph, MIXED, *settings, deck=deck), last_of_blast(sph, *settings, deck=deck))


# The acoustic wave's amplitude is 1e-6, which a density summed in floats does not resolve.
@pytest.mark.slow
@pytest.mark.parametrize("deck", [deck for deck in DECKS if deck != "acoustic_wave"])
def test_a_decks_norms_are_those_of_double(sph, deck):
    n = COARSE_N.get(deck, USUAL_COARSE_N)
    expected, mixed = checks(sph, deck, n), checks(sph, deck, n, MIXED)
    for name, check in mixed.items():
        if name in ("energy_error", "momentum_error"):
            assert check["value"] < 1e-6 + 1.1 * expected[name]["value"]  # which is round-off, but with gravity
        elif check["held"] is not None:
            assert check["value"] == pytest.approx(expected[name]["value"], rel=0.01), name
