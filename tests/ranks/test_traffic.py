"""What the ranks say to each other in a step, seen through network.c."""

import os
import re
import subprocess
from pathlib import Path

import pytest

pytestmark = [
    pytest.mark.usefixtures("mpi"),
    pytest.mark.skipif(bool(os.environ.get("SPH_SANITIZE")), reason="a sanitizer must be the first library"),
]

STIR = ["inputs/stir.deck", "constants.n=32"]
GAS = "tests/ranks/decks/gas.deck"


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    library = tmp_path_factory.mktemp("network") / "network.so"
    source = Path(__file__).with_name("network.c")
    subprocess.run(["mpicc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source], check=True)
    return lambda **settings: os.environ | {"LD_PRELOAD": str(library)} | settings


def seen(result, what):
    return [float(value) for value in re.findall(rf"(\S+) {what}", result.stderr)]


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_a_plain_step_has_few_collectives_and_sends_each_value_once(sph, network, precision):
    short, long = (
        sph.run(*STIR, f"run.max_steps={steps}", f"execution.precision={precision}", ranks=2, env=network())
        for steps in (2, 7)
    )
    counted = seen(long, "collectives")[0] - seen(short, "collectives")[0]
    assert long.report["collectives"] - short.report["collectives"] == counted <= 3 * 5
    report = long.report
    assert report["bytes_exchanged"] / (2 * 7 * report["mean_halo"]) <= 220


@pytest.mark.parametrize("backend", ["openmp", "emulated"])
def test_rows_summed_before_a_late_halo_do_not_use_it(sph, network, backend):
    args = [GAS, "region.box.nodes=8,24,6", "run.max_steps=4", "--backend", backend]
    late = sph.run(*args, ranks=2, env=network())
    sph.command("compare", late.snapshots[-1], sph.run(*args).snapshots[-1], "--rtol", "0")


def test_rows_are_summed_while_the_halo_is_in_flight(sph, network):
    """`tiled` only packs its records then. This compares the work done, in CPU time, and no speed."""
    work = {
        mode: seen(result, "seconds in flight")[0]
        for mode in ("gather", "tiled")
        for result in [sph.run(*STIR, "run.max_steps=3", f"execution.accumulate={mode}", ranks=2, env=network())]
    }
    assert work["gather"] > 2 * work["tiled"]


def test_a_rank_that_runs_out_of_memory_anywhere_ends_all(sph, network):
    args = [GAS, "output.snapshots=false"]
    (of_first_rank,) = seen(sph.run(*args, ranks=3, env=network()), "allocations")
    for failing in range(1, int(0.75 * of_first_rank), int(of_first_rank / 16)):
        result = sph.run(*args, ranks=3, env=network(FAILING_ALLOCATION=str(failing)), status=3)
        assert result.stderr.count("out of memory") == 1, failing
