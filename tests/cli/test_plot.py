"""scripts/plot, and the exact solution that a run saves for it."""

import json
import subprocess
import sys
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import h5py
import numpy as np
import pytest

pytest.importorskip("matplotlib")
Image = pytest.importorskip("PIL.Image")

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "plot"
plot = SimpleNamespace(**run_path(str(SCRIPT)))

NOH = """
[run]
dimension = 1
end_time = 0.3
[domain]
lo = 1
hi = 2
boundary_x = reflect, open
[material gas]
eos = gamma_law
gamma = 5/3
[region gas]
nodes = 40
density = 1
pressure = 0
velocity = -1
[verify]
solution = noh
ambient_density = 1
inflow_speed = 1
center = 1
"""


def shear(dimension):
    """A lattice that is finer along x, with a velocity that is linear in the position."""

    def vector(*components):
        return ", ".join(map(str, components[:dimension]))

    return f"""
[run]
dimension = {dimension}
max_steps = 1
[domain]
lo = {vector(0, 0, 0)}
hi = {vector(1, 1, 1)}
boundary_x = periodic
[material gas]
eos = gamma_law
gamma = 5/3
[region gas]
nodes = {vector(16, 10, 10)}
density = 1
pressure = 1
velocity = {vector("y + 2*z", 0, 0)}
[hydro]
smoothing = asph
[verify]
velocity = {vector("y + 2*z", 0, 0)}
"""


def draw(*args, status=0):
    done = subprocess.run([sys.executable, SCRIPT, *map(str, args)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def options(**chosen):
    return SimpleNamespace(**{"fields": None, "along": None, "center": None, "slice": None, "pixels": 40} | chosen)


def test_a_profile_shows_the_nodes_and_nohs_solution(sph):
    result = sph.run(NOH, "--threads", 1)
    first, last = map(plot.Snapshot, result.snapshots)
    nodes, exact = plot.draw_profiles(last, options(fields=["density"]), {}).axes[0].lines
    assert sorted(nodes.get_xdata()) == pytest.approx(sorted(last.read("Coordinates")[:, 0] - 1))
    np.testing.assert_allclose(exact.get_ydata(), np.where(exact.get_xdata() < 0.3 / 3, 4, 1))
    assert exact.get_xdata().max() == pytest.approx(nodes.get_xdata().max())
    assert len(plot.draw_profiles(first, options(), {}).axes[0].lines) == 1  # the solution is for the last time

    sph.command(result.folder.with_name("test.deck"), "--output", result.folder, "output.snapshots=off")
    assert not (result.folder / "exact.json").exists()
    assert json.loads((result.folder / "previous-1" / "exact.json").read_text())["time"] == 0.3


def test_a_profile_shows_an_expression(sph):
    last = plot.Snapshot(sph.run(shear(2), "--threads", 1).snapshots[-1])
    _, exact = plot.draw_profiles(last, options(fields=["velocity:x"], along="y"), {}).axes[0].lines
    np.testing.assert_allclose(exact.get_ydata(), exact.get_xdata())


@pytest.mark.parametrize(("dimension", "level"), [(2, 0), (3, 0.45)])
def test_a_map_of_a_linear_field_is_linear(sph, dimension, level):
    first = plot.Snapshot(sph.run(shear(dimension), "--threads", 1).snapshots[0])
    figure = plot.draw_maps(first, options(fields=["velocity:x"], slice=(2, level)), {})
    image, y = figure.axes[0].images[0].get_array(), (np.arange(40) + 0.5) / 40
    assert abs(image - (y[:, None] + 2 * level))[14:26].max() < 0.1 / 10  # a tenth of the step between rows


def test_a_map_paints_a_nodes_ellipse(sph):
    lone = "region.gas.nodes=1,1", "domain.boundary_x=open", "hydro.kernel=cubic"
    path = sph.run(shear(2), *lone, "--threads", 1).snapshots[0]
    with h5py.File(path, "r+") as file:
        file["PartType0/HTensor"][0] = 11, 7, 0, 9, 0, 0
    image = plot.draw_maps(plot.Snapshot(path), options(), {}).axes[0].images[0].get_array()
    x, y = np.meshgrid(*[(np.arange(40) + 0.5) / 40 - 0.5] * 2)
    np.testing.assert_array_equal(~image.mask, np.hypot(11 * x + 7 * y, 7 * x + 9 * y) < 2)


def test_tensors_by_component_and_von_mises_value():
    frame, tension_and_shear = plot.Frame("x", np.zeros(3), 3, np.zeros(3)), np.array([[5.0, 0, 0, 0, 2, 0]])
    assert frame.scalar(tension_and_shear, "yz", None)[0] == [2]
    assert frame.scalar(tension_and_shear, "", None)[0] == pytest.approx([np.sqrt(5**2 + 3 * 2**2)])


def test_a_folder_alone_gives_pictures_and_a_series_an_animation(sph):
    folder = sph.run(shear(2), "run.name=a$_b$", "output.grid=4,4", "--threads", 1).folder
    assert draw(folder).stdout.splitlines() == [str(folder / f"{kind}.png") for kind in ("profile", "map", "energy")]
    draw(folder, "--map", "--animate", "--fields", "HTensor:xx", "--pixels", 20, "-o", folder / "new" / "film.gif")
    with Image.open(folder / "new" / "film.gif") as film:
        assert film.n_frames == 2


def test_a_wrong_request_is_named(sph):
    folder = sph.run(NOH, "run.max_steps=1", "--threads", 1).folder
    assert "no field 'heat'; it has Coordinates" in draw(folder, "--fields", "heat", status=2).stderr
    with pytest.raises(plot.BadInput, match="2-D or 3-D"):
        plot.draw_maps(plot.find_snapshots([folder])[0], options(), {})


def test_points_are_the_nodes_at_one_size(sph):
    result = sph.run(shear(3), "--threads", 1)
    first = plot.Snapshot(result.snapshots[0])
    (dots,) = plot.draw_points(first, options(fields=["velocity:x"]), {}).axes[0].collections
    assert (len(dots.get_offsets()), len(dots.get_sizes())) == (16 * 10 * 10, 1)
    (dots,) = plot.draw_points(first, options(fields=["velocity:x"], slice=(1, 0.45)), {}).axes[0].collections
    assert len(dots.get_offsets()) == 16 * 10
    np.testing.assert_allclose(dots.get_array(), 0.45 + 2 * dots.get_offsets()[:, 1])
    side = plot.draw_points(first, options(slice=plot.plane_option("y")), {}).axes[0]
    assert (len(side.collections[0].get_offsets()), side.get_ylabel()) == (16 * 10 * 10, "z")
    assert draw(result.folder, "--points", "--animate").stdout == f"{result.folder / 'points.gif'}\n"


def test_the_energy_plot_counts_the_work_of_gravity(sph):
    result = sph.run(NOH, "domain.gravity=-3", "--threads", 1)
    energies, error = plot.draw_energy(result.folder).axes
    *_, total, less_work = (line.get_ydata() for line in energies.lines)
    assert total[-1] > 1
    np.testing.assert_allclose(less_work, 0.5, rtol=1e-12)
    assert error.lines[0].get_ydata()[-1] == result.report["energy_error"]


def test_a_history_without_the_work_is_drawn():
    energies, change = plot.draw_energy(SCRIPT.parents[1] / "tests/regression/formats/1/folder").axes
    assert (len(energies.lines), change.get_ylabel()) == (3, "relative change of the total")
