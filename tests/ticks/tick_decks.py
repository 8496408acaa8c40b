"""Decks in which few nodes close in a tick."""

import h5py

DECKS = {name: f"tests/ticks/decks/{name}.deck" for name in ("blast", "gases", "pool", "plate")}


def closing_share(run):
    return run.report["node_updates"] / (run.report["nodes"] * run.report["steps"])


def read(snapshot):
    with h5py.File(snapshot) as file:
        return {name: values[:] for name, values in file["PartType0"].items()}


def bits(run):
    return [{name: values.tobytes() for name, values in read(path).items()} for path in run.snapshots]
