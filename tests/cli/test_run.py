"""The nodes that a deck gives, when a run writes, and what it leaves in its folder."""

import os
import re
import resource

import h5py
import numpy as np
import pytest

SOD = """\
[run]
dimension = 1
end_time = 0.15
[domain]
lo = 0
hi = 1
boundary = reflect
[material gas]
eos = gamma_law
gamma = 1.4
[region tube]
nodes = 100
density = x < 0.5 ? 1 : 0.125
pressure = x < 0.5 ? 1 : 0.1
"""

SQUARE = """\
[run]
dimension = 2
max_steps = 0
[domain]
lo = 0, 0
hi = 1, 1
[hydro]
density_update = integrate
[material gas]
eos = gamma_law
gamma = 1.5
[region square]
nodes = 10, 10
density = 1 + x
energy = 0
"""


def first_nodes(result):
    with h5py.File(result.snapshots[0]) as file:
        return {name: field[:] for name, field in file["PartType0"].items()}


def snapshot_times(result):
    times = []
    for path in result.snapshots:
        with h5py.File(path) as file:
            times.append(file["Header"].attrs["Time"][0])
    return times


def centres(count, lo=0, hi=1):
    along = lo + (np.arange(count) + 0.5) * (hi - lo) / count
    return np.array([(x, y, 0) for y in along for x in along])


def names(folder):
    return {path.name for path in folder.iterdir()}


def test_a_lattice_takes_its_values_at_the_cell_centres(sph):
    nodes = first_nodes(sph.run(SQUARE.replace("energy = 0", "pressure = r\nvelocity = y, -x")))
    x, y, z = centres(10).T
    np.testing.assert_array_equal(nodes["ParticleIDs"], np.arange(1, 101))
    np.testing.assert_allclose(nodes["Coordinates"], centres(10), rtol=1e-14)
    np.testing.assert_allclose(nodes["Masses"], (1 + x) / 100, rtol=1e-14)
    np.testing.assert_allclose(nodes["Velocities"], np.stack([y, -x, z], axis=1), rtol=1e-14)
    np.testing.assert_allclose(nodes["InternalEnergy"], np.hypot(x, y) / (0.5 * (1 + x)), rtol=1e-14)


def test_conditions_on_the_coordinates_have_their_usual_value(sph):
    energy = "2 * (x > 0.2 && x < 0.5 || y > 0.7 && abs(x) ? 3 - 2*x : 1 - y^2) + (2 - x)/4 - -y"
    nodes = first_nodes(sph.run(SQUARE, f"region.square.energy={energy}"))
    x, y, _ = centres(10).T
    expected = 2 * np.where((x > 0.2) & (x < 0.5) | (y > 0.7), 3 - 2 * x, 1 - y**2) + (2 - x) / 4 + y
    np.testing.assert_allclose(nodes["InternalEnergy"], expected, rtol=1e-14)


def test_a_later_region_takes_the_space_that_it_fills(sph):
    disc = "[material other]\neos = gamma_law\ngamma = 2\n[region disc]\nmaterial = other\n"
    disc += "lo = 0, 0\nhi = 0.5, 0.5\nnodes = 8, 8\nwhere = r < 0.6\ndensity = 1\nenergy = 1\n"
    nodes = first_nodes(sph.run(SQUARE + disc, "region.square.material=gas"))
    outer = [point for point in centres(10) if max(point) > 0.5 or np.linalg.norm(point) > 0.6]
    inner = [point for point in centres(8, hi=0.5) if np.linalg.norm(point) < 0.6]
    np.testing.assert_allclose(nodes["Coordinates"], outer + inner, rtol=1e-14)
    np.testing.assert_array_equal(nodes["MaterialID"], [0] * len(outer) + [1] * len(inner))
    np.testing.assert_array_equal(nodes["ParticleIDs"], np.arange(len(outer + inner)) + 1)


@pytest.mark.parametrize(
    ("boundary", "center", "radius", "count"),
    [
        ("open", "0.5, 0.5", 0.2, 12),
        ("open", "0.35, 0.35", 0.1, 5),
        ("reflect", "0, 0", 0.2, 3),
        ("periodic", "0, 0", 0.2, 12),
    ],
)
def test_a_source_shares_its_energy_by_mass_before_the_jitter(sph, boundary, center, radius, count):
    source = f"jitter = 0.4\n[source heat]\nenergy = 3\ncenter = {center}\nradius = {radius}\n"
    nodes = first_nodes(sph.run(SQUARE + source, f"domain.boundary={boundary}"))
    heated = nodes["InternalEnergy"] > 0
    assert heated.sum() == count
    np.testing.assert_allclose(nodes["InternalEnergy"][heated], 3 / nodes["Masses"][heated].sum(), rtol=1e-14)


def test_jitter_depends_on_the_seed_and_the_cell_alone(sph):
    def positions(*overrides):
        return first_nodes(sph.run(SQUARE, "region.square.jitter=0.3", *overrides))["Coordinates"]

    whole = positions()
    moves = (whole - centres(10))[:, :2] / 0.03
    assert -1 <= moves.min() < -0.9
    assert 0.9 < moves.max() <= 1
    assert abs(np.corrcoef(moves.T)[0, 1]) < 0.3
    np.testing.assert_array_equal(positions("region.square.where=y > 0.5"), whole[50:])
    assert (positions("region.square.seed=7") != whole)[:, :2].all()


@pytest.mark.parametrize("boundary", ["reflect", "periodic"])
def test_jitter_keeps_nodes_within_closed_faces(sph, boundary):
    nodes = first_nodes(sph.run(SQUARE, "region.square.jitter=1", f"domain.boundary={boundary}"))
    assert nodes["Coordinates"][:, :2].min() > 0
    assert nodes["Coordinates"].max() < 1


@pytest.mark.parametrize(
    ("overrides", "times"),
    [
        ([], [0, 0.15]),
        (["output.times=0.1, 0.1 + 1e-9, 0.15"], [0, 0.1, 0.1 + 1e-9, 0.15]),
        (["output.times=0, 0.05"], [0, 0.05, 0.15]),
        (["output.interval=0.1", "run.end_time=0.3"], [0, 0.1, 0.2, 0.3]),
        (["output.interval=0.3", "run.end_time=0.9"], [0, 0.3, 0.6, 0.9]),
        (["output.interval=0.01"], [0.01 * k for k in range(15)] + [0.15]),
        (["output.interval=1"], [0, 0.15]),
        (["run.end_time=0"], [0]),
    ],
)
def test_snapshots_land_exactly_on_the_output_times(sph, overrides, times):
    assert snapshot_times(sph.run(SOD, *overrides)) == times


def test_an_output_time_past_the_end_is_warned_of(sph):
    result = sph.run(SOD, "output.times=0.1, 0.2")
    assert snapshot_times(result) == [0, 0.1, 0.15]
    assert "warning" in result.stderr


def test_a_tiny_step_to_an_output_time_leaves_the_next_step_alone(sph):
    history = sph.run(SOD, "output.times=0.1, 0.1 + 1e-9", "run.dt_min=1e-6").history
    tiny = history["dt"].argmin()
    assert history["dt"][tiny] == pytest.approx(1e-9, rel=1e-6)
    assert history["dt"][tiny + 1] == pytest.approx(history["dt"][tiny - 2], rel=0.1)


def test_a_run_without_snapshots_takes_the_same_steps(sph):
    written, timed = (sph.run(SOD, "output.interval=0.04", f"output.snapshots={flag}") for flag in ("on", "off"))
    assert names(timed.folder) == {"history.csv", "report.json"}
    assert (timed.folder / "history.csv").read_text() == (written.folder / "history.csv").read_text()


def test_the_history_and_the_report_describe_the_run(sph):
    result = sph.run(SOD, "run.max_steps=7", "--threads", 2, "execution.accumulate=gather")
    history, report = result.history, result.report
    np.testing.assert_array_equal(history["step"], np.arange(1, 8))
    np.testing.assert_allclose(np.cumsum(history["dt"]), history["time"], rtol=1e-14)
    np.testing.assert_allclose(history["total_energy"], (0.5 * 1 + 0.5 * 0.1) / 0.4, rtol=1e-13)
    assert snapshot_times(result) == [0, report["time"]] == [0, history["time"][-1]]
    expected = {"nodes": 100, "steps": 7, "backend": "openmp", "threads": 2, "ranks": 1, "accumulate": "gather"}
    assert {key: report[key] for key in expected} == expected
    assert sum(report["timers"].values()) == pytest.approx(report["loop_seconds"])
    assert report["updates_per_second"] == pytest.approx(700 / report["loop_seconds"])
    assert "updates per second" in result.stdout
    assert "\x1b" not in result.stdout


def test_a_run_that_drops_to_the_cpu_notes_why(sph):
    unusable = re.findall(r"^ +(cuda|hip) +not usable: (.+)$", sph.command("info").stdout, re.MULTILINE)
    assert len(unusable) == 2, "conftest.py hides every GPU"
    notes = [f"note: the {gpu} back end is not usable: {why}" for gpu, why in unusable if "built without" not in why]
    result = sph.run(SOD, "run.max_steps=1")
    assert re.findall("^note: .*", result.stdout, re.MULTILINE) == notes
    assert (result.report["backend"], result.report["warnings"], result.stderr) == ("openmp", [], "")
    assert "note:" not in sph.run(SOD, "run.max_steps=1", "--backend", "openmp").stdout


def test_quiet_prints_nothing(sph):
    result = sph.run(SOD, "--quiet")
    assert result.stdout + result.stderr == ""


@pytest.fixture
def rerun(sph, tmp_path):
    """Runs one deck again and again into the default folder, output/my sod."""
    (tmp_path / "my sod.deck").write_text(SOD)
    return lambda *args, **options: sph.command("my sod.deck", "run.end_time=0.01", *args, **options)


RUN_FILES = {"my sod_0000.hdf5", "my sod_0001.hdf5", "my sod_restart.hdf5", "my sod.xmf"}
RUN_FILES |= {"history.csv", "report.json"}
USER_FILES = {"notes.txt", "my sod_0001.hdf5.keep", "my sod_best.hdf5", "my sod_2_0000.hdf5", "other.xmf"}


def test_an_earlier_run_moves_aside_or_is_deleted_and_other_files_stay(rerun, tmp_path):
    folder = tmp_path / "output" / "my sod"
    rerun("output.interval=0.005")
    history = (folder / "history.csv").read_text()
    for name in USER_FILES:
        (folder / name).touch()

    rerun()
    rerun("output.interval=0.002")
    rerun("--overwrite")
    assert names(folder) == RUN_FILES | USER_FILES | {"previous-1", "previous-2"}
    assert names(folder / "previous-1") == RUN_FILES | {"my sod_0002.hdf5"}
    assert names(folder / "previous-2") == RUN_FILES
    assert (folder / "previous-1" / "history.csv").read_text() == history


def test_an_earlier_run_of_another_name_moves_whole(rerun, tmp_path):
    rerun("--output", "a/b")
    rerun("--output", "a/b/", "run.name=next")
    assert names(tmp_path / "a" / "b" / "previous-1") == RUN_FILES


def test_a_check_or_a_wrong_deck_leaves_the_earlier_run(rerun, tmp_path):
    rerun()
    rerun("--overwrite", "--check")
    rerun("--overwrite", "region.tube.velocity=sqrt(x - 0.5)", status=2)
    assert names(tmp_path / "output" / "my sod") == RUN_FILES


def test_a_file_in_place_of_the_folder_is_refused(rerun, tmp_path):
    assert "Not a directory" in rerun("--output", "my sod.deck", status=2).stderr
    assert (tmp_path / "my sod.deck").read_text() == SOD


@pytest.mark.parametrize("speed", [1e12, 1e30, -1e100])
def test_a_node_that_cannot_be_brought_back_to_the_box_fails_the_run(sph, speed):
    gas = ["domain.boundary=periodic", "region.tube.density=1", "region.tube.pressure=1", "hydro.linear=0"]
    result = sph.run(SOD, *gas, f"region.tube.velocity={speed}", "run.dt_initial=1", status=3, timeout=60)
    assert "crossed the box along x" in result.stderr


def test_a_history_that_cannot_be_written_fails_the_run(sph):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    result = sph.run(SOD, "output.snapshots=false", status=3, preexec_fn=limit_file_size)
    assert "history.csv: File too large" in result.stderr
    assert (result.folder / "history.csv").read_text().endswith("\n")


@pytest.mark.skipif(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") > 2e11, reason="the run might fit")
def test_a_run_too_large_for_the_machine_fails_before_it_starts(sph):
    result = sph.run("inputs/stir.deck", "constants.n=1100", status=3)
    assert "1331000000 nodes need" in result.stderr
    assert not result.folder.exists()
    assert "1331000000 nodes" in sph.run("inputs/stir.deck", "constants.n=1100", "--check").stdout


def test_the_commands_that_run_nothing(sph):
    version = sph.command("--version").stdout
    assert version.startswith("sph ")
    info = sph.command("info").stdout
    assert all(word in info for word in (version, "serial", "openmp"))
    assert "--overwrite" in sph.command("--help").stdout
    assert "--help" in sph.command(status=2).stderr
