"""The device checks on the emulator, and what happens where there is no GPU."""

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
