"""Signals, the clock, a full disk, a failed step, and a second run in the same folder."""

import os
import resource
import signal
from pathlib import Path

import h5py
import pytest
from runs import (
    GAS,
    GATHER,
    assert_same_run,
    assert_series_is_whole,
    bits,
    names,
    rows_written,
    time_of,
    wait_until,
)

# In a closed box the gas can go on for as long as a test needs.
ENDLESS = [GAS, *GATHER, "domain.boundary_z=reflect", "run.max_steps=1e9"]
ENDINGS = [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGXCPU]


def assert_continues(sph, stopped, reason):
    steps = stopped.report["steps"]
    assert stopped.report["stop"] == reason
    assert time_of(stopped.snapshots[-1]) == stopped.report["time"]
    last = sph.repeat(stopped, f"run.max_steps={steps + 5}", "run.wall_time=1e9", "--restart")
    assert last.report["stop"] == "max_steps"
    assert list(last.history["step"]) == list(range(1, steps + 6))
    assert bits(last.snapshots[-1]) == bits(sph.run(*ENDLESS, f"run.max_steps={steps + 5}").snapshots[-1])
    assert_series_is_whole(last)


def signalled(sph, number, ranks=None):
    run = sph.prepare(*ENDLESS)
    with sph.started(run, ranks=ranks) as process:
        wait_until(lambda: rows_written(run) >= 3, process)
        process.send_signal(number)
        assert "Add --restart to continue" in process.communicate()[0]
    assert process.returncode == 0
    return run


@pytest.fixture
def hangup():
    """Sets what the program inherits for SIGHUP: at first the default, even if the tests run under nohup."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield lambda action: signal.signal(signal.SIGHUP, action)
    signal.signal(signal.SIGHUP, before)


@pytest.mark.parametrize("number", [*ENDINGS, signal.SIGUSR1, signal.SIGUSR2])
def test_a_signal_stops_the_run_cleanly(sph, hangup, number):
    assert_continues(sph, signalled(sph, number), "signal")


def test_a_run_under_nohup_outlasts_a_hangup(sph, hangup):
    hangup(signal.SIG_IGN)
    run = sph.prepare(*ENDLESS)
    with sph.started(run) as process:
        wait_until(lambda: rows_written(run) >= 3, process)
        process.send_signal(signal.SIGHUP)
        rows = rows_written(run)
        wait_until(lambda: rows_written(run) >= rows + 3, process)
        process.terminate()
        process.communicate()


@pytest.mark.parametrize("number", ENDINGS)
def test_a_signal_ends_a_long_set_up_at_once_and_spares_the_earlier_run(sph, hangup, number):
    earlier = sph.run(GAS, "run.max_steps=1")
    before = {path: path.read_bytes() for path in earlier.folder.iterdir()}
    with sph.started(earlier, "region.box.nodes=64,64,64", "--backend", "serial", "--overwrite") as process:
        next(line for line in process.stdout if line.startswith("output in"))
        process.send_signal(number)
        assert "during set-up" in process.stdout.read()
    assert process.returncode == 128 + number
    assert {path: path.read_bytes() for path in earlier.folder.iterdir()} == before


def test_a_signal_to_the_launcher_stops_all_ranks(sph, mpi):
    assert_continues(sph, signalled(sph, signal.SIGUSR1, ranks=3), "signal")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGXCPU])
def test_a_signal_to_one_rank_stops_all(sph, mpi, number):
    run = sph.prepare(*ENDLESS)
    with sph.started(run, ranks=3) as process:
        wait_until(lambda: rows_written(run) >= 3, process)
        ranks = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        os.kill(int(ranks[-1]), number)
        process.communicate()
    assert process.returncode == 0
    assert_continues(sph, run, "signal")


@pytest.mark.parametrize("ranks", [None, 2])
@pytest.mark.parametrize("seconds", [0, 0.3])
def test_wall_time_stops_the_run_cleanly(sph, request, ranks, seconds):
    if ranks:
        request.getfixturevalue("mpi")
    assert_continues(sph, sph.run(*ENDLESS, f"run.wall_time={seconds}", ranks=ranks), "wall_time")


def test_an_interrupted_run_is_not_held_to_its_norms(sph):
    assert sph.run("inputs/sod.deck", "run.wall_time=0").report["steps"] == 0


def test_a_full_disk_leaves_the_checkpoint_before(sph):
    first = sph.run(GAS, "run.max_steps=10")
    before, limit = first.checkpoint.read_bytes(), first.checkpoint.stat().st_size - 1

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    failed = sph.repeat(first, "run.max_steps=15", "--restart", status=3, preexec_fn=limit_file_size)
    assert "gas_restart.hdf5: File too large" in failed.stderr
    assert not [name for name in names(first.folder) if name.endswith(".tmp")]
    assert first.checkpoint.read_bytes() == before
    assert_same_run(sph.repeat(first, "run.max_steps=20", "--restart"), sph.run(GAS))


@pytest.mark.parametrize(("backend", "ranks"), [("openmp", None), ("emulated", None), ("openmp", 3)])
def test_a_failed_run_leaves_its_last_state(sph, request, backend, ranks):
    if ranks:
        request.getfixturevalue("mpi")
    falling = [GAS, "source.blast.energy=0", "domain.gravity=0,-5,0", "run.max_steps=40"]
    dt_min = 0.7 * sph.run(*falling).history["dt"][0]
    failed = sph.run(*falling, f"run.dt_min={dt_min}", "output.grid=2,2,2", "--backend", backend, status=3, ranks=ranks)
    assert "below dt_min" in failed.stderr
    assert str(failed.snapshots[1]) in failed.stderr
    assert time_of(failed.snapshots[1]) == failed.history["time"][-1]
    with h5py.File(failed.snapshots[1]) as file:
        assert list(file["PartType0/ParticleIDs"]) == list(range(1, 337))
    assert "gas_restart.hdf5" not in names(failed.folder)


def test_a_second_run_in_the_folder_is_refused_and_harms_nothing(sph):
    run = sph.prepare(*ENDLESS, "output.checkpoint_every=0")
    with sph.started(run) as process:
        wait_until(lambda: rows_written(run) >= 3, process)
        process.send_signal(signal.SIGSTOP)
        for args in ([], ["--overwrite"], ["--restart"], ["run.name=other"]):
            assert "another run is writing to" in sph.repeat(run, *args, status=2).stderr
        process.send_signal(signal.SIGCONT)
        process.terminate()
        process.communicate()
    assert_continues(sph, run, "signal")
