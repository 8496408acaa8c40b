"""Restarts that cannot go on: they say why, and change nothing."""

import h5py
import pytest
from runs import IMPACT


@pytest.fixture
def first(sph):
    return sph.run(IMPACT, "run.max_steps=4", "run.end_time=100", "output.grid=2,2")


def refusal(sph, first, *args):
    before = {path: path.read_bytes() for path in first.folder.iterdir()}
    message = sph.repeat(first, "run.max_steps=8", "--restart", *args, status=2).stderr
    assert {path: path.read_bytes() for path in first.folder.iterdir()} == before
    return message


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            "material.rock.yield_stress=0.03",
            "yield_stress in [material rock]: a restart cannot change this: it is 0.03",
        ),
        ("material.rock.pressure_min=0", "pressure_min in [material rock]"),
        ("constants.speed=0.2", "velocity in [region block]"),
        ("region.grip.nodes=2,8", "nodes in [region grip]"),
        ("hydro.scheme=spheral", "scheme in [hydro]"),
        ("hydro.kernel=quintic", "kernel in [hydro]"),
        ("hydro.viscosity_switch=none", "viscosity_switch in [hydro]"),
        ("domain.boundary_x=open", "boundary_x in [domain]"),
        ("run.integrator=rk2", "integrator in [run]"),
        ("output.grid=3,3", "grid in [output]"),
        ("source.a.energy=1 source.a.center=0,1 source.a.radius=1", "has 1 [source] sections, but the run in"),
        ("run.max_steps=3", "max_steps in [run]: the checkpoint is past it"),
        ("run.end_time=1e-9", "end_time in [run]: the checkpoint is past it"),
    ],
)
def test_a_deck_that_cannot_continue_is_refused_by_its_key(sph, first, change, words):
    assert words in refusal(sph, first, *change.split())
    assert words in refusal(sph, first, *change.split(), "--check")


def test_a_deck_that_means_the_same_continues(sph, first):
    retyped = IMPACT.replace("speed", "V").replace("0.02", "1/50").replace("\n", " # anew\r\n").upper()
    first.arguments[0].write_text(retyped.replace("[HYDRO]", "[HYDRO]\nkernel = cubic"))
    free = ["run.cfl=0.2", "run.wall_time=1e6", "output.interval=1", "verify.energy_error=1e-12"]
    assert "# 288 nodes" in sph.repeat(first, "run.max_steps=8", *free, "--restart", "--check").stdout
    assert sph.repeat(first, "run.max_steps=8", *free, "--restart").report["steps"] == 8


def test_a_missing_checkpoint_is_refused(sph, first):
    first.checkpoint.unlink()
    assert "there is no " + str(first.folder / "test_restart.hdf5") in refusal(sph, first)
    assert not sph.run(IMPACT, "--restart", status=2).folder.exists()


def test_what_is_no_checkpoint_is_refused(sph, first):
    assert "it is a snapshot" in refusal(sph, first, f"--restart={first.snapshots[0]}")
    assert "not an HDF5 file" in refusal(sph, first, f"--restart={first.arguments[0]}")
    assert f"--restart={first.checkpoint}" in refusal(sph, first, first.checkpoint)


def test_a_checkpoint_cut_in_half_is_refused(sph, first):
    content = first.checkpoint.read_bytes()
    first.checkpoint.write_bytes(content[: len(content) // 2])
    assert "test_restart.hdf5: truncated file" in refusal(sph, first)


@pytest.mark.parametrize("path", ["/Nodes/stress", "/Nodes/id", "/Run/previous_dt", "/RunInfo/Settings"])
def test_one_wrong_bit_is_found(sph, first, path):
    with h5py.File(first.checkpoint) as file:
        offset = file[path].id.get_offset() + file[path].id.get_storage_size() - 8
    content = bytearray(first.checkpoint.read_bytes())
    content[offset] ^= 1
    first.checkpoint.write_bytes(content)
    assert f"{path} fails its checksum" in refusal(sph, first)


@pytest.mark.parametrize("version", [0, 3])
def test_an_unknown_format_is_refused(sph, first, version):
    with h5py.File(first.checkpoint, "r+") as file:
        file["RunInfo"].attrs["FormatVersion"] = version
    assert f"format version is {version}" in refusal(sph, first)


@pytest.mark.parametrize(
    "paths", ["/Nodes/stress /Checksums/Nodes/stress", "/Run/h_max /Checksums/Run/h_max", "/Run/seconds_force"]
)
def test_a_name_that_must_be_there_is_missed(sph, first, paths):
    with h5py.File(first.checkpoint, "r+") as file:
        for path in paths.split():
            del file[path]
    assert f"it is damaged: {paths.split()[0]} is missing" in refusal(sph, first)
