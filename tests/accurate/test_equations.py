"""Steps of docs/accurate.md in plain NumPy, with every pair from both ends, in a periodic unit box."""

from types import SimpleNamespace

import numpy as np
import pytest
from accurate_decks import GAS, read

GAMMA, DT, STEPS = 5 / 3, 0.004, 4


def kernel(q, d):
    """Of the distance over the support radius, for a radius of 1."""
    u = [np.maximum(knot - q, 0) for knot in (1, 2 / 3, 1 / 2, 1 / 3)]
    if d == 3:
        return 16 / np.pi * (u[0] ** 3 - 4 * u[2] ** 3)
    return (u[0] ** 5 - 6 * u[1] ** 5 + 15 * u[3] ** 5) * (3**6 / 120 if d == 1 else 3**7 * 7 / (478 * np.pi))


def ratio(a, b, otherwise=0):
    return np.where(b != 0, a / np.where(b != 0, b, 1), otherwise)


def jump_left(difference, p, q):
    left = difference - 2 * ratio(np.maximum(p * q, 0), p + q)
    return np.clip(left, np.minimum(difference, 0), np.maximum(difference, 0))


def offsets(x):
    return (x - x[:, None] + 0.5) % 1 - 0.5


def evaluate(s, pairs, dt):
    d, y, dv = s.x.shape[1], offsets(s.x), s.v - s.v[:, None]
    rho, spacing = s.m / s.V, s.R / (2.4 if d == 3 else 3)
    P, c = (GAMMA - 1) * rho * s.eps, np.sqrt(GAMMA * (GAMMA - 1) * s.eps)
    W = pairs * kernel(np.linalg.norm(y, axis=2) / s.R[:, None], d) / s.R[:, None] ** d
    n, U, dP = W.sum(1), W @ s.V, P - P[:, None]
    C = np.linalg.inv(np.einsum("ij,ija,ijb->iab", W * s.V, y, y))
    weights = np.einsum("ij,iab,ijb->ija", W * s.V, C, y)
    L, grad_P = np.einsum("ija,ijb->iab", dv, weights), np.einsum("ij,ijb->ib", dP, weights)

    raw = s.V[:, None, None] * weights
    raw = raw - raw.transpose(1, 0, 2)
    A = raw + np.linalg.norm(raw, axis=2)[..., None] * (s.closure - s.closure[:, None])
    a, swept = np.linalg.norm(A, axis=2), np.sum(A * dv, 2)
    own_u, own_pi = ratio(np.einsum("ija,iab,ijb->ij", A, L, y), a), np.einsum("ia,ija->ij", grad_P, y)
    u, pi = jump_left(ratio(swept, a), own_u, own_u.T), jump_left(dP, own_pi, -own_pi.T)
    w = np.maximum(-u, 0)
    z, soft, stiff = (rho[:, None] * (alpha * c[:, None] + 1.5 * w) for alpha in (1, 0.2, 1.5))
    z += 0.01 * rho[:, None] * abs(ratio(swept, a))
    theta = z.T / (z + z.T)
    star = theta * P[:, None] + (1 - theta) * P - u * soft * soft.T / (soft + soft.T)
    paid = np.where(swept > 0, np.clip(theta * star, star - 2 * P, 2 * P[:, None]), theta * star)
    slip = -a * pi / (stiff + stiff.T)
    heat = a * w * (s.eps - s.eps[:, None]) / (1 / rho + 1 / rho[:, None]) - star * slip

    r = SimpleNamespace(div=np.einsum("iaa->i", L), dV=np.sum(theta * swept + slip, 1))
    r.a, r.heating = -np.einsum("ij,ija->ia", star, A) / s.m[:, None], np.sum(heat - paid * swept, 1) / s.m
    r.dV += np.clip(2 * spacing * r.div / c, 0, 1) * (s.V * r.div - r.dV)
    signal = np.sum(a * c[:, None] + 2 * np.maximum(-swept, 0), 1)
    pace = np.minimum(1.6 * dt * np.maximum(signal / (0.8 * d), abs(r.dV) / 0.3) / s.V, 1)[:, None]
    b, gap = np.clip(10 * U - 8, 0, 1), A.sum(1) / np.linalg.norm(raw, axis=2).sum(1)[:, None]
    r.closure = b[:, None] * (s.closure + 0.4 * pace * gap) / (1 + 0.01 * pace)
    r.closure /= np.maximum(np.linalg.norm(r.closure, axis=1) / 0.35, 1)[:, None]
    r.pull = b * np.minimum(0.5, 0.1 * c * dt / spacing) * (0.8 * U + 0.2 * n * s.V - 1) * rho
    r.R = s.R * (1 + (U / n) ** (1 / d) / spacing) / 2 * (1 + dt / 2 * r.div / d)
    r.inverse_R_rate = -r.div / (d * s.R)
    return r


def find_pairs(s):
    return np.linalg.norm(offsets(s.x), axis=2) <= np.maximum(s.R, s.R[:, None]) * (1 + 1e-9)


def advanced(s, r, tau, **changes):
    moved = {"x": s.x + tau * (s.v + tau / 2 * r.a), "v": s.v + tau * r.a, "eps": s.eps + tau * r.heating}
    return SimpleNamespace(**vars(s) | moved | changes)


def step(s, r):
    middle = advanced(s, r, DT / 2, V=s.V + DT / 2 * r.dV, R=1 / (1 / s.R + DT / 2 * r.inverse_R_rate))
    r = evaluate(middle, find_pairs(s), DT)
    end = advanced(s, r, DT, V=s.m / (s.m / s.V + r.pull) + DT * r.dV, R=r.R, closure=r.closure)
    end.eps -= DT * np.sum(r.a * ((s.v + end.v) / 2 - middle.v), 1)
    return end, r


def state_of(snapshot, d):
    f = read(snapshot)
    x, v, m = f["Coordinates"][:, :d], f["Velocities"][:, :d], f["Masses"]
    return SimpleNamespace(
        x=x, v=v, m=m, V=m / f["Density"], eps=f["InternalEnergy"], R=f["SmoothingLength"], closure=0 * x
    )


@pytest.mark.parametrize(("d", "n"), [(1, 20), (2, 12), (3, 7)])
@pytest.mark.parametrize(
    ("options", "tolerance"),
    [
        (["execution.backend=serial"], 1e-11),
        (["execution.backend=openmp"], 1e-11),
        (["execution.backend=openmp", "execution.accumulate=tiled", "execution.tile_size=32"], 1e-11),
        (["execution.backend=emulated"], 1e-11),
        (["execution.backend=emulated", "execution.accumulate=atomic"], 1e-11),
        (["execution.precision=mixed"], 1e-5),
    ],
    ids=str,
)
def test_each_node_follows_the_equations(sph, d, n, options, tolerance):
    def vector(*values):
        return ", ".join((values * 3)[:d])

    deck = f"{GAS}[run]\ndimension = {d}\nmax_steps = {STEPS}\ndt_max = {DT}\n"
    deck += f"[domain]\nlo = {vector('0')}\nhi = {vector('1')}\nboundary = periodic\n"
    deck += f"[region box]\nnodes = {vector(str(n))}\njitter = 0.2\n"
    deck += "density = x < 0.5 ? 1 : 2\npressure = x < 0.3 ? 0.02 : 1 + x*y\n"
    deck += f"velocity = {vector('sin(2*pi*x) + y', 'cos(2*pi*x)', 'y/2')}\n"
    first, last = (state_of(path, d) for path in sph.run(deck, *options).snapshots)
    rates = evaluate(first, find_pairs(first), 0)
    for _ in range(STEPS):
        first, rates = step(first, rates)
    first.x %= 1
    for name in ("x", "v", "V", "eps", "R"):
        assert getattr(last, name) == pytest.approx(
            getattr(first, name), abs=tolerance * abs(getattr(first, name)).max()
        )
