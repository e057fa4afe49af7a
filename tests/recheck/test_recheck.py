import copy
import io
import json
import shutil
import subprocess
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
import exactinduct.recheck
from exactinduct.recheck import LIMITS, Malformed, Rejected, Unsupported, load, recheck
from exactinduct.recheck.__main__ import check_file, main
from exactinduct.recheck.algebra import Atom, split
from exactinduct.recheck.cells import Range, line
from exactinduct.recheck.meaning import Classes
from exactinduct.recheck.reader import Reader
from tests.recheck import samples
from tests.recheck.forging import truth

STORED = json.loads(Path(__file__).with_name("version1.json").read_text())
GOAL, LEMMA = "argument.goals.0", "argument.goals.0.lemmas.0"


def doubling(shape, last):
    return {f"a{k}": shape.format(f"a{k + 1}") for k in range(40)} | {"a40": last}


def changed(name, changes):
    certificate = copy.deepcopy(STORED[name])
    for path, value in changes.items():
        holder, keys = certificate, [int(key) if key.isdigit() else key for key in path.split(".")]
        for key in keys[:-1]:
            holder = holder[key]
        holder[keys[-1]] = holder[keys[-1]].replace(*value) if isinstance(value, tuple) else value
    assert certificate != STORED[name]
    return certificate


@pytest.mark.parametrize("name", samples.QUESTIONS)
def test_stored_and_fresh_certificates_are_confirmed(name):
    report = recheck(STORED[name])
    assert STORED[name]["claim"] in report and recheck(samples.certificate(name)) == report


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("potential", {"claim": ("n*ln(2)", "n*ln(2) - 1/3")}),
        ("potential", {"claim": ("n*ln(2)", "n*ln(1.99)")}),
        ("potential", {"claim": ("<=", "==")}),
        ("potential", {"claim": ("n*ln(2)", "n*ln(2) - ln(4/3)"), "scope.at_least": 0}),
        ("potential", {"claim": ("<= n*ln(2)", "< n*ln(2) - ln(4/3)")}),
        ("potential", {"definitions.f": ("3/4, 1/4", "4/5, 1/5")}),
        ("potential", {"definitions.f": ("3/4, 1/4", "1, 0")}),
        ("potential", {f"{GOAL}.potential.0": "1"}),
        ("potential", {f"{GOAL}.potential.1": "1"}),
        ("potential", {f"{GOAL}.potential.1": None}),
        ("potential", {f"{GOAL}.potential": []}),
        ("potential", {f"{GOAL}.rate": "1/10"}),
        ("potential", {f"{GOAL}.scale": "0", f"{GOAL}.potential": ["0", "0"]}),
        ("potential", {"argument.goals": []}),
        ("potential", {"status": "refuted"}),
        ("dominance", {"claim": ("ln(3)", "ln(3) - 1e-400")}),
        ("dominance", {"claim": ("<=", "<")}),
        ("dominance", {"definitions.G": ("1/3, 2/3", "1/4, 3/4")}),
        ("dominance", {"definitions.G": ("Consensus", "MDL")}),
        ("dominance", {"definitions.G": ("fair", "KT()")}),
        ("dominance", {"definitions.fair": "Bernoulli(0)", "definitions.G": ("3/4", "1")}),
        ("dominance", {f"{LEMMA}.times": "1/2"}),
        ("dominance", {f"{LEMMA}.lemma": "hindsight"}),
        ("dominance", {f"{LEMMA}.parts.0.1": "2"}),
        ("dominance", {"claim": "regret(fair, G) <= -ln(3)", f"{LEMMA}.times": "-1"}),
        ("jensen", {f"{LEMMA}.parts.0.1": "1/2", f"{LEMMA}.parts.1.1": "1/2"}),
        ("parts", {"claim": ("> 0", "> 0 and n < 9")}),
        ("parts", {"claim": ("> 0", "> 1/100")}),
        ("estimator", {"claim": ("+ ln(2)", "+ 0.69")}),
        ("estimator", {"claim": ("ln(n)/2", "0.499*ln(n)")}),
        ("estimator", {"claim": ("ln(n)/2", "ln(n)/2 - n/10**9 + 1")}),
        ("estimator", {"claim": ("ln(n)/2 + ln(2)", "ln(n + 1)/2 + 0.4")}),
        ("estimator", {"claim": ("ln(2)", "0.57 + 1/n")}),
        ("estimator", {"claim": ("ln(2)", "0.57 + 1/n"), f"{GOAL}.tail": 50}),
        ("estimator", {"claim": ("ln(2)", "ln(2) + -1/n")}),
        ("estimator", {"claim": ("ln(2)", "ln(2) + 1/(n - 1)")}),
        ("estimator", {"claim": ("ln(n)/2 + ln(2)", "ln(n + 1)/2 + 1 + 1/n"), "scope.at_least": 0}),
        ("estimator", {"claim": ("ln(n)/2 + ln(2)", "sqrt(n + 100) - 9.35")}),
        ("estimator", {"claim": ("ln(n)/2 + ln(2)", "(n - 0.99)**(1/100) + 1")}),
        ("estimator", {"definitions.f": "Laplace()"}),
        ("estimator", {"definitions.f": "Dirichlet([1/10, 1/10])"}),
        ("estimator", {"definitions.f": "KT(order=1)"}),
        ("estimator", {"definitions.f": "CTW(1)"}),
        ("estimator", {"scope.at_least": 0}),
        ("tail", {f"{GOAL}.tail": 1}),
        ("tail", {"claim": ("ln(n + 3)/2 + 3/5", "ln(n - 1/2)/2 + 1"), f"{GOAL}.tail": 9}),
        ("tree", {"claim": ("3 +", "2 +")}),
        ("tree", {"definitions.f": ("})", "}, past='1')")}),
        ("tree", {"definitions.f": "Markov({c: [1/3, 2/3] for c in ['00', '01', '10', '11']})"}),
        ("direct", {"claim": ("under=Uniform()", "under=Bernoulli(1/3)")}),
        ("direct", {"definitions.W": ("P(KT())", "P(KT())**2")}),
        ("direct", {"definitions.W": "P(KT())/P(Uniform()) + n/n - 1"}),
        ("direct", {"argument.cases": []}),
        ("induction", {"claim": ("<= 2", "<= 3/2")}),
        ("induction", {"argument.from": 0}),
        ("induction", {"argument.using": ("2 - 1/n", "2")}),
        ("induction", {"argument.using": ("2 - 1/n", "1 - 1/n")}),
        ("induction", {"argument.using": "False"}),
        ("induction", {"argument.step": []}),
        ("induction", {"claim": "total(1/(n + 1)**2) <= 2 and n != 2", "argument.from": 3}),
        ("rule", {"definitions.b": "1"}),
        ("rule", {"claim": ("==", "<")}),
        ("roots", {"scope.up_to": None}),
        ("roots", {"definitions.p": "Between(0, 2)"}),
        ("roots", {"claim": ("<=", "<")}),
        ("roots", {"claim": ("MaxLikelihood()", "KT()")}),
        ("boxes", {"scope.where": None}),
        ("boxes", {"scope.where": ("<= 1", "<= 1.001")}),
        ("boxes", {"claim": ("1/4", "0.2499")}),
        ("boxes", {"argument.cases": []}),
        ("boxes", {"argument.cases.0.1.cases": [{}, {}]}),
        ("replay", {"scope.up_to": 6}),
        ("one", {"scope.on": "010"}),
        ("witness", {"argument.sequence": "01"}),
        ("witness", {"scope.up_to": 1}),
        ("witness", {"scope.at_least": 3}),
        ("witness", {"claim": (">=", "<=")}),
        ("witness", {"claim": "1/(n - 2) > 5"}),
        ("witness", {"status": "holds"}),
        ("values", {"argument.values.p": "1/2"}),
        ("values", {"definitions.p": "Between(0, 1, open=True)"}),
        ("values", {"scope.where": "p < 1"}),
        ("root", {"argument.low": "91/128", "argument.high": "1"}),
        ("root", {"argument.polynomial": "2*p**2 - 1.001"}),
        ("root", {"definitions.p": "Between(0, 1/2)"}),
        ("cycle", {"argument.cycle": "10"}),
        ("cycle", {"argument.prefix": ""}),
        ("cycle", {"argument.cycle": ""}),
        ("cycle", {"scope.up_to": 100}),
        ("cycle", {"scope.where": "False"}),
        ("cycle", {"claim": ("10**9", "10**9 + n")}),
    ],
)
def test_a_certificate_that_no_longer_proves_its_statement_is_rejected(name, changes):
    with pytest.raises(Rejected):
        recheck(changed(name, changes))


@pytest.mark.parametrize(
    "changes",
    [
        {"format": "other"},
        {"version": "1"},
        {"note": "trust me"},
        {"status": "undecided"},
        {"alphabet": ["0", "0"]},
        {"alphabet": ["a", "b"]},
        {"scope.at_least": -1},
        {"scope.up_to": 0},
        {"scope.length": 3},
        {"claim": "P(G)"},
        {"claim": "n > 0) or (True\n"},
        {"claim": "__import__('os').system('true') == 0"},
        {"claim": "(lambda: 1)() > 0"},
        {"claim": "len({**d for d in [1]}) > 0"},
        {"claim": "sum(*x for x in [[1]]) > 0"},
        {"claim": "outcome('1') >= 0"},
        {"definitions.ln": "1"},
        {"definitions.G": "G"},
        {"definitions.G": ("2/3", "1/3")},
        {"definitions.fair": "Bernoulli(2)"},
        {"definitions.fair": "Bernoulli(1/n)"},
        {"definitions.fair": 0.5},
        {"argument": []},
        {"argument.rule": "faith"},
        {f"{LEMMA}.times": 1},
        {f"{LEMMA}.parts": [["fair"]]},
        {f"{GOAL}.potential": ["inf"]},
    ],
)
def test_a_malformed_certificate_gets_a_clear_error(changes):
    with pytest.raises(Malformed, match=r"\w+ \w+"):
        recheck(changed("dominance", changes))


@pytest.mark.parametrize("data", [b"", b"\xff\x00", b'{"a": 1, "a": 2}', b"[" * 10**5, b"9" * 5000])
def test_bytes_that_are_not_json(data):
    with pytest.raises(Malformed):
        load(data)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("replay", {"version": 2}),
        ("replay", {"scope.up_to": 10**18}),
        ("replay", {"claim": "P(KT()) > 0", "scope.up_to": 1000}),
        ("replay", {"claim": "P(KT(order=3)) > 0", "scope.up_to": 100}),
        ("replay", {"claim": "9**9**9**9 > 0"}),
        ("replay", {"claim": "(2**99999)**99999 > 0"}),
        ("replay", {"claim": "factorial(10**9) > 0"}),
        ("replay", {"claim": "factorial(10**6) > 0"}),
        ("replay", {"claim": "factorial(pi) > 0"}),
        ("replay", {"claim": "n > 0", "alphabet": ["0"], "scope.up_to": 24_000}),
        ("witness", {"claim": "mass(KT()) > 1", "argument.sequence": "0" * 999, "scope.up_to": None}),
        ("replay", {"claim": "1e999999999 > 0"}),
        ("replay", {"claim": "exp(exp(100)) > 0"}),
        ("replay", {"claim": "all(a < 1 for a in range(10**12))"}),
        ("replay", {"claim": "all(1 > 0 for a in range(999) for b in range(999))"}),
        ("replay", {"claim": "sum(1 for a in range(10**12*n)) > 0"}),
        ("replay", {"claim": "len(trees(40)) > 0"}),
        ("replay", {"claim": "P(CTW(10**9)) > 0"}),
        ("replay", {"claim": "P(NML(10**9)) > 0"}),
        ("replay", {"claim": "-" * 2500 + "1 > 0"}),
        ("replay", {"claim": "1 + " * 10**6 + "1 > 0"}),
        ("replay", {"claim": "P(KT().given('0')) > 0"}),
        ("replay", {"claim": "(-inf)**2 > 0"}),
        ("replay", {"claim": "P(Pushdown({})) > 0"}),
        ("replay", {"claim": "x > 0", "definitions.x": None}),
        ("replay", {"claim": "a0 > 0", "definitions": doubling("step({0}, under=KT())", "n")}),
        ("replay", {"claim": "a0 > 0", "definitions": doubling("{0}*{0}", "n + 1")}),
        ("potential", {"claim": "a0 > 0", "definitions": doubling("-{0} - {0}", "n")}),
        ("parts", {"claim": "a0", "definitions": doubling("{0} and {0}", "n > 0")}),
        ("boxes", {"claim": "(p + q + pi + 1)**1000 > 0"}),
        ("witness", {"argument.sequence": "0" * 10**6, "scope.up_to": None}),
        ("potential", {"scope.at_least": 10**6}),
        ("tail", {f"{GOAL}.tail": 10**9}),
    ],
    ids=lambda value: str(value)[:50],
)
def test_what_is_past_the_limits_is_refused_without_running_to_the_time_limit(name, changes):
    with pytest.raises(Unsupported) as refusal:
        recheck(changed(name, changes), seconds=20)
    assert "time limit" not in str(refusal.value)


def test_a_limit_may_be_met_and_not_passed(monkeypatch):
    monkeypatch.setitem(LIMITS, "symbols in a sequence", 3)
    assert truth("n > 0", "000") is True and truth("n > 0", "0000") == "cannot be rechecked"


def test_a_replay_that_is_too_long_says_what_to_do():
    with pytest.raises(Unsupported, match="exactinduct prove"):
        recheck(changed("replay", {"scope.up_to": 1000}))


def test_a_long_check_carries_an_argument_for_every_length_if_there_is_one():
    claim = "regret(f, MaxLikelihood()) <= ln(n)/2 + ln(2)"
    assert "of length 1 to 300" in recheck(ei.verify(claim, {"f": ei.KT()}, up_to=300).certificate())
    for claim in ("Ent(Uniform()) <= 20", "P(PTW(4)) > 0", "floor(n/2) <= n"):
        assert ei.verify(claim, up_to=14).certificate()["argument"] == {"rule": "cases", "cases": []}


def test_binom_and_factorial():
    claim = "binom(n, count('1'))*P(Laplace()) == factorial(n)/factorial(n + 1) and binom(5, 2) == 10"
    assert "holds" in recheck(ei.verify(claim, up_to=6, at_least=0).certificate())
    for wrong in ("binom(5, 2) == 11", "binom(n, 2) >= 0", "factorial(n/2) > 0", "factorial(inf) > 0"):
        with pytest.raises(Rejected):
            recheck(changed("replay", {"claim": wrong}))


@pytest.mark.parametrize("alphabet", ["01", "012"])
@pytest.mark.parametrize(
    "text",
    [
        "count('1')",
        "P(KT(A, order=1))/P(MaxLikelihood(A, order=2))",
        "step(P(CTW(2, A)), under=Laplace(A)) + next(KT(A, order=1, past='1'), '0')",
        "total(n*outcome('1'))",
        "P(LZ78(A))",
    ],
)
def test_a_sum_over_classes_is_the_sum_over_sequences(text, alphabet):
    names = {"x": text.replace("A", repr(alphabet)), "f": f"KT({alphabet!r}, order=1)"}
    words = ["".join(word) for word in product(alphabet, repeat=7 - len(alphabet))]
    mean = sum(ei.evaluate("x*P(f)", names, on=word) for word in words)
    certificate = ei.verify(f"E(x, under=f) == {mean}", names, on=words[0]).certificate()
    assert "the claim holds" in recheck(certificate)
    levels = Classes(Reader(names, list(alphabet)).read("x"), len(alphabet)).up_to(5)
    assert [sum(many for _, many in level) for level in levels] == [len(alphabet) ** n for n in range(6)]


def test_a_tail_bound_is_rechecked_on_long_sequences():
    claim = "Pr(count('1')/n - 0.3 >= 0.1, under=Bernoulli(0.3)) <= exp(-{}*n/100)"
    assert "holds" in recheck(ei.verify(claim.format(2), up_to=40).certificate())
    refuted = ei.verify(claim.format(4), up_to=100).certificate()
    assert "(90 symbols)" in recheck(refuted)
    with pytest.raises(Rejected):
        recheck(refuted | {"claim": claim.format(2)})


def test_a_typed_line_break_in_a_comment_does_not_look_like_a_real_one():
    assert r"# \\n and n < 0" in recheck(changed("replay", {"claim": r"n >= 0 # \n and n < 0"}))


def test_a_generators_string_stays_a_string_in_a_rule_as_in_the_engine():
    claim = "all(next(Rule('1 if y == z else 0'), '1') == 0 for y, z in [('1', '1.0')])"
    assert recheck(ei.verify(claim, up_to=1).certificate()).startswith("confirmed: the claim holds")


def test_the_report_spells_out_what_could_drive_a_terminal():
    report = recheck(changed("replay", {"claim": "n > 0 # \x1b[2K\u202e"}))
    assert r"\x1b[2K\u202e" in report and report.isascii()


@given(
    st.lists(st.lists(st.integers(0, 6), max_size=3), min_size=1, max_size=3), st.booleans(), st.booleans()
)
def test_sturm_finds_exactly_the_joint_signs(roots, low_open, high_open):
    x = Atom("x")
    polynomials = [split(-_vanishing(x, each))[0] for each in roots]
    points = [Fraction(k, 2) for k in range(2 + low_open, 11 - high_open)]
    signs = {tuple(_sign(-_vanishing(point, each)) for each in roots) for point in points}
    assert (
        set(map(tuple, line(polynomials, x, Range(Fraction(1), Fraction(5), low_open, high_open)))) == signs
    )


def _vanishing(x, roots):
    found = Fraction(1)
    for root in roots:
        found = found * ((x.value if isinstance(x, Atom) else x) - root)
    return found


def _sign(x):
    return (x > 0) - (x < 0)


def test_a_search_and_a_list_of_names_are_certified():
    names = {"b": ei.Between(0, 1), "experts": [ei.KT(), "Bernoulli(b)"], "w": [Fraction(1, 3), "2/3"]}
    verdict = ei.search("P(Consensus(experts, w)) >= P(KT())", names, up_to=4, seed=0)
    assert "is not true" in recheck(json.loads(json.dumps(verdict.certificate())))


def test_it_runs_when_copied_alone_beside_mpmath(tmp_path):
    for package in (exactinduct.recheck, mpmath):
        source = Path(package.__file__).parent
        shutil.copytree(source, tmp_path / source.name, ignore=shutil.ignore_patterns("tests"))
    for name, certificate in STORED.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(certificate))
    command = [sys.executable, "-S", "-E", "-m", "recheck", *(f"{name}.json" for name in STORED)]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout.count("confirmed"), ran.stderr) == (0, len(STORED), "")


def test_the_status_of_several_files_is_that_of_the_gravest(tmp_path, monkeypatch, capsys):
    files = {"true": STORED["one"], "false": changed("one", {"scope.on": "0"}), "malformed": []}
    for name, certificate in files.items():
        (tmp_path / name).write_text(json.dumps(certificate))
    monkeypatch.chdir(tmp_path)
    for names, status in ((["true"], 0), (["true", "malformed"], 2), (["malformed", "false", "true"], 1)):
        monkeypatch.setattr(sys, "argv", ["recheck", *names])
        assert main() == status
        assert capsys.readouterr().out.startswith(f"== {names[0]}\n" if names[1:] else "confirmed")


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    (path := tmp_path / "one.json").write_bytes(data := json.dumps(STORED["one"]).encode())
    for name, (most, status) in product((str(path), "-"), ((len(data), 0), (len(data) - 1, 3))):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert check_file(name, 9, most)[0] == status


def test_the_time_limit():
    with pytest.raises(Unsupported, match="time limit"):
        recheck(STORED["one"], seconds=-1)


def test_the_command_line(cli):
    claim = "regret(f, MaxLikelihood()) <= ln(n)/2 + ln(2)"
    ran = cli("prove", claim, "--let", "f=KT()", "--certificate", "kt.json")
    assert ran.status == 0 and "1. " in ran.out
    assert cli("prove", claim, "--let", "f=KT()", "--latex").out.startswith(r"\textbf{Claim.}")
    assert (
        cli(
            "prove", "p < q", "--let", "p=Between(0,1)", "--let", "q=Between(0,1)", "--where", "p < q/2"
        ).status
        == 0
    )
    assert cli("prove", "P(KT()) > 1/9", "--json").objects[0]["witness"] == "001"
    assert cli("prove", "P(Bernoulli(p)) < 1/16", "--let", "p=Between(0,1)", "--on", "0110").status == 1
    assert cli("recheck", "kt.json").out.startswith("confirmed: the claim holds")
    text = Path("kt.json").read_text()
    for status, data in enumerate(
        [text, text.replace("KT", "Laplace"), text[:-9], text.replace("KT()", "Countable()")]
    ):
        assert cli("recheck", "-", "--json", stdin=data.encode()).status == status
    assert cli("recheck", "missing.json").status == 2
