"""What a verdict, a worst case and a table say, field by field."""

from fractions import Fraction

import pytest

import exactinduct as ei
from exactinduct.verification.plan import Plan
from exactinduct.verification.verdict import for_json

TIE = "sqrt(3 + 2*sqrt(2)) <= 1 + sqrt(2)"


def facts(v):
    return v.status, v.checked_up_to, v.sequences, v.witness, v.minimal, v.slack, v.tightest


@pytest.mark.parametrize(
    ("claim", "options", "expected"),
    [
        ("count('1') <= n + 1/2", {"up_to": 3}, ("holds", 3, 14, None, False, "1/2", "1")),
        ("count('1') <= 4", {"up_to": 3, "at_least": 2}, ("holds", 3, 12, None, False, 1, "111")),
        ("count('a') <= 9", {"up_to": 3, "alphabet": "a"}, ("holds", 3, 3, None, False, 6, "aaa")),
        ("n < 9", {"up_to": 3, "at_least": 0, "alphabet": "abc"}, ("holds", 3, 40, None, False, 6, "aaa")),
        ("n == n", {"up_to": 1}, ("holds", 1, 2, None, False, None, None)),
        ("n > 0 or n < 0", {"up_to": 1}, ("holds", 1, 2, None, False, None, None)),
        ("1 <= n <= 5/2", {"up_to": 2, "at_least": 2}, ("holds", 2, 4, None, False, "1/2", "00")),
        ("implies(n > 1, n <= 7)", {"up_to": 2}, ("holds", 2, 6, None, False, 5, "00")),
        ("n <= (inf if n < 3 else 4)", {"up_to": 3}, ("holds", 3, 14, None, False, 1, "000")),
        ("n <= inf", {"up_to": 40}, ("holds", 40, 2**41 - 2, None, False, ei.inf, "0")),
        ("min(n, 2) <= 2", {"up_to": 40}, ("holds", 40, 2**41 - 2, None, False, 0, "00")),
        ("count('1') < 1", {"up_to": 3}, ("refuted", 0, 0, "1", True, None, None)),
        ("count('1') < 1", {"up_to": 3, "at_least": 2}, ("refuted", None, 0, "01", True, None, None)),
        ("count('1') < 1", {"up_to": 3, "at_least": 0}, ("refuted", 0, 1, "1", True, None, None)),
        ("n > 0", {"up_to": 3, "at_least": 0}, ("refuted", None, 0, "", True, None, None)),
        ("n < 3", {"up_to": 4, "at_least": 2}, ("refuted", 2, 4, "000", True, None, None)),
        ("n < 2", {"up_to": 4, "at_least": 2, "alphabet": "a"}, ("refuted", None, 0, "aa", True, None, None)),
        ("n > 0", {"up_to": 4, "at_least": 3, "memory": 1}, ("undecided", None, 0, None, False, None, None)),
        ("n > 0", {"up_to": 4, "memory": 1}, ("undecided", 0, 0, None, False, None, None)),
        ("1 < n < 9/2", {"on": "0110"}, ("holds", None, 1, None, False, "1/2", "0110")),
        ("n == 2", {"on": "01"}, ("holds", None, 1, None, False, None, None)),
        ("n < 2", {"on": "01"}, ("refuted", None, 0, "01", False, None, None)),
        ("total(1) > 0", {"on": "01", "seconds": 0}, ("undecided", None, 0, None, False, None, None)),
        ("n > 0", {"on": "1" * 10_000}, ("holds", None, 1, None, False, 10_000, "1" * 10_000)),
        ("n > 0", {"on": "1" * 10_001}, ("holds", None, 1, None, False, 10_001, None)),
    ],
    ids=range(25),
)
def test_the_facts_of_a_verdict(claim, options, expected):
    assert facts(ei.verify(claim, **options)) == expected


def test_a_claim_holds_without_a_slack_if_its_margins_cannot_be_ordered():
    claim = "sqrt(3 + 2*sqrt(2)) <= 9 and 1 + sqrt(2) <= 9"
    with ei.limits.raised(precision_bits=512):
        assert facts(ei.verify(claim, up_to=2)) == ("holds", 2, 6, None, False, None, None)
        assert facts(ei.verify(claim, on="1")) == ("holds", None, 1, None, False, None, None)


def test_the_hunt_goes_on_past_a_few_undecided_classes_and_not_past_many():
    with ei.limits.raised(precision_bits=512):
        v = ei.verify(f"implies(n == 2, {TIE}) and count('1') < 40", up_to=50)
        assert facts(v) == ("refuted", 1, 2, "1" * 40, False, None, None)
        v = ei.verify(f"n < 2 or count('1') < 90 and {TIE}", up_to=100)
        assert facts(v) == ("undecided", 1, 2, None, False, None, None) and v.reason.startswith("On 00: ")


@pytest.mark.parametrize(
    ("claim", "shown"),
    [
        ("n > 0 and n > -1 and n < 1", [("n < 1", False)]),
        ("n < -1 or n < 0 or n < 1", [("n < -1", False), ("n < 0", False), ("n < 1", False)]),
        ("implies(n > 0, 2 <= n)", [("n > 0", True), ("2 <= n", False)]),
        ("not n > 0", [("n > 0", True)]),
    ],
)
def test_the_comparisons_that_a_witness_decides(claim, shown):
    assert [(found.text, found.holds) for found in ei.verify(claim, up_to=1).found] == shown


@pytest.mark.parametrize(
    ("claim", "options", "headline", "lines"),
    [
        (
            "implies(n > 0, 1 + 1e-15 <= n)",
            {"up_to": 2},
            "refuted at n = 1 (the shortest)",
            [
                "where    n > 0",
                "found    1 > 0",
                "but not  1 + 1e-15 <= n",
                "found    1000000000000001/1000000000000000 > 1",
                "that is  1.000000000000001 > 1, apart by 1.00000E-15",
                "scope    every sequence over '01' of length 1 to 2",
            ],
        ),
        (
            "P(KT()) != 1/2",
            {"on": "1"},
            "refuted at 1",
            ["found    1/2 == 1/2", "that is  0.5 == 0.5", "scope    one sequence of length 1 over '01'"],
        ),
        (
            "1/3 > Ent(Bernoulli(1))",
            {"up_to": 1},
            "refuted at 0 (shortest, then first in alphabet order)",
            [
                "found    1/3 < inf",
                "that is  0.3333333333 < inf",
                "scope    every sequence over '01' of length 1",
                "unit     nats",
            ],
        ),
        (
            "count('a') <= 2",
            {"up_to": 1, "alphabet": "a"},
            "holds for every sequence over 'a' of length 1",
            ["checked  1 sequence", "slack    1, at a"],
        ),
        (
            "n <= 60",
            {"up_to": 48},
            "holds for every sequence over '01' of length 1 to 48",
            ["checked  562,949,953,421,310 sequences", "slack    12, at n = 48"],
        ),
        (
            "n <= 60",
            {"up_to": 49},
            "holds for every sequence over '01' of length 1 to 49",
            ["checked  2^50 - 2 sequences", "slack    11, at n = 49"],
        ),
        (
            "n == 50",
            {"up_to": 50, "at_least": 50},
            "holds for every sequence over '01' of length 50",
            ["checked  1125899906842624 sequences"],
        ),
        (
            "count('1') >= 0",
            {"up_to": 10**6, "at_least": 10**6, "memory": "1.5 MB"},
            "undecided for every sequence over '01' of length 1000000",
            [
                "reason   The memory limit was met: the classes of length 1,000,000 need about 96.0 MB, and "
                "the limit is 1.5 MB. Raise it with `memory=`, or `--memory`."
            ],
        ),
        ("n > 1", {"on": "01"}, "holds for one sequence of length 2 over '01'", ["slack    1, at 01"]),
    ],
    ids=range(9),
)
def test_the_printed_report(claim, options, headline, lines):
    assert str(ei.verify(claim, **options)).split("\n  ") == [headline, f"claimed  {claim}", *lines]


def test_a_run_that_stops_says_how_far_it_got():
    assert "checked  it holds up to length 4 (30 sequences)" in str(
        ei.verify("count('1') >= 0", up_to=9, memory=500)
    )
    assert "checked" not in str(ei.verify("n >= 0", up_to=9, memory=5))


def test_a_verdict_as_json():
    claim = "P(KT()) * n > 1/2"
    sides = {"left": "0.25" + "0" * 18, "right": "0.5" + "0" * 19, "left_exact": "1/4", "right_exact": "1/2"}
    assert ei.verify(claim, at_least=2, up_to=3).as_dict() == {
        **dict.fromkeys(["checked_up_to", "reason", "slack", "tightest", "unit"]),
        **{"status": "refuted", "claim": claim, "scope": "every sequence over '01' of length 2 to 3"},
        **{"sequences": "0", "witness": "01", "values": {}, "minimal": True, "hints": []},
        "found": [{"text": claim, "relation": ">", "holds": False, **sides}],
    }
    found = ei.verify("Ent(KT()) > 1/2", up_to=3).as_dict()
    assert (found["slack"], found["sequences"], found["minimal"]) == ("0.19314718055994530942", "14", False)
    assert for_json({1: Fraction(10**70, 3), "f": ei.KT()}) == {"1": f"{10**70}/3", "f": "KT('01')"}


def test_a_worst_case_in_print_and_as_json():
    assert ei.worst("count('1') * 10**70 / 3", length=2).as_dict() == {
        **{"expression": "count('1') * 10**70 / 3", "witness": "11", "unit": None},
        **{"value": "6.6666666666666666667E+69", "exact": f"{2 * 10**70}/3"},
        "scope": "every sequence over '01' of length 2",
    }
    assert repr(ei.worst("n", length=2)) == "<Worst: 2, at n = 2>"
    assert str(ei.worst("Ent(KT())", length=2)).split("\n  ") == [
        *["worst ln(8) = 2.079441542", "of     Ent(KT())", "at     01"],
        *["scope  every sequence over '01' of length 2", "unit   nats"],
    ]


def test_a_table_in_print_and_as_json():
    table = ei.table({"a": "count('1') / 3", "b": "-n"}, lengths=[2, 1])
    assert str(table) == "n             a   b\n1  0.3333333333  -1\n2  0.6666666667  -2"
    assert r"2 & $0.667$ & $-2$ \\" in table.latex(3)
    rows = [
        (row["length"], row["columns"]["a"]["exact"], row["columns"]["b"]["witness"])
        for row in table.as_dicts()
    ]
    assert rows == [(1, "1/3", "0"), (2, "2/3", "00")]


@pytest.mark.parametrize("options", [{"up_to": 30}, {"up_to": 30, "at_least": 22}])
@pytest.mark.parametrize("f", ["KT()", "KT(order=1)"])
def test_progress_rises_to_the_last_length(f, options):
    for call in (
        lambda **more: ei.verify(f"P({f}) > 0", **options, **more),
        lambda **more: ei.worst(f"P({f})", **options, **more),
        lambda **more: ei.table({"p": f"P({f})"}, lengths=[25, 30], **more),
    ):
        seen = []
        call(progress=lambda *pair, seen=seen: seen.append(pair))
        assert seen == sorted(set(seen)) and seen[-1] == (30, 30) and {last for _, last in seen} == {30}


def test_a_witness_past_the_first_block(monkeypatch):
    monkeypatch.setattr(Plan, "block", 3)
    assert ei.verify("count('1') != 7 or n < 9", up_to=9).witness == "001111111"
    assert ei.worst("-abs(count('1') - 7)", length=9).witness == "001111111"


@pytest.mark.parametrize(
    ("memory", "reached"),
    [
        (960, 9),
        (959, 8),
        ("2 kB", 19),
        ("2KiB", 20),
        ("0.001 MB", 9),
        ("0.000001g", 9),
        (" 1e3 B ", 9),
        ("96", 0),
    ],
)
def test_a_memory_limit_in_any_unit(memory, reached):
    v = ei.verify("count('1') >= 0", up_to=30, memory=memory)
    assert (v.status, v.checked_up_to) == ("undecided", reached) and f"of length {reached + 1} " in v.reason


@pytest.mark.parametrize("memory", [0, "0 MB", "-1", "MB"])
def test_what_is_no_memory_limit(memory):
    with pytest.raises(ei.InvalidInput, match="no size"):
        ei.verify("n > 0", up_to=1, memory=memory)


def test_the_memory_limit_counts_long_fractions_and_states():
    for claim in ("product(1 + outcome('1') / 3**20000) > 0", "next(f, '1') > 0"):
        f = ei.Stateful((), lambda _: ["1/2", "1/2"], lambda _, y: (y * 20_000,))
        v = ei.verify(claim, {"f": f}, up_to=9, memory="100 kB")
        assert v.status == "undecided" and f"of length {v.checked_up_to + 1} " in v.reason


def test_a_failing_function_names_its_history_far_along_one_sequence():
    f = ei.Oblivious(lambda i: ["1/2", "1/2" if i != 70 else "1/3"])
    for text in ("total(P(f))", "total(total(next(f, '1')))", "total(next(f, '1'))"):
        with pytest.raises(ei.InvalidInput, match=r"After 1\^70: .*5/6"):
            ei.evaluate(text, {"f": f}, on="1" * 100)
    for at in range(1, 9):
        early = ei.Oblivious(lambda i, at=at: ["1/2", "1/2" if i != at else "1/3"])
        assert ei.evaluate(f"ever(P(f) <= 2**-{at})", {"f": early}, on="1" * (at + 1)) is True
    assert ei.evaluate("ever(P(f) < 1e-20)", {"f": f}, on="1" * 100) is True


def test_a_failing_function_is_blamed_on_its_first_history():
    f = ei.Dependent(lambda x: ["1/2", "1/3" if x in ("10", "11") else "1/2"])
    for claim in ("P(f) > 0", "next(f, '1') > 0"):
        with pytest.raises(ei.InvalidInput, match="After 10: "):
            ei.verify(claim, {"f": f}, up_to=4)
    assert ei.verify("P(f) > 1/4", {"f": f}, up_to=4).witness == "00"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ei.verify("n > p", {"p": ei.Between(0, 1)}, up_to=1), "has a parameter"),
        (lambda: ei.verify("n > 0 or p > 0", {"p": ei.Between(0, 1)}, on="1"), "has a parameter"),
        (lambda: ei.evaluate("p", {"p": ei.Between(0, 1)}), "no single value"),
        (lambda: ei.evaluate("n", on="1", length=1), "exactly one scope"),
        (lambda: ei.evaluate("1", on="1", length=1), "exactly one scope"),
        (lambda: ei.evaluate("count('1')", length=1), "differs among"),
        (lambda: ei.evaluate("1/n", length=0), "^The expression has no value"),
        (lambda: ei.evaluate("E(1/count('1'), under=KT())", length=1), "^On the sequence 0,"),
        (lambda: ei.verify("E(1/count('0'), under=KT()) > 0", up_to=1), "^On the sequence 1, a division"),
        (lambda: ei.evaluate("P(NML(2))", on="000"), "up to length 2"),
        (lambda: ei.worst("n"), "exactly one scope"),
        (lambda: ei.worst("n", length=2, at_least=1), "at_least= goes with"),
        (lambda: ei.table({}, lengths=[1]), "must map titles"),
        (lambda: ei.table(["n"], lengths=[1]), "must map titles"),
        (lambda: ei.table({"a": "n", 1: "n"}, lengths=[1]), "must map titles"),
        (lambda: ei.table({"a": "n"}, lengths=3), "must list some lengths"),
        (lambda: ei.table({"a": "n"}, lengths="12"), "must list some lengths"),
        (lambda: ei.table({"a": "n"}, lengths=[]), "is empty"),
        (lambda: ei.table({"a": "n", "b": "0 if n < 9 else P(NML(2))"}, lengths=[1, 3]), "up to length 2"),
        (lambda: ei.table({"a": "n"}, lengths=[1])["b"], "no column 'b'"),
    ],
)
def test_a_question_that_cannot_be_asked(call, message):
    with pytest.raises(ei.InvalidInput, match=message):
        call()


def test_results_cannot_be_changed_and_can_be_keys():
    verdict, table = ei.verify("n < 1", up_to=1), ei.table({"a": "n"}, lengths=[1])
    assert len({verdict, table, table.columns["a"][0]}) == 3
    assert not verdict and table["a"] == [1]
    for result in (verdict, verdict.question, verdict.found[0], table, table.columns["a"][0]):
        with pytest.raises(AttributeError):
            result.status = "holds"


def test_a_value_too_long_to_write_has_digits_alone():
    found = ei.worst("(1/3)**(2 * 10**8) + 1", length=1).as_dict()
    assert (found["value"], found["exact"]) == ("1." + "0" * 19, None)


def test_a_worst_case_keeps_to_its_scope():
    assert ei.worst("-n", up_to=3).value == -1 and ei.worst("-n", up_to=3, at_least=2).value == -2
    found = ei.worst("-n", length=3)
    assert (found.value, found.scope) == (-3, "every sequence over '01' of length 3")
    assert ei.worst("-n", up_to=2).scope == "every sequence over '01' of length 1 to 2"
    assert ei.evaluate("n / 3", length=2) == Fraction(2, 3)
