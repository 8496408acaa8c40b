"""Small bodies under their own gravity, and what their runs leave."""

import h5py
import numpy as np

BALL = """
[constants]
n = 10
[run]
dimension = 3
max_steps = 0
[domain]
lo = -1, -1, -1
hi = 1, 1, 1
[gravity]
constant = 0.7
[material gas]
eos = gamma_law
gamma = 5/3
[region ball]
nodes = n, n, n
where = r < 1
density = 0.3 + 0.1*x
move_to = x*sqrt(r), y*sqrt(r), z*sqrt(r)
jitter = 0.2
energy = 0.05
"""
LONE_NODE = """
[region {name}]
lo = {x}, 0, 0
hi = {x} + 0.01, 0.01, 0.01
nodes = 1, 1, 1
density = 1000
energy = 0
"""


def read(snapshot):
    with h5py.File(snapshot) as file:
        return {name: values[:] for name, values in file["PartType0"].items()}


def bits(run):
    return {name: values.tobytes() for name, values in read(run.snapshots[-1]).items()}


def pull(run):
    with h5py.File(run.checkpoint) as file:
        return file["Nodes/gravity"][:]


def energy(snapshot, share=0.5):
    """The share is that of the potential which counts: half, if it is all mutual."""
    nodes = read(snapshot)
    return nodes["Masses"] @ (
        np.sum(nodes["Velocities"] ** 2, 1) / 2 + nodes["InternalEnergy"] + share * nodes["Potential"]
    )
