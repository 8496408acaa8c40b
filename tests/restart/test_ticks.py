"""With individual steps a checkpoint holds the nodes' open books, so a stop between two ticks changes nothing."""

import random
import signal

import pytest
from runs import assert_same_run, bits, rows_written, wait_until
from test_kills import assert_files_are_whole, kill_once

DECKS = {name: f"tests/ticks/decks/{name}.deck" for name in ("blast", "gases", "pool", "plate")}
KILLS = 20


@pytest.mark.parametrize("deck", DECKS)
def test_stopping_between_ticks_changes_no_bit(sph, deck):
    whole = sph.run(DECKS[deck])
    run = sph.prepare(DECKS[deck])
    sph.repeat(run, "run.max_steps=3")
    sph.repeat(run, "run.max_steps=10", "--restart", "--threads", 1)
    run = sph.repeat(run, "--restart")
    assert_same_run(run, whole)
    assert run.report["node_updates"] == whole.report["node_updates"]


def test_a_restart_on_other_ranks_changes_no_bit(sph, mpi):
    run = sph.prepare(DECKS["blast"])
    sph.repeat(run, "run.max_steps=5", ranks=3)
    assert bits(sph.repeat(run, "--restart", ranks=2).snapshots[-1]) == bits(sph.run(DECKS["blast"]).snapshots[-1])


def test_a_signal_changes_no_bit(sph):
    run = sph.prepare(DECKS["plate"], "run.end_time=100")
    with sph.started(run) as process:
        wait_until(lambda: rows_written(run) >= 3, process)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 0
    assert run.report["stop"] == "signal"
    end = f"run.max_steps={run.report['steps'] + 10}"
    assert_same_run(sph.repeat(run, end, "--restart"), sph.run(DECKS["plate"], "run.end_time=100", end))


def test_a_restart_may_not_change_the_kind_of_step(sph):
    run = sph.run(DECKS["blast"], "run.max_steps=3")
    assert "time_steps" in sph.repeat(run, "run.time_steps=global", "--restart", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("deck", ["blast", "plate"])
def test_twenty_kills_change_no_bit(sph, deck):
    chance = random.Random(deck)
    settings = [DECKS[deck], "run.end_time=100", "output.interval=0.03"]
    run = sph.prepare(*settings, "output.checkpoint_every=0")
    for kill in range(KILLS):
        kill_once(sph, run, chance, *(["--restart"] if kill else []))

    end = f"run.max_steps={rows_written(run) + 10}"
    whole = sph.run(*settings, end)
    assert_same_run(sph.repeat(run, end, "--restart"), whole)
    assert_files_are_whole(run, whole)
    assert whole.report["node_updates"] < whole.report["nodes"] * whole.report["steps"] * 0.8


def test_a_short_dt_max_is_kept_and_named(sph):
    run = sph.run(DECKS["gases"], "run.max_steps=3")
    run = sph.repeat(run, "run.max_steps=60", "run.dt_max=3e-5", "run.dt_min=3e-5", "--restart")
    assert set(run.history["dt"][3:]) == {3e-5}
    assert set(run.history["dt_limit"][3:]) == {"dt_max"}
