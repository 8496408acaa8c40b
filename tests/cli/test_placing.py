"""move_to, shift, add_velocity, repeat and file_id."""

import h5py
import numpy as np
import pytest

SQUARE = """
[run]
dimension = 2
max_steps = 0
[domain]
lo = 0, 0
hi = 1, 1
[material gas]
eos = gamma_law
gamma = 5/3
density_update = integrate
"""
LATTICE = "[region box]\nnodes = 8, 8\ndensity = 2\npressure = 1\n"


def first_state(sph, deck, *overrides, **options):
    with h5py.File(sph.run(deck, *overrides, **options).snapshots[0]) as file:
        return {name: values[:] for name, values in file["PartType0"].items()}


@pytest.fixture
def glass(sph):
    return sph.run(
        SQUARE + LATTICE, "region.box.jitter=0.1", "region.box.velocity=x,0", "domain.boundary=periodic"
    ).snapshots[0]


def test_a_moved_node_keeps_its_mass_and_other_keys_see_its_new_place(sph):
    keys = ["move_to=x^2, 3*y", "density=1+x", "velocity=x,y", "pressure=1+y", "where=y<1.5"]
    nodes = first_state(sph, SQUARE + LATTICE, *(f"region.box.{key}" for key in keys))
    y, x = (np.indices((4, 8)).reshape(2, -1) + 0.5) / 8
    assert nodes["Coordinates"][:, :2] == pytest.approx(np.column_stack([x**2, 3 * y]))
    assert nodes["Velocities"] == pytest.approx(nodes["Coordinates"])
    assert nodes["Masses"] == pytest.approx((1 + x) / 64)
    assert nodes["Density"] == pytest.approx((1 + x) / (6 * x))
    assert nodes["Pressure"] == pytest.approx(1 + 3 * y)


def test_a_moved_region_takes_the_space_that_it_moves_to(sph):
    block = "[region block]\nhi = 0.25, 0.25\nnodes = 4, 4\ndensity = 8\npressure = 1\nmove_to = x + 0.5, y + 0.75\n"
    nodes = first_state(sph, SQUARE + LATTICE + block)
    x, y, _ = nodes["Coordinates"].T
    assert len(x) == 64 - 4 + 16
    assert np.array_equal((x > 0.5) & (x < 0.75) & (y > 0.75), nodes["Density"] > 3)


def test_a_move_wraps_at_a_periodic_face_and_is_refused_at_a_wall(sph):
    moved = SQUARE + LATTICE + "move_to = x + 2.5, y\n"
    assert first_state(sph, moved, "domain.boundary=periodic")["Coordinates"][0] == pytest.approx([9 / 16, 1 / 16, 0])
    assert "move_to in [region box]: a node lies beyond" in sph.run(moved, "domain.boundary=reflect", status=2).stderr


@pytest.mark.parametrize(("move", "words"), [("sqrt(x - 0.5), y", "not a finite number"), ("x, 0", "no finite volume")])
def test_a_move_to_nowhere_is_refused(sph, move, words):
    assert words in sph.run(SQUARE + LATTICE, f"region.box.move_to={move}", status=2).stderr


def test_one_file_serves_two_bodies(sph, glass):
    deck = f"{SQUARE}[region a]\nfile = {glass}\n[region b]\nfile = {glass}\nadd_velocity = -y, x - 2\n"
    assert "no shift between them" in sph.run(deck, status=2).stderr
    nodes = first_state(sph, deck, "region.b.shift=2,0")
    (a, b), (va, vb) = (nodes[name].reshape(2, 64, 3) for name in ("Coordinates", "Velocities"))
    assert np.array_equal(nodes["ParticleIDs"], np.arange(1, 129))
    assert b == pytest.approx(a + np.array([2, 0, 0]))
    assert vb - va == pytest.approx(np.cross([0, 0, 1], a))


def test_copies_of_a_periodic_box_move_as_the_box_does(sph, glass, has_mpi):
    deck = f"{SQUARE}[region a]\nfile = {glass}\n"
    options = ["domain.boundary=periodic", "run.max_steps=3"]
    tiled = [*options, "region.a.repeat=3,2", "domain.hi=3,2"]
    one, six = sph.run(deck, *options), sph.run(deck, *tiled)
    assert six.report["warnings"] == []
    assert six.history["kinetic_energy"] == pytest.approx(6 * one.history["kinetic_energy"], rel=1e-10)
    assert np.array_equal(first_state(sph, deck, *tiled)["ParticleIDs"], np.arange(1, 385))
    if has_mpi:
        sph.command("compare", sph.run(deck, *tiled, ranks=4).snapshots[-1], six.snapshots[-1])
    assert "before `repeat`" in sph.run(deck, *tiled, "domain.hi=4,2").stderr
    assert "the copies span 3" in sph.run(deck, *tiled, "domain.hi=2,2", "region.a.shift=0.1,0", status=2).stderr
    assert len(first_state(sph, deck, *tiled, "region.a.shift=0.5,0", "region.a.where=x<1")["Masses"]) == 128


@pytest.mark.parametrize(
    ("repeat", "words"),
    [("0,1", "at least 1"), ("1.5,1", "whole number"), ("1e4,1e4", "limit"), ("1e200,1e200", "limit")],
)
def test_a_bad_count_of_copies_is_refused(sph, glass, repeat, words):
    assert words in sph.run(f"{SQUARE}[region a]\nfile = {glass}\nrepeat = {repeat}\n", status=2).stderr


def test_file_id_maps_a_files_materials(sph, glass):
    with h5py.File(glass, "r+") as file:
        del file["RunInfo"]
        file["PartType0/MaterialID"][:] = 100 + np.arange(64) % 3
    deck = f"{SQUARE}[material other]\neos = gamma_law\ngamma = 2\n[region all]\nfile = {glass}\n"
    nodes = first_state(sph, deck, "material.gas.file_id=101", "material.other.file_id=100,102")
    assert np.array_equal(nodes["MaterialID"], np.arange(64) % 3 != 1)
    assert "file_id, for" in sph.run(deck, status=2).stderr
    assert "100, at ID 1, is no material's file_id" in sph.run(deck, "material.gas.file_id=101", status=2).stderr
    assert "also that of 'gas'" in sph.run(deck, "material.gas.file_id=1", "material.other.file_id=1", status=2).stderr
