"""What a tick asks of a GPU, as the emulator counts it."""

import sys

import pytest
from conftest import ROOT

sys.path.insert(0, str(ROOT / "scripts"))
from counting.step import WARP_LANES, count_step


@pytest.mark.slow
def test_lanes_stay_full_when_a_tenth_of_the_nodes_close(sph):
    tick = count_step(sph.path, ROOT / "inputs/blast.deck", ["constants.n=32", "source.blast.radius=0.25"])
    density, gradient, kick = (kernel for kernel in tick.kernels if kernel.is_pair_pass)
    assert 0.05 < density.warps * WARP_LANES / tick.nodes < 0.15
    assert min(density.lane_use, gradient.lane_use) >= 0.85
    # It also has the fringe: as many rows again, half as long at most, and with half of their lanes idle.
    assert kick.lane_use >= (1 + 1 / 4) / (1 / 0.85 + 1 / 2)
