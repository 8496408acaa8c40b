"""What the tests of this folder share."""

import h5py

WIND = """
[constants]
n = 32
mach = 2
[run]
dimension = 2
end_time = 10/mach
[domain]
lo = 0, 0
hi = 1, 0.25
boundary_x = inflow, outflow
boundary_y = periodic
[material gas]
eos = gamma_law
gamma = 5/3
[region wind]
nodes = n, n/4
density = 1
pressure = 0.6
velocity = mach, 0
[output]
interval = 1/mach
"""

SOLID = """
[material solid]
eos = linear_polynomial
rho0 = 1
a1 = 1
strength = constant
shear_modulus = 0.5
yield_stress = 1
"""

BLOCK_ON_PLATE = (
    SOLID
    + """
[constants]
n = 5
[run]
dimension = 2
end_time = 60
[domain]
lo = 0, 0
hi = 5, 2
boundary_x = periodic
boundary_y = reflect, open
gravity = 0, -2e-3
[region plate]
hi = 5, 1
nodes = 5*n, n
density = 1
energy = 0
[region block]
lo = 1, 1
hi = 3, 2
nodes = 2*n, n
density = 1
energy = 0
velocity = 0.05, 0
[hydro]
contact = free
"""
)


def read(path):
    with h5py.File(path) as file:
        return {name: field[:] for name, field in file["PartType0"].items()}


def last(run):
    return read(run.snapshots[-1])
