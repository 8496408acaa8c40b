"""What every device back end must do. A test file inherits the checks, and gives them a `backend` fixture."""

import re
from pathlib import Path

import h5py
import pytest
from snapshot import read_snapshot

DECKS = sorted((Path(__file__).resolve().parents[2] / "inputs").glob("*.deck"))
COARSE_N, USUAL_COARSE_N = {"blast": 16, "gas_water": 20, "noh": 50, "sedov": 12, "sod": 20, "evrard": 12}, 8
COARSE_N |= {"basalt_impact": 6, "copper_piston": 50, "rubber_rings": 3, "taylor_impact": 3, "tensile_rod": 40}
COARSE_N |= {"cloud_wind": 2, "free_rings": 3, "noh_rz": 16, "sedov_rz": 16, "sphere_plate": 5, "taylor_rz": 4}
STEPS = 6
TOLERANCE = 1e-10
SUMMARY_BYTES = 288 * 7 * 8  # the boxes of the nodes that close in a tick
MODES = ("gather", "atomic")


def unusable_reason(sph, backend):
    found = re.search(rf"^ +{backend} +not usable: (.+)$", sph.command("info").stdout, re.MULTILINE)
    return found and found[1]


def short_run(sph, deck, backend, *overrides):
    size = f"constants.n={COARSE_N.get(deck.stem, USUAL_COARSE_N)}"
    # Only a walk in double agrees to round-off.
    overrides += ("gravity.tolerance=1e-7",) * ("[gravity]" in deck.read_text())
    result = sph.run(deck, size, f"run.max_steps={STEPS}", "output.snapshots=true", *overrides, "--backend", backend)
    assert result.report["backend"] == backend
    assert result.report["steps"] == STEPS, "so coarse a run reaches its end too soon: add the deck to COARSE_N"
    return result


def uniform_gas(dimension, n):
    def each_axis(value):
        return ", ".join([str(value)] * dimension)

    return f"""
[run]
dimension = {dimension}
max_steps = 1
[domain]
lo = {each_axis(0)}
hi = {each_axis(1)}
boundary = periodic
[material gas]
eos = gamma_law
gamma = 5/3
[region box]
nodes = {each_axis(n)}
jitter = 0.1
density = 1
pressure = 1
[output]
snapshots = false
"""


def estimated_bytes(sph, deck, *options):
    return int(re.search(r"about (\d+) bytes", sph.run(deck, *options, "--check").stdout)[1])


class DeviceChecks:
    @pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.stem)
    def test_every_deck_agrees_with_serial(self, sph, backend, deck):
        reference = short_run(sph, deck, "serial").snapshots[-1]
        fields = read_snapshot(reference)
        # In a nearly still problem the velocity is round-off, so there its scale is the sound speed.
        allowance = TOLERANCE * max(0, fields["SoundSpeed"].max() - abs(fields["Velocities"]).max())
        takes_ticks = "time_steps = individual" in deck.read_text()
        for mode in MODES[:1] if takes_ticks else MODES:
            for memory in ("explicit", "unified"):
                result = short_run(sph, deck, backend, f"execution.accumulate={mode}", f"execution.memory={memory}")
                assert result.report["accumulate"] == mode
                tolerances = ("--rtol", TOLERANCE, "--atol", f"Velocities={allowance}")
                sph.command("compare", result.snapshots[-1], reference, *tolerances)
                if memory == "explicit":
                    assert 0 < result.report["loop_transfer_bytes"] <= (1000 + takes_ticks * SUMMARY_BYTES) * STEPS

    def test_block_sizes_give_the_same_bits_in_gather(self, sph, backend):
        (deck,) = (deck for deck in DECKS if deck.stem == "stir")
        reference, *others = (
            short_run(sph, deck, backend, "execution.accumulate=gather", f"execution.block_size={size}").snapshots[-1]
            for size in (64, 1, 1024)
        )
        for other in others:
            sph.command("compare", other, reference)

    @pytest.mark.parametrize(("dimension", "cells"), [(1, "301"), (2, "37, 19"), (3, "11, 7, 5")])
    def test_the_grid_agrees_with_serial(self, sph, backend, dimension, cells):
        grids = []
        for name in (backend, "serial"):
            result = sph.run(
                uniform_gas(dimension, 6), "output.snapshots=true", f"output.grid={cells}", "--backend", name
            )
            with h5py.File(result.folder / "test_grid_0001.hdf5") as file:
                grids.append(file["Density"][:])
        assert grids[0] == pytest.approx(grids[1], rel=TOLERANCE)

    def test_tiled_is_refused(self, sph, backend):
        result = sph.run(uniform_gas(2, 8), "execution.accumulate=tiled", "--backend", backend, status=2)
        assert "tiled is for CPUs" in result.stderr

    @pytest.mark.parametrize("memory", ["explicit", "unified"])
    def test_too_large_a_deck_is_refused_before_step_1(self, sph, backend, memory):
        options = ("execution.device_bytes=5000000", f"execution.memory={memory}", "--backend", backend)
        result = sph.run(uniform_gas(3, 200), *options, status=3)
        needed = estimated_bytes(sph, uniform_gas(3, 200), *options)
        assert f"need {needed} bytes of memory, and the device has 5000000 free" in result.stderr
        assert not result.folder.exists()

    @pytest.mark.parametrize("mode", MODES)
    @pytest.mark.parametrize("scheme", ["sph", "spheral"])
    @pytest.mark.parametrize(("dimension", "n"), [(2, 32), (3, 10)])
    def test_the_estimate_of_memory_is_a_little_high(self, sph, backend, dimension, n, scheme, mode):
        options = (f"hydro.scheme={scheme}", f"execution.accumulate={mode}", "run.max_steps=3", "--backend", backend)
        peak = sph.run(uniform_gas(dimension, n), *options).report["peak_device_bytes"]
        assert peak <= estimated_bytes(sph, uniform_gas(dimension, n), *options) <= 1.25 * peak
