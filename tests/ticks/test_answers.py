"""Individual steps conserve, converge, and give what global steps give."""

import h5py
import numpy as np
import pytest
from tick_decks import DECKS, closing_share, read

INDIVIDUAL = "run.time_steps=individual"

# With no yield stress, a shear modulus does nothing but raise the speed of sound that limits the step: 4 times.
SOUND_WAVE = """
[constants]
n = 64
amplitude = 1e-4
[run]
dimension = 1
time_steps = individual
end_time = 1
[domain]
lo = -8
hi = 8
boundary = periodic
[hydro]
kernel = wendland_c4
nodes_per_h = 6
linear = 0
quadratic = 0
tensile_correction = 0
density_update = UPDATE
[material usual]
eos = murnaghan
rho0 = 1
bulk_modulus = 1
exponent = 1
[material hurried]
eos = murnaghan
rho0 = 1
bulk_modulus = 1
exponent = 1
strength = constant
shear_modulus = 15*3/4
yield_stress = 0
[region all]
material = usual
nodes = 16*n
density = 1 + amplitude*sin(2*pi*x)
velocity = amplitude*sin(2*pi*x)
[region middle]
material = hurried
lo = -0.25
hi = 0.25
nodes = n/2
density = 1 + amplitude*sin(2*pi*x)
velocity = amplitude*sin(2*pi*x)
"""


def energy(state):
    return state["Masses"] @ (state["InternalEnergy"] + (state["Velocities"] ** 2).sum(axis=1) / 2)


@pytest.mark.parametrize("deck", DECKS)
def test_few_nodes_close_and_the_flow_is_that_of_global_steps(sph, deck):
    ticked, stepped = sph.run(DECKS[deck]), sph.run(DECKS[deck], "run.time_steps=global")
    assert closing_share(ticked) < 0.5
    assert closing_share(stepped) == 1
    assert ticked.report["updates_per_second"] == pytest.approx(
        ticked.report["node_updates"] / ticked.report["loop_seconds"]
    )
    assert ticked.report["warnings"] == []
    assert len(ticked.history["step"]) == ticked.report["steps"]
    assert ticked.history["energy_error"].max() < 1e-12

    start, end, expected = read(stepped.snapshots[0]), read(ticked.snapshots[-1]), read(stepped.snapshots[-1])
    for name in expected.keys() - {"ParticleIDs", "MaterialID", "Masses"}:
        assert abs(end[name] - expected[name]).sum() < 0.1 * abs(expected[name] - start[name]).sum(), name
    if deck == "plate":
        assert end["Damage"].max() > 0
        assert end["PlasticStrain"].max() > 0


@pytest.mark.parametrize(("deck", "free_axes"), [("gases", 2), ("plate", 1)])
@pytest.mark.parametrize(("precision", "tolerance"), [("double", 1e-12), ("mixed", 1e-6)])
def test_every_snapshot_has_the_first_ones_energy_and_momentum(sph, deck, free_axes, precision, tolerance):
    run = sph.run(DECKS[deck], f"execution.precision={precision}", "output.times=0.013", "run.max_steps=25")
    first, *others = (read(path) for path in run.snapshots)
    assert len(others) == 2
    for state in others:
        assert energy(state) == pytest.approx(energy(first), rel=tolerance, abs=0)
        gained = state["Masses"] @ (state["Velocities"] - first["Velocities"])
        assert abs(gained[:free_axes]).max() < tolerance * (state["Masses"] @ abs(state["Velocities"])).sum()


def test_sleepers_fall_on_their_parabola_and_held_nodes_stay(sph):
    run = sph.run(DECKS["blast"], "region.box.pressure=0", "region.box.velocity=0,0,0", "run.end_time=0.03")
    first, last = (read(path) for path in run.snapshots)
    _, y, z = first["Coordinates"].T
    far = (y > 0.8) & (z > 0.6)
    assert last["Coordinates"][far, 2] == pytest.approx(z[far] - 0.03**2 / 2, abs=1e-12)
    assert last["Velocities"][far, 2] == pytest.approx(-0.03, abs=1e-12)
    assert np.array_equal(last["Coordinates"][-8:], first["Coordinates"][-8:])
    assert closing_share(run) < 0.5


@pytest.mark.slow
@pytest.mark.parametrize("update", ["sum", "integrate"])
def test_a_sound_wave_converges_across_a_jump_of_four_in_the_step(sph, update):
    errors = []
    for n in (64, 128):
        run = sph.run(SOUND_WAVE.replace("UPDATE", update), f"constants.n={n}", "--threads", 1)
        assert 0.25 < closing_share(run) < 0.35
        state = read(run.snapshots[-1])
        x, v = state["Coordinates"][:, 0], state["Velocities"][:, 0]
        errors.append(abs(v - 1e-4 * np.sin(2 * np.pi * x))[abs(x) < 1].mean())
    assert np.log2(errors[0] / errors[1]) >= 1.75


@pytest.mark.slow
def test_the_blast_verifies_itself_with_a_fraction_of_the_updates(sph):
    report = sph.run("inputs/blast.deck", "constants.n=32").report
    assert [check["held"] for check in report["verify"].values()].count(True) == 5
    assert report["node_updates"] < 1.2 * 1.65e5  # of an independent prototype


@pytest.mark.parametrize("stop", ["run.end_time=0.02", "run.max_steps=5"])
def test_a_grid_samples_the_nodes_of_its_snapshot(sph, stop):
    run = sph.run(DECKS["gases"], stop, "output.grid=100,100")
    with h5py.File(run.folder / "gases_grid_0001.hdf5") as file:
        density = file["Density"][:]
    assert density.mean() == pytest.approx(1.5, rel=1e-3)  # the mass, over the unit box
    assert density.min() > 0.2


def test_a_uniform_flow_takes_global_steps(sph):
    stepped, ticked = (
        sph.run("inputs/stir.deck", "constants.n=12", "output.snapshots=true", *more) for more in ([], [INDIVIDUAL])
    )
    assert closing_share(ticked) == 1
    sph.command("compare", ticked.snapshots[-1], stepped.snapshots[-1])


@pytest.mark.slow
def test_a_global_run_that_would_gain_says_so_once(sph):
    blast = [DECKS["blast"], "run.end_time=0.02", "region.box.nodes=24,24,24"]
    hinted = sph.run(*blast, "run.time_steps=global")
    assert hinted.stdout.count("time_steps = individual") == 1
    assert (hinted.stderr, hinted.report["warnings"]) == ("", [])
    for silent in (
        sph.run(*blast),
        sph.run(*blast, "run.time_steps=global", "run.integrator=rk2"),
        sph.run("inputs/stir.deck", "constants.n=12"),
    ):
        assert "time_steps" not in silent.stdout


@pytest.mark.parametrize(
    "option",
    [
        "hydro.scheme=spheral",
        "run.integrator=rk2",
        "run.integrator=verlet",
        "hydro.energy_update=standard",
        "hydro.energy_update=compatible_weighted",
        "hydro.viscosity_switch=cullen_dehnen",
        "hydro.xsph=true",
        "execution.accumulate=tiled",
        "execution.accumulate=atomic",
    ],
)
def test_what_ticks_cannot_serve_is_refused_by_name(sph, option):
    key, value = option.partition(".")[2].split("=")
    run = sph.run(DECKS["blast"], option, status=2)
    assert key in run.stderr
    assert f"{value} does not work with time_steps = individual" in run.stderr
    assert not run.folder.exists()


def test_the_settings_that_check_prints_give_the_same_run(sph):
    printed = sph.command(*sph.prepare(DECKS["gases"]).arguments, "--check").stdout
    assert sph.run(printed).report["node_updates"] == sph.run(DECKS["gases"]).report["node_updates"]


def test_outputs_that_close_every_tick_bring_global_steps(sph):
    """Only a global step has an energy pass."""
    run = sph.run(DECKS["gases"], "output.interval=1e-4", "output.snapshots=false", "run.max_steps=10")
    assert run.report["timers"]["energy"] > 0
