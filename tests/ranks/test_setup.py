"""Each rank sets up a share of the nodes, and together they give what one rank gives."""

import re

import h5py
import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("mpi")

BOX = """
[run]
dimension = 2
max_steps = 1
[domain]
lo = 0, 0
hi = 1, 1
[material gas]
eos = gamma_law
gamma = 1.5
density_update = integrate
"""
FROM_FILE = BOX + "[region old]\nfile = ../nodes.0.hdf5\npressure = 1 + x\n"
PATCH = "[region patch]\nlo = 0.5, 0.5\nnodes = 5, 5\nwhere = x > y\ndensity = 2\nenergy = 7\n"
SOURCE = "[source heat]\nenergy = 3\ncenter = 0.4, 0.5\nradius = 0.4\n"
ROWS = np.arange(100)


def write_parts(folder, **changes):
    """A lattice in two parts. Only the last rows lack a density, or lie off the plane."""
    datasets = {
        "Coordinates": np.stack([(ROWS % 10 + 0.5) / 10, (ROWS // 10 + 0.5) / 10, 1.0 * (ROWS == 99)], axis=1),
        "Velocities": np.zeros((100, 3)),
        "Masses": 0.01 + np.sqrt(ROWS) / 1000,
        "Density": 1.0 * (ROWS < 90),
        "ParticleIDs": (2**63 + 3 * (ROWS * 37 % 100).astype(np.uint64)).astype(np.uint64),
    } | changes
    for part, rows in enumerate([slice(0, 45), slice(45, 100)]):
        with h5py.File(folder / f"nodes.{part}.hdf5", "w") as file:
            file.create_group("Header").attrs["NumFilesPerSnapshot"] = 2
            for name, values in datasets.items():
                file[f"PartType0/{name}"] = values[rows]


def test_files_filters_sources_and_summed_densities(sph):
    write_parts(sph.scratch, PlasticStrain=1.0 * (ROWS == 90))
    alone, shared = (sph.run(FROM_FILE + PATCH + SOURCE, ranks=ranks) for ranks in (None, 3))
    for ours, theirs in zip(shared.snapshots, alone.snapshots, strict=True):
        sph.command("compare", ours, theirs)
    assert shared.stderr.count("beyond dimension 2") == shared.stderr.count("PlasticStrain is left out") == 1


def test_warnings_at_the_start_are_those_of_one_rank(sph):
    write_parts(sph.scratch, SmoothingLength=np.full(100, 1e-4))
    keys = (
        "material.gas.density_update=sum",
        "region.old.density=0.2",
        "domain.boundary=periodic",
        "domain.lo=0.06, 0",
    )
    alone, shared = (sph.run(FROM_FILE + PATCH, *keys, "domain.hi=1.06, 1", ranks=ranks) for ranks in (None, 3))
    sph.command("compare", shared.snapshots[-1], alone.snapshots[-1])
    ours, theirs = ([line.split("nodes.0.hdf5")[-1] for line in run.report["warnings"]] for run in (shared, alone))
    assert ours == theirs
    assert shared.stderr.count("[region old]: the summed density is over") == 1


def test_an_id_repeated_on_two_ranks_is_refused(sph):
    write_parts(sph.scratch, ParticleIDs=np.where(ROWS == 99, 7, ROWS))
    assert sph.run(FROM_FILE, ranks=3, status=2).stderr.count("duplicate ID 7;") == 1


def bytes_needed(result):
    return int(re.search(r"about (\d+) bytes", result.stdout)[1])


def test_nodes_that_lie_in_one_share_of_the_cells_are_shared_evenly(sph):
    strip = BOX + "[region strip]\nnodes = 400, 400\nwhere = y < 0.1\ndensity = 1\nenergy = 1\n"
    shared, quarter = sph.run(strip, "--check", ranks=4), sph.run(strip, "--check", "region.strip.where=y < 0.025")
    assert shared.stdout.count("# 16000 nodes") == 1
    assert bytes_needed(shared) == bytes_needed(quarter)


def test_the_node_limit_is_for_each_rank(sph):
    args = ["inputs/stir.deck", "--check", "constants.n=1700", "--backend", "emulated", "execution.device_bytes=1e9"]
    assert "limit of 1500000000 for each rank" in sph.run(*args, ranks=3, status=2).stderr
    assert "# 4913000000 nodes" in sph.run(*args, ranks=4).stdout
