"""Regression: each deck in decks/ still ends in the state stored in snapshots/.

The stored snapshots are the program's own output, so they show change, not correctness. After adding a deck, or a
change that is meant to move the answer, store them anew:

    SPH_STORE_SNAPSHOTS=1 scripts/test -R regression
"""

import os
import shutil
from pathlib import Path

import h5py
import pytest

HERE = Path(__file__).resolve().parent
DECKS = sorted((HERE / "decks").glob("*.deck"))
RELEASED_TIMERS = "decompose ghosts sort search density switch time_step gradient force energy advance totals".split()


def assert_agrees(sph, snapshot, stored):
    """In every stored dataset; the program may have gained others."""
    with h5py.File(stored) as file:
        sph.command("compare", snapshot, stored, "--rtol", "1e-10", "--fields", ",".join(file["PartType0"]))


@pytest.mark.parametrize("backend", ["serial", "openmp"])
@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.stem)
def test_a_deck_ends_in_its_stored_state(sph, deck, backend):
    stored = HERE / "snapshots" / f"{deck.stem}.hdf5"
    final = sph.run(deck, "--backend", backend).snapshots[-1]
    if backend == "serial" and os.environ.get("SPH_STORE_SNAPSHOTS") == "1":
        shutil.copyfile(final, stored)
    assert_agrees(sph, final, stored)


@pytest.mark.parametrize("version", ["1", "2"])
def test_files_of_each_format_version_still_open(sph, version):
    """The stored checkpoint is of step 4, and the stored snapshot of step 8."""
    folder = HERE / "formats" / version
    final = sph.run(folder / "plate.deck", f"--restart={folder / 'checkpoint.hdf5'}")
    assert list(final.history["step"]) == [5, 6, 7, 8]
    assert ("continues as it began, with strain_rate = gradient" in str(final.report["warnings"])) == (version == "1")
    assert_agrees(sph, final.snapshots[-1], folder / "snapshot.hdf5")
    assert len(sph.command("export", folder / "snapshot.hdf5").stdout.splitlines()) == 2 + 25


@pytest.mark.parametrize("version", ["1", "2"])
def test_the_report_keeps_each_stored_timer_under_its_name(sph, version):
    folder = HERE / "formats" / version
    with h5py.File(folder / "checkpoint.hdf5") as file:
        run = file["Run"]
        stored = run["phase_seconds"][:] if version == "1" else [run[f"seconds_{key}"][0] for key in RELEASED_TIMERS]
    timers = sph.run(folder / "plate.deck", f"--restart={folder / 'checkpoint.hdf5'}", "run.max_steps=4").report[
        "timers"
    ]
    assert [timers[key] for key in RELEASED_TIMERS] == pytest.approx(stored, rel=1e-12, abs=0)


def test_a_history_without_the_work_goes_on_with_its_own_columns(sph):
    """The stored folder is that of a run stopped at step 4."""
    stored = HERE / "formats" / "1"
    run = sph.prepare(stored / "plate.deck")
    shutil.copytree(stored / "folder", run.folder)
    sph.repeat(run, "run.max_steps=6", "--restart")
    history = sph.repeat(run, "--restart").history
    assert list(history["step"]) == list(range(1, 9))
    assert list(history) == list(sph.run(stored / "plate.deck").history)[:-2]
