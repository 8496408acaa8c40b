"""The [verify] section. Uniform gas in uniform motion stays so, which makes every norm known in advance."""

import math

import pytest

DECK = """
[run]
dimension = 1
end_time = 0.01
[domain]
lo = 0
hi = 1
boundary = periodic
[material gas]
eos = gamma_law
gamma = 1.4
[region gas]
nodes = 10
density = 1
energy = 2
velocity = 1
[verify]
"""
RAMP = DECK + "energy = 2 + x - t\n"  # errors of 0.05, 0.15, ..., 0.95


def norms(result, quantity):
    return [result.report["verify"][f"{quantity}_{norm}"]["value"] for norm in ("l1", "l2", "linf")]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("", [0.5, math.sqrt(0.3325), 0.95]),
        ("where = r < 0.2", [0.1, math.sqrt(0.0125), 0.15]),
        ("range = 0.1, 0.3", [0.2, math.sqrt(0.0425), 0.25]),
        # The nodes at 0.06, 0.16 and 0.26 have 0.05, 0.1 and 0.01 of their cells in range; the last is itself outside.
        ("range = 0, 0.22\nweights = cells", [0.02 / 0.16, math.sqrt((2 * 0.0025**2 + 0.015**2) / 0.16), 0.15]),
    ],
)
def test_norms(sph, keys, expected):
    assert norms(sph.run(RAMP + keys), "energy") == pytest.approx(expected)


def test_velocity_error_is_the_length_of_the_difference(sph):
    plane = ["run.dimension=2", "domain.lo=0,0", "domain.hi=1,1", "region.gas.nodes=6,6", "region.gas.velocity=1,2"]
    assert norms(sph.run(DECK + "velocity = 4, 6", *plane), "velocity") == pytest.approx([5, 5, 5])


def test_named_solution_follows_its_center_across_a_periodic_face(sph):
    noh = "solution = noh\nambient_density = 1\ninflow_speed = 1\ncenter = 0.1\nwhere = x > 0.6 || x < 0.1"
    assert norms(sph.run(DECK + noh), "velocity") == pytest.approx([0, 0, 0], abs=1e-9)


@pytest.mark.parametrize(
    ("keys", "name", "held"),
    [
        ("energy_l1 = 0.51", "energy_l1", True),
        ("energy_l1 = 0.49", "energy_l1", False),
        ("energy_linf = 0.9", "energy_linf", False),
        ("energy_published = 0.500014, sqrt(0.3325), 0.95", "energy_l1", True),
        ("energy_published = 0.500016, sqrt(0.3325), 0.95", "energy_l1", False),
        ("energy_published = 0.5, 0.5, 0.95\npublished_tolerance = 0.1", "energy_l2", True),
        ("energy_published = 1, 1, 1\npublished_if = 0", "energy_l1", None),
        ("momentum_error = 1e-12", "momentum_error", True),
        ("energy_error = 1e-12", "energy_error", True),
    ],
)
def test_bounds(sph, keys, name, held):
    result = sph.run(RAMP + keys, status=1 if held is False else 0)
    assert result.report["verify"][name]["held"] is held
    assert (name in result.stderr) == ("FAILED" in result.stdout) == (held is False)
    assert len(result.snapshots) == 2


@pytest.mark.parametrize(
    "keys", ["energy = sqrt(x - 0.5)", "energy = 2\nwhere = x > 5", "energy = 2\nwhere = sqrt(-x)"]
)
@pytest.mark.parametrize("norm", ["energy_l1", "energy_l2", "energy_linf"])
def test_nan_never_passes(sph, keys, norm):
    result = sph.run(f"{DECK}{keys}\n{norm} = 1e300", status=1)
    assert result.report["verify"][norm] == {"value": None, "bound": 1e300, "held": False}


@pytest.mark.parametrize("overrides", [["run.end_time=1", "run.max_steps=1"], ["verify.time=0.02"]])
def test_norms_at_another_time_are_not_checked(sph, overrides):
    result = sph.run(RAMP + "energy_l1 = 0\nenergy_error = 1e-12", *overrides)
    assert "not checked" in result.stdout
    assert [result.report["verify"][name]["held"] for name in ("energy_l1", "energy_error")] == [None, True]


def test_conservation_is_checked_in_a_run_that_stops_short(sph):
    result = sph.run("inputs/noh.deck", "run.max_steps=50", "hydro.energy_update=standard", status=1)
    assert "energy_error" in result.stderr
    assert "density_l1" not in result.stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("solution = sedow", "sedov"),
        ("solution = sedov\nambient_density = 1", "blast_energy"),
        ("solution = noh\nambient_density = 1\ninflow_speed = 1\nblast_energy = 1", "blast_energy"),
        ("solution = noh\nambient_density = 1\ninflow_speed = 1\ngeometry = 2", "geometry"),
        ("solution = riemann\nleft = 1, 0, -1\nright = 1, 0, 1", "left"),
        ("solution = riemann\nleft = 1, 0, 1\nright = 1, 0, 1\ngamma_right = 1", "gamma_right"),
        ("density_l1 = 1", "no exact density"),
        ("h_published = 1, 1, 1", "no exact h"),
        ("density = 1\ndensity_l1 = -1", "density_l1"),
        ("density = 1\ndensty_l1 = 1", "density_l1"),
        ("density = 1\nrange = 1, 0", "range"),
        ("velocity = 1, 2", "velocity"),
    ],
)
def test_bad_sections(sph, keys, message):
    stderr = sph.run(DECK + keys, status=2).stderr
    assert "test.deck:" in stderr
    assert message in stderr


def test_momentum_bound_needs_an_axis_without_walls(sph):
    assert "reflecting" in sph.run(DECK + "momentum_error = 1", "domain.boundary=reflect", status=2).stderr


def test_the_viscosity_ratio_is_that_of_the_closing_pairs(sph):
    """In v = -x, a pair at a distance of q h has mu = -h q^2 / (q^2 + 0.01), and Q / rho = c |mu|."""
    squeeze = ["domain.boundary=open", "domain.lo=-1", "region.gas.nodes=200", "region.gas.velocity=-x"]
    scheme = ["hydro.viscosity=monaghan_gingold", "hydro.viscosity_switch=none", "hydro.nodes_per_h=2"]
    result = sph.run(
        DECK + "viscosity_ratio = 0, 1\n", *squeeze, *scheme, "hydro.linear=1", "hydro.quadratic=0", "run.end_time=1e-6"
    )
    h, mean_speed = 2 * 2 / 200, 0.5
    assert result.report["verify"]["viscosity_ratio"]["value"] == pytest.approx(h / mean_speed, rel=0.05)
