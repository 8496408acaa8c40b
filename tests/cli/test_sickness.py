"""A run says when its answer is going wrong."""

import re

import h5py
import pytest

BOX = """
[run]
dimension = 1
end_time = 0.3
[domain]
lo = -1
hi = 1
boundary = periodic
[region all]
nodes = 200
density = 1
"""
GAS = "[material gas]\neos = gamma_law\ngamma = 5/3\n"
PARTING = BOX + "pressure = 1e-6\nvelocity = -sign(x)\n" + GAS
UNSTABLE = (
    BOX + "pressure = 1\n" + GAS + "[hydro]\ndensity_update = integrate\nstrain_rate = gradient\n",
    "region.all.density=x < 0 ? 30 : 1",
)


def energies(path):
    with h5py.File(path) as file:
        return file["PartType0/InternalEnergy"][:], file["PartType0/ParticleIDs"][:]


def test_negative_energy_in_a_gas_is_counted_and_not_floored(sph):
    result = sph.run(PARTING)
    first, last = result.report["warnings"]
    assert result.stderr == f"warning: {first}\nwarning: {last}\n"
    energy, ids = energies(result.snapshots[-1])
    count, least, node = re.match(
        r"negative energy in (\d+) .* at the end; the least is (\S+), at ID (\d+)", last
    ).groups()
    assert int(count) == (energy < -1e-6).sum()
    assert float(least) == pytest.approx(energy.min(), rel=0.01)
    assert energy[ids == int(node)] == energy.min()
    assert "cfl" in last


def test_warnings_are_the_same_on_several_ranks_and_across_a_restart(sph, mpi):
    whole = sph.run(PARTING, "execution.accumulate=gather")
    parts = sph.run(PARTING, "execution.accumulate=gather", "run.max_steps=10", ranks=3)
    sph.repeat(parts, "run.max_steps=100000", "--restart", ranks=2)
    assert parts.report["warnings"] == whole.report["warnings"]


def test_a_collapsed_step_is_named(sph):
    """A wall closes on the gas until, at t = 1, nothing is left between it and the other.

    It ends soon after the collapse, since round-off decides what the crushed gas does later.
    """
    piston = "[region piston]\nlo = 1\nhi = 1.2\nnodes = 4\ndensity = 1e8\npressure = 1\nvelocity = -2\n"
    piston += "fixed_velocity = true\n"
    deck = BOX + "hi = 1\npressure = 1\n" + GAS + piston
    overrides = "domain.hi=2", "domain.boundary=reflect", "region.all.nodes=20", "run.end_time=1", "run.max_steps=400"
    warnings = sph.run(deck, *overrides).report["warnings"]
    (collapse,) = (text for text in warnings if "collapsed" in text)
    earlier, least = map(float, re.search(r"step of (\S+); the least is (\S+), at ID \d+", collapse).groups())
    assert least <= earlier / 1000 * 1.01
    assert "dt_min" in collapse


@pytest.mark.parametrize(("scheme", "cfl", "warns"), [("sph", 0.6, 0), ("sph", 0.9, 1), ("spheral", 0.6, 1)])
def test_a_cfl_far_above_the_schemes_is_named(sph, scheme, cfl, warns):
    result = sph.run(BOX + "pressure = 1\n" + GAS, f"run.cfl={cfl}", f"hydro.scheme={scheme}", "run.max_steps=1")
    assert [f"cfl = {cfl} is far above" in text for text in result.report["warnings"]] == [True] * warns


def test_a_blown_up_run_fails_whenever_it_is_stopped_and_keeps_its_last_state(sph):
    failed = sph.run(*UNSTABLE, status=3)
    step = int(re.search(r"blown up in step (\d+).* at ID \d+.*strain_rate = conjugate", failed.stderr)[1])
    assert failed.history["step"][-1] == step
    assert energies(failed.snapshots[-1])[0].min() < -1
    sph.run(*UNSTABLE, f"run.max_steps={step}", status=3)
    sph.repeat(sph.run(*UNSTABLE, f"run.max_steps={step - 1}"), "run.max_steps=100000", "--restart", status=3)
    start, *_ = failed.history["kinetic_energy"] + failed.history["internal_energy"]
    assert failed.history["kinetic_energy"][-1] > 2 * start


@pytest.mark.parametrize(
    "material",
    [
        "eos = isothermal\nsound_speed = 1",
        "eos = polytropic\npolytropic_constant = 3\npolytropic_index = 2",
        "eos = murnaghan\nrho0 = 0.6\nbulk_modulus = 1\nexponent = 7",
    ],
    ids=["isothermal", "polytropic", "liquid"],
)
class TestAFluidWhosePressureIgnoresItsEnergy:
    @pytest.mark.parametrize("precision", ["double", "mixed"])
    def test_has_no_energy_error_at_rest(self, sph, material, precision):
        deck = f"{BOX}[material fluid]\n{material}\n"
        assert sph.run(deck, "run.max_steps=1", f"execution.precision={precision}").report["energy_error"] < 1e-12

    def test_may_spend_more_energy_than_it_shows(self, sph, material):
        result = sph.run(f"{BOX}[material fluid]\n{material}\n", "domain.boundary=open", "hydro.h_max=1e3")
        assert result.history["internal_energy"][-1] < 0
        assert result.report["warnings"] == []
