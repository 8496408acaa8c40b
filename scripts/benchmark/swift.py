"""Times SWIFT on our nodes, with its best settings."""

import json
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from benchmark.measure import Contestant, Timing, execute, fail
from benchmark.sph import Run

CUBIC_SUPPORT = 1.825742  # support radius over SWIFT's h, in 3-D
PARAMETERS = """\
InternalUnitSystem:
  UnitMass_in_cgs: 1
  UnitLength_in_cgs: 1
  UnitVelocity_in_cgs: 1
  UnitCurrent_in_cgs: 1
  UnitTemp_in_cgs: 1
TimeIntegration:
  time_begin: 0
  time_end: {settings.end_time!r}
  dt_min: 1e-12
  dt_max: {settings.dt_max!r}
Scheduler:
  max_top_level_cells: {settings.cells}
Snapshots:
  basename: snapshot
  time_first: {first_snapshot!r}
  delta_time: {never!r}
Statistics:
  time_first: {never!r}
  delta_time: {never!r}
Restarts:
  enable: 0
SPH:
  resolution_eta: {settings.eta}
  h_tolerance: 1e-2
  CFL_condition: {settings.cfl}
InitialConditions:
  file_name: ../initial.hdf5
  periodic: {periodic}
"""
# Those of SWIFT's own example of the collapse, but for a wider softening, which lengthens its steps.
# A box with open faces must hold every particle to the end.
GRAVITY = """\
Gravity:
  eta: 0.025
  MAC: adaptive
  theta_cr: 0.7
  epsilon_fmm: 0.001
  max_physical_baryon_softening: {settings.softening!r}
PhysicalConstants:
  G: 1
"""
OPEN_MARGIN = 0.5


@dataclass(frozen=True)
class Settings:
    end_time: float
    dt_max: float
    cells: int
    eta: float
    cfl: float
    global_steps: int | None  # or individual steps, up to the end time
    softening: float = 0  # with self-gravity
    measured_within: tuple[float, float] | None = (
        None  # it then writes its last state, for the errors between these radii
    )


def stir_settings(size: int, steps: int, cells: int | None) -> Settings:
    """The step is capped so that every particle is active in every step. This eta gives the deck's support."""
    # SWIFT's steps are its end time over powers of two. This one is 2^-9 at 64 nodes an edge.
    dt = 2.0 ** -(3 + (size - 1).bit_length())
    end_time = dt * 2 ** (steps + 1).bit_length()
    return Settings(end_time=end_time, dt_max=dt, cells=cells or 4, eta=1.30, cfl=0.4, global_steps=steps)


def sedov_settings(cells: int | None) -> Settings:
    return Settings(end_time=0.05, dt_max=0.01, cells=cells or 8, eta=1.2348, cfl=0.1, global_steps=None)


def evrard_settings(size: int, cells: int | None) -> Settings:
    """The softening is the spacing at the centre."""
    softening = (2 / size) ** 1.5
    return Settings(
        0.8,
        dt_max=0.05,
        cells=cells or 4,
        eta=1.2348,
        cfl=0.2,
        global_steps=None,
        softening=softening,
        measured_within=(0.02, 0.8),
    )


def contestants(binaries: list[str], settings: Settings, ours: Run, scratch: Path) -> dict[str, Contestant]:
    if not binaries:
        return {}
    for binary in binaries:
        check_vector_loops(binary)
    # A child's peak size starts from its parent's, so keep h5py and the nodes out of this process.
    with ProcessPoolExecutor(max_workers=1) as worker:
        nodes = worker.submit(write_nodes, ours, scratch, OPEN_MARGIN if settings.softening else 0).result()
    names = [Path(binary).name for binary in binaries]
    if len(set(names)) < len(names):
        names = binaries
    timer = partial(time_swift, settings, ours, nodes)
    return {name: partial(timer, binary) for name, binary in zip(names, binaries, strict=True)}


def check_vector_loops(binary: str) -> None:
    """Without its hand-vectorised loops, SWIFT's gadget2 scheme is three times slower."""
    code = Path(binary).read_bytes()
    if b"Gadget-2 version of SPH" in code and not re.search(rb"runner_do\w+_force_vec", code):
        sys.exit(f"{binary} is SWIFT's gadget2 scheme without its vector loops, or stripped of their names")


def write_nodes(ours: Run, scratch: Path, margin: float) -> int:
    """Turns our first snapshot into SWIFT's initial conditions, and returns the node count."""
    import h5py  # only a comparison with SWIFT needs it

    replace(ours, overrides=(*ours.overrides, "run.max_steps=1", "output.snapshots=true")).time_alone(scratch)
    (snapshot,) = (scratch / "output").glob("*_0000.hdf5")
    with h5py.File(snapshot) as source, h5py.File(scratch / "initial.hdf5", "w") as target:
        source.copy("Header", target)
        source.copy("Units", target)
        nodes = source["PartType0"]
        for name in ("Velocities", "Masses", "InternalEnergy", "ParticleIDs"):
            target[f"PartType0/{name}"] = nodes[name][:]
        # SWIFT's box starts at 0.
        target["PartType0/Coordinates"] = nodes["Coordinates"][:] - source["Header"].attrs["DomainMin"] + margin
        target["Header"].attrs["BoxSize"] += 2 * margin
        target["PartType0/SmoothingLength"] = nodes["SmoothingLength"][:] / CUBIC_SUPPORT
        return len(nodes["Masses"])


def radial_errors(snapshot: Path, curve: dict[str, list[float]], within: tuple[float, float]) -> list[float]:
    """The L1 norms, against the curve of our run's exact.json."""
    import h5py
    import numpy as np

    with h5py.File(snapshot) as file:
        nodes = file["PartType0"]
        x = nodes["Coordinates"][:] - file["Header"].attrs["BoxSize"] / 2
        r = np.linalg.norm(x, axis=1)
        found = [nodes["Densities"][:], np.sum(nodes["Velocities"][:] * x, axis=1) / r, nodes["Pressures"][:]]
    exact = [np.interp(r, curve["distance"], curve[name]) for name in ("density", "velocity", "pressure")]
    return [
        float(error) for error in np.abs(np.subtract(found, exact))[:, (r > within[0]) & (r < within[1])].mean(axis=1)
    ]


def measure_errors(ours: Run, within: tuple[float, float], folder: Path) -> tuple[float, ...]:
    replace(ours, size=8).time_alone(folder)
    curve = json.loads((folder / "output" / "exact.json").read_text())["curve"]
    with ProcessPoolExecutor(max_workers=1) as worker:
        return tuple(worker.submit(radial_errors, max(folder.glob("snapshot_*.hdf5")), curve, within).result())


def time_swift(settings: Settings, ours: Run, nodes: int, binary: str, folder: Path) -> Timing:
    falls, never = settings.softening > 0, 2 * settings.end_time
    first_snapshot = settings.end_time if settings.measured_within else never
    parameters = PARAMETERS.format(
        settings=settings, never=never, first_snapshot=first_snapshot, periodic=int(not falls)
    )
    (folder / "run.yml").write_text(parameters + GRAVITY.format(settings=settings) * falls)
    steps = settings.global_steps
    stepping = f"--steps={steps}" if steps else "--limiter"
    process = execute(
        [binary, "--hydro", *["--self-gravity"] * falls, f"--threads={ours.threads}", stepping, "run.yml"], folder
    )
    if process.status != 0:
        fail(binary, process, folder)
    updates, seconds = read_step_log(folder / "timesteps.txt", steps)
    if steps and updates != [nodes] * steps:
        sys.exit(f"{binary} did not update all {nodes} particles in each of {steps} steps, but {updates}")
    norms = measure_errors(ours, settings.measured_within, folder) if settings.measured_within else ()
    return Timing(process.seconds, len(updates), sum(updates) / seconds, process.peak_bytes / nodes, norms=norms)


def read_step_log(step_log: Path, last_step: int | None) -> tuple[list[int], float]:
    """Returns the updates of each step, and the wall time of them all. Step 0 is the set-up."""
    step, updates, milliseconds = 0, 7, 12  # columns
    rows = [line.split() for line in step_log.read_text().splitlines() if not line.startswith("#")]
    rows = [row for row in rows if 1 <= int(row[step]) <= (last_step or len(rows))]
    return [int(row[updates]) for row in rows], sum(float(row[milliseconds]) for row in rows) / 1000
