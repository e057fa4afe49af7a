"""A machine with random input, and the report's equations for it."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self, get_args

from exactinduct import limits
from exactinduct.errors import InvalidInput, TooLarge, Undefined, brief
from exactinduct.exact import Q, RationalLike, Real, Value, fraction, inf, integer, rational
from exactinduct.exact.asymptotics import E, Number
from exactinduct.exact.polynomials import RationalFunction, variable
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.predictors import Alphabet, Bernoulli
from exactinduct.predictors.alphabet import BINARY, SequenceLike
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.defined import Defined
from exactinduct.solomonoff import bounds
from exactinduct.solomonoff.descriptions import likeliest
from exactinduct.solomonoff.graph import ANY, CONFIGURATIONS, FAIR, Graph, Vector
from exactinduct.solomonoff.long_outputs import NoLimit, is_continuous, limits_in_n
from exactinduct.solomonoff.rules import Prefixed, Rules, Run, run
lazy from exactinduct.solomonoff.prior import MachinePrior

type Equation = Literal[1, 4, 5, "repaired", "M"]


def as_bits(value: object, name: str) -> str:
    """A user's string of 0s and 1s. Spaces are for the eye."""
    if not isinstance(value, str) or (bits := "".join(value.split())).strip("01"):
        raise InvalidInput(f'{name}={brief(value)} must be a string of 0s and 1s, like "0110".')
    return bits


class Machine(Defined):
    """An immutable machine that turns a stream of bits into a stream of symbols.

    An input describes x if the machine reads all of it, gives exactly x, and may halt there.
    """

    noun = "machine"
    source: FiniteState
    prefix: str
    rules: Rules
    _open_alphabet = False  # the machine names too few symbols to tell what its alphabet is

    def _define(
        self, own: Rules, source: FiniteState | None, prefix: str, *arguments: Any, **options: Any
    ) -> None:
        """Freeze the machine, with the arguments that build it again."""
        self.source, self.prefix = FAIR if source is None else source, as_bits(prefix, "prefix")
        if not isinstance(self.source, FiniteState) or self.source.alphabet != BINARY:
            raise InvalidInput(f'source={brief(source)} must be a Bernoulli, Markov or Chain over "01".')
        self.rules = Prefixed(own, self.prefix) if self.prefix else own
        options |= {"source": None if self.source == FAIR else source, "prefix": self.prefix or None}
        self.define(self.alphabet, *arguments, **{key: x for key, x in options.items() if x is not None})

    def _with(self, **changes: Any) -> Self:
        arguments, options = self._call
        return type(self)(*arguments, **options | changes)

    def fed(self, source: FiniteState) -> Self:
        """The machine with its input drawn from a coin or a Markov chain over "01" (section 12)."""
        return self._with(source=source)

    def skewed(self, delta: RationalLike) -> Self:
        """The machine with input bits that are 0 with probability `delta` (section 13)."""
        if not 0 < (chance := rational(delta, "delta")) < 1:
            raise InvalidInput(f'delta={chance} must lie strictly between 0 and 1, like "1/4".')
        return self.fed(Bernoulli(1 - chance))

    def after(self, prefix: str) -> Self:
        """The machine that does with x what this one does with `prefix + x`."""
        return self._with(prefix=self.prefix + as_bits(prefix, "prefix"))

    def predictor(self, *, normalized: bool = True) -> MachinePrior:
        """The prior as a predictor: scaled at each step to sum to 1, or as the semimeasure M itself."""
        return MachinePrior(self, normalized=normalized)

    def run(self, program: str, *, steps: int = 100_000) -> Run:
        """The output on one input, and how the run ended. It gives up after `steps` moves with no read between."""
        output, status = run(self.rules, as_bits(program, "program"), integer(steps, "steps", least=1))
        return Run(self.alphabet.decode(map(ord, output)), status)

    def shortest(self, output: SequenceLike) -> str | None:
        """The shortest description of an output, the first of those in order; None if it has none."""
        found = likeliest(Graph(self.rules, FAIR, ZERO), self._text(output))
        return found and found[0]

    def likeliest(self, output: SequenceLike, *, epsilon: RationalLike = 0) -> str | None:
        """The most probable description under the machine's source. Under fair input it is the shortest."""
        found = likeliest(Graph(self.rules, self.source, self._epsilon(epsilon)), self._text(output))
        return found and found[0]

    def probability(self, output: SequenceLike) -> Fraction:
        """The monotone semimeasure M: the probability that on an endless input, the output begins so."""
        return fraction(_total(self.endless.after(self._text(output))))

    def weight(self, output: SequenceLike, *, epsilon: RationalLike = 0) -> Fraction | Real:
        """The sum in Equation (4): that of the weights of all descriptions. At epsilon = 0 it may be infinite."""
        graph = self._graph(self._epsilon(epsilon))
        [weight], infinite = graph.endings([graph.after(self._text(output))], more_output=False)
        return inf if infinite else fraction(weight)

    def odds(
        self,
        history: SequenceLike,
        a: str,
        b: str,
        *,
        equation: Equation = 4,
        epsilon: RationalLike = 0,
        n: int | None = None,
    ) -> Number:
        """The odds that `a` follows the history rather than `b`. `epsilon=0` is the limit as it tends to 0.

        Equation 1 weighs the best description of each, and 4 all of them. Equation 5 weighs those of all
        outputs that are `n` symbols longer, or takes the limit in n, which is algebraic or raises `NoLimit`.
        "repaired" sums over all n instead, and "M" is the ratio of the two `probability` values.
        """
        past, symbols, end = self._question(history, a, b, equation, n)
        chance = self._epsilon(epsilon, equation)
        if equation == 1:
            graph = Graph(self.rules, self.source, chance)
            weights = [found[1] if (found := likeliest(graph, past + y)) else ZERO for y in symbols]
        elif equation == 5 and n is None:
            for graph in map(self._graph, [chance, E]):  # epsilon is kept as a variable only if it must be
                vectors = graph.exits(graph.after(past), symbols)
                if chance or graph.epsilon is E or is_continuous(graph, vectors):
                    break
            by_residue, agree = limits_in_n(graph, vectors, self._ceiling / 2)
            if agree and by_residue[0] is not None:
                return by_residue[0]
            if any(limit is not None for limit in by_residue):
                raise NoLimit(by_residue)
            weights = [ZERO, ZERO]
        else:
            weights = _sums(self._graph(chance), past, symbols, end, equation)
        _refuse_zeros(weights, history, a, b, equation)
        return fraction(weights[0] / weights[1]) if weights[1] else inf

    def odds_function(
        self, history: SequenceLike, a: str, b: str, *, equation: Equation = 4, n: int | None = None
    ) -> RationalFunction:
        """The odds as a rational function of epsilon: by Equation 4, by 5 at a finite `n`, or "repaired"."""
        past, symbols, end = self._question(history, a, b, equation, n)
        if equation not in (4, "repaired") and n is None:
            raise InvalidInput('The odds are a rational function for equation 4, "repaired", or 5 with an n.')
        epsilon = variable("epsilon")
        weights = _sums(self._graph(epsilon), past, symbols, end, equation)
        _refuse_zeros(weights, history, a, b, equation)
        if weights[1] == 0:
            raise Undefined(f"The odds are infinite, since {brief(b)} has no weight. Swap the two symbols.")
        odds: RationalFunction = (0 * epsilon + weights[0]) / weights[1]
        return odds

    def bounds(self, output: SequenceLike, *, effort: int = 10_000) -> tuple[Fraction, Fraction]:
        """Two fractions around `probability(output)`, for a machine of any size.

        `effort` is how many configurations to step through for each symbol. If they suffice, the two are equal.
        """
        [(low, high)] = self._enclose([self._text(output)], "M", ZERO, effort)
        return fraction(low), fraction(high)

    def odds_bounds(
        self,
        history: SequenceLike,
        a: str,
        b: str,
        *,
        equation: Equation = "M",
        epsilon: RationalLike = 0,
        effort: int = 10_000,
    ) -> tuple[Fraction | Real, Fraction | Real]:
        """Bounds on `odds`, for a machine of any size: by "M", or at a positive epsilon by 4 or "repaired"."""
        past, symbols, _ = self._question(history, a, b, equation, None)
        chance = self._epsilon(epsilon, equation)
        if equation != "M" and (equation in (1, 5) or not chance):
            raise InvalidInput(
                f"There are no bounds for equation {equation!r} at epsilon={chance}, where no finite effort "
                'settles it. Use the equation "M", or 4 or "repaired" with an epsilon above 0.'
            )
        (low_a, high_a), (low_b, high_b) = self._enclose(
            [past + y for y in symbols], equation, chance, effort
        )
        _refuse_zeros([high_a, high_b], history, a, b, equation)
        low = fraction(low_a / high_b) if high_b else inf if low_a else fraction(0)
        return low, fraction(high_a / low_b) if low_b else inf

    def _enclose(self, outputs: list[str], equation: Equation, epsilon: Q, effort: int) -> list[tuple[Q, Q]]:
        effort = integer(effort, "effort", least=1)
        with suppress(TooLarge), limits.raised(configurations=min(effort, CONFIGURATIONS.value)):
            graph = Graph(self.rules, self.source, epsilon)
            return [(weight, weight) for x in outputs for weight in _sums(graph, x, [""], "", equation)]
        ending: bounds.Ending = "any" if equation == "M" else "halt" if equation == 4 else "halt later"
        return [bounds.enclose(Graph(self.rules, self.source, epsilon), x, ending, effort) for x in outputs]

    @cached_property
    def endless(self) -> Graph:
        """The graph under an input that never ends. It is kept, since it serves every `probability`."""
        return Graph(self.rules, self.source, ZERO)

    def _graph(self, epsilon: Value) -> Graph:
        return self.endless if epsilon == 0 else Graph(self.rules, self.source, epsilon)

    @cached_property
    def _ceiling(self) -> Q:
        """The epsilon at which some possible bit has no probability left."""
        return min(2 * min(row) or ONE for row in self.source.rows.values())

    def _epsilon(self, value: RationalLike, equation: Equation = 4) -> Q:
        epsilon = rational(value, "epsilon")
        if not 0 <= epsilon <= self._ceiling or epsilon == 1:
            most = "below 1" if self._ceiling == 1 else f"at most {self._ceiling} for this source"
            raise InvalidInput(
                f"epsilon={Real(epsilon)} is out of range. It is the chance that the input ends at each bit: "
                f"0 for the limit, or positive and {most}."
            )
        if epsilon and equation == "M":
            raise InvalidInput(
                'M has an input that never ends. Leave epsilon out, or use the equation "repaired".'
            )
        return epsilon

    def _text(self, sequence: SequenceLike) -> str:
        alphabet = self.alphabet
        if self._open_alphabet and isinstance(sequence, str | list | tuple):
            alphabet = Alphabet(dict.fromkeys([*alphabet, *(s for s in sequence if isinstance(s, str))]))
        return "".join(map(chr, alphabet.encode(sequence).tolist()))

    def _question(
        self, history: SequenceLike, a: str, b: str, equation: object, n: int | None
    ) -> tuple[str, str, str]:
        """The history, the two symbols, and what is to follow them."""
        if (
            not isinstance(equation, Hashable)
            or equation not in get_args(Equation.__value__)
            or equation is True
        ):
            raise InvalidInput(f'equation={brief(equation)} is unknown. Give 1, 4, 5, "repaired" or "M".')
        if n is not None and equation != 5:
            raise InvalidInput(f"n={brief(n)} belongs to equation 5. Ask for that, or leave n out.")
        limits.Limit("length").check(more := integer(0 if n is None else n, "n"), "n")
        return self._text(history), self._text([a, b]), ANY * more


def _total(vector: Vector) -> Value:
    return sum(vector.values(), ZERO)


def _sums(graph: Graph, past: str, symbols: Sequence[str], end: str, equation: Equation) -> list[Value]:
    """An equation's sum for each symbol between `past` and `end`, up to a common factor."""
    before = graph.after(past)
    vectors = [graph.after(symbol + end, before) for symbol in symbols]
    if equation == "M":
        return list(map(_total, vectors))
    return graph.endings(vectors, more_output=equation == "repaired")[0]


def _refuse_zeros(weights: list[Value], history: SequenceLike, a: str, b: str, equation: Equation) -> None:
    if all(weight == 0 for weight in weights):
        raise Undefined(
            f"The odds are 0/0: by equation {equation!r}, the machine gives no weight to {brief(history)} "
            f"followed by {brief(a)} or by {brief(b)}. Choose a history and symbols that it can give."
        )
