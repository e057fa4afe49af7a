"""`evaluate`, `worst` and `table`: the value of an expression, and its largest value over a scope."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from exactinduct.claims import Claim, Names, Reader, parse, shared_alphabet
from exactinduct.errors import InvalidInput, Undefined, brief
from exactinduct.exact import Real
from exactinduct.exact.columns import Array
from exactinduct.exact.real import plain
from exactinduct.limits import check_time
from exactinduct.predictors.alphabet import AlphabetLike, SequenceLike
from exactinduct.verification import scope
from exactinduct.verification.faults import fail, names_its_sequence, results
from exactinduct.verification.frontier import Frontier
from exactinduct.verification.least import Least, contenders
from exactinduct.verification.meaning import Meaning, plan_for
from exactinduct.verification.sweep import Stretch, stretches
from exactinduct.verification.tables import Table, Worst


def evaluate(
    expression: str,
    names: Names = None,
    *,
    on: SequenceLike | None = None,
    length: int | None = None,
    alphabet: AlphabetLike | None = None,
    seconds: float | None = None,
    memory: int | str | None = None,
) -> Fraction | Real | bool:
    """The value of an expression `on` one sequence, or at a `length` if that is all that it depends on.

    It is a `Fraction` if it is built from rationals alone, and otherwise a `Real`.

    >>> evaluate("mass(MaxLikelihood())", length=3), evaluate("regret(KT(), MaxLikelihood())", on="00")
    (Fraction(26, 9), Real(ln(8/3)))
    """
    claim = parse(expression, names, alphabet)
    if on is not None or length is not None or claim.term.uses - {"parameter"}:
        scope.exactly_one(on=on, length=length)
    if length is not None and not claim.by_length:
        raise InvalidInput(
            "The expression differs among the sequences of one length. Give on=, average it with E(..., under=f), "
            "or use worst."
        )
    with scope.effort(seconds, memory):
        if length is None:
            meaning = Meaning(past := scope.recorded(claim, "" if on is None else on))
        else:
            [length] = scope.lengths_of(claim, length, length, "length")
            meaning = Meaning(Frontier(plan_for([claim.term], claim.alphabet, length)).level(length).batch)
        try:
            return meaning.truth(claim.term) if claim.term.is_truth else plain(meaning.number(claim.term))
        except Undefined as error:
            if on is not None:
                fail(error, claim.alphabet.decode(past.symbols))
            if names_its_sequence(error):
                raise
            raise Undefined(f"The expression has no value: {error}.") from None


def _number(claim: Claim) -> Claim:
    if claim.term.is_truth:
        raise InvalidInput(
            f"{brief(claim.text)} is true or false, and has no largest value. Use verify for a claim."
        )
    return claim


def _negated(claim: Claim, stretch: Stretch) -> Iterator[tuple[Array, Real]]:
    return results(stretch.batch, lambda group: -Meaning(group).number(claim.term), stretch.member)


def _worst_by_length(claim: Claim, stretch: Stretch) -> Iterator[Worst]:
    lengths, least = stretch.batch.lengths, defaultdict[int, Least](Least)
    for indices, values in _negated(claim, stretch):
        for places, some in contenders(values, lengths[indices]):
            check_time()
            least[int(lengths[indices[places[0]]])].offer(some, stretch, indices[places])
    for length in sorted(least):
        check_time()
        yield _worst(least[length], claim, range(length, length + 1))


def _worst(least: Least, claim: Claim, lengths: range) -> Worst:
    value, witness = least.value, least.sequence
    assert value is not None and witness is not None
    return Worst(claim.text, -value, witness, scope.describe(claim, lengths), claim.unit, claim.by_length)


def worst(
    expression: str,
    names: Names = None,
    *,
    length: int | None = None,
    up_to: int | None = None,
    at_least: int | None = None,
    alphabet: AlphabetLike | None = None,
    seconds: float | None = None,
    memory: int | str | None = None,
    progress: scope.Progress | None = None,
) -> Worst:
    """The largest value of an expression at one `length`, or `up_to` one: the best constant of a bound.

    >>> found = worst("regret(Laplace(), MaxLikelihood())", length=1000)
    >>> found.value, found.witness == "0" * 1000
    (Real(ln(1001)), True)
    """
    claim = _number(parse(expression, names, alphabet))
    scope.exactly_one(length=length, up_to=up_to)
    if length is not None and at_least is not None:
        raise InvalidInput("at_least= goes with up_to=, and not with length=. Leave it out.")
    lengths = scope.lengths_of(claim, *((up_to, at_least) if length is None else (length, length, "length")))
    least = Least()
    with scope.effort(seconds, memory):
        for stretch in stretches(plan_for([claim.term], claim.alphabet, lengths[-1]), lengths):
            for indices, values in _negated(claim, stretch):
                least.offer(values, stretch, indices)
            if progress is not None:
                progress(stretch.last, lengths[-1])
    return _worst(least, claim, lengths)


def table(
    columns: Mapping[str, str],
    names: Names = None,
    *,
    lengths: Iterable[int],
    alphabet: AlphabetLike | None = None,
    seconds: float | None = None,
    memory: int | str | None = None,
    progress: scope.Progress | None = None,
) -> Table:
    """The largest value of each expression, by title, at each of some lengths, in one pass.

    >>> print(table({"regret": "regret(KT(), MaxLikelihood())", "bound": "ln(n)/2 + ln(2)"}, lengths=[1, 10]))
     n        regret         bound
     1  0.6931471806  0.6931471806
    10   1.736152297   1.844439727
    """
    if (
        not isinstance(columns, Mapping)
        or not columns
        or not all(isinstance(title, str) for title in columns)
    ):
        raise InvalidInput(f'{brief(columns)} must map titles to expressions, such as {{"KT": "Ent(KT())"}}.')
    reader = Reader(names)
    symbols = shared_alphabet([reader.number(reader.read(text)) for text in columns.values()], alphabet)
    claims = {title: parse(text, alphabet=symbols, reader=reader) for title, text in columns.items()}
    if isinstance(lengths, str) or not isinstance(lengths, Iterable):
        raise InvalidInput(
            f"lengths={brief(lengths)} must list some lengths, such as range(1, 101) or [10, 100]."
        )
    first = next(iter(claims.values()))
    wanted = sorted({scope.lengths_of(first, length, length, "length")[0] for length in lengths})
    if not wanted:
        raise InvalidInput("No sequence is in scope: lengths= is empty. Give at least one length.")
    for claim in claims.values():
        claim.check_length(wanted[-1])
    found: dict[str, list[Worst]] = {title: [] for title in claims}
    with scope.effort(seconds, memory):
        plan = plan_for([claim.term for claim in claims.values()], symbols, wanted[-1])
        for stretch in stretches(plan, wanted):
            for title, claim in claims.items():
                found[title] += _worst_by_length(claim, stretch)
            if progress is not None:
                progress(stretch.last, wanted[-1])
    return Table(tuple(wanted), found)
