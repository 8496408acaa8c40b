"""What a user of mpirun sees: one voice, one report and one exit status."""

import os
import subprocess
from pathlib import Path

import pytest

GAS = "tests/ranks/decks/gas.deck"


@pytest.mark.usefixtures("mpi")
@pytest.mark.parametrize("command", ["info", "--help"])
def test_a_command_prints_once(sph, command):
    assert sph.command(command, ranks=2).stdout == sph.command(command).stdout


@pytest.mark.usefixtures("mpi")
def test_compare_prints_once_and_keeps_its_status(sph):
    files = sph.run(GAS).snapshots
    assert sph.command("compare", *files, ranks=2, status=1).stdout == sph.command("compare", *files, status=1).stdout


@pytest.mark.usefixtures("mpi")
def test_one_rank_reports_for_all(sph):
    alone, shared = (sph.run(GAS, "constants.unused=1", "--backend", "openmp", ranks=ranks) for ranks in (None, 3))
    assert shared.stderr.count("warning") == shared.stdout.count("Reached time") == 1
    assert {path.name for path in shared.folder.iterdir()} == {path.name for path in alone.folder.iterdir()}
    assert shared.history["total_energy"] == pytest.approx(alone.history["total_energy"], rel=1e-13)

    report = shared.report
    assert (report["nodes"], report["ranks"]) == (8 * 7 * 6, 3)
    assert report["mean_neighbors"] == pytest.approx(alone.report["mean_neighbors"])
    assert sum(report["timers"].values()) == pytest.approx(report["loop_seconds"])
    assert report["updates_per_second"] == pytest.approx(report["nodes"] * 20 / report["loop_seconds"])
    for phase, seconds in report["timers"].items():
        spread = report["timers_over_ranks"][phase]
        assert spread["least"] <= spread["mean"] == seconds <= spread["greatest"]
    # At the least, each ghost's position travels in each step.
    assert report["bytes_exchanged"] > 24 * report["mean_halo"] * 3 * 20 > 0
    assert report["messages_exchanged"] > 3 * 20
    lone = [alone.report[key] for key in ("bytes_exchanged", "messages_exchanged", "mean_halo", "pair_imbalance")]
    assert lone == [0, 0, 0, 1]


@pytest.mark.usefixtures("mpi")
@pytest.mark.parametrize(
    ("overrides", "status", "words"),
    [
        (["region.box.density=z > 0.9 ? -1 : 1"], 2, "must be greater than 0"),
        (["region.box.pressure=x > 0.9 && y > 0.9 && z > 0.9 ? 1e300 : 1", "run.dt_initial=1e-3"], 3, "step 1"),
        (["--output", "/dev/null/output"], 2, "cannot use"),
    ],
    ids=["last_rank_in_set_up", "in_a_step", "first_rank_at_the_folder"],
)
def test_a_failure_at_one_place_ends_every_rank(sph, overrides, status, words):
    assert sph.run(GAS, *overrides, ranks=4, status=status).stderr.count(words) == 1


@pytest.mark.usefixtures("mpi")
def test_a_deck_that_one_rank_cannot_read_ends_every_rank(sph):
    last_rank = [":", "-n", 1, sph.path, "missing.deck"]
    assert sph.run(GAS, *last_rank, ranks=2, status=2).stderr.count("missing.deck") == 1


@pytest.mark.usefixtures("mpi")
@pytest.mark.parametrize(
    ("first", "last", "words"),
    [
        ("emulated", "openmp", "rank 2 has openmp, and 2 of the 3 have emulated"),
        ("serial", "openmp", "rank 0 has serial, and 1 of the 3 have openmp"),
        ("openmp", "hip", "the hip back end is not usable"),
    ],
)
def test_ranks_without_a_common_back_end_all_end(sph, first, last, words):
    run = sph.prepare(GAS)
    last_rank = [":", "-n", 1, sph.path, *run.arguments, "--backend", last]
    assert sph.repeat(run, "--backend", first, *last_rank, ranks=2, status=2).stderr.count(words) == 1
    assert not run.folder.exists()


@pytest.mark.usefixtures("mpi")
def test_open_mpi_4_gets_device_pointers_only_with_cuda_built_in_and_switched_on(sph):
    if "(Open MPI) 4." not in subprocess.check_output(["mpirun", "--version"], text=True):
        pytest.skip("needs Open MPI 4")
    root, sph.path = Path(__file__).resolve().parents[2], sph.scratch / "cuda_aware"
    sources = [root / folder / "ranks/cuda_aware.c" for folder in ("kernels", "tests")]
    subprocess.run(["mpicc", "-DSPH_HAVE_MPI", "-I", root, *sources, "-lopen-pal", "-o", sph.path], check=True)
    for built, switched_on, path in [(0, 0, "staged"), (1, 0, "staged"), (1, 1, "direct")]:
        assert sph.command(built, switched_on, ranks=2).stdout.split() == [path] * 2


def test_a_build_without_mpi_refuses_to_run_as_copies(sph, has_mpi):
    if has_mpi:
        pytest.skip("needs a build without MPI")
    result = sph.run(GAS, status=2, env=os.environ | {"OMPI_COMM_WORLD_SIZE": "2"})
    assert "without MPI" in result.stderr
    assert not result.folder.exists()
    sph.run(GAS, env=os.environ | {"OMPI_COMM_WORLD_SIZE": "1"})
