"""Gravity gives one answer on any threads, ranks and back end, and across a restart."""

import pytest
from bodies import BALL, bits

COMMON = [
    "constants.n=18",
    "run.max_steps=8",
    "gravity.point_mass=0.1",
    "gravity.point_softening=0.02",
    "run.damping_time=3",
]
each_step = pytest.mark.parametrize("steps", ["run.time_steps=global", "run.time_steps=individual"])


@each_step
def test_threads_and_a_restart_change_no_bit(sph, steps):
    alone, *others = (sph.run(BALL, *COMMON, steps, "--threads", threads) for threads in (1, 2, 7))
    others.append(sph.repeat(sph.run(BALL, *COMMON, steps, "run.max_steps=5"), "run.max_steps=8", "--restart"))
    assert all(bits(other) == bits(alone) for other in others)
    assert others[-1].history["potential_energy"] == pytest.approx(alone.history["potential_energy"], rel=1e-12)
    assert (alone.report["node_updates"] < 6 * alone.report["nodes"]) == ("individual" in steps)


@pytest.mark.slow
@each_step
def test_ranks_change_no_bit(sph, mpi, steps):
    alone = bits(sph.run(BALL, *COMMON, steps))
    for ranks in (2, 3, 4):
        assert bits(sph.run(BALL, *COMMON, steps, ranks=ranks)) == alone, ranks


def test_nor_do_ranks_that_outnumber_the_nodes_on_a_device(sph, mpi):
    few = ["region.ball.nodes=2,1,1", "run.dt_max=0.1", "run.max_steps=2", "--backend", "emulated"]
    assert bits(sph.run(BALL, *few, ranks=3)) == bits(sph.run(BALL, *few))


@each_step
@pytest.mark.parametrize(("tolerance", "agreement"), [(1e-3, 1e-4), (1e-7, 1e-10)])
def test_back_ends_agree_as_far_as_the_walks_precision(sph, steps, tolerance, agreement):
    options = [*COMMON, steps, "constants.n=12", "run.max_steps=4", f"gravity.tolerance={tolerance}", "--backend"]
    reference, *others = (sph.run(BALL, *options, name).snapshots[-1] for name in ("serial", "openmp", "emulated"))
    for other in others:
        sph.command("compare", other, reference, "--rtol", agreement)


def test_a_restart_keeps_the_gravity_and_may_end_the_damping(sph):
    falling, plain = (
        sph.run(BALL, "run.max_steps=2", "run.damping_time=1"),
        BALL.replace("[gravity]\nconstant = 0.7\n", ""),
    )
    assert (
        "constant in [gravity]: a restart cannot"
        in sph.repeat(falling, "gravity.constant=1", "--restart", status=2).stderr
    )
    assert "0 [gravity] sections" in sph.run(plain, f"--restart={falling.checkpoint}", status=2).stderr
    assert "1 [gravity] sections" in sph.run(BALL, f"--restart={sph.run(plain).checkpoint}", status=2).stderr
    work = sph.run(BALL, "run.max_steps=5", f"--restart={falling.checkpoint}").history["external_work"]
    assert set(work) == {falling.history["external_work"][-1]}
