"""The device checks on the emulator, and what happens where there is no GPU."""

import os

import pytest
from device_checks import DeviceChecks, uniform_gas, unusable_reason


@pytest.fixture
def backend():
    return "emulated"


class TestEmulated(DeviceChecks):
    pass


@pytest.mark.parametrize("gpu", ["cuda", "hip"])
def test_a_gpu_back_end_without_a_device_exits_2_with_the_reason(sph, gpu):
    result = sph.run(uniform_gas(2, 8), "--backend", gpu, status=2)
    assert f"the {gpu} back end is not usable: {unusable_reason(sph, gpu)}" in result.stderr
    assert not result.folder.exists()


@pytest.mark.parametrize("deck", ["noh_3d", "sedov"])
def test_a_step_whose_lists_outgrow_their_room_is_opened_again(sph, tmp_path, deck):
    args = [f"inputs/{deck}.deck", "constants.n=10", "run.max_steps=12"]
    log = tmp_path / "log"
    result = sph.run(*args, "--backend", "emulated", env=os.environ | {"SPH_COUNT_LOG": str(log)})
    steps = log.read_text().split('"name": "totals"')[1:]
    assert any(step.count('"name": "search"') == 2 for step in steps)
    sph.command("compare", result.snapshots[-1], sph.run(*args, "--backend", "serial").snapshots[-1], "--rtol", "1e-10")
