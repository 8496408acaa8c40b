"""Holds what a step of stir.deck asks of a GPU, as the emulator counts it, to budgets."""

import os
import sys

import pytest
from conftest import ROOT, Program

sys.path.insert(0, str(ROOT / "scripts"))
from counting.step import WARP_LANES, count_step

pytestmark = pytest.mark.slow

# The instructions of the sm_90 code for a request to memory, rounded up; scripts/gpu-count gives the true total.
SEARCH_INSTRUCTIONS_A_REQUEST = 12


@pytest.fixture(scope="module")
def step(tmp_path_factory):
    return count_step(Program(tmp_path_factory.mktemp("counts")).path, ROOT / "inputs/stir.deck", ["constants.n=48"])


def pair_passes(step):
    passes = [kernel for kernel in step.kernels if kernel.is_pair_pass]
    assert len(passes) == 4
    return passes


def test_the_search_is_cheap(step):
    search = [kernel for kernel in step.kernels if kernel.in_search]
    requests_a_group = sum(kernel.total("requests") for kernel in search) * WARP_LANES / step.nodes
    assert 0 < requests_a_group * SEARCH_INSTRUCTIONS_A_REQUEST < 40_000


def test_pair_passes_keep_their_lanes_busy(step):
    assert min(kernel.lane_use for kernel in pair_passes(step)) >= 0.85


def test_adjacent_doubles_take_8_sectors_and_2_bank_cycles(step):
    (totals,) = (kernel for kernel in step.kernels if kernel.name == "sum_totals")
    assert (totals.a_load("sectors"), totals.a_load("bank_cycles")) == pytest.approx((8, 2))


BUDGETS = {
    "bank cycles a load": (lambda step: max(kernel.a_load("bank_cycles") for kernel in pair_passes(step)), 10),
    "bytes a node": (lambda step: step.other_bytes_a_node, 3000),
    "launches": (lambda step: step.launches, 35),
    "waits": (lambda step: step.events["wait"], 2),
    "allocations": (lambda step: step.events["allocation"], 0),
}


@pytest.mark.parametrize("name", BUDGETS)
def test_a_step_keeps_to_its_budget(step, name):
    measure, most = BUDGETS[name]
    assert measure(step) <= most


def test_a_log_that_cannot_be_written_fails_the_run(sph, tmp_path):
    environment = os.environ | {"SPH_COUNT_LOG": str(tmp_path / "missing" / "log")}
    result = sph.run("inputs/stir.deck", "constants.n=6", "--backend", "emulated", status=3, env=environment)
    assert "cannot write to SPH_COUNT_LOG" in result.stderr
