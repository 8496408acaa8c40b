"""scripts/run and the build's record of its commit, on a stand-in project that builds in a moment."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROJECT = f"""
cmake_minimum_required(VERSION 3.21)
project(sph C)
add_executable(sph main.c)
include("{ROOT}/cmake/commit.cmake")
add_commit(sph)
"""
MAIN = "#include <stdio.h>\nextern const char sph_commit[];\nint main(void) { fputs(sph_commit, stdout); }\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "a project"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    (folder / "CMakeLists.txt").write_text(PROJECT)
    (folder / "main.c").write_text(MAIN)
    (tmp_path / "dpkg-query").write_text("#!/bin/sh\necho installed\n")  # so that the test installs nothing
    (tmp_path / "dpkg-query").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return folder


def run(project):
    return subprocess.run([project / "scripts" / "run"], capture_output=True, text=True, check=False)


def commit_all(folder):
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "*.c"], ["commit", "-m", "Change"], ["rev-parse", "HEAD"]):
        printed = subprocess.run([*git, *words], capture_output=True, text=True, check=True).stdout
    return printed.strip()


def test_a_build_is_one_line_unless_it_fails(project):
    assert run(project).stderr == "Building sph\n"
    assert run(project).stderr == ""
    (project / "main.c").write_text("#error a slip\n")
    failed = run(project)
    assert failed.returncode != 0
    assert "a slip" in failed.stderr


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_each_build_knows_its_commit(project):
    commit_all(project.parent)
    assert run(project).stdout == ""  # the repository around it is another's
    first = commit_all(project)
    assert run(project).stdout == first
    (project / "main.c").write_text(MAIN + "\n")
    assert run(project).stdout == f"{first}-dirty"
    second = commit_all(project)
    assert run(project).stdout == second
