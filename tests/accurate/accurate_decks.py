"""Decks for the accurate scheme."""

import re
from pathlib import Path

import h5py

ROOT = Path(__file__).resolve().parents[2]
GAS = "[hydro]\nscheme = accurate\n[material gas]\neos = gamma_law\ngamma = 5/3\n"


def accurate(path):
    """A deck with this scheme in place of its own [hydro], and none of its bounds."""
    text = re.sub(r"(?ms)^\[hydro\].*?(?=^\[)", "", (ROOT / path).read_text())
    bounds = r"(?m)^(\w+_(l1|published|tolerance)|mode_amplitude) =.*"
    return re.sub(bounds, "", text) + "\n[hydro]\nscheme = accurate\n"


def read(snapshot):
    with h5py.File(snapshot) as file:
        return {name: values[:] for name, values in file["PartType0"].items()}


def bits(run):
    return {name: values.tobytes() for name, values in read(run.snapshots[-1]).items()}
