"""What several predictors tell apart between them: joint states, and classes of sequences."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from exactinduct import predictors as p
from exactinduct.claims import Term
from exactinduct.claims.terms import RUNNING
from exactinduct.limits import check_time
from exactinduct.predictors import Predictor
from exactinduct.predictors.automata import Contexts, State
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.states import STATES
from exactinduct.verification.proofs.models import OutOfReach, contents, shape

type Word = tuple[int, ...]
_COUNTED = FiniteState, p.Dirichlet, p.CTW, p.MaxLikelihood
_MOST_CLASSES = 200_000


@dataclass(frozen=True)
class Product:
    """The joint states of some finite-state predictors, in the order of the first words that reach them."""

    states: list[tuple[State | None, ...]]
    following: list[list[int]]
    reached: list[tuple[int, int]]  # the state and the symbol before each

    @staticmethod
    def of(chains: Iterable[Any], symbols: int, *, absorbing: bool) -> Product:
        """If `absorbing`, a chain that has given a symbol the probability 0 stays in the state None."""
        chains = list(chains)

        def advance(f: FiniteState, state: State | None, y: int) -> State | None:
            if state is None or (absorbing and not f.rows[state][y]):
                return None
            return f.automaton.advance(state, y)

        found = Product([tuple(f.automaton.start for f in chains)], [], [(0, 0)])
        numbers = {found.states[0]: 0}
        for number, joint in enumerate(found.states):
            STATES.check(len(numbers), "The number of joint states")
            found.following.append([])
            for y in range(symbols):
                after = tuple([advance(f, state, y) for f, state in zip(chains, joint, strict=True)])
                if numbers.setdefault(after, len(numbers)) == len(found.states):
                    found.states.append(after)
                    found.reached.append((number, y))
                found.following[-1].append(numbers[after])
        return found

    def word(self, number: int) -> list[int]:
        """The first word that reaches a state."""
        backwards = []
        while number:
            number, symbol = self.reached[number]
            backwards.append(symbol)
        return backwards[::-1]


def classes(roots: Iterable[Term | Predictor], symbols: int, last: int) -> Iterator[dict[Word, int]]:
    """For each length from 0, the classes that some terms cannot tell apart: the first word of each, and its size."""
    terms, predictors = contents(roots)
    members = [f for f in map(shape, predictors) if not isinstance(f, p.Consensus | p.Best)]
    counted = [f.automaton for f in members if isinstance(f, _COUNTED)]
    merges = len(counted) == len(members) and not any(term.op in RUNNING for term in terms)
    automata = list({Contexts(symbols, ()), *counted}) if merges else []
    runs: dict[Word, Any] = {(): [(a.start, ()) for a in automata]}  # each state, and the edges taken
    sizes: dict[Word, int] = {(): 1}
    for length in range(last):
        yield sizes
        if len(sizes) * symbols > _MOST_CLASSES:
            raise OutOfReach(f"There are too many sequences of length {length + 1} to take one at a time.")
        firsts: dict[Hashable, tuple[Word, Any]] = {}
        longer = Counter[Word]()
        for word, y in product(sizes, range(symbols)):
            check_time()
            pairs = zip(automata, runs[word], strict=True)
            after = tuple((a.advance(s, y), tuple(sorted((*edges, (s, y))))) for a, (s, edges) in pairs)
            first, _ = firsts.setdefault(after if merges else (*word, y), ((*word, y), after))
            longer[first] += sizes[word]
        runs, sizes = dict(firsts.values()), longer
    yield sizes
