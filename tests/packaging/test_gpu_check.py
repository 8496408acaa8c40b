"""What guards a bundle, and what gpu-check leaves when it is cut short."""

import platform
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def require_glibc(version, *binaries):
    script = f'source "{ROOT}/scripts/common.sh" && require_glibc "$@"'
    return subprocess.run(["bash", "-c", script, "bash", version, *binaries], capture_output=True, text=True)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_a_binary_that_needs_a_later_glibc_is_named(sph):
    assert require_glibc(platform.libc_ver()[1], sph.path).returncode == 0
    refused = require_glibc("2.9", sph.path)  # which is the later one in the order of the alphabet
    assert refused.returncode == 1
    assert f"{sph.path} needs GLIBC_" in refused.stderr
    assert require_glibc("2.28", ROOT / "README.md").returncode != 0


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_check_that_is_cut_short_leaves_its_rows(sph, tmp_path, monkeypatch, stop):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "sph").symlink_to(sph.path)
    (tmp_path / "inputs").symlink_to(ROOT / "inputs")
    words = [shutil.copy(ROOT / "scripts/gpu-check", tmp_path), "emulated", tmp_path / "results"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as check:
        next(line for line in check.stderr if "driver" in line)
        check.send_signal(stop)
        printed, _ = check.communicate(timeout=30)
    table = (tmp_path / "results/table.txt").read_text()
    assert [row.split()[0] for row in table.splitlines()[:2]] == ["emulated", "driver"]
    assert "back ends:" in (tmp_path / "results/log.txt").read_text()
    if stop == signal.SIGTERM:
        assert (check.returncode, printed) == (1, table)
        assert "STOPPED" in table
