"""A run starts from what its deck states, or says that it does not."""

import re
from pathlib import Path

import h5py
import numpy as np
import pytest

BOX = """
[run]
dimension = 2
max_steps = 1
[execution]
threads = 1
[domain]
lo = 0, 0
hi = 1, 1
boundary = periodic
"""
GAS = "[material it]\neos = gamma_law\ngamma = 5/3\n"
WATER = "[material it]\neos = murnaghan\nrho0 = 1\nbulk_modulus = 100\nexponent = 7\n"
LATTICE = "[region all]\nnodes = 16, 16\ndensity = 1\nenergy = 1\n"
FILE = "[region all]\nfile = ../nodes.hdf5\n"
CUBE = ("run.dimension=3", "domain.lo=0, 0, 0", "domain.hi=1, 1, 1")
OPEN = "domain.boundary=open"
DECKS = sorted(deck.name for deck in (Path(__file__).resolve().parents[2] / "inputs").glob("*.deck"))
N = 256
SUM_ERROR = 0.01  # of a kernel sum over a square lattice


def square(side=None):
    side = (np.arange(16) + 0.5) / 16 if side is None else side
    return np.array([(x, y, 0) for y in side for x in side])


def write(sph, name="nodes.hdf5", box=1.0, centimetres=None, **changes):
    """Density 1 in the unit square. A number stands for that value at every node."""
    datasets = {"Coordinates": square(), "Velocities": np.zeros((N, 3)), "Masses": 1 / N, "InternalEnergy": 1.5}
    with h5py.File(sph.scratch / name, "w") as file:
        file.create_group("Header").attrs.update({"BoxSize": box} if box else {})
        if centimetres:
            file.create_group("Units").attrs["Unit length in cgs (U_L)"] = centimetres
        for dataset, values in (datasets | changes).items():
            file[f"PartType0/{dataset}"] = np.full(N, values) if np.isscalar(values) else values


def first(result, dataset):
    with h5py.File(result.snapshots[0]) as file:
        return file["PartType0"][dataset][:]


def only_warning(result):
    (warning,) = result.report["warnings"]
    assert warning in result.stderr
    return warning


def figures(warning):
    """The count of nodes at fault, the worst value, the value expected, and the ID."""
    return [
        float(x) for x in re.search(r"at (\d+) of \d+ nodes, at worst (\S+) for (\S+) at ID (\d+)", warning).groups()
    ]


@pytest.mark.parametrize("option", ["hydro.scheme=sph", "hydro.scheme=spheral", "execution.backend=emulated"])
@pytest.mark.parametrize(
    "keys", [("region.all.nodes=64, 4",), (*CUBE, "region.all.nodes=150, 3, 3")], ids=["2-D", "3-D"]
)
def test_stretched_cells(sph, keys, option):
    result = sph.run(BOX + GAS + LATTICE, *keys, option)
    density, warning = first(result, "Density"), only_warning(result)
    count, worst, expected, node = figures(warning)
    assert (count, expected) == (len(density), 1)
    assert [worst, worst] == pytest.approx([density.max(), density[int(node) - 1]], rel=0.01)
    assert "near cubes" in warning


def test_only_the_region_at_fault_is_named(sph):
    strip = "[region strip]\nlo = 0.5, 0\nnodes = 64, 2\ndensity = 1\nenergy = 1\n"
    assert only_warning(sph.run(BOX + GAS + LATTICE + strip, OPEN)).startswith("[region strip]")


def test_stretched_cells_beside_free_surfaces(sph):
    assert "near cubes" in only_warning(sph.run(BOX + GAS + LATTICE, *CUBE, OPEN, "region.all.nodes=5, 15, 15"))


def test_a_sheet_of_gas(sph):
    sheet = ("region.all.nodes=8, 8, 1", "region.all.hi=1, 1, 1/8")
    assert "more nodes thick" in only_warning(sph.run(BOX + GAS + LATTICE, *CUBE, *sheet))


SOUND_LATTICES = {
    "free surface": (OPEN, "region.all.nodes=4, 4"),
    "free surface in 3-D": (*CUBE, OPEN, "region.all.nodes=4, 4, 4"),
    "jump": ("region.all.density=x < 0.5 ? 1 : 100",),
    "jitter": ("region.all.jitter=1",),
    "jitter in 3-D": (*CUBE, "region.all.nodes=8, 8, 8", "region.all.jitter=0.3"),
    "close packed": ("region.all.lattice=close_packed",),
    "oblong cells": ("region.all.nodes=24, 16",),
    "stretched but integrated": ("region.all.nodes=64, 4", "hydro.density_update=integrate"),
    **{kernel: (f"hydro.kernel={kernel}",) for kernel in ("cubic", "wendland_c2", "wendland_c4", "wendland_c6")},
}


@pytest.mark.parametrize("case", SOUND_LATTICES)
def test_a_sound_lattice_gets_no_warning(sph, case):
    assert sph.run(BOX + GAS + LATTICE, *SOUND_LATTICES[case]).report["warnings"] == []


@pytest.mark.parametrize("deck", DECKS)
def test_an_example_starts_without_a_warning(sph, deck):
    run = sph.prepare(f"inputs/{deck}", "constants.n=8", "run.max_steps=1", "output.snapshots=false", "--threads", 1)
    with sph.started(run) as process:
        output = process.communicate()[0]
    assert process.returncode in (0, 1), output  # one coarse step need not meet the bounds of [verify]
    assert run.report["warnings"] == []


@pytest.mark.parametrize(
    ("density", "sum_over_stated"), [("2", 0.5), ("0.93", 1 / 0.93), ("x < 0.25 ? 1.5 : 1", 1 / 1.5)]
)
def test_a_file_that_cannot_start_at_the_stated_pressure(sph, density, sum_over_stated):
    write(sph)
    warning = only_warning(sph.run(BOX + GAS + FILE, f"region.all.density={density}", "region.all.pressure=1"))
    count, worst, expected, _ = figures(warning)
    assert count == (N / 4 if "x" in density else N)
    assert worst / expected == pytest.approx(sum_over_stated, rel=SUM_ERROR)
    assert "not at the stated pressure; leave density out" in warning
    assert first(sph.run(BOX + GAS + FILE, "region.all.pressure=1"), "Pressure") == pytest.approx(1, rel=1e-12)


@pytest.mark.parametrize("material", [GAS, WATER], ids=["summed", "integrated"])
@pytest.mark.parametrize("factor", [1e-3, 0.5, 2])
def test_masses_that_do_not_give_the_files_density(sph, material, factor):
    write(sph, Masses=factor / N, Density=1.0, ParticleIDs=np.arange(N) + 501)
    warning = only_warning(sph.run(BOX + material + FILE))
    assert figures(warning) == pytest.approx([N, factor, 1, 501], rel=SUM_ERROR)
    assert "Masses" in warning


@pytest.mark.parametrize("stated", [{}, {"Density": 1000.0}], ids=["summed", "stated"])
def test_a_file_in_other_units_than_its_material(sph, stated):
    write(sph, Masses=1000 / N, **stated)
    warning = only_warning(sph.run(BOX + WATER + FILE, "material.it.exponent=1"))
    assert figures(warning) == pytest.approx([N, 1000, 1, 1], rel=SUM_ERROR)
    assert "rho0" in warning


UNFIT_FILES = {
    "plane in 3-D": ({}, CUBE, "nodes have z = 0, but the deck's dimension is 3"),
    "solid in 2-D": ({"Coordinates": square() + np.outer(np.arange(N) / N, [0, 0, 1])}, (), "deck's dimension"),
    "smaller box": ({"Coordinates": square() / 100, "box": 0.01}, (), "period along x is 1"),
    "larger box": ({"Coordinates": square() * 1.1, "box": 1.1}, (), "BoxSize = 1.1"),
    "wider than the period": ({"Coordinates": square() * 1.12, "box": None}, (), "span 1.05 along x"),
    "a layer on both faces": ({"Coordinates": square(np.linspace(0, 1, 16))}, (), "span 1 along x"),
}


@pytest.mark.parametrize("case", UNFIT_FILES)
def test_a_file_whose_shape_does_not_fit(sph, case):
    changes, keys, words = UNFIT_FILES[case]
    write(sph, **changes)
    assert words in only_warning(sph.run(BOX + GAS + FILE, *keys))
    assert words in sph.run(BOX + GAS + FILE, *keys, "--check").stderr


def test_two_files_in_different_units(sph):
    deck = BOX + GAS + FILE + "[region other]\nfile = ../other.hdf5\n"
    write(sph, centimetres=1.0)
    write(sph, "other.hdf5", centimetres=100.0, Coordinates=square() + [1, 0, 0])
    assert "units of 100 cm" in only_warning(sph.run(deck, "domain.hi=2, 1"))
    write(sph, centimetres=100.0)
    assert sph.run(deck, "domain.hi=2, 1").report["warnings"] == []


@pytest.mark.parametrize("material", [GAS, WATER], ids=["summed", "integrated"])
@pytest.mark.parametrize("keys", [(), (OPEN,), (OPEN, "region.all.density=1"), ("region.all.where=x < 0.3",)])
def test_a_sound_file_gets_no_warning(sph, material, keys):
    write(sph, Density=1.0)
    assert sph.run(BOX + material + FILE, *keys).report["warnings"] == []


@pytest.mark.parametrize("option", ["hydro.smoothing=sph", "hydro.smoothing=asph", "execution.precision=mixed"])
@pytest.mark.parametrize(
    "lengths", [2e-3, 1e-30, 1e6, np.where(np.arange(N) % 2, 1e-4, 0.2), np.where(np.arange(N) == 9, 1e9, 0.2)]
)
def test_any_smoothing_length_gives_the_density(sph, lengths, option):
    write(sph, SmoothingLength=lengths)
    result = sph.run(BOX + GAS + FILE, option)
    assert first(result, "Density") == pytest.approx(1, rel=SUM_ERROR)
    assert result.report["warnings"] == []


@pytest.mark.parametrize("shift", [(-0.033, 0, 0), (0.1, -0.1, 0)])
def test_nodes_just_beyond_a_periodic_face_are_wrapped(sph, shift):
    write(sph, Coordinates=square() + shift)
    result = sph.run(BOX + GAS + FILE, "region.all.energy=1 + x")
    wrapped = (square() + shift) % 1
    assert first(result, "Coordinates") == pytest.approx(wrapped, abs=1e-15)
    assert first(result, "InternalEnergy") == pytest.approx(1 + wrapped[:, 0])
    assert first(result, "Density") == pytest.approx(1, rel=SUM_ERROR)
    assert result.report["warnings"] == []
    assert "beyond a reflecting" in sph.run(BOX + GAS + FILE, "domain.boundary=reflect", status=2).stderr


def test_a_later_region_removes_wrapped_nodes(sph):
    write(sph, Coordinates=square() - [1 / 16, 0, 0])
    right = "[region right]\nlo = 0.5, 0\nnodes = 8, 16\ndensity = 1\nenergy = 1\n"
    assert sph.run(BOX + GAS + FILE + right).report["nodes"] == N


def test_nodes_far_beyond_a_periodic_face_are_refused(sph):
    write(sph, Coordinates=square() - [0.5, 0, 0])
    assert "periodic face" in sph.run(BOX + GAS + FILE, status=2).stderr
