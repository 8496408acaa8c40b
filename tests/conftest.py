"""The `sph` fixture, which runs the program as a user would."""

import csv
import json
import os
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[1]
NOTHING_RAN = 77  # CTest shows this exit status as a skip

# For ranks that outnumber the cores of one machine, even as root. A hang ends at the time limit.
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--timeout", "240"]
MPIRUN += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "mpi_yield_when_idle", "1"]
MPIRUN += ["--mca", "odls_base_sigkill_timeout", "0"]

# A run that names no back end must be the same on every machine, so GPUs are hidden unless a test asks for `gpus`.
# This is done at once, to hold for fixtures of any scope.
USERS_DEVICES = {name: os.environ.get(name) for name in ("CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES")}
os.environ.update(dict.fromkeys(USERS_DEVICES, "-1"))


@dataclass
class Result:
    stdout: str
    stderr: str
    folder: Path  # a run's output folder; a command's working folder
    arguments: tuple = ()  # of a run

    @property
    def report(self):
        return json.loads((self.folder / "report.json").read_text())

    @property
    def history(self):
        """The columns of history.csv by name, as arrays."""
        with (self.folder / "history.csv").open(newline="") as file:
            return {name: numbers_or_text(values) for name, *values in zip(*csv.reader(file), strict=True)}

    @property
    def snapshots(self):
        return sorted(path for path in self.folder.glob("*_[0-9][0-9][0-9][0-9].hdf5") if "_grid_" not in path.name)

    @property
    def checkpoint(self):
        (path,) = self.folder.glob("*_restart.hdf5")
        return path


def numbers_or_text(values):
    try:
        return np.array(values, dtype=float)
    except ValueError:
        return np.array(values)


class Program:
    def __init__(self, scratch):
        self.path = Path(os.environ.get("SPH_PROGRAM", ROOT / "build" / "sph")).resolve()
        self.scratch = scratch

    def words(self, args, ranks):
        launcher = [*MPIRUN, "-n", ranks] if ranks else []
        return [*map(str, [*launcher, self.path, *args])]

    def command(self, *args, status=0, ranks=None, **options):
        """Runs `sph ARGS`, under mpirun if given `ranks`, and checks its status. Options go to subprocess.run."""
        options.setdefault("cwd", self.scratch)
        words = self.words(args, ranks)
        done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False, **options)
        assert done.returncode == status, f"exit status {done.returncode}\n{done.stdout}\n{done.stderr}"
        return Result(done.stdout, done.stderr, Path(options["cwd"]))

    def run(self, deck, *args, **options):
        """Runs a deck in a fresh folder. The deck is a path from the project's root, or text of several lines."""
        return self.repeat(self.prepare(deck, *args), **options)

    def prepare(self, deck, *args):
        """A run that is yet to be made."""
        folder = Path(tempfile.mkdtemp(prefix="run-", dir=self.scratch))
        if "\n" in str(deck):
            (folder / "test.deck").write_text(deck, encoding="utf-8")
            deck = folder / "test.deck"
        return Result("", "", folder / "output", (ROOT / deck, "--output", folder / "output", *args))

    def repeat(self, run, *args, **options):
        """Makes a run again, in its own folder, with further arguments."""
        done = self.command(*run.arguments, *args, cwd=run.folder.parent, **options)
        return Result(done.stdout, done.stderr, run.folder, run.arguments)

    @contextmanager
    def started(self, run, *args, ranks=None):
        """As `repeat`, but gives the process while it runs."""
        words = self.words([*run.arguments, *args], ranks)
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
            try:
                yield process
            except BaseException:
                process.terminate() if ranks else process.kill()
                raise


@pytest.fixture
def sph(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def gpus(monkeypatch):
    """Shows the program the GPUs that the user's own environment does."""
    for name, devices in USERS_DEVICES.items():
        monkeypatch.delenv(name) if devices is None else monkeypatch.setenv(name, devices)


@pytest.fixture
def has_mpi(sph):
    return "\nranks: MPI" in sph.command("info").stdout


@pytest.fixture
def mpi(has_mpi, monkeypatch):
    """For a test that passes `ranks`. Each gets one thread."""
    if not has_mpi:
        pytest.skip("needs a build with MPI")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


def pytest_sessionfinish(session, exitstatus):
    passed = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("passed")
    if exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and not passed:
        session.exitstatus = NOTHING_RAN
