"""Regions that take their nodes from snapshots, and from files as SWIFT and Gadget write them."""

import h5py
import numpy as np
import pytest

DECK = """
[run]
dimension = 2
max_steps = 1
[execution]
threads = 1
[domain]
lo = 0, 0
hi = 1, 1
boundary = periodic
[material gas]
eos = gamma_law
gamma = 1.5
density_update = integrate
[region old]
file = ../nodes.hdf5
"""
N = 64
SUM_ERROR = 0.01  # of a kernel sum over a square lattice
PATCH = "[region patch]\nhi = 0.5, 1\nnodes = 2, 4\ndensity = 2\nenergy = 7\n"


def lattice(side=8):
    """Density 2 in the unit square, with an energy and a velocity that tell the nodes apart."""
    count = side * side
    row = np.arange(count)
    x = np.stack([(row % side + 0.5) / side, (row // side + 0.5) / side, 0 * row], axis=1)
    return {
        "Coordinates": x,
        "Velocities": x / 4,
        "Masses": np.full(count, 2 / count),
        "Density": np.full(count, 2.0),
        "InternalEnergy": 1 + row / 64,
        "SmoothingLength": np.full(count, 2.25 / side),
        "ParticleIDs": row + 1,
    }


def changed(name, row, value):
    values = lattice()[name].astype(type(value))
    values[row] = value
    return {name: values}


@pytest.fixture
def write(tmp_path):
    """Writes the lattice with some datasets replaced, or left out where None, and gives the path."""

    def write_file(changes=(), name="nodes.hdf5", groups=(), storage=(), **header):
        with h5py.File(tmp_path / name, "w") as file:
            for group, attributes in {"Header": {"BoxSize": 1.0, **header}, **dict(groups)}.items():
                file.create_group(group).attrs.update(attributes)
            for dataset, values in {**lattice(), **dict(changes)}.items():
                if values is not None:
                    file.create_dataset(f"PartType0/{dataset}", data=values, **dict(storage))
        return tmp_path / name

    return write_file


def read(snapshot):
    with h5py.File(snapshot) as file:
        return {name: values[:] for name, values in file["PartType0"].items()}


def load(sph, *args, deck=DECK):
    return read(sph.run(deck, *args).snapshots[0])


def assert_same(first, expected):
    for name in expected.keys() - {"SmoothingLength"}:
        np.testing.assert_array_equal(first[name], expected[name], err_msg=name)


def assert_refused(sph, *words, args=(), deck=DECK):
    result = sph.run(deck, *args, status=2)
    assert not result.folder.exists()
    for word in ("test.deck", ".hdf5", *words) if not args else words:
        assert word in result.stderr


def renamed(**names):
    return {**dict.fromkeys(names), **{new: lattice()[old] for old, new in names.items()}}


PLURAL = renamed(Density="Densities", InternalEnergy="InternalEnergies", SmoothingLength="SmoothingLengths")
SAME_NODES = {
    "singular": {},
    "plural": {"changes": PLURAL},
    "Gadget variant": {"changes": renamed(Masses="Mass", Velocities="Velocity")},
    "single precision": {"changes": {name: values.astype("f4") for name, values in lattice().items()}},
    "other types": {"changes": {"Density": np.full(N, 2, "u1"), "ParticleIDs": np.arange(1, N + 1, dtype=">u2")}},
    "columns": {"changes": {name: values.reshape(N, -1) for name, values in lattice().items()}},
    "array attributes": {"Dimension": [2], "NumFilesPerSnapshot": [1], "BoxSize": [1, 1, 99], "Redshift": [0]},
    "seven types": {"NumPart_Total": [N] + [0] * 6, "Flag_Entropy_ICs": [0] * 7, "MassTable": [0] * 7},
    "mass table": {"changes": {"Masses": None}, "MassTable": [2 / N, 0, 0, 0, 0, 0]},
    "IDs from 0": {"changes": {"ParticleIDs": np.arange(N)}},
    "no IDs": {"changes": {"ParticleIDs": None}},
    "unsorted": {"changes": {name: values[::-1] for name, values in lattice().items()}},
    "filters": {"storage": {"compression": "gzip", "shuffle": True, "fletcher32": True}},
    "scale-offset": {"storage": {"scaleoffset": 12}},
}


@pytest.mark.parametrize("form", SAME_NODES)
def test_forms_of_one_file(sph, write, form):
    write(**SAME_NODES[form])
    result = sph.run(DECK)
    first = read(result.snapshots[0])
    for name in lattice().keys() - {"SmoothingLength"}:
        assert first[name] == pytest.approx(lattice()[name], rel=0, abs=1e-12), name
    assert not result.stderr


def test_first_densities_agree_however_the_file_is_written(sph, write):
    densities = []
    for changes in ({}, PLURAL, {"Density": None, "SmoothingLength": None}):
        write(changes)
        densities.append(load(sph, "material.gas.density_update=sum")["Density"])
    assert np.ptp(densities) < 2e-3
    assert densities[0] == pytest.approx(2, rel=SUM_ERROR)


@pytest.mark.parametrize("density", [None, np.zeros(N)])
def test_missing_density_is_summed_and_then_gives_the_pressure(sph, write, density):
    write({"Density": density, "Masses": np.where(np.arange(N) < 32, 1, 3) / N})
    first = load(sph, "region.old.pressure=1 + x")
    assert first["Density"] == pytest.approx(load(sph, "material.gas.density_update=sum")["Density"], rel=1e-12)
    assert np.ptp(first["Density"]) > 1.5
    assert first["Pressure"] == pytest.approx(1 + first["Coordinates"][:, 0], rel=1e-12)
    assert load(sph, "region.old.density=5")["Density"] == pytest.approx(5)


@pytest.mark.parametrize("option", ["execution.backend=emulated", "hydro.smoothing=asph", "hydro.scheme=spheral"])
def test_summing_spares_known_densities_and_sources(sph, write, option):
    write({"Density": None})
    source = "[source heat]\nenergy = 3\ncenter = 0.8, 0.5\nradius = 0.15\n"
    first = load(sph, "region.old.pressure=1", option, deck=DECK + PATCH + source)
    assert list(first["Density"][32:]) == [2] * 8
    added = first["Masses"] * (first["InternalEnergy"] - 1 / (0.5 * first["Density"]))
    assert added[:32].sum() == pytest.approx(3, rel=1e-12)


@pytest.mark.parametrize(("length", "gamma"), [(None, 1), (0, 1), (0.1, 1), (0.6, 1), (3e-4, 1e3)])
def test_smoothing_length_is_only_a_first_guess(sph, write, length, gamma):
    write()
    settled = load(sph)["SmoothingLength"]
    lengths = None if length is None else np.full(N, length)
    write({"SmoothingLength": lengths}, groups={"HydroScheme": {"Kernel gamma": [gamma]}})
    assert load(sph)["SmoothingLength"] == pytest.approx(settled, rel=1e-3)


@pytest.mark.parametrize("form", [{"changes": {"InternalEnergy": None}}, {"Flag_Entropy_ICs": 1}])
def test_missing_energy_comes_from_the_region(sph, write, form):
    write(**form)
    assert_refused(sph, "InternalEnergy", "needs pressure or energy")
    assert load(sph, "region.old.pressure=3")["InternalEnergy"] == pytest.approx(3 / (0.5 * 2))


def test_keys_override_and_filter(sph, write):
    write()
    keys = ("where=x < 0.5", "lo=0, 0.5", "density=3", "energy=4", "velocity=y, 0")
    first = load(sph, *(f"region.old.{key}" for key in keys))
    x, y, _ = lattice()["Coordinates"].T
    kept = (x < 0.5) & (y > 0.5)
    expected = {"ParticleIDs": lattice()["ParticleIDs"][kept], "Masses": 2 / N, "Density": 3, "InternalEnergy": 4}
    assert_same(first, {**expected, "Velocities": np.outer(y[kept], [1, 0, 0])})


def test_later_lattice_removes_nodes_and_follows_the_largest_id(sph, write):
    ids = 2**60 + 3 * np.arange(N)
    write({"ParticleIDs": ids})
    kept = ids[lattice()["Coordinates"][:, 0] > 0.5].tolist()
    assert load(sph, deck=DECK + PATCH)["ParticleIDs"].tolist() == kept + [kept[-1] + i for i in range(1, 9)]


def test_file_removes_nodes_only_from_a_stated_space(sph, write):
    write()
    deck = PATCH + DECK
    assert load(sph, deck=deck)["ParticleIDs"].tolist() == list(range(1, N + 9))
    assert len(load(sph, "region.old.where=y < 0.5", deck=deck)["Masses"]) == 32 + 4
    assert len(load(sph, "region.old.hi=0.25, 1", deck=deck)["Masses"]) == 16 + 4


def test_two_regions_of_one_file_or_of_two(sph, write):
    write()
    write({"Coordinates": lattice()["Coordinates"] + [1 / 32, 1 / 32, 0]}, "other.hdf5")
    deck = DECK + "[region again]\nfile = ../nodes.hdf5\n"
    assert_refused(sph, "duplicate ID 1", deck=deck)
    assert_same(load(sph, "region.again.where=x < 0.5", deck=deck), lattice())
    assert load(sph, "region.again.file=../other.hdf5", deck=deck)["ParticleIDs"].tolist() == list(range(1, 2 * N + 1))


BAD_FILES = {
    "no mass": ({"changes": {"Masses": None}, "MassTable": [0] * 6}, "Masses", "MassTable"),
    "negative common mass": ({"changes": {"Masses": None}, "MassTable": [-1] * 6}, "MassTable"),
    "no coordinates": ({"changes": {"Coordinates": None}}, "Coordinates"),
    "NaN": ({"changes": changed("Velocities", (16, 1), np.nan)}, "Velocities", "ID 17"),
    "infinity": ({"changes": changed("InternalEnergy", 4, np.inf)}, "InternalEnergy", "ID 5"),
    "zero mass": ({"changes": changed("Masses", 8, 0.0)}, "Masses", "ID 9"),
    "negative density": ({"changes": changed("Density", 8, -1.0)}, "Density", "ID 9"),
    "negative energy": ({"changes": changed("InternalEnergy", 8, -1.0)}, "InternalEnergy", "ID 9"),
    "duplicate ID": ({"changes": changed("ParticleIDs", 8, 40)}, "ParticleIDs", "duplicate ID 40"),
    "negative ID": ({"changes": changed("ParticleIDs", 8, -4)}, "ParticleIDs", "-4"),
    "fractional ID": ({"changes": changed("ParticleIDs", 8, 9.5)}, "ParticleIDs", "9.5"),
    "outside": ({"changes": changed("Coordinates", (2, 0), 1.5), "BoxSize": 2.5}, "Coordinates", "ID 3", "2.5"),
    "dimension": ({"Dimension": 3}, "Dimension"),
    "short": ({"changes": {"Masses": np.ones(N - 1)}}, "Masses", "(63, 1)"),
    "long": ({"changes": {"ParticleIDs": np.arange(N + 1)}}, "ParticleIDs", "(65, 1)"),
    "wide": ({"changes": {"Density": np.ones((N, 3))}}, "Density", "(64, 3)"),
    "narrow": ({"changes": {"Coordinates": np.ones((N, 2))}}, "Coordinates", "(64, 2)"),
    "scalar": ({"changes": {"Masses": 1.0}}, "Masses", "0 axes"),
    "three axes": ({"changes": {"Velocities": np.ones((N, 3, 2))}}, "Velocities", "3 axes"),
    "text": ({"changes": {"Masses": np.full(N, b"1")}}, "Masses", "neither reals nor integers"),
    "text attribute": ({"Dimension": "two"}, "Dimension"),
    "filter of h5py alone": ({"storage": {"compression": "lzf"}}, "Coordinates", "lzf"),
    "part without a number": ({"NumFilesPerSnapshot": 2}, "NumFilesPerSnapshot"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_bad_file_is_refused(sph, write, fault):
    form, *words = BAD_FILES[fault]
    write(**form)
    assert_refused(sph, *words)


def test_missing_damaged_and_huge_files(sph, write):
    assert_refused(sph, "No such file")
    path = write()
    whole = path.read_bytes()
    for content in (b"", b"1 2 3\n", whole[: len(whole) // 2], whole[:-1]):
        path.write_bytes(content)
        assert_refused(sph, "cannot read")
    with h5py.File(path, "w") as file:
        file.create_dataset("PartType0/Coordinates", (2**33, 3), "f4", chunks=(1024, 3))
        file.create_dataset("PartType0/Masses", (2**33,), "f4", chunks=(1024,))
    assert_refused(sph, "limit of 1500000000")


def test_warnings_and_units(sph, write):
    units = {"Unit length in cgs (U_L)": [3e21], "Unit mass in cgs (U_M)": [2e43], "Unit time in cgs (U_t)": [3e16]}
    changes = {**changed("Coordinates", (5, 2), 0.5), "MaterialIDs": np.arange(N) % 2}
    write(changes, groups={"Units": units}, Redshift=2.0, NumPart_Total=[N, 10, 0, 0, 0, 0])
    result = sph.run(DECK)
    assert_same(read(result.snapshots[0]), {**lattice(), "MaterialID": 0})
    assert "3e+21 cm, 2e+43 g and 3e+16 s" in result.stdout
    for words in ("PartType1", "Redshift is 2", "Coordinates has components beyond", "several materials"):
        assert result.stderr.count(words) == 1


def test_parts_that_span_several_blocks(sph, write):
    whole = lattice(96)

    def write_parts(**header):
        for part, rows in enumerate((slice(0, 9000), None, slice(9000, None))):
            changes = {name: values[rows] if rows else None for name, values in whole.items()}
            last = write(changes, f"set.{part}.hdf5", NumFilesPerSnapshot=3, NumPart_Total=[96**2] + [0] * 5, **header)
        return last

    deck = DECK.replace("nodes.hdf5", "set.1.hdf5")
    last = write_parts()
    assert_same(load(sph, deck=deck), whole)
    last.unlink()
    assert_refused(sph, "set.2.hdf5", deck=deck)
    write_parts(NumPart_Total_HighWord=[1] + [0] * 5)
    assert_refused(sph, "NumPart_Total", str(2**32 + 96**2), deck=deck)


@pytest.mark.parametrize(
    "extra", [[[0.3, 0.3, 0]] * 2, [[0.3, 0.3, 0]] * 100, [[0, 0.5, 0], [1, 1, 0]]], ids=["two", "hundred", "on walls"]
)
def test_coincident_nodes(sph, write, extra):
    x = np.concatenate([lattice()["Coordinates"], extra])
    nodes = {"Coordinates": x, "Velocities": 0 * x, "InternalEnergy": np.ones(len(x))}
    write({**dict.fromkeys(lattice()), **nodes}, MassTable=[2 / N] * 6)
    result = sph.run(DECK, "run.max_steps=10", "domain.boundary=reflect", "material.gas.density_update=sum")
    assert (result.report["steps"], result.report["nodes"]) == (10, len(x))
    assert result.report["energy_error"] < 1e-12
    assert all(np.isfinite(values).all() for values in read(result.snapshots[-1]).values())


def test_snapshot_is_read_back_with_its_materials_by_name(sph, write):
    write()
    heavy = "[material Heavy]\neos = gamma_law\ngamma = 2\ndensity_update = integrate\n"
    keys = ("region.old.material=gas", "region.patch.material=heavy", "region.old.velocity=3, 2", "run.max_steps=20")
    snapshot = sph.run(DECK + heavy + PATCH, *keys).snapshots[-1]
    saved, file = read(snapshot), f"region.old.file={snapshot}"
    first = load(sph, file, deck=heavy.lower() + DECK)
    assert (first["Coordinates"] - saved.pop("Coordinates") + 0.5) % 1 == pytest.approx(0.5, abs=1e-15)
    assert_same(first, {**saved, "MaterialID": 1 - saved["MaterialID"]})
    assert_refused(sph, "MaterialID", "'Heavy'", args=[file], deck=heavy.replace("Heavy", "other") + DECK)
    assert not load(sph, file, "region.old.material=heavy", deck=heavy + DECK)["MaterialID"].any()


def test_check_prints_a_deck_with_the_same_nodes(sph, write):
    write(changed("Coordinates", (0, 0), -0.25))
    printed = sph.run(DECK, "domain.boundary=open", "--check").stdout
    assert f"# {N} nodes" in printed
    assert len(load(sph, deck=printed)["Masses"]) == N
