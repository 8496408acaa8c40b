"""Runs the manual's commands, page by page and in order. All but the tutorial's are made small."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAMS = r"(?:\./sph|scripts/\w|mpirun|srun|nsys|ncu|cmake|micromamba|git|sudo|sph|\[ -e|if grep)"
# These build or install, which tests/packaging/ covers in part.
BUILDING = re.compile(r"scripts/(test|package|bundle)|cmake|micromamba|git clone")
LAUNCHER = re.compile(r"(srun|nsys|ncu) .*?(?=\./sph)")
SMALL = [
    (r"(\./sph inputs/(?!planets|sod)\S+)( constants\.n=\d+)?", r"\1 constants.n=10"),
    (r"\./sph inputs/(?!sod)\S+", r"\g<0> run.max_steps=3"),
    (r"--backend cuda", "--backend emulated"),
    (r"(scripts/bench .*)", r"\1 --size 16 --repeats 1 --program ./sph"),
    (r"scripts/gpu-count", "scripts/gpu-count constants.n=12 --program ./sph"),
    (r"(-n|--ranks) \d+", r"\1 2"),
]


def commands(page):
    lines = re.findall(rf"^    ({PROGRAMS}.*)$", page.read_text(), re.MULTILINE)
    return [line for line in lines if not BUILDING.match(line)]


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.stem)
def test_every_command_runs(sph, has_mpi, page):
    for name, target in (("sph", sph.path), ("scripts", ROOT / "scripts")):
        (sph.scratch / name).symlink_to(target)
    subprocess.run(["cp", "-r", ROOT / "inputs", sph.scratch], check=True)  # its decks read from ../../output
    for name, text in re.findall(r"Save this as `(.*?)`:\n\n```ini\n(.*?)```", page.read_text(), re.DOTALL):
        (sph.scratch / name).write_text(text)
    script = "\n".join(commands(page)).replace("scripts/run", "./sph")
    script = LAUNCHER.sub("", script)
    for pattern, small in SMALL if page.stem != "tutorial" else []:
        script = re.sub(pattern, small, script)
    if not has_mpi:
        script = re.sub(r"mpirun -n \d+|.*--ranks.*", "", script)
    allowed = dict.fromkeys(["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"], "1")
    allowed |= {"OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_mpi_yield_when_idle": "1"}
    done = subprocess.run(
        ["bash", "-ex", "-c", script],
        cwd=sph.scratch,
        env=os.environ | allowed,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings], page
