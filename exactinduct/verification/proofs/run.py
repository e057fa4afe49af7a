"""One call of `prove`: what is asked, and the verdict so far."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from exactinduct.claims import Names, Term, parse, shared_alphabet
from exactinduct.claims.terms import OF_SEQUENCE
from exactinduct.errors import InvalidInput, Undefined, brief
from exactinduct.exact import integer
from exactinduct.predictors import Predictor
from exactinduct.predictors.alphabet import AlphabetLike, SequenceLike, abbreviated
from exactinduct.predictors.history import Recorded
from exactinduct.verification import scope
from exactinduct.verification.bounded import judge, parse_claim
from exactinduct.verification.proofs.cases import Problem, on_word
from exactinduct.verification.proofs.models import OutOfReach, contents
from exactinduct.verification.proofs.parameters import Fails, for_all_values
from exactinduct.verification.proofs.proof import Argument, Proof, Step
from exactinduct.verification.proofs.reading import SymbolicReader
from exactinduct.verification.verdict import Question, Verdict


def _truth(reader: SymbolicReader, text: Any, option: str) -> Term:
    term = reader.read(text, f"{option}=")
    if not isinstance(term, Term) or not term.is_truth or "outcome" in term.uses:
        raise InvalidInput(f"{option}={brief(text)} must be true or false, like `a <= b`.")
    return term


class Run:
    """One call of `prove`. `known` is the verdict so far."""

    def __init__(
        self,
        text: str,
        names: Names,
        alphabet: AlphabetLike | None,
        at_least: object,
        up_to: object = None,
        on: SequenceLike | None = None,
        using: str | Sequence[str] | None = None,
        where: str | None = None,
        progress: scope.Progress | None = None,
    ) -> None:
        reader = SymbolicReader(names)
        self.claim = claim = parse(text, alphabet=alphabet, reader=reader)
        if not claim.term.is_truth:
            raise InvalidInput("This is a number, not a claim. Compare it, as in `... <= 1`.")
        if isinstance(using, list | tuple) and all(isinstance(part, str) for part in using):
            using = " and ".join(f"({part}\n)" if "#" in part else f"({part})" for part in using)
        self.using = None if using is None else (str(using), _truth(reader, using, "using"))
        constraint = None if where is None else _truth(reader, where, "where")
        terms = [claim.term, *([self.using[1]] if self.using else []), *([constraint] if constraint else [])]
        shared_alphabet(terms, claim.alphabet)
        parameters, self.predictors = reader.parameters(), contents(terms)[1]
        if constraint is not None and (not parameters or constraint.uses & {"n", "E", *OF_SEQUENCE}):
            raise InvalidInput(
                f"where={brief(where)} must speak of the Between parameters alone. "
                "For a condition on the sequence, write implies(condition, claim)."
            )
        first = claim.first_length if at_least is None else integer(at_least, "at_least")
        self.on, self.last = None if on is None else scope.recorded(claim, on), None
        if self.on is not None:
            first = self.last = len(self.on)
            described = f"one sequence of length {first:,} over {brief(claim.alphabet)}"
        elif up_to is None:
            scope.LENGTH.check(first, "at_least")
            for f in self.predictors:
                if f.longest is not None:
                    raise InvalidInput(f"{brief(f)} is defined up to length {f.longest} only. Give up_to=.")
            described = f"every sequence over {brief(claim.alphabet)} of length {first} or more"
        else:
            self.last = (lengths := scope.lengths_of(claim, up_to, at_least))[-1]
            described = scope.describe(claim, lengths)
        ranges = [
            f"{name} in {'[('[b.open]}{b.low}, {b.high}{'])'[b.open]}" for name, b in parameters.items()
        ]
        described += f", and every {', '.join(ranges)}" * bool(ranges) + f" with {where}" * bool(where)
        self.problem = Problem(
            claim.term, claim.alphabet, first, parameters, constraint, tuple(reader.parametric)
        )
        self.names, self.progress = reader.definitions.used, progress
        self.named = {f: name for name, f in reader.definitions.values.items() if isinstance(f, Predictor)}
        self.known = Proof(
            status="undecided",
            claim=text,
            scope=described,
            unit=claim.unit,
            hints=claim.hints,
            where=where,
            question=Question(text, self.names, claim.alphabet, first, self.last, self.on),
        )

    def name(self, f: Any) -> str:
        """A predictor as the user calls it."""
        return self.named.get(f) or repr(f)

    def check_region(self) -> None:
        """Refuse a constraint that has no value somewhere, or that no point meets."""
        if (where := self.problem.where) is None:
            return
        either = Term("or", (where, Term("and")))  # true wherever the constraint has a value
        try:
            for_all_values(replace(self.problem, parametric=(), where=None), on_word(either, ()))
        except Fails as failure:
            raise Undefined(
                f"where={brief(self.known.where)} has no value with {failure}. Guard it."
            ) from None
        try:
            for_all_values(replace(self.problem, parametric=()), lambda _: False)
        except Fails:
            return
        except OutOfReach as error:
            raise OutOfReach(f"No values were found that meet where=. {error}") from None
        raise InvalidInput(
            f"No values of the parameters meet where={brief(self.known.where)}, and a claim about nothing says "
            "nothing. Loosen it."
        )

    def concluded(self, argument: Argument, **changes: Any) -> Proof:
        """The verdict that an argument gives."""

        def shortened(text: str | None) -> str | None:
            for f, name in self.named.items() if text else ():
                text = text and text.replace(f"({f!r}", f"({name}").replace(f"={f!r}", f"={name}")
            return text

        few = len(self.named) * len(argument.steps) < 1000
        steps = tuple(Step(s.text, shortened(s.statement)) if few else s for s in argument.steps)
        changes = {**argument.figures, "reason": None, **changes}
        return replace(self.known, steps=steps, argument=argument.body or None, **changes)

    def adopted(self, verdict: Verdict) -> Proof:
        """A verdict of the bounded engine, as this run's."""
        kept = ("scope", "question")
        return replace(
            self.known, **{f.name: getattr(verdict, f.name) for f in fields(Verdict) if f.name not in kept}
        )

    def reached(self, length: int) -> None:
        """Note that the claim holds up to a length."""
        if self.known.checked_up_to is None or length > self.known.checked_up_to:
            many = scope.number_of_sequences(len(self.problem.alphabet), self.problem.first, length)
            self.known = replace(self.known, checked_up_to=length, sequences=many)

    def refuted_at(self, word: Sequence[int], failure: Fails, *, minimal: bool) -> Proof:
        """A failure at some values, which the bounded engine must confirm if they are rational."""
        witness, values = self.problem.alphabet.decode(word), failure.values
        verdict = replace(self.known, status="refuted", witness=witness, values=values, minimal=minimal)
        if failure.root is not None:
            argument = {"rule": "root", "sequence": witness, **failure.root}
            return replace(
                verdict, argument=argument, reason=f"It fails at {failure}, and at no rational value."
            )
        names: Mapping[str, Any] = {**self.names, **values}
        try:
            if self.known.where is not None:
                judge(parse_claim(self.known.where, names), Recorded.of("", self.problem.alphabet))
            claim = parse_claim(self.claim.text, names, self.problem.alphabet)
            margins, found = judge(claim, Recorded.of(witness, claim.alphabet))
        except InvalidInput as error:
            raise type(error)(f"With {failure}: {error}") from None
        if margins is not None:
            raise OutOfReach(
                f"On {abbreviated(witness)} with {failure}, a part of the claim may have no value."
            )
        return replace(verdict, found=found)
