"""A run never moves, deletes or writes over a file that it reads."""

import shutil

import pytest

DECK = """\
[run]
dimension = 1
max_steps = 2
[domain]
lo = 0
hi = 1
boundary_x = periodic
[material gas]
eos = gamma_law
gamma = 1.4
[region line]
{nodes}
density = 1
pressure = 1
"""


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def out(sph, tmp_path):
    """The folder of a finished run named `first`. second.deck reads its last snapshot."""
    (tmp_path / "first.deck").write_text(DECK.format(nodes="nodes = 16"))
    (tmp_path / "second.deck").write_text(DECK.format(nodes="file = out/first_0001.hdf5"))
    sph.command("first.deck", "--output", "out")
    return tmp_path / "out"


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
@pytest.mark.parametrize("ranks", [None, 2])
def test_a_regions_file_stays_when_the_rest_of_its_run_goes(sph, request, out, flags, ranks):
    if ranks:
        request.getfixturevalue("mpi")
    before = (out / "first_0001.hdf5").read_bytes()
    for _ in range(2):
        sph.command("second.deck", "--output", out, *flags, ranks=ranks)
        assert (out / "first_0001.hdf5").read_bytes() == before
    assert not (out / "first_0000.hdf5").exists()


@pytest.mark.parametrize("flags", [[], ["--overwrite"], ["--check"]])
@pytest.mark.parametrize(
    "path", ["out/first_0001.hdf5", "./out/../out/first_0000.hdf5", "link", "alias/first_0001.hdf5"]
)
def test_a_run_that_could_write_over_its_regions_file_is_refused(sph, out, flags, path):
    (out.parent / "link").symlink_to("out/first_0001.hdf5")
    (out.parent / "alias").symlink_to("out")
    before = contents(out)
    result = sph.command("second.deck", "run.name=first", f"region.line.file={path}", "--output", out, *flags, status=2)
    assert "is the file of [region line]" in result.stderr
    assert "choose another --output" in result.stderr
    assert contents(out) == before


def test_all_ranks_are_refused(sph, mpi, out):
    sph.command("second.deck", "run.name=first", "--output", out, ranks=2, status=2)


def test_another_hard_link_is_no_obstacle(sph, out):
    start = out.parent / "start.hdf5"
    start.hardlink_to(out / "first_0001.hdf5")
    before = start.read_bytes()
    sph.command("second.deck", "run.name=first", "region.line.file=start.hdf5", "--output", out, "--overwrite")
    assert start.read_bytes() == before


def test_a_restart_spares_the_file_too(sph, out):
    sph.command("second.deck", "--output", "elsewhere")
    restart = ["second.deck", "run.max_steps=4", "--restart=elsewhere/second_restart.hdf5", "--output", out]
    sph.command(*restart)
    assert (out / "first_0001.hdf5").exists()
    assert not (out / "first_0000.hdf5").exists()


def test_the_deck_and_a_given_checkpoint_are_spared(sph, out):
    shutil.copy(out.parent / "first.deck", out / "first.xmf")
    assert "is the deck" in sph.command(out / "first.xmf", "--output", out, status=2).stderr
    kept = shutil.copy(out / "first_restart.hdf5", out / "first_0002.hdf5")
    result = sph.command("first.deck", "run.max_steps=4", f"--restart={kept}", "--output", out, status=2)
    assert "is the checkpoint" in result.stderr
