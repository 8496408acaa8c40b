"""Johnson and Cook's failure strain, in a plate that is made to shear at a steady rate."""

import h5py
import numpy as np
import pytest

SHEAR = """
[constants]
squeeze = 0
[run]
dimension = 2
end_time = 0.06
dt_max = 0.0002
[domain]
lo = 0, 0
hi = 1, 1
boundary_x = periodic
[material metal]
eos = murnaghan
rho0 = 1
bulk_modulus = 1000
exponent = 1
strength = constant
shear_modulus = 1000
yield_stress = 1
damage = johnson_cook
jc_d1 = 0.01
jc_d2 = 0.01
jc_d3 = -1
[region plate]
nodes = 6, 12
density = 1 + squeeze/1000
energy = 0
velocity = y, 0
fixed_velocity = true
[output]
interval = 0.01
"""
RATE, ELASTIC = 1 / np.sqrt(3), 1 / 3000  # of the equivalent strain, and its value at yield
WARM = "strength=johnson_cook jc_b=0 jc_n=1 jc_c=0 jc_m=50 jc_rate=0.1 specific_heat=1 melt_temperature=500"
WARM_AND_FAST = [f"material.metal.{key}" for key in f"{WARM} jc_d4=0.1 jc_d5=0.4".split()] + ["region.plate.energy=100"]


def middle(snapshot, name):
    with h5py.File(snapshot) as file:
        return file["PartType0"][name][:][abs(file["PartType0/Coordinates"][:, 1] - 0.5) < 0.1]


@pytest.mark.parametrize(
    ("options", "failure_strain"),
    [
        ([], 0.02),
        (["constants.squeeze=0.7"], 0.01 + 0.01 * np.exp(0.7)),
        (["constants.squeeze=-3", "--backend=emulated"], 0.01 + 0.01 * np.exp(-1.5)),
        (["execution.precision=mixed", "run.time_steps=individual"], 0.02),
        (WARM_AND_FAST, 0.02 * (1 + 0.1 * np.log(RATE / 0.1)) * (1 + 0.4 * 0.5)),
    ],
)
def test_a_metal_is_whole_until_its_failure_strain(sph, options, failure_strain):
    for number, snapshot in enumerate(sph.run(SHEAR, *options).snapshots[1:], 1):
        used = (0.01 * number * RATE - ELASTIC) / failure_strain
        # A step is 2% of the time to the first snapshot.
        assert middle(snapshot, "FailureFraction") == pytest.approx(min(used, 1), rel=0.02)
        assert set(middle(snapshot, "Damage")) == {used > 1}
        assert middle(snapshot, "DeviatoricStress")[:, 1] == pytest.approx((used < 1) / np.sqrt(3), abs=0.01)


def test_a_restart_and_a_file_keep_the_strain_that_is_used(sph):
    whole = sph.run(SHEAR, "run.end_time=0.04", "--threads", 1)
    resumed = sph.repeat(sph.run(SHEAR, "run.end_time=0.02", "--threads", 3), "run.end_time=0.04", "--restart")
    sph.command("compare", whole.snapshots[-1], resumed.snapshots[-1])
    copy = sph.run(SHEAR.split("[region")[0] + f"[region copy]\nfile = {whole.snapshots[2]}\n", "run.max_steps=0")
    sph.command("compare", copy.snapshots[0], whole.snapshots[2], "--fields", "FailureFraction", "--atol", "Time=1")


@pytest.mark.parametrize("key", ["jc_d3=3", "jc_d4=0.1", "weibull_k=1"])
def test_a_key_of_another_model_or_sign_is_refused(sph, key):
    assert key.split("=")[0] in sph.run(SHEAR, f"material.metal.{key}", status=2).stderr
