"""A run that stops and restarts is the run that never stopped."""

import shutil
import zlib

import h5py
import numpy as np
import pytest
from runs import (
    BLAST,
    GAS,
    GATHER,
    IMPACT,
    TILED,
    assert_same_run,
    assert_series_is_whole,
    bits,
    history_text,
    names,
    time_of,
)


def whole_and_halves(sph, *args, steps=40):
    whole = sph.run(*args, f"run.max_steps={steps}")
    first = sph.run(*args, f"run.max_steps={steps // 2}")
    return whole, sph.repeat(first, f"run.max_steps={steps}", "--restart")


@pytest.mark.parametrize("integrator", ["cheap_rk2", "rk2", "verlet"])
def test_a_blast_continues_to_the_bit(sph, integrator):
    whole, halves = whole_and_halves(sph, *BLAST, *TILED, f"run.integrator={integrator}")
    sph.command("compare", halves.snapshots[-1], whole.snapshots[-1])
    assert list(halves.history["step"]) == list(range(1, 41))
    assert_same_run(halves, whole)


@pytest.mark.parametrize("switch", ["morris_monaghan", "cullen_dehnen"])
@pytest.mark.parametrize("integrator", ["cheap_rk2", "rk2", "verlet"])
def test_a_solid_continues_to_the_bit(sph, integrator, switch):
    whole, halves = whole_and_halves(
        sph, IMPACT, *TILED, f"run.integrator={integrator}", f"hydro.viscosity_switch={switch}"
    )
    with h5py.File(halves.snapshots[1]) as file:
        assert all(file["PartType0"][name][:].any() for name in ("DeviatoricStress", "PlasticStrain", "Damage"))
    assert_same_run(halves, whole)


@pytest.mark.parametrize(
    "options",
    [
        "hydro.scheme=spheral",
        "hydro.smoothing=asph hydro.viscosity=tensor hydro.balsara=true",
        "hydro.smoothing=fixed hydro.density_update=integrate hydro.energy_update=standard",
        "execution.precision=mixed hydro.balsara=true",
        "run.dt_initial=1e-6 run.dt_growth=1.1",
        "execution.backend=emulated",
        "execution.backend=emulated execution.memory=unified",
    ],
)
def test_every_option_continues_to_the_bit(sph, options):
    whole, halves = whole_and_halves(sph, GAS, "execution.accumulate=gather", *options.split(), steps=10)
    assert_same_run(halves, whole)


def test_a_run_of_no_steps_continues(sph):
    first = sph.run(GAS, "run.max_steps=0")
    assert_same_run(sph.repeat(first, "run.max_steps=20", "--restart"), sph.run(GAS))


def test_checkpoints_leave_the_run_alone(sph):
    args = ["inputs/sod.deck", "run.max_steps=60"]
    assert_same_run(sph.run(*args, "output.checkpoint_every=0"), sph.run(*args))


def test_another_back_end_thread_count_or_precision_continues(sph):
    whole = sph.run(GAS, *GATHER, "--threads", 1)
    for other, tolerance in [
        ("--threads=3", 0),
        ("--backend=serial", 1e-10),
        ("--backend=emulated", 1e-10),
        ("execution.accumulate=atomic", 1e-10),
        ("execution.precision=mixed", 1e-3),
    ]:
        first = sph.run(GAS, *GATHER, "--threads", 1, "run.max_steps=10")
        last = sph.repeat(first, "run.max_steps=20", other, "--restart")
        sph.command("compare", last.snapshots[-1], whole.snapshots[-1], "--rtol", tolerance)


@pytest.mark.parametrize("deck", [GAS, IMPACT], ids=["gas", "solid"])
@pytest.mark.parametrize(("before", "after"), [(3, 2), (None, 3), (2, None)])
def test_another_count_of_ranks_continues(sph, mpi, deck, before, after):
    whole = sph.run(deck, *GATHER, "run.max_steps=20")
    first = sph.run(deck, *GATHER, "run.max_steps=10", ranks=before)
    last = sph.repeat(first, "run.max_steps=20", "--restart", ranks=after)
    assert bits(last.checkpoint, "Nodes") == bits(whole.checkpoint, "Nodes")
    assert list(last.history["time"]) == list(whole.history["time"])
    assert last.report["energy_error"] < 1e-13
    assert_series_is_whole(last)


@pytest.mark.parametrize("nodes", ["3,1,1", "4,4,4"], ids=["three_nodes", "corner_of_a_large_box"])
def test_empty_ranks_continue(sph, mpi, nodes):
    args = [GAS, f"region.box.nodes={nodes}", "region.box.hi=1,1,1", "domain.hi=50,50,50"]
    first = sph.run(*args, "run.max_steps=5", ranks=4)
    last = sph.repeat(first, "run.max_steps=10", "--restart", ranks=4)
    sph.command("compare", last.snapshots[-1], sph.run(*args, "run.max_steps=10").snapshots[-1], "--rtol", 1e-12)


TIMED = [GAS, "run.max_steps=1000", "output.interval=0.01", "output.grid=4,4,4"]


def test_a_later_end_time_extends_the_series(sph):
    whole = sph.run(*TIMED, "run.end_time=0.05")
    last = sph.repeat(sph.run(*TIMED, "run.end_time=0.02"), "run.end_time=0.05", "--restart")
    assert_same_run(last, whole)
    assert names(last.folder) == names(whole.folder)
    assert (last.folder / "gas_grid.xmf").read_text() == (whole.folder / "gas_grid.xmf").read_text()


def test_a_finished_run_restarts_to_no_effect(sph):
    first = sph.run(GAS)
    before = {path: path.read_bytes() for path in first.folder.iterdir() if path.name != "report.json"}
    assert "reached max_steps already" in sph.repeat(first, "--restart").stderr
    assert {path: path.read_bytes() for path in first.folder.iterdir() if path.name != "report.json"} == before


def test_an_older_checkpoint_moves_what_followed_it_aside(sph, tmp_path):
    first = sph.run(*TIMED, "run.end_time=0.02")
    older = shutil.copy(first.checkpoint, tmp_path / "older one.hdf5")
    history = history_text(sph.repeat(first, "run.end_time=0.04", "--restart"))
    last = sph.repeat(first, "run.end_time=0.03", f"--restart={older}")
    assert_same_run(last, sph.run(*TIMED, "run.end_time=0.03"))
    later = {f"gas{tag}_000{number}.hdf5" for tag in ("", "_grid") for number in (3, 4)}
    assert names(last.folder / "previous-1") == later | {"gas_restart.hdf5", "history.csv", "report.json"}
    assert (last.folder / "previous-1" / "history.csv").read_text() == history


def test_overwrite_deletes_nothing_from_before_the_checkpoint(sph, tmp_path):
    first = sph.run(GAS, "run.max_steps=10")
    kept = shutil.copy(first.checkpoint, tmp_path)
    (first.folder / "history.csv").unlink()
    sph.repeat(first, "run.max_steps=12", f"--restart={kept}", "--overwrite")
    assert "gas_0000.hdf5" in names(first.folder / "previous-1")


def test_a_checkpoint_of_step_0_does_not_take_another_run_for_its_own(sph):
    start, other = sph.run(GAS, "run.max_steps=0"), sph.run(GAS, "region.box.nodes=5,5,5")
    history = history_text(other)
    last = sph.repeat(other, "region.box.nodes=8,7,6", f"--restart={start.checkpoint}")
    assert (last.folder / "previous-1" / "history.csv").read_text() == history
    assert bits(last.snapshots[0]) == bits(start.snapshots[0])
    assert_same_run(last, sph.run(GAS))


def test_a_restart_that_stops_at_once_leaves_a_checkpoint_in_its_folder(sph):
    first = sph.run(GAS, "run.max_steps=10")
    stopped = sph.run(GAS, "run.wall_time=0", f"--restart={first.checkpoint}")
    assert bits(stopped.checkpoint, "Nodes") == bits(first.checkpoint, "Nodes")


def test_a_restart_that_fails_leaves_no_report_of_the_run_before(sph):
    failed = sph.repeat(sph.run(GAS, "run.max_steps=10"), "run.max_steps=20", "run.dt_min=1", "--restart", status=3)
    assert "report.json" not in names(failed.folder)


def test_a_checkpoint_continues_in_another_folder(sph):
    first = sph.run(GAS, "run.max_steps=10")
    before = {path: path.read_bytes() for path in first.folder.iterdir()}
    other = sph.run(GAS, "material.gas.gamma=1.4")
    last = sph.repeat(other, "material.gas.gamma=5/3", f"--restart={first.checkpoint}")
    assert list(last.history["step"]) == list(range(11, 21))
    assert [path.name for path in last.snapshots] == ["gas_0001.hdf5", "gas_0002.hdf5"]
    assert bits(last.snapshots[-1]) == bits(sph.run(GAS).snapshots[-1])
    assert {"gas_0000.hdf5", "gas_restart.hdf5", "history.csv"} <= names(last.folder / "previous-1")
    assert {path: path.read_bytes() for path in first.folder.iterdir()} == before


def test_a_history_that_was_edited_is_kept_aside(sph):
    first = sph.run(GAS, "run.max_steps=10")
    edited = history_text(first).replace(",", ";")
    (first.folder / "history.csv").write_text(edited)
    last = sph.repeat(first, "run.max_steps=20", "--restart")
    assert "history.csv is missing or was changed" in last.stderr
    assert (last.folder / "previous-1" / "history.csv").read_text() == edited
    assert_series_is_whole(last)


def test_a_snapshot_that_was_due_at_the_checkpoint_is_made_up(sph):
    first = sph.run(GAS, "run.max_steps=10")
    due = first.snapshots[-1]
    expected = due.read_bytes()
    due.rename(due.with_suffix(".hdf5.tmp"))
    assert_series_is_whole(sph.repeat(first, "run.max_steps=20", "--restart"))
    (first.folder / "expected").write_bytes(expected)
    assert (bits(due), time_of(due)) == (bits(first.folder / "expected"), time_of(first.folder / "expected"))


def test_a_restart_needs_no_file_of_initial_nodes(sph, tmp_path):
    start = shutil.copy(sph.run(GAS, "run.max_steps=0").snapshots[0], tmp_path / "start.hdf5")
    deck = "[run]\ndimension = 3\n[domain]\nlo = 0,0,0\nhi = 1,1,1\n[material gas]\neos = gamma_law\ngamma = 1.4\n"
    deck += f"[material other]\neos = isothermal\nsound_speed = 1\n[region all]\nfile = {start}\n"
    whole, first = sph.run(deck, "run.max_steps=6"), sph.run(deck, "run.max_steps=3")
    start.unlink()
    assert_same_run(sph.repeat(first, "run.max_steps=6", "--restart"), whole)


def test_a_timer_that_is_absent_starts_at_0_and_an_unknown_one_is_ignored(sph):
    first = sph.run(IMPACT, "run.max_steps=4")
    with h5py.File(first.checkpoint, "r+") as file:
        for group in ("Run", "Checksums/Run"):
            file[group].move("seconds_force", "seconds_unknown")
    assert sph.repeat(first, "--restart").report["timers"] == first.report["timers"] | {"force": 0}


def test_every_dataset_has_its_crc32(sph):
    with h5py.File(sph.run(IMPACT).checkpoint) as file:
        assert file["RunInfo"].attrs["FormatVersion"] == 2
        assert np.array_equal(file["Nodes/id"], np.arange(288) + 1)
        for group in ("RunInfo", "Run", "Nodes"):
            for name, dataset in file[group].items():
                data = dataset[()] if group == "RunInfo" else dataset[:].tobytes()
                assert file["Checksums"][group][name][0] == zlib.crc32(data), name
