"""Individual steps give one answer on any threads, ranks and back end."""

import pytest
from tick_decks import DECKS, bits

SHORT = "run.max_steps=20"


@pytest.mark.parametrize("deck", DECKS)
def test_threads_change_no_bit(sph, deck):
    alone, *others = (bits(sph.run(DECKS[deck], SHORT, "--threads", threads)) for threads in (1, 2, 7))
    assert others == [alone, alone]


@pytest.mark.parametrize("deck", DECKS)
def test_back_ends_agree(sph, deck):
    reference, *others = (sph.run(DECKS[deck], SHORT, "--backend", name) for name in ("serial", "openmp", "emulated"))
    for other in others:
        assert other.report["node_updates"] == reference.report["node_updates"]
        sph.command("compare", other.snapshots[-1], reference.snapshots[-1], "--rtol", "1e-10")


@pytest.mark.slow
@pytest.mark.parametrize("deck", DECKS)
def test_ranks_change_no_bit(sph, mpi, deck):
    alone = bits(sph.run(DECKS[deck], "output.times=0.01"))
    for ranks in (2, 3, 4):
        assert bits(sph.run(DECKS[deck], "output.times=0.01", ranks=ranks)) == alone, ranks


@pytest.mark.parametrize("option", ["execution.backend=emulated", "execution.precision=mixed"])
def test_ranks_change_no_bit_on_a_device_or_in_floats(sph, mpi, option):
    alone, shared = (bits(sph.run(DECKS["blast"], SHORT, option, ranks=ranks)) for ranks in (None, 3))
    assert shared == alone


@pytest.mark.slow
def test_ranks_share_the_nodes_that_close(sph, mpi):
    """In even shares of the nodes, one rank would have the whole blast: an imbalance of 4."""
    blast = ["inputs/blast.deck", "constants.n=32", "source.blast.center=0.25,0.25,0.25", "run.end_time=0.005"]
    assert sph.run(*blast, "verify.energy_error=1e-12", ranks=4).report["pair_imbalance"] < 2
