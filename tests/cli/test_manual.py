"""The manual's keys, defaults and decks, against what --check says."""

import re
from pathlib import Path

import h5py

ROOT = Path(__file__).resolve().parents[2]
PAGES = {path.name: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}

BARE = """\
[run]
dimension = 3
max_steps = 1
[domain]
lo = 0, 0, 0
hi = 1, 1, 1
[region box]
nodes = 2, 2, 2
density = 1
energy = 1
[material m]
"""
MURNAGHAN = "eos=murnaghan rho0=1 bulk_modulus=1 exponent=2 shear_modulus=1 yield_stress=1 "
MATERIALS = [
    "eos=gamma_law gamma=2",
    "eos=isothermal sound_speed=1",
    "eos=polytropic polytropic_constant=1 polytropic_index=1",
    "eos=stiffened_gas gamma=2 p_inf=1",
    "eos=linear_polynomial rho0=1 a1=1",
    "eos=gruneisen rho0=1 c0=1 s1=1 gamma0=1",
    "eos=tillotson rho0=1 bulk_a=1 e0=1 e_liquid=1 e_vapor=2 a=1 b=1 bulk_b=1",
    MURNAGHAN + "strength=steinberg_guinan damage=grady_kipp weibull_k=1 weibull_m=1",
    MURNAGHAN + "strength=johnson_cook jc_b=1 jc_n=1 jc_c=1 jc_m=1 jc_rate=1 melt_temperature=400 specific_heat=1"
    " damage=johnson_cook jc_d1=1",
]


def settings(sph, *args):
    """Of each key as (kind of section, key): its value, or None."""
    found = {}
    for kind, lines in re.findall(r"^\[(\w+).*\n((?:.+\n)+)", sph.run(*args, "--check").stdout, re.MULTILINE):
        found |= {(kind, key): value or None for key, value in re.findall(r"(\w+) (?:= (.*)|is not set)", lines)}
    return {place: value for place, value in found.items() if place[0] != "constants"}


def with_material(keys):
    return BARE + keys.replace(" ", "\n") + "\n"


def manual_sections():
    keys = PAGES["deck.md"].split("\n## Keys\n")[1].split("\n## ")[0]
    sections = dict(re.findall(r"^### `\[(\w+).*?\n(.*?)(?=^### |\Z)", keys, re.MULTILINE | re.DOTALL))
    return sections | {"verify": PAGES["verification.md"]}


def manual_rows():
    """Of the tables that give defaults: (kind of section, keys, the default of the sph scheme)."""
    for kind, text in manual_sections().items():
        for table in re.findall(r"^\| Key \|.*\n(?:\|.*\n)+", text, re.MULTILINE) if kind != "verify" else []:
            heading, _, *rows = ([cell.strip() for cell in line.split("|")[1:]] for line in table.splitlines())
            for column in (index for index, title in enumerate(heading) if "default" in title.lower()):
                for row in rows:
                    section = re.search(r" in `\[(\w+)\]`", row[0])
                    yield section[1] if section else kind, re.findall(r"`(\w+)`", row[0]), row[column]


def test_the_manual_and_the_program_have_the_same_keys(sph, tmp_path):
    known = set(settings(sph, "inputs/sod.deck", "output.grid=2"))
    for deck in [*map(with_material, MATERIALS), *ROOT.glob("inputs/*.deck")]:
        known |= set(settings(sph, deck))
    flat = ["run.dimension=2", "domain.lo=0,0", "domain.hi=1,1", "region.box.nodes=2,2"]
    known |= set(settings(sph, with_material(MATERIALS[-2]), *flat))
    (tmp_path / "gas.txt").write_text("2 2\n1 2\n1 2\n" + "1 1 1 0\n" * 2 + "2 2 2 0\n" * 2)
    known |= set(settings(sph, with_material(f"eos=table table={tmp_path}/gas.txt")))
    snapshot = sph.run(with_material(MATERIALS[0]), "run.max_steps=0").snapshots[0]
    known |= set(settings(sph, with_material(MATERIALS[0]) + f"[region copy]\nfile = {snapshot}\n"))
    sections = manual_sections()
    is_norm = re.compile(r"_(l1|l2|linf|published)$").search
    assert [(kind, key) for kind, key in known if f"`{key}`" not in sections[kind] and not is_norm(key)] == []
    assert [(kind, key) for kind, keys, _ in manual_rows() for key in keys if (kind, key) not in known] == []


def test_the_plain_defaults_are_the_programs(sph):
    given = set(re.findall(r"(\w+) ?=", BARE + " ".join(MATERIALS))) - {"strength", "damage"}
    shown = {}
    for material in [*MATERIALS[-2:], MATERIALS[0]]:
        shown |= settings(sph, with_material(material))
    shown |= settings(sph, with_material(MATERIALS[0]), "gravity.constant=1")
    shown["output", "grid_fields"] = settings(sph, "inputs/sod.deck", "output.grid=2")["output", "grid_fields"]
    checked = 0
    for kind, keys, default in manual_rows():
        plain = re.fullmatch(r"`(\w+)`|([\d.]+)|none", default)
        for key in keys:
            if not plain or key in given or (kind, key) not in shown:
                continue
            expected = shown.get((kind, plain[1]), plain[1] or plain[2])  # it may be another key
            value = shown[kind, key] or ("0" if expected == "0" else None)
            assert {expected} == (set(value.split(", ")) if value else {None}), key
            checked += 1
    assert checked > 40


def key_rows():
    """Of each row of a table of keys in the source: its kind of section, its key, and the rest of the row."""
    kinds = {
        "HYDRO": "hydro",
        "EXECUTION": "execution",
        "STEPPING": "run",
        "STOP": "run",
        "GRAVITY": "gravity",
        "LENGTH": "hydro",
    }
    kinds |= {"INTERVAL": "output", "OUTPUT": "output"}
    for path in [*ROOT.glob("physics/**/*.[ch]"), *ROOT.glob("app/**/*.[ch]")]:
        for table, rows in re.findall(r"#define (\w+)_KEYS\(KEY\)(.*)", path.read_text().replace("\\\n", "")):
            for row in rows.split(" KEY(")[1:]:
                yield kinds.get(table, "material"), *row.split(",", 1)


def test_every_row_of_keys_is_in_the_manual_with_its_keywords():
    sections, rows = manual_sections(), list(key_rows())
    sources = "".join(path.read_text() for top in ("physics", "kernels") for path in (ROOT / top).rglob("*.c"))
    assert len(rows) > 60
    for kind, key, rest in rows:
        assert f"`{key}`" in sections[kind], key
        for names in re.findall(r"KEYWORD\((\w+)\)", rest):
            words = re.findall(r'"(\w+)"', re.search(rf"\b{names}\[\] = {{(.*?)}}", sources, re.DOTALL)[1])
            assert [word for word in words if f"`{word}`" not in PAGES["deck.md"]] == [], key


def test_a_restart_fixes_the_keys_that_the_manual_says(sph):
    deck = with_material(MATERIALS[0])
    with h5py.File(sph.run(deck, "domain.boundary=periodic", "output.grid=2,2,2").checkpoint) as file:
        lines = [line.split("\t") for line in file["RunInfo/Settings"][()].decode().splitlines()]
    table = PAGES["restart.md"].split("| Free | Fixed |")[1].split("\n\n")[0]
    named = re.findall(r"`\[?(\w+)\]?`", "".join(row.split("|")[2] for row in table.splitlines()[2:]))

    def is_fixed(kind, key):
        return kind in [*named, "material", "region"] or key in named

    expected = {place for place in settings(sph, deck, "output.grid=2,2,2") if is_fixed(*place)}
    assert {(kind, key) for kind, _, key, _ in lines if key != "*"} == expected
    assert [
        key for kind, key, rest in key_rows() if ("FIXED," in rest and "FREE," not in rest) != is_fixed(kind, key)
    ] == []


def test_the_plain_defaults_of_the_spheral_scheme_are_the_programs(sph):
    shown = settings(sph, with_material(MATERIALS[0]), "hydro.scheme=spheral")
    rows = re.findall(
        r"^\| `(\w+)`(?: in `\[(\w+)\]`)? \|[^|]*\| `?([\w.]+)`? \|.*\|$",
        manual_sections()["hydro"],
        re.MULTILINE,
    )
    assert len(rows) > 12
    for key, kind, default in rows:
        assert shown[kind or "hydro", key] == shown.get(("hydro", default), default), key


def test_every_deck_of_the_manual_passes_check(sph):
    blocks = re.findall(r"```ini\n(.*?)```", "".join(PAGES.values()), re.DOTALL)
    assert blocks
    sod = (ROOT / "inputs" / "sod.deck").read_text().split("\n[verify]")[0]
    decks = [f"{sod}\n{block}" if block.startswith("[verify]") else block for block in blocks]
    for deck in [*decks, *ROOT.glob("inputs/*.deck")]:
        assert sph.run(deck, "--check").stderr == ""


def test_the_manual_lists_every_key_of_the_report(sph):
    report = sph.run(with_material(MATERIALS[0]), "--backend", "emulated", "domain.boundary=periodic").report
    table = PAGES["report.md"].split("| Key of `report.json` |")[1].split("\n\n")[0]
    assert {key for row in table.splitlines()[2:] for key in re.findall(r"`(\w+)`", row.split("|")[1])} == set(report)
