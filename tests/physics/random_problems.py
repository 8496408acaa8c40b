"""Small random problems of liquids and solids, with no [hydro] section. Each follows from its seed alone.

Bodies start unstressed, in units where densities and sound speeds are near 1. So a body can only turn motion into heat
and strain, and the kinetic energy can never exceed its first value and the work done on the bodies.
"""

import math
import random

CELLS_ACROSS = {1: (20, 60), 2: (8, 18), 3: (5, 7)}


def equation_of_state(dice, rho0, c):
    modulus = rho0 * c**2
    return dice.choice(
        [
            {"eos": "murnaghan", "rho0": rho0, "bulk_modulus": modulus, "exponent": dice.uniform(3, 7)},
            {"eos": "stiffened_gas", "gamma": 4.4, "p_inf": modulus / 4.4},
            {"eos": "linear_polynomial", "rho0": rho0, "a1": modulus, "a2": modulus, "a3": modulus},
            {"eos": "gruneisen", "rho0": rho0, "c0": c, "s1": dice.uniform(1.1, 1.5), "gamma0": dice.uniform(1, 2)},
            {"eos": "tillotson", "rho0": rho0, "a": 0.5, "b": 1.5, "bulk_a": modulus, "bulk_b": modulus}
            | {"e0": 0.2 * c**2, "e_liquid": 0.1 * c**2, "e_vapor": 0.5 * c**2},
        ]
    )


def material(dice, rho0, solid):
    c = dice.uniform(0.7, 1.4)
    modulus = rho0 * c**2
    keys = equation_of_state(dice, rho0, c)
    if dice.random() < 0.4:
        keys["pressure_min"] = -modulus * dice.choice([0, 0.01, 0.1])
    if not solid:
        return keys
    shear = modulus * dice.uniform(0.1, 0.7)
    keys |= {"strength": "constant", "shear_modulus": shear, "yield_stress": shear * 10 ** dice.uniform(-2.5, 0)}
    if dice.random() < 0.25:
        keys |= {"damage": "grady_kipp", "weibull_k": 1e14, "weibull_m": 6}
    return keys


def vector(values):
    return ", ".join(map(str, values))


def body(dice, dimension, spacing, left, velocity):
    """A box, plate, ball, ring or wedge that starts at x = left, and its width."""
    shape = dice.choice(["box", "plate", "ball", "ring", "wedge"]) if dimension > 1 else "box"
    across = round(dice.uniform(0.7, 1) / spacing)
    cells = [dice.randint(2, 4) if shape == "plate" else across] + [across] * (dimension - 1)
    lo = [left] + [dice.uniform(-0.2, 0.2) - across * spacing / 2 for _ in cells[1:]]
    hi = [start + count * spacing for start, count in zip(lo, cells, strict=True)]
    offsets = [f"({axis} - ({(a + b) / 2}))" for axis, a, b in zip("xyz", lo, hi, strict=False)]
    squared = f"({' + '.join(offset + '^2' for offset in offsets)})/{(across * spacing / 2) ** 2}"
    keys = {"lo": vector(lo), "hi": vector(hi), "nodes": vector(cells), "jitter": dice.choice([0, 0, 0.05, 0.2])}
    motion = [velocity] + [velocity * dice.uniform(-0.3, 0.3) for _ in cells[1:]]
    if dimension > 1:
        shapes = {"ball": f"{squared} < 1", "ring": f"{squared} < 1 && {squared} > 0.3"}
        keys["where"] = (shapes | {"wedge": f"{offsets[0]} < {offsets[1]}"}).get(shape, 1)
        keys["lattice"] = dice.choice(["cubic", "cubic", "close_packed"])
        spin = dice.choice([0, 0, velocity])
        motion[:2] = f"{motion[0]} - ({spin})*{offsets[1]}", f"{motion[1]} + ({spin})*{offsets[0]}"
    return keys | {"velocity": vector(motion)}, hi[0] - left


def random_problem(seed):
    """A deck in which one body hits another, a wall or fixed nodes, and the speed at which it does."""
    dice = random.Random(seed)
    dimension = 1 + seed % 3
    speed = 10 ** dice.uniform(-1.5, 0.3)
    spacing = 1 / dice.randint(*CELLS_ACROSS[dimension])
    target = dice.choice(["body", "body", "other material", "fixed", "wall"])
    end_time = min(1.5 / speed, 12) + 1.5
    rest = [20] * (dimension - 1)
    sections = {"run": {"dimension": dimension, "end_time": end_time}}
    sections["domain"] = {"lo": vector([0] + [-side for side in rest]), "hi": vector([20, *rest])}
    if target == "wall":
        sections["domain"]["boundary_x"] = "reflect, open"
    if target in ("wall", "fixed") and dice.random() < 0.5:
        sections["domain"]["gravity"] = vector([-(min(speed, 0.2) ** 2)] + [0] * (dimension - 1))

    left, density = 0, {"a": 1, "b": math.exp(dice.uniform(-1.2, 1.2))}
    for name in "ab" if target == "other material" else "a":
        sections[f"material {name}"] = material(dice, density[name], solid=dice.random() < 0.5)
    for name in ["bullet"] if target == "wall" else ["target", "bullet"]:
        made_of = "b" if name == "target" and target == "other material" else "a"
        keys, width = body(dice, dimension, spacing, left, -speed if name == "bullet" else 0)
        state = {"energy": 0} if sections[f"material {made_of}"]["eos"] != "stiffened_gas" else {"pressure": 0}
        fixed = name == "target" and target == "fixed"
        keys |= state | {"material": made_of, "density": density[made_of], "fixed_velocity": str(fixed).lower()}
        sections[f"region {name}"] = keys
        left += width + spacing * dice.choice([0, 0.5, 3])
    lines = [
        line for title, keys in sections.items() for line in [f"[{title}]", *(f"{k} = {v}" for k, v in keys.items())]
    ]
    return "\n".join(lines) + "\n", speed
