"""`sph compare`, on small files written here."""

import h5py
import numpy as np
import pytest

IDS = np.array([3, 7, 2**40, 2**63 + 1], dtype="u8")
FIELDS = {
    "ParticleIDs": IDS,
    "Coordinates": np.array([[0, 0, 0], [0.25, 0.5, 0], [0.5, 0.5, 0], [0.75, 0.5, 0]]),
    "Density": np.array([0.0, 1, 2, 4]),
    "MaterialID": np.array([0, 0, 1, 1], dtype="i4"),
}


def write(path, time=1.0, box=None, **changes):
    with h5py.File(path, "w") as file:
        header = {"Time": [time], "Periodic": [1, 0, 0], "DomainMin": [0.0, 0, 0], "DomainMax": [1.0, 1, 0]}
        file.create_group("Header").attrs.update(header | {"Dimension": [2], "BoxSize": 1.0} | (box or {}))
        file["RunInfo/Deck"] = path.name
        for name, values in (FIELDS | changes).items():
            if values is not None:
                file[f"PartType0/{name}"] = values
    return path


@pytest.fixture
def compare(sph, tmp_path):
    """Compares a changed file with the standard one, or with one changed as `b` says."""

    def run(*args, status, b=None, **changes):
        files = write(tmp_path / "a.hdf5", **changes), write(tmp_path / "b.hdf5", **(b or {}))
        return sph.command("compare", *files, *args, status=status)

    return run


def row(result, field):
    (line,) = (line for line in result.stdout.splitlines() if line.startswith(field + " "))
    return line.split()[1:]


def test_order_and_run_info_do_not_matter(compare):
    result = compare(status=0, **{name: values[[2, 0, 3, 1]] for name, values in FIELDS.items()})
    assert [row(result, name)[-1] for name in FIELDS] == ["ok"] * 4


@pytest.mark.parametrize(
    ("box", "name"),
    [
        ({"Dimension": [3]}, "Dimension"),
        ({"Periodic": [1, 1, 0]}, "Periodic"),
        ({"DomainMin": [0, -0.5, 0]}, "Box"),
        ({"DomainMax": [2, 1, 0]}, "Box"),
        ({"DomainMax": [np.nan, 1, 0]}, "Box"),
        ({"BoxSize": 2.0}, "Box"),
        ({"BoxSize": [1, 2, 1]}, "Box"),
    ],
)
def test_another_dimension_or_box_fails(compare, box, name):
    options = ["--atol", 10, "--rtol", 0.1, "--fields", "Density"]
    for result in compare(*options, status=1, box=box), compare(*options, status=1, b={"box": box}):
        assert "FAILED" in " ".join(row(result, name))


def test_the_box_has_tolerances_and_may_be_stated_as_swift_does(compare):
    compare("--rtol", 1e-10, status=0, box={"DomainMax": [1 + 1e-13, 1, 0]})
    compare("--atol", "Box=1", status=0, box={"DomainMax": [2, 1, 0]})
    compare(status=0, box={"BoxSize": [1, 1, 5]})


def test_files_without_nodes_fail(compare):
    empty = {name: values[:0] for name, values in FIELDS.items()}
    assert "no nodes" in compare(status=1, b=empty, **empty).stderr


def test_row_gives_the_differences_and_the_worst_node(compare):
    mean, largest, allowed, worst, _ = row(compare("--rtol", 0.01, status=1, Density=[0, 1.5, 2, 5]), "Density")
    assert (float(mean), float(largest), float(allowed), int(worst)) == (0.375, 1, 0.04, 2**63 + 1)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ([], 1),
        (["--rtol", 0.125], 0),
        (["--rtol", 0.124], 1),
        (["--atol=0.5"], 0),
        (["--atol", 0.25, "--rtol", 0.0625], 0),
        (["--atol", 0.24, "--rtol", 0.0625], 1),
        (["--atol", "Density=0.5"], 0),
        (["--atol", "Coordinates=0.5"], 1),
        (["--atol", "Coordinates=0.5", "Density=0.5"], 0),
        (["--atol", "Density=0.1", "--atol", 1], 1),
        (["--fields", "Coordinates,MaterialID"], 0),
        (["--fields", "Coordinates,Density"], 1),
    ],
)
def test_tolerances(compare, options, status):
    compare(*options, status=status, Density=[0.5, 1, 2, 4])


def test_no_hidden_threshold(compare):
    compare("--rtol", 0.1, status=1, Density=[1e-300] * 4, b={"Density": [5e-300] * 4})


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("sides", ["a", "b", "ab"])
def test_non_finite_values_fail(compare, value, sides):
    bad = {"Density": [0, value, 2, 4]}
    result = compare("--atol", 1e300, status=1, b=bad if "b" in sides else {}, **(bad if "a" in sides else {}))
    assert row(result, "Density")[3:5] == ["7", "FAILED:"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({name: values[:3] for name, values in FIELDS.items()}, "counts differ"),
        ({"Density": [0.0, 1, 2]}, "shapes"),
        ({"Density": np.zeros((4, 3))}, "shapes"),
        ({"Density": [0, 1, 2, 4]}, "integers in one file"),
        ({"Density": None}, "missing from"),
        ({"Extra": np.zeros(4)}, "missing from"),
        ({"MaterialID": [0, 0, 1, 2]}, "FAILED"),
        ({"ParticleIDs": IDS + np.uint64(1)}, "ID 3 is only in"),
        ({"ParticleIDs": IDS - np.array([0, 0, 0, 1], dtype="u8")}, f"ID {2**63} is only in"),
        ({"ParticleIDs": IDS[[0, 0, 2, 3]]}, "ID 3 is repeated"),
        ({"time": 2.0}, "FAILED"),
    ],
)
def test_no_tolerance_excuses(compare, changes, message):
    result = compare("--atol", 10, "--rtol", 0.1, status=1, **changes)
    assert message in result.stdout + result.stderr


def test_a_field_asked_for_must_exist(compare):
    assert "missing from both" in compare("--fields", "Densty", status=1).stdout


def test_times_may_differ_by_the_relative_tolerance(compare):
    compare(status=1, time=1 + 1e-15)
    compare("--rtol", 1e-12, status=0, time=1 + 1e-15)
    compare("--atol", "Time=1e-12", status=0, time=1 + 1e-15)


@pytest.mark.parametrize(("axis", "status"), [(0, 0), (1, 1)])
def test_only_periodic_axes_wrap(compare, axis, status):
    moved = FIELDS["Coordinates"].copy()
    moved[0, axis] = 1 - 1e-13
    compare("--atol", 1e-12, status=status, Coordinates=moved)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rtol"], "--rtol needs a value"),
        (["--rtol", "-1"], "'-1'"),
        (["--rtol", "nan"], "'nan'"),
        (["--atol", "1e-3x"], "'1e-3x'"),
        (["--atol", "Densty=1"], "'Densty'"),
        (["--fields", ","], "no field"),
        (["--exact"], "'--exact'"),
        (["c.hdf5"], "third file"),
    ],
)
def test_bad_usage(compare, options, message):
    assert message in compare(*options, status=2).stderr


def test_unreadable_files(sph, tmp_path):
    good = write(tmp_path / "good.hdf5")
    (tmp_path / "text").write_text("text")
    (tmp_path / "half").write_bytes(good.read_bytes()[: good.stat().st_size // 2])
    h5py.File(tmp_path / "empty", "w").close()
    assert "two snapshots" in sph.command("compare", good, status=2).stderr
    reasons = {"absent": "No such file", "text": "not an HDF5 file", "half": "truncated", "empty": "not a snapshot"}
    for name, reason in reasons.items():
        (line,) = sph.command("compare", good, name, status=2).stderr.splitlines()
        assert name in line
        assert reason in line


def test_file_held_for_writing(sph, tmp_path):
    path = write(tmp_path / "a.hdf5")
    with h5py.File(path, "r+", locking=True):
        result = sph.command("compare", path, path, status=2, env={"HDF5_USE_FILE_LOCKING": "TRUE"})
    assert "HDF5_USE_FILE_LOCKING=FALSE" in result.stderr
