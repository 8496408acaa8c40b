"""Inflow and outflow faces."""

import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from experiment_decks import BLOCK_ON_PLATE, SOLID, WIND, last, read

PLOT = Path(__file__).resolve().parents[2] / "scripts" / "plot"
IN_3D = ["run.dimension=3", "domain.lo=0,0,0", "domain.hi=1,0.25,0.25", "domain.boundary_z=periodic", "constants.n=16"]
IN_3D += ["region.wind.nodes=n,n/4,n/4", "region.wind.velocity=mach,0,0"]
FILLING = ["region.wind.hi=0.5,0.25", "region.wind.nodes=n/2,n/4", "run.end_time=0.125", "output.interval=0.0625"]


@pytest.mark.parametrize(
    ("keys", "velocity"),
    [
        ([], (2, 0, 0)),
        (["hydro.scheme=accurate"], (2, 0, 0)),
        (["hydro.scheme=spheral"], (2, 0, 0)),
        (["hydro.smoothing=asph", "run.integrator=verlet"], (2, 0, 0)),
        (["execution.precision=mixed"], (2, 0, 0)),
        (["run.geometry=rz", "domain.boundary_y=outflow"], (2, 0, 0)),
        (["constants.mach=0.5"], (0.5, 0, 0)),
        (["constants.mach=20"], (20, 0, 0)),
        (["domain.boundary_x=outflow,inflow", "region.wind.velocity=-2,0"], (-2, 0, 0)),
        (
            [
                "domain.hi=1,1",
                "region.wind.nodes=20,20",
                "domain.boundary_y=inflow,outflow",
                "region.wind.velocity=2,1",
            ],
            (2, 1, 0),
        ),
        (IN_3D, (2, 0, 0)),
    ],
    ids=str,
)
def test_a_wind_stays_even_for_ten_crossings(sph, keys, velocity):
    run = sph.run(WIND, *keys, "--threads", 1)
    states = [read(path) for path in run.snapshots]
    assert len(states) == 11
    for state in states:
        assert len(set(state["ParticleIDs"])) == len(states[0]["ParticleIDs"])
        assert state["Density"] == pytest.approx(1, rel=0.01)
        assert state["Pressure"] == pytest.approx(0.6, rel=0.01)
        assert abs(state["Velocities"] - velocity).max() < 0.01 * abs(velocity[0])
    assert states[-1]["ParticleIDs"].min() > states[0]["ParticleIDs"].max()
    assert run.report["energy_error"] < (1e-6 if "mixed" in str(keys) else 1e-12)


def test_a_device_holds_no_more_after_ten_crossings_than_after_two(sph):
    short, long = (sph.run(WIND, "constants.n=16", f"run.end_time={t}", "--backend", "emulated") for t in (1, 5))
    assert long.report["peak_device_bytes"] == short.report["peak_device_bytes"]


def test_close_packed_layers_keep_alternating(sph):
    keys = ["domain.boundary_x=periodic", "domain.boundary_y=inflow,outflow", "domain.hi=0.25,1"]
    keys += ["region.wind.nodes=8,36", "region.wind.lattice=close_packed", "region.wind.velocity=0,2"]
    run = sph.run(WIND, *keys, "run.end_time=1")
    first, final = (
        np.sort_complex(np.round(state["Coordinates"] @ [32, 36j, 0] * 4))
        for state in (read(run.snapshots[0]), last(run))
    )
    assert list(final) == list(first)


def test_what_enters_is_the_flux_and_every_reader_follows_the_count(sph):
    run = sph.run(WIND, *FILLING, "run.end_time=0.0625")
    run = sph.repeat(run, "run.end_time=0.125", "--restart")
    assert [len(read(path)["Masses"]) for path in run.snapshots] == [128, 160, 192]
    listed = ET.parse(run.folder / "test.xmf").iter("Topology")
    assert [entry.get("NumberOfElements") for entry in listed] == ["128", "160", "192"]
    assert list(last(run)["ParticleIDs"]) == list(range(1, 193))
    assert run.report["nodes"] == 192
    # The flux of enthalpy and of motion. The pressure's work is first order in the spacing.
    assert run.history["external_work"][-1] == pytest.approx(2 * 0.25 * 0.125 * (2 + 1.5), rel=0.2)
    assert "192" in sph.command("compare", *run.snapshots[1:], status=1).stderr
    subprocess.run([sys.executable, PLOT, run.folder, "--points", "--animate"], check=True)


def test_a_solid_keeps_coming_unstressed(sph):
    deck = WIND.replace("[material gas]\neos = gamma_law\ngamma = 5/3\n", SOLID).replace("pressure = 0.6", "energy = 0")
    flaws = ["material.solid.damage=grady_kipp", "material.solid.weibull_k=1e20", "material.solid.weibull_m=6"]
    state = last(sph.run(deck, *flaws, "run.end_time=1"))
    assert state["ParticleIDs"].min() > 256
    assert abs(state["DeviatoricStress"]).max() < 1e-10


def test_a_blast_leaves_as_if_the_box_went_on(sph):
    keys = ["constants.n=48", "run.end_time=0.2", "verify.time=0.2", "--threads", 1]
    through = sph.run("inputs/sedov_rz.deck", *keys, "domain.boundary_x=reflect,outflow", "domain.boundary_y=outflow")
    pressure = np.median(last(through)["Pressure"][np.hypot(*last(through)["Coordinates"].T[:2]) < 0.3])
    shock_speed = 0.4 * 1.1517 * 0.2**-0.6
    assert pressure == pytest.approx(0.306 * 0.75 * shock_speed**2, rel=0.1)  # Sedov's central pressure
    assert through.report["energy_error"] < 1e-12


def test_a_pulse_of_sound_is_not_reflected(sph):
    pulse = "1e-3*exp(-((x - 0.5)/0.1)^2)"
    keys = [f"region.wind.density=1+{pulse}", f"region.wind.pressure=0.6+{pulse}", f"region.wind.velocity={pulse},0"]
    run = sph.run(
        WIND,
        *keys,
        "constants.n=100",
        "domain.hi=1,0.08",
        "region.wind.nodes=n,8",
        "domain.boundary_x=outflow",
        "run.end_time=1",
    )
    assert abs(last(run)["Velocities"]).max() < 0.1 * 1e-3


@pytest.mark.parametrize("scheme", ["sph", "accurate"])
def test_still_uneven_gas_stays_quiet(sph, scheme):
    keys = ["domain.boundary_x=outflow", "domain.boundary_y=outflow", "domain.hi=1,1", "region.wind.nodes=24,24"]
    keys += ["region.wind.velocity=0,0", "region.wind.jitter=0.05", "run.end_time=10", f"hydro.scheme={scheme}"]
    history = sph.run(WIND, *keys).history
    assert history["kinetic_energy"].max() < 0.05**2 * history["internal_energy"][0]  # what the jitter could release


def test_a_solid_falls_out_freely(sph):
    keys = ["domain.boundary_y=outflow", "domain.gravity=0,-0.01", "region.plate.hi=5,0.6", "region.plate.nodes=25,3"]
    state = last(sph.run(BLOCK_ON_PLATE, *keys, "run.end_time=17"))
    assert 0 < len(state["Masses"]) < 50
    assert state["Velocities"][:, 1] == pytest.approx(-0.17, rel=1e-9)


def test_a_slanted_jet_keeps_its_source(sph):
    keys = ["domain.hi=1,1", "domain.boundary_y=outflow", "region.wind.lo=0,0.25", "region.wind.hi=0.25,0.5"]
    x = last(sph.run(WIND, *keys, "region.wind.nodes=8,8", "region.wind.velocity=5,1", "run.end_time=1"))["Coordinates"]
    first = x[x[:, 0] < 1 / 32]
    assert np.sort(first[:, 1] - first[:, 0] / 5) == pytest.approx(0.25 + (np.arange(8) + 0.4) / 32)


def test_a_point_mass_in_a_wind_keeps_the_energy_to_gravitys_tolerance(sph):
    keys = ["constant=1", "self=false", "point_mass=0.05", "point_center=0.5,0.125", "point_softening=0.1"]
    assert sph.run(WIND, *(f"gravity.{key}" for key in keys), "run.end_time=2").report["energy_error"] < 1e-3


def test_a_probe_ends_when_its_node_leaves(sph):
    run = sph.run(WIND, "run.end_time=0.5", "probe.p.at=0.5,0.1", "probe.p.follow=true")
    rows = np.genfromtxt(run.folder / "probe_p.csv", delimiter=",", names=True)
    assert 1 - 1 / 32 < rows["x"][-1] <= 1
    assert rows["density"] == pytest.approx(1, rel=0.01)


def test_a_box_that_empties_says_so(sph):
    assert "the last nodes have left" in sph.run(WIND, "domain.boundary_x=outflow", "constants.mach=9", status=3).stderr


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (["region.wind.lo=0.2,0"], "nothing flows in at the low face of x"),
        (["region.wind.velocity=-1,0"], "nothing flows in"),
        (["region.wind.hi=1.5,0.25"], "beyond an inflow or outflow face"),
        (["run.time_steps=individual"], "boundary_x in [domain]"),
        (["probe.p.at=2,0"], "beyond a face"),
        (["source.s.energy=1", "source.s.center=0,0", "source.s.radius=0.1"], "would keep coming"),
        (["verify.momentum_error=1"], "inflow or outflow"),
        ([*IN_3D, "gravity.constant=1"], "along x it is inflow"),
    ],
)
def test_what_cannot_work_is_refused(sph, keys, words):
    assert words in sph.run(WIND, *keys, status=2).stderr
