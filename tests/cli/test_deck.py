"""Decks as people type them, and what the program says of wrong ones."""

import math
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest

DECK = """\
[constants]
n = 10
[run]
dimension = 2
end_time = 0.1
[domain]
lo = 0, -1
hi = 1, 1
boundary_x = reflect, open
[material gas]
eos = gamma_law
gamma = 5/3
[region box]
nodes = n, 2*n
density = 1
pressure = 1
[source heat]
energy = 1
center = 0.5, 0
radius = 0.2
[hydro]
xsph = true
"""


def settings(sph, deck=DECK, *args):
    return sph.run(deck, "--check", *args).stdout


def refusal(sph, deck, *args):
    result = sph.run(deck, *args, status=2)
    assert not result.folder.exists()
    return result.stderr


def assert_gives_the_clean_bits(sph, run):
    clean = sph.run(DECK, "run.max_steps=2")
    sph.command("compare", run.snapshots[-1], clean.snapshots[-1])
    assert (run.folder / "history.csv").read_text() == (clean.folder / "history.csv").read_text()


SPELLINGS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r") + "\n",
    "no last newline": str.rstrip,
    "indented": lambda text: text.replace("\n", "\n    "),
    "tabs": lambda text: text.replace(" ", "\t").replace("\n", "\t\n\t"),
    "no spaces": lambda text: text.replace(" = ", "=").replace(", ", ","),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "typographic minus": lambda text: text.replace("-", "\u2212"),
    "capitals": lambda text: text.upper().replace("GAS", "gas").replace("BOX", "box").replace("HEAT", "heat"),
    "comments": lambda text: text.replace("\n", "# a = [b]\n; c\n\n").replace("5/3", "5/3;d"),
    "long comment": lambda text: text.replace("5/3", "5/3 # " + "words = " * 200),
    "long value": lambda text: text.replace("5/3", "0 + " * 300 + "5/3"),
    "spaced heading": lambda text: text.replace("[region box]", "[ region   box ]"),
    "quoted keyword": lambda text: text.replace("gamma_law", '"gamma_law"'),
    "Fortran exponent": lambda text: text.replace("0.1", "1.0D-1"),
    "other boolean": lambda text: text.replace("true", "On"),
    "section in two parts": lambda text: text.replace("end_time = 0.1\n", "") + "[run]\nend_time = 0.1\n",
    "empty section": lambda text: text + "[output]\n",
    "constants last": lambda text: text.replace("[constants]\nn = 10\n", "") + "[constants]\nn = 10\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spelling_makes_no_difference(sph, spelling):
    assert sorted(settings(sph, SPELLINGS[spelling](DECK)).splitlines()) == sorted(settings(sph).splitlines())
    assert_gives_the_clean_bits(sph, sph.run(SPELLINGS[spelling](DECK), "run.max_steps=2"))


def test_a_decimal_comma_locale_makes_no_difference(sph, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    german = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    german["ASAN_OPTIONS"] = "detect_leaks=0"  # glibc leaks its copy of LOCPATH
    assert subprocess.run(["printf", "%.1f", "1"], env=german, capture_output=True).stdout == b"1,0"
    run = sph.run(DECK, "run.max_steps=2", env=german)
    assert_gives_the_clean_bits(sph, run)
    assert "," not in sph.command("export", run.snapshots[-1], env=german).stdout
    assert run.report["time"] == float(ElementTree.parse(run.folder / "test.xmf").findall(".//Time")[-1].get("Value"))


@pytest.mark.parametrize("name", ["caf\u00e9 \u6c34", "a & <b> \"c\" 'd' %s%n", "-x $(true) `true`,*"])
def test_any_name_stays_text_and_in_its_folder(sph, tmp_path, name):
    folder = tmp_path / "my d\u00e9cks"
    folder.mkdir()
    (folder / f"{name}.deck").write_text(DECK.replace("gas]", f"{name}] # {name}"), encoding="utf-8")
    sph.command(folder / f"{name}.deck", "run.max_steps=1")
    run = sph.command(folder / f"{name}.deck", "run.max_steps=2", "--restart")
    run.folder = tmp_path / "output" / name
    assert_gives_the_clean_bits(sph, run)
    assert run.report["name"] == name
    assert ElementTree.parse(run.folder / f"{name}.xmf").find(".//DataItem").text.startswith(f"{name}_0000.hdf5:/")
    assert {path.parent for path in tmp_path.glob("output/**/*.*")} == {run.folder}


def test_latin_1_may_be_in_comments_but_cannot_name_the_run(sph, tmp_path):
    deck = tmp_path / "old.deck"
    deck.write_bytes(DECK.replace("[run]", "[run] # caf\u00e9").encode("latin-1"))
    assert_gives_the_clean_bits(sph, sph.run(deck, "run.max_steps=2"))
    deck.write_bytes(DECK.replace("[run]", "[run]\nname = caf\u00e9").encode("latin-1"))
    assert "UTF-8" in refusal(sph, deck)


@pytest.mark.parametrize(
    ("addition", "words"),
    [
        ("".join(f"[region r{k}]\n" for k in range(10_000)), "at most 10000 regions"),
        ("[constants]\n" + "".join(f"c{k} = 1\n" for k in range(10_000)), "at most 10000 keys"),
        ("".join(f"[material m{k}]\neos = isothermal\nsound_speed = 1\n" for k in range(256)), "at most 256 materials"),
        ("".join(f"[material m{k}]\neos = isothermal\nsound_speed = 1\n" for k in range(3000)), "256 materials"),
        ("linear = " + "(" * 64 + "1" + ")" * 64 + "\n", "at most 63 deep"),
        ("linear = " + "1+" * 9500 + "1\n", "limit of 19000 characters"),
    ],
    ids=["regions", "keys", "materials", "many_materials", "brackets", "length"],
)
def test_what_is_past_a_limit_is_refused(sph, addition, words):
    assert words in refusal(sph, DECK + addition)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("pi", math.pi),
        ("-2^2", -4),
        ("2**3**2", 512),
        ("2^-1", 0.5),
        ("1 - 3", -2),
        ("1-3", -2),
        ("n -1", 9),
        ("-N^2", -100),
        ("minus^2 - minus", 12),
        ("sqrt (4) + .5 + 1.", 3.5),
        ("max(1,2) + floor(2.5) + ceil(0.1) + pow(2, 3)", 13),
        ("log(exp(2)) + log10(1000)", 5),
        ("n > 5 && n <= 10 ? 1 : 2", 1),
        ("(1 < 2) == (n != 3)", 1),
        ("0.5 && 0.25", 1),
        ("0.5 || 0", 1),
        ("1 || 1 && 0", 1),
        ("0 && -1 || -1 > 0 ? 3 : 4", 4),
        ("1e-300", 1e-300),
    ],
)
def test_expressions_have_their_usual_value(sph, text, value):
    shown = settings(sph, DECK, "constants.minus=-3", f"constants.answer={text}")
    assert float(re.search(r"^answer = (.*)$", shown, re.MULTILINE)[1]) == pytest.approx(value, rel=2e-16, abs=0)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("end_time", "end_tme", 5, ["'end_tme'", "did you mean 'end_time'"]),
        ("dimension", "dimenson", 4, ["did you mean 'dimension'"]),
        ("pressure", "presure", 16, ["did you mean 'pressure'"]),
        ("[domain]", "[domian]", 6, ["did you mean 'domain'"]),
        ("[hydro]\nxsph = true", "[hydor]", 21, ["did you mean 'hydro'"]),
        ("gamma_law", "gama_law", 11, ["eos", "did you mean 'gamma_law'"]),
        ("xsph = true", "cfl = 0.1", 22, ["'cfl'", "[run]"]),
        ("xsph = true", "xsph = perhaps", 22, ["xsph", "true"]),
        ("xsph = true", "xsph = true\nXSPH = true", 23, ["xsph", "repeated", ":22"]),
        ("xsph = true", "[region Box]", 22, ["repeated", ":13"]),
        ("xsph = true", "xsph", 22, ["key = value"]),
        ("xsph = true", "xsph =", 22, ["xsph", "no value"]),
        ("5/3", "5/3\nsound_speed = 1", 13, ["sound_speed", "unused"]),
        ("[hydro]", "[hydro", 21, ["']'"]),
        ("[hydro]", "[hydro] xsph = true", 21, ["']'"]),
        ("[hydro]", "[hydro main]", 21, ["no name"]),
        ("[region box]", "[region]", 13, ["needs a name"]),
        ("[constants]\n", "", 1, ["before any [section]"]),
        ("gamma = 5/3\n", "", 10, ["gamma", "missing"]),
        ("end_time = 0.1\n", "", 3, ["end_time or max_steps"]),
        ("pressure = 1\n", "", 13, ["pressure or energy"]),
        ("pressure = 1", "pressure = 1\nenergy = 1", 16, ["not both"]),
        ("5/3", "1,4", 12, ["gamma", "decimal comma"]),
        ("5/3", "2*(0,7)", 12, ["gamma", "decimal comma"]),
        ("5/3", "3 -1", 12, ["gamma", "missing comma"]),
        ("0, -1", "0 -1", 7, ["lo", "missing comma"]),
        ("1, 1", "1 1", 8, ["hi", "missing comma"]),
        ("n, 2*n", "n", 14, ["nodes", "expected 2"]),
        ("n, 2*n", "n, 2*n,", 14, ["nodes", "ends with a comma"]),
        ("n, 2*n", "n, 2n", 14, ["nodes", "operator"]),
        ("n, 2*n", "n, n/3", 14, ["nodes", "whole number"]),
        ("n, 2*n", "-n, -n", 14, ["nodes", "at least 1"]),
        ("n, 2*n", "n, nn", 14, ["'nn'", "did you mean 'n'"]),
        ("density = 1", "density = x = 3", 15, ["density", "'=='"]),
        ("density = 1", "density = 0 < x < 1", 15, ["density", "&&"]),
        ("density = 1", "density = sqr(2)", 15, ["did you mean 'sqrt'"]),
        ("density = 1", "density = (1", 15, ["bracket"]),
        ("density = 1", "density = x > 0 ? 1", 15, ["density", "cannot read"]),
        ("density = 1", "density = 1 + t", 15, ["density", "variable"]),
        ("density = 1", "density = y", 15, ["density", "greater than 0"]),
        ("pressure = 1", "pressure = -1", 16, ["pressure", "negative"]),
        ("pressure = 1", "pressure = 1\nvelocity = sqrt(x - 0.5), 0", 17, ["velocity", "not a finite number"]),
        ("pressure = 1", "pressure = 1\nwhere = sqrt(y)", 17, ["where", "not a finite number"]),
        ("pressure = 1", "pressure = 1\nwhere = x > 2", 17, ["where", "no nodes"]),
        ("pressure = 1", "pressure = 1\nlo = -1, -1", 17, ["lo", "beyond a reflecting"]),
        ("pressure = 1", "pressure = 1\nmaterial = gass", 17, ["did you mean 'gas'"]),
        ("pressure = 1", "pressure = 1\nwhere = r < R\n[constants]\nR = 1", 17, ["rename the constant"]),
        ("5/3", "x", 12, ["gamma", "variable"]),
        ("5/3", "1", 12, ["gamma", "greater than 1"]),
        ("0.1", "1/0", 5, ["end_time", "finite"]),
        ("0.1", "1e999", 5, ["end_time", "finite"]),
        ("0.1", "nan", 5, ["end_time", "'nan'"]),
        ("0.1", "-1", 5, ["end_time", "at least 0"]),
        ("dimension = 2", "dimension = 4", 4, ["dimension", "at most 3"]),
        ("n = 10", "n = m\nm = 10", 2, ["above it"]),
        ("n = 10", "n = 10\npi = 3", 3, ["built in"]),
        ("1, 1", "1, -1", 8, ["hi must exceed lo"]),
        ("reflect, open", "periodic, open", 9, ["both faces"]),
        ("reflect, open", "reflect open", 9, ["comma"]),
        ("boundary_x", "boundary_z", 9, ["no such axis"]),
        ("radius = 0.2", "radius = 0.01", 20, ["radius", "no node"]),
        ("xsph = true", "[output]\ntimes = 0,05, 0,08", 23, ["times", "decimal comma"]),
        ("xsph = true", "[output]\ninterval = 1e-30", 23, ["interval", "limit"]),
        ("xsph = true", "[run]\nname = ../elsewhere", 23, ["name", "file name"]),
        ("xsph = true", "[run]\nname = ..", 23, ["name", "file name"]),
    ],
)
def test_a_wrong_deck_is_refused_with_its_place_and_cause(sph, old, new, line, words):
    assert DECK.count(old) == 1
    message = refusal(sph, DECK.replace(old, new))
    assert f"test.deck:{line}: " in message
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("hydro.kernal=cubic", ["hydro.kernal=cubic", "did you mean 'kernel'"]),
        ("hydor.kernel=cubic", ["did you mean 'hydro'"]),
        ("end_time=1", ["section.key=value"]),
        ("run.end_time", ["section.key=value"]),
        ("material.gamma=1.4", ["material.NAME.key"]),
        ("material.gass.gamma=1.4", ["[material gass]"]),
        ("hydro.nodes_per_h=0.1", ["nodes_per_h", "greater than"]),
        ("--thraeds", ["did you mean '--threads'"]),
        ("--threads", ["needs a value"]),
        ("--threads=0", ["--threads", "'0'"]),
        ("--threads=2x", ["--threads", "'2x'"]),
        ("--backend=abacus", ["abacus"]),
    ],
)
def test_a_wrong_argument_is_refused(sph, argument, words):
    message = refusal(sph, DECK, argument)
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [(DECK.encode("utf-16"), "UTF-16"), (b"#" * (2**20 + 1), "1 MiB"), (b"", "end_time or max_steps")],
    ids=["UTF-16", "huge", "empty"],
)
def test_a_file_that_is_no_deck_is_refused(sph, tmp_path, content, cause):
    (tmp_path / "odd.deck").write_bytes(content)
    assert cause in refusal(sph, tmp_path / "odd.deck")


def test_a_missing_deck_or_a_folder_is_refused(sph, tmp_path):
    assert "No such file" in refusal(sph, tmp_path / "absent.deck")
    assert "directory" in refusal(sph, tmp_path)


def test_overrides_replace_and_add_keys(sph):
    shown = settings(sph, DECK, "constants.n=3", "CONSTANTS.N=4", "material.Gas.gamma=1.4", "output.interval=1/n")
    assert {"# 32 nodes", "gamma = 1.4", "interval = 0.25"} <= set(shown.splitlines())


def test_an_override_of_a_constant_that_nothing_uses_is_warned_of(sph):
    assert "'nn'" in sph.run(DECK, "--check", "constants.nn=4").stderr
    assert sph.run(DECK, "--check", "constants.n=4").stderr == ""


def test_a_key_wins_over_the_scheme_and_an_option_over_a_key(sph):
    overrides = ["hydro.scheme=spheral", "hydro.xsph=no", "execution.backend=openmp"]
    shown = settings(sph, DECK, *overrides, "--backend", "serial").splitlines()
    assert {"cfl = 0.25", "viscosity = limited", "xsph = false", "backend = serial"} <= set(shown)


def test_what_check_prints_is_a_deck_with_the_same_settings(sph):
    shown = settings(sph)
    assert settings(sph, shown) == shown


def test_more_nodes_than_the_limit_are_refused(sph):
    message = refusal(sph, "inputs/stir.deck", "--check", "constants.n=1700")
    assert "4913000000" in message
    assert "limit of 1500000000" in message
    assert "limit" in refusal(sph, DECK, "constants.n=1e100")
