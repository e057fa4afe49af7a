"""A certificate's statement, and the check of each rule that may establish it."""

from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Any

from . import linear
from . import models as m
from .algebra import Atom, Quotient, atoms, split
from .cells import Cell, Empty, Open, Range, line
from .errors import Malformed, Rejected, Undefined, Unsupported, field, limit, require, shown
from .goals import conjuncts, goals
from .meaning import RUNNING, Classes, Past, Term, contents
from .reader import Reader, rational

Work = Callable[[Past], Any]
RULES = {
    "holds": ("cases", "direct", "induction", "linear", "parts"),
    "refuted": ("witness", "root", "cycle"),
}


def _rule(argument: Any, status: str) -> Any:
    rule = field(argument, "rule", str)
    if not any(rule in rules for rules in RULES.values()):
        raise Malformed(f"There is no rule {shown(rule)}.")
    require(rule in RULES[status], f"The rule {rule} cannot give the status {status}.")
    return rule


class Statement:
    """A claim with its definitions and its scope."""

    def __init__(self, certificate: Any) -> None:
        alphabet, definitions = field(certificate, "alphabet", list), field(certificate, "definitions", dict)
        limit(len(alphabet), "contexts")
        if not alphabet or len({y for y in alphabet if isinstance(y, str) and y}) < len(alphabet):
            raise Malformed("The alphabet must be a list of different strings.")
        self.r = r = Reader({name: field(definitions, name, str, None) for name in definitions}, alphabet)
        self.size, scope = len(alphabet), field(certificate, "scope", dict)
        self.claim = r.closed(r.truth(r.read(field(certificate, "claim", str))))
        if scope.keys() - {"where", *(["on"] if "on" in scope else ["at_least", "up_to"])}:
            raise Malformed("A scope has either 'on', or 'at_least' and 'up_to'; and it may have 'where'.")
        self.on = r.word(scope["on"]) if "on" in scope else None
        self.first = field(scope, "at_least", int) if self.on is None else len(self.on)
        self.last = field(scope, "up_to", int, None) if self.on is None else len(self.on)
        self.where = r.truth(r.read("True" if field(scope, "where", str, None) is None else scope["where"]))
        if self.where.uses - {"parameter"} or (self.last is not None and self.last < self.first):
            raise Malformed("The scope has no length, or its 'where' is not about the parameters alone.")
        limit(self.first, "symbols in a sequence")
        r.sealed = True

    def whole(self) -> Cell:
        """The cell of all values of the parameters."""
        return Cell({Atom(f"parameter {name}"): between for name, between in self.r.parameters.items()})

    def _run(self, past: Past, work: Work) -> Any:
        """None outside `where`. Inside it the predictors must exist, and then it is what `work` says."""
        if not past.value(self.where):
            return None
        for f in self.r.parametric:
            for row, *how in f.checks:
                past.check(past.values(row), *how)
        return bool(work(past))

    def _number(self, text: Any, known: set[Any]) -> Term:
        """An expression of the argument. It may bring nothing that has not been shown to exist."""
        terms, predictors = contents(term := self.r.closed(self.r.number(self.r.read(text))))
        require({*predictors, *(x for x in terms if x.op in RUNNING)} <= known, f"{shown(text)} is foreign.")
        return term

    def _offer(self, past: Past, node: Any, known: set[Any]) -> None:
        for text in field(node, "factors", list, None) or ():
            with suppress(Open, Undefined, Empty):
                if isinstance(x := past.value(self._number(text, known)), Quotient):
                    past.cell.offer(x.top)

    def argue(self, tree: Any, work: Work, about: str, start: Past, known: set[Any]) -> None:
        """In each leaf of a tree of cases, there is no point, or `work` is true."""
        waiting = [(start.cell, tree)]
        while waiting:
            cell, node = waiting.pop()
            if any(r.is_empty() for r in cell.ranges.values()):
                continue
            past = start if cell is start.cell else Past(cell, self.size, start.states)
            self._offer(past, node, known)
            try:
                if field(node, "sign", str, None) is not None:
                    term, cases = self._number(node["sign"], known), field(node, "cases", list)
                    flag = past.states is not None and term.op == "if" and term.parts[0].op == "ever"
                    value = past.so_far(term.parts[0]) if flag else past.value(term)
                    require(len(cases) == 3 and not isinstance(value, float), "a split needs three cases")
                    waiting += [(cell.assuming(value, sign - 1), case) for sign, case in enumerate(cases)]
                elif not cell.is_empty():
                    require(self._run(past, work) is not False, "it is false")
            except Empty:
                continue
            except (Rejected, Undefined) as error:
                reason = f"there is no value for {error}" if isinstance(error, Undefined) else str(error)
                raise Rejected(f"{about}: {reason.rstrip('.')}.") from None

    def on_lengths(self, term: Term, lengths: range, cases: Any) -> None:
        """A term is true of every sequence of some lengths. A class with no tree of `cases` needs none."""
        if not all(isinstance(case, list) and len(case) == 2 for case in cases):
            raise Malformed("Each case must be a sequence and its tree.")
        if lengths.stop <= lengths.start:
            return
        trees, shared = {self.r.word(word): tree for word, tree in cases}, Past(self.whole(), self.size)
        known = set().union(*contents(term))
        levels = Classes(term, self.size).up_to(lengths[-1])[lengths.start :] if self.on is None else []
        for word in (word for level in levels for word, _ in level) if self.on is None else [self.on]:
            work = lambda past, word=word: past.at(word).value(term)  # noqa: E731
            start = Past(self.whole(), self.size) if word in trees else shared
            self.argue(trees.get(word, {}), work, f"On {self.text(word)}", start, known)

    def text(self, word: tuple[int, ...]) -> str:
        """A sequence for a reader."""
        symbols = [self.r.alphabet[y] for y in word[:60]]
        text = shown("".join(symbols) if set(map(len, self.r.alphabet)) == {1} else symbols, 200)
        return text + f"... ({len(word):,} symbols)" * (len(word) > 60)

    def on_any(self, terms: list[Term], work: Work, least: int, trees: Any, about: str) -> None:
        """Some work is true after any past of `least` symbols or more, in each joint state of the chains."""
        inner, predictors = contents(*terms)
        chains = [f for f in predictors if isinstance(f, m.Source)]
        states = linear.joint_states(chains, self.size, False)[0]
        require(isinstance(trees, list) and len(trees) == len(states), f"{about}: each state needs a tree.")
        for joint, tree in zip(states, trees, strict=True):
            past = Past(self.whole(), self.size, dict(zip(chains, joint, strict=True)))
            excess = sum(map(past.count, range(self.size))) - least
            past.cell.facts.append((split(excess)[0], frozenset({0, 1})))
            self.argue(tree, work, about, past, {*inner, *predictors})

    def defined(self, terms: list[Term], argument: Any) -> None:
        """Each predictor predicts after every history, and each running value stays finite."""
        inner, predictors = contents(*terms)
        for f in predictors:
            if f.longest < inf or (f.family == "FixedShare" and not f.positive):
                raise Unsupported(f"No rule shows that a {f.family} predicts after every history.")
        running, rules = [x for x in inner if x.op in RUNNING], [f for f in predictors if f.family == "Rule"]

        def work(past: Past) -> bool:
            values = [past.then(y).value(x) for y in range(self.size) for x in running]
            return all(map(past.row, rules)) and not any(isinstance(x, float) for x in values)

        if running or rules or self.r.parametric:
            self.on_any(terms, work, 0, field(argument, "defined", list), "That every value exists")

    def holds(self, term: Term, argument: Any) -> None:
        """Check an argument that a term is true of everything in scope."""
        rule, r = _rule(argument, "holds"), self.r
        require(rule == "cases" or self.on is None, "One sequence is checked by the rule 'cases'.")
        if rule == "cases":
            require(self.last is not None, "Cases cover only a bounded scope.")
            self.on_lengths(term, range(self.first, self.last + 1), field(argument, "cases", list))
        elif rule == "parts":
            parts, arguments = conjuncts(term), field(argument, "parts", list)
            require(len(parts) == len(arguments), f"Each of the {len(parts)} parts needs an argument.")
            for part, inner in zip(parts, arguments, strict=True):
                self.holds(part, inner)
        elif rule == "linear":
            needed, proofs = list(goals(r, term, self.first)), field(argument, "goals", list)
            self.defined([term], argument)
            require(len(needed) == len(proofs), f"Each of the {len(needed)} inequalities needs a proof.")
            for goal, proof in zip(needed, proofs, strict=True):
                linear.check_goal(r, goal, proof)
        elif rule == "direct":
            self.defined([term], argument)
            trees = field(argument, "cases", list)
            self.on_any([term], lambda past: past.value(term), self.first, trees, "The claim")
        else:
            self._induction(term, argument)

    def _induction(self, term: Term, argument: Any) -> None:
        using, itself, r = field(argument, "using", str, None), field(argument, "itself", bool), self.r
        r.sealed = False  # what the invariant brings is checked at once, by `defined`
        offered = [] if using is None else [r.closed(r.truth(r.read(using)))]
        r.sealed = True
        invariant = r.term("and", *offered, *[term] * itself)
        start, step, terms = field(argument, "from", int), field(argument, "step", list), [term, invariant]
        limit(start, "symbols in a sequence")
        self.defined(terms, argument)
        self.on_lengths(term, range(self.first, start), field(argument, "below", list))
        self.on_lengths(invariant, range(start, start + 1), field(argument, "base", list))
        require(len(step) == self.size, "The step needs an argument for each symbol.")
        for y, trees in enumerate(step):
            kept = lambda past, y=y: not past.value(invariant) or past.then(y).value(invariant)  # noqa: E731
            self.on_any(terms, kept, start, trees, f"The step by {shown(r.alphabet[y])}")
        if not itself:
            gives = lambda past: not past.value(invariant) or past.value(term)  # noqa: E731
            least, trees = max(start, self.first), field(argument, "ending", list)
            self.on_any(terms, gives, least, trees, "That the invariant gives the claim")

    def refuted(self, argument: Any) -> str:
        """Check an argument that the claim is not true of something in scope, and say of what."""
        rule, r = _rule(argument, "refuted"), self.r
        if rule == "cycle":
            return self._cycle(argument)
        word = r.word(argument.get("sequence"))
        fits = self.first <= len(word) and (self.last is None or len(word) <= self.last)
        require(fits and self.on in (None, word), "The witness is not in scope.")
        cell, at = self._point(argument) if rule == "witness" else self._root(argument)
        self._offer(past := Past(cell, self.size), argument, set().union(*contents(self.claim)))
        found = self._run(past, lambda past: past.at(word).value(self.claim))
        require(found is not None, "The values do not meet 'where'.")
        require(not found, "The claim is true of the witness.")
        return f"of {self.text(word)}{at}"

    def _cycle(self, argument: Any) -> str:
        place, r = field(argument, "goal", list), self.r
        prefix, cycle = (r.word(argument.get(key)) for key in ("prefix", "cycle"))
        plain = self.last is None and not r.parameters and self.where is r.term("and")
        require(plain, "A cycle refutes only a claim about every length, with no parameter.")
        parts = [part for k, part in enumerate(conjuncts(self.claim)) if [k] == place[:1]]
        every = [goal for part in parts for goal in goals(r, part, self.first)]
        require(chosen := [x for k, x in enumerate(every) if [k] == place[1:]], "There is no such goal.")
        linear.check_cycle(chosen[0], prefix, cycle)
        return f"of {self.text(prefix)} followed by {self.text(cycle)} often enough"

    def _point(self, argument: Any) -> tuple[Cell, str]:
        values, cell = field(argument, "values", dict), self.whole()
        for name, x in zip(self.r.parameters, cell.ranges, strict=True):
            cell.ranges[x] = cell.ranges[x].side(rational(field(values, name, str)), 0)
            require(not cell.ranges[x].is_empty(), f"The value of {name} is not in its range.")
        return cell, "".join(f", with {name} = {values[name].strip()}" for name in self.r.parameters)

    def _root(self, argument: Any) -> tuple[Cell, str]:
        term = self.r.number(self.r.read(text := field(argument, "polynomial", str)))
        require(term.uses == {"parameter"} and len(self.r.parameters) == 1, "A root needs one parameter.")
        [name], [(x, between)] = self.r.parameters, self.whole().ranges.items()
        low, high = (rational(field(argument, key, str)) for key in ("low", "high"))
        require(between.low <= low < high <= between.high, "The root is not in the parameter's range.")
        value = Past(Cell({x: (around := Range(low, high, True, True))}), self.size).value(term)
        require(not isinstance(value, float) and atoms(p := split(value)[0]) == {x}, "That is no polynomial.")
        require([0] in line([p], x, around), "The polynomial has no root there.")
        at = f", with {name} a root of {shown(text, 200)} between {argument['low']} and {argument['high']}"
        return Cell({x: around}, [(p, frozenset({0}))]), at
