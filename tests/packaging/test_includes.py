"""The includes of the solver's folders go only downward, and in neighbor/ form no circle.

A module is a header with the sources of the same name.
"""

import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ["memory", "kernels", "neighbor", "physics"]


def module(path):
    return str(path).split(".")[0]


def includes():
    """Each pair of a module and another that it includes."""
    for path in (path for layer in LAYERS for path in (ROOT / layer).rglob("*") if path.suffix in (".c", ".h", ".cu")):
        own = module(path.relative_to(ROOT))
        for name in re.findall(r'^#include "(.*/.*)"', path.read_text(), re.MULTILINE):
            if module(name) != own:
                yield own, module(name)


def test_no_folder_includes_one_above_it():
    for own, other in includes():
        assert other.split("/")[0] in LAYERS[: LAYERS.index(own.split("/")[0]) + 1], f"{own} includes {other}"


def test_the_owners_of_neighbor_form_no_circle():
    graph = TopologicalSorter()
    for own, other in includes():
        if own.startswith("neighbor/"):
            graph.add(own, other)
    graph.prepare()  # its error lists a circle
