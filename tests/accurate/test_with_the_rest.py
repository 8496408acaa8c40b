"""The accurate scheme with the rest of the program."""

import h5py
import pytest
from accurate_decks import accurate, bits, read

DECKS = {
    "gas": [accurate("tests/ranks/decks/gas.deck"), "run.max_steps=8"],
    "blast": [accurate("tests/ticks/decks/blast.deck"), "run.max_steps=8"],
    "gases": [accurate("tests/ticks/decks/gases.deck"), "run.max_steps=8"],
    "pool": [accurate("tests/ticks/decks/pool.deck"), "run.max_steps=8"],
}
each_deck = pytest.mark.parametrize("deck", DECKS)


@each_deck
def test_threads_and_a_restart_change_no_bit(sph, deck):
    alone, *others = (sph.run(*DECKS[deck], "--threads", threads) for threads in (1, 7))
    others.append(sph.repeat(sph.run(*DECKS[deck], "run.max_steps=5"), "run.max_steps=8", "--restart"))
    assert all(bits(other) == bits(alone) for other in others)
    assert alone.report["energy_error"] < 1e-12
    assert alone.report["general_passes"] == []
    assert (alone.report["node_updates"] < 8 * alone.report["nodes"]) == (deck != "gas")


@each_deck
def test_ranks_change_no_bit(sph, mpi, deck):
    assert bits(sph.run(*DECKS[deck], ranks=3)) == bits(sph.run(*DECKS[deck]))


@each_deck
def test_back_ends_and_precisions_agree(sph, deck):
    reference = sph.run(*DECKS[deck], "--backend", "serial").snapshots[-1]
    for option, tolerance in (("backend=openmp", 1e-9), ("backend=emulated", 1e-9), ("precision=mixed", 1e-3)):
        sph.command(
            "compare", sph.run(*DECKS[deck], f"execution.{option}").snapshots[-1], reference, "--rtol", tolerance
        )


def test_a_file_without_densities_starts_at_its_sums(sph):
    snapshot = sph.run(accurate("inputs/sod.deck"), "run.max_steps=0").snapshots[0]
    given = read(snapshot)
    with h5py.File(snapshot, "r+") as file:
        del file["PartType0/Density"], file["PartType0/SmoothingLength"]
    deck = accurate("inputs/sod.deck").split("[region")[0] + f"[region all]\nfile = {snapshot}\n"
    found, far = (
        read(sph.run(deck, "hydro.scheme=accurate", "run.max_steps=0").snapshots[0]),
        abs(given["Coordinates"][:, 0]) > 0.05,
    )
    for name in ("Density", "SmoothingLength"):
        assert found[name][far] == pytest.approx(given[name][far], rel=0.01)


@pytest.mark.parametrize(
    "keys",
    [
        "hydro.kernel=cubic",
        "hydro.linear=1",
        "hydro.smoothing=asph",
        "run.integrator=verlet",
        "material.gas.density_update=sum",
        "material.gas.strength=constant material.gas.shear_modulus=1 material.gas.yield_stress=1",
    ],
)
def test_keys_that_do_not_apply_are_refused_by_name(sph, keys):
    message = sph.run(*DECKS["gas"], *keys.split(), status=2).stderr
    assert f"{keys.split('=')[0].split('.')[-1]} in [" in message
    assert "scheme = accurate" in message


def test_its_check_is_a_deck_of_the_same_run(sph):
    assert bits(sph.run(sph.run(*DECKS["gas"], "--check").stdout)) == bits(sph.run(*DECKS["gas"]))
