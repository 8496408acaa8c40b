"""What a run tells of itself: where its result came from, and the work done on it."""

import os
import re
from pathlib import Path

import numpy as np

FALL = """
[constants]
g = 2
speed = g / 4
[run]
dimension = 1
end_time = 0.5
[domain]
lo = 0
hi = 1
boundary = periodic
gravity = -g
[material gas]
eos = gamma_law
gamma = 1.4
[region gas]
nodes = 10
density = 1
pressure = 1
velocity = -speed
"""


def test_the_report_has_the_overrides_as_typed_and_the_constants_in_force(sph):
    overrides = ["constants.g=2*4", 'run.name=é "1"', "run.max_steps=1"]
    report = sph.run(FALL, *overrides).report
    assert (report["overrides"], report["constants"]) == (overrides, {"g": 8, "speed": 2})
    assert sph.run(FALL, "run.name=12", "run.max_steps=1").report["name"] == "12"
    assert sph.run(FALL).report["overrides"] == []


def test_a_file_name_that_is_not_utf_8_stays_text(sph):
    path = sph.scratch / os.fsdecode("é".encode() + b"\xe9.hdf5")
    sph.run(FALL, "run.max_steps=1").snapshots[0].rename(path)
    deck = FALL.split("nodes =")[0] + "velocity = -speed\n"
    report = sph.run(deck, f"region.gas.file={path}", "run.max_steps=1").report
    assert report["overrides"][0] == f"region.gas.file={sph.scratch}/é\\xe9.hdf5"


def test_the_report_names_the_build_and_the_hardware(sph):
    report, info = sph.run(FALL, "--backend", "serial").report, sph.command("info").stdout
    assert report["commit"] is None or re.fullmatch(r"[0-9a-f]{40,}(-dirty)?", report["commit"])
    assert re.fullmatch(r"\w+ [\d.]+", report["compiler"])
    assert report["compiler"] in info
    models = re.findall(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    assert report["cpu"] == next(iter(models), None)
    assert "device" not in report
    assert "emulator" in sph.run(FALL, "run.max_steps=1", "--backend", "emulated").report["device"]


def test_the_parts_of_the_wall_time_fit_in_the_total(sph):
    report = sph.run(FALL).report
    parts = [report[f"{part}_seconds"] for part in ("setup", "loop", "output")]
    assert min(parts) > 0
    assert sum(parts) <= report["total_seconds"]


def test_the_history_counts_the_work_of_gravity(sph):
    result = sph.run(FALL)
    history = result.history
    assert list(history)[-3:] == ["momentum_z", "external_work", "energy_error"]
    fallen = 0.5 * history["time"] + history["time"] ** 2
    np.testing.assert_allclose(history["external_work"], 2 * fallen, rtol=1e-12)
    assert history["energy_error"][-1] == result.report["energy_error"] < 1e-13


def test_the_history_counts_the_work_of_grips(sph):
    history = sph.run("inputs/tensile_rod.deck", "constants.n=60", "run.max_steps=40").history
    gained = history["total_energy"] - history["total_energy"][0]
    assert gained[-1] > 1e-3 * history["total_energy"][0]
    work = history["external_work"] - history["external_work"][0]
    np.testing.assert_allclose(work, gained, atol=1e-9 * gained[-1])
