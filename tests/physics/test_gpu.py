"""The device checks on a real GPU. Without one, all are skipped."""

import pytest
from device_checks import DeviceChecks, uniform_gas, unusable_reason


@pytest.fixture(params=["cuda", "hip"])
def backend(request, sph, gpus):
    if reason := unusable_reason(sph, request.param):
        pytest.skip(f"{request.param}: {reason}")
    return request.param


class TestGpu(DeviceChecks):
    pass


def test_a_run_that_names_no_back_end_takes_a_gpu(sph, backend):
    assert sph.run(uniform_gas(2, 8)).report["backend"] in ("cuda", backend)


@pytest.mark.usefixtures("mpi")
def test_a_rank_that_sees_no_gpu_ends_every_rank_with_the_reason(sph, backend):
    run = sph.prepare(uniform_gas(2, 8))
    blind_rank = [":", "-n", 1, "env", "CUDA_VISIBLE_DEVICES=-1", "HIP_VISIBLE_DEVICES=-1", sph.path, *run.arguments]
    message = sph.repeat(run, *blind_rank, ranks=1, status=2).stderr
    assert "rank 1 has openmp" in message
    assert f"the {backend} back end is not usable" in message
