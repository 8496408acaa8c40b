"""eos = table, with tables of an ideal gas and of Tillotson's basalt."""

import re
from pathlib import Path

import h5py
import numpy as np
import pytest

SOD = (Path(__file__).resolve().parents[2] / "inputs" / "sod.deck").read_text().split("\n[verify]")[0]
BASALT = "tillotson\nrho0 = 2.9\na = 0.5\nb = 1.5\nbulk_a = 0.267\nbulk_b = 0.267\n"
BASALT += "e0 = 4.87\ne_liquid = 0.0472\ne_vapor = 0.182"
IMPACT = """
[run]
dimension = 1
end_time = 0.5
[domain]
lo = -1
hi = 1
boundary = reflect
[material rock]
eos = {eos}
[region all]
nodes = 200
density = 3.3
pressure = 0.06
velocity = -0.1*sign(x)*(abs(x) < 0.5 ? 1 : 2 - 2*abs(x))
"""


def table_lines(densities, energies, state):
    lines = ["# Material made up"] + ["# ..."] * 11 + ["20220714 ", f"{len(densities)} {len(energies)} "]
    lines += [" ".join(f"{value:.17e}" for value in values) for values in (densities, 300 * (energies + 1))]
    return lines + ["{:.17e} {:.17e} {:.17e} 0 ".format(*state(rho, u)) for u in energies for rho in densities]


def ideal_gas(densities=(0, 0.1, 0.3, 0.3, 2, 5), energies=(0, 0.5, 1, 1.2, 10)):
    def state(rho, u):
        return u, 2 / 3 * rho * u, np.sqrt(10 / 9 * u)

    return table_lines(np.array(densities), np.array(energies), state)


def basalt_pressure(rho, u):
    mu = rho / 2.9 - 1
    return (0.5 + 1.5 / (1 + u / (4.87 * (mu + 1) ** 2))) * rho * u + 0.267 * mu + 0.267 * max(mu, 0) ** 2


def basalt_state(rho, u):
    u += 0.001 * rho  # a cold curve, so that an isotherm is no line of one energy
    pressure, step = basalt_pressure(rho, u), 1e-7
    return u, pressure, np.sqrt((basalt_pressure(rho + step, u + step * pressure / rho**2) - pressure) / step)


def sod(sph, tmp_path, lines, *overrides, **options):
    (tmp_path / "gas.txt").write_bytes("\n".join(lines).encode())
    deck = re.sub(r"eos = gamma_law\ngamma = .*", f"eos = table\ntable = {tmp_path}/gas.txt", SOD)
    return sph.run(deck, "constants.n=20", *overrides, **options)


@pytest.mark.parametrize("backend", ["serial", "openmp", "emulated"])
def test_a_table_of_an_ideal_gas_is_that_gas(sph, tmp_path, backend):
    run = sod(sph, tmp_path, ideal_gas(), "--backend", backend)
    assert run.report["warnings"] == []
    sph.command("compare", run.snapshots[-1], sph.run(SOD, "constants.n=20").snapshots[-1], "--rtol", "1e-10")


def test_a_table_of_basalt_converges_on_tillotsons_at_second_order(sph, tmp_path):
    def pressures(eos):
        run = sph.run(IMPACT.format(eos=eos))
        assert run.report["warnings"] == []
        with h5py.File(run.snapshots[-1]) as file:
            return file["PartType0/Pressure"][:]

    exact, errors = pressures(BASALT), []
    for size in (20, 80):
        lines = table_lines(np.linspace(2.6, 5, size), np.linspace(-0.003, 0.04, size), basalt_state)
        (tmp_path / "basalt.txt").write_text("\n".join(lines))
        errors.append(abs(pressures(f"table\ntable = {tmp_path}/basalt.txt") - exact).mean() / exact.mean())
    assert errors[1] < min(1e-3, errors[0] / 8)


def test_a_state_off_the_table_is_clamped_counted_and_warned_of(sph, tmp_path):
    run = sod(sph, tmp_path, ideal_gas(densities=(0.1, 0.5)), "run.max_steps=2")
    with h5py.File(run.snapshots[-1]) as file:
        rho, u, pressure = (file["PartType0"][name][:] for name in ("Density", "InternalEnergy", "Pressure"))
    assert pressure == pytest.approx(2 / 3 * np.minimum(rho, 0.5) * u)
    assert "of the nodes are off their material's table in step 1" in run.stderr
    assert f"up to {np.sum(rho > 0.5)} of the nodes at once were off" in run.stderr


@pytest.mark.parametrize(
    "save",
    [
        lambda lines: ["\ufeff" + lines[0]] + [line + "\r" for line in lines[1:]] + ["", ""],
        lambda lines: [line.lstrip("# ") for line in lines],
        lambda lines: [line.replace("e+", "D+").replace(" ", "\t") for line in lines[13:]],
    ],
    ids=["windows", "bare header", "fortran with no header or date"],
)
def test_a_table_as_others_save_it_is_the_same(sph, tmp_path, save):
    clean, saved = (sod(sph, tmp_path, lines, "run.max_steps=2") for lines in (ideal_gas(), save(ideal_gas())))
    sph.command("compare", saved.snapshots[-1], clean.snapshots[-1])


@pytest.mark.parametrize(
    ("line", "text", "words"),
    [
        (14, "6 1", "two whole numbers"),
        (14, "1e9 1e9", "more than the limit"),
        (15, "0 0.3 0.1 0.3 2 5", "must rise"),
        (15, "0 0.1 0.3 0.3 2 5 6", "more than the 6 values"),
        (20, "1 2 3", "lacks an entropy"),
        (20, "1 2 3 4 5", "this line has more"),
        (20, "0 nan 0 0", "a pressure must be a finite number, but is 'nan'"),
        (20, "0 1,5 0 0", "is '1,5'"),
        (31, "0.1 1 1 0", "the energy must rise"),
        (46, "# lost", "the file ends where an energy should be"),
        (47, "1 1 1 1", "more than the 6 by 5 states"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(sph, tmp_path, line, text, words):
    lines = ideal_gas()
    lines[line - 1 : line] = [text]
    message = sod(sph, tmp_path, lines, status=2).stderr
    assert f"gas.txt:{line}: " in message
    assert words in message


def test_a_state_without_a_sound_speed_takes_that_of_its_pressure(sph, tmp_path):
    lines = table_lines(np.array([0.1, 2]), np.array([0, 9]), lambda rho, u: (u, 2 / 3 * rho * u, -1))
    with h5py.File(sod(sph, tmp_path, lines, "run.max_steps=0").snapshots[0]) as file:
        assert file["PartType0/SoundSpeed"][:] ** 2 == pytest.approx(2 / 3 * file["PartType0/InternalEnergy"][:])


def test_rho0_lets_a_table_limit_the_density(sph, tmp_path):
    run = sod(sph, tmp_path, ideal_gas(), "material.gas.rho0=1", "material.gas.compression_min=0.5", "run.max_steps=1")
    with h5py.File(run.snapshots[-1]) as file:
        assert file["PartType0/Density"][:].min() == 0.5


def test_a_restart_needs_the_same_numbers_wherever_they_are(sph, tmp_path):
    run = sod(sph, tmp_path, ideal_gas(), "run.max_steps=2")
    (tmp_path / "gas.txt").rename(tmp_path / "moved.txt")
    assert "cannot read" in sph.repeat(run, "--restart", status=2).stderr
    sph.repeat(run, f"material.gas.table={tmp_path}/moved.txt", "run.max_steps=4", "--restart")
    (tmp_path / "gas.txt").write_text("\n".join(ideal_gas(energies=(0, 9))))
    assert "a restart cannot change this" in sph.repeat(run, "run.max_steps=6", "--restart", status=2).stderr
