"""What a run asks of the file system: no locks, names that last, few bytes, and none of the standard streams."""

import errno
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from runs import GAS, assert_series_is_whole, history_text, rows_written, wait_until

ENOTSUPP = 524  # the kernel's own number, which Cray's DVS lets out

# Each step ends at a snapshot.
SERIES = """\
[run]
dimension = 1
max_steps = 1e9
[domain]
lo = 0
hi = 1
boundary_x = periodic
[material gas]
eos = gamma_law
gamma = 1.4
[region line]
nodes = 16
density = 1
pressure = 1
[output]
interval = 1e-6
grid = 2
"""


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    """Gives the environment of a run on the file system of file_system.c."""
    library = tmp_path_factory.mktemp("stand_in") / "file_system.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("file_system.c")], check=True)

    def environment(**settings):
        inherited = {name: value for name, value in os.environ.items() if name != "HDF5_USE_FILE_LOCKING"}
        return inherited | {"LD_PRELOAD": str(library)} | {name: str(value) for name, value in settings.items()}

    return environment


@pytest.mark.parametrize(("number", "ranks"), [(errno.ENOLCK, None), (ENOTSUPP, None), (ENOTSUPP, 2)])
def test_every_file_is_written_and_read_without_flock(sph, request, stand_in, number, ranks):
    if ranks:
        request.getfixturevalue("mpi")
    options = {"env": stand_in(FLOCK_ERRNO=number), "ranks": ranks}
    first = sph.run(SERIES, "run.max_steps=1", **options)
    assert "cannot lock" in first.stderr
    last = sph.repeat(first, "run.max_steps=2", "--restart", **options)
    assert_series_is_whole(last)
    snapshot = last.snapshots[-1]
    sph.run(SERIES.replace("nodes = 16", f"file = {snapshot}"), "run.max_steps=1", **options)
    sph.command("compare", snapshot, snapshot, **options)
    sph.command("export", snapshot, **options)


def test_each_new_name_is_synced_with_its_folder(sph, stand_in, tmp_path):
    log = tmp_path / "calls"
    run = sph.run(SERIES, "run.max_steps=2", "output.checkpoint_every=0", env=stand_in(CALL_LOG=log))
    sph.repeat(run, env=stand_in(CALL_LOG=log))
    calls = [(call, Path(path)) for call, path in (line.split(" ", 1) for line in log.read_text().splitlines())]
    named = {path.name for call, path in calls if call == "name"}
    assert named >= {"output", "previous-1", "test_restart.hdf5", "test_0002.hdf5", "test.xmf", "report.json"}
    for at, (call, path) in enumerate(calls):
        if call == "name":
            moved = path.parent.name == "previous-1"
            assert ("sync", path.parent) in (calls[at:] if moved else calls[at : at + 2])


@pytest.mark.parametrize(("number", "status"), [(errno.EINVAL, 0), (ENOTSUPP, 0), (errno.EIO, 3)])
def test_a_folder_that_cannot_be_synced_fails_the_run_only_if_the_disk_is_at_fault(sph, stand_in, number, status):
    first = sph.run(SERIES, "run.max_steps=1")
    sph.repeat(first, "run.max_steps=2", "--restart", status=status, env=stand_in(FOLDER_SYNC_ERRNO=number))
    sph.repeat(first, "run.max_steps=3", "--restart")


@pytest.mark.parametrize("closed", [[0], [1], [2], [0, 1], [0, 2], [1, 2], [0, 1, 2]])
def test_no_file_takes_the_place_of_a_closed_stream(sph, closed):
    def close():
        for descriptor in closed:
            os.close(descriptor)

    args = [GAS, "run.max_steps=2", "hydro.h_max=0.1"]
    expected = sph.run(*args)
    assert "warning: h_max" in expected.stderr
    assert history_text(sph.run(*args, preexec_fn=close)) == history_text(expected)


def bytes_written():
    """By this process and the children that it has waited for."""
    counts = dict(line.split(": ") for line in Path("/proc/self/io").read_text().splitlines())
    return int(counts["wchar"])


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the kernel does not count the bytes")
def test_twice_the_snapshots_write_twice_the_bytes(sph):
    costs = []
    for steps in 100, 200:
        before = bytes_written()
        run = sph.run(SERIES, f"run.max_steps={steps}")
        costs.append(bytes_written() - before)
        assert_series_is_whole(run)
    assert 1.8 < costs[1] / costs[0] < 2.2


def test_the_lists_keep_up_and_are_whole_at_any_moment(sph):
    run = sph.prepare(SERIES)

    def listed(name):
        return [grid.get("Name") for grid in ElementTree.parse(run.folder / name).findall("Domain/Grid/Grid")]

    for steps, args in (10, []), (30, ["--restart"]), (50, ["--restart"]):
        with sph.started(run, "output.checkpoint_every=0", *args) as process:
            wait_until(lambda steps=steps: rows_written(run) >= steps, process)
            process.kill()
        for names in listed("test.xmf"), listed("test_grid.xmf"):
            assert names == [f"snapshot {k}" for k in range(len(names))]
            assert len(run.snapshots) - len(names) in (0, 1)
