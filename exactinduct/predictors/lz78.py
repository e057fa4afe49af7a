"""The predictor of Ziv and Lempel's 1978 parsing, in Langdon's form."""

from collections import Counter
from typing import Any, NamedTuple

from exactinduct.exact import RATIONALS, Arithmetic, Q, Real
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike
from exactinduct.predictors.estimators import replaced
from exactinduct.predictors.forms import Stepped, product_of_powers, state_after
from exactinduct.predictors.history import Recorded
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import Row

type _Node = tuple[int, tuple[Any, ...]]  # the number of leaves below, and the children
_LEAF: _Node = (1, ())


class _Parse(NamedTuple):
    root: _Node
    phrase: tuple[int, ...]  # as far as it has been read
    node: _Node  # where that leads


@family
class LZ78(Stepped):
    """The next phrase is equally likely to be any leaf of the tree of phrases. That leaf then gets all its children.

    >>> LZ78().probability("0" "1" "01")
    Fraction(1, 24)
    """

    def __init__(self, alphabet: AlphabetLike = "01") -> None:
        symbols = Alphabet(alphabet)
        self._sprout: _Node = len(symbols), (_LEAF,) * len(symbols)
        self.define(symbols, symbols)

    def start(self, ar: Arithmetic) -> _Parse:
        return _Parse(self._sprout, (), self._sprout)

    def row(self, ar: Arithmetic, state: _Parse) -> Row:
        leaves, children = state.node
        return tuple([Q(below, leaves) for below, _ in children])

    def advance(self, ar: Arithmetic, state: _Parse, symbol: int) -> _Parse:
        root, phrase, node = state
        if (child := node[1][symbol])[1]:
            return _Parse(root, (*phrase, symbol), child)
        path = [node := root, *[node := node[1][earlier] for earlier in phrase]]
        node, gained = self._sprout, len(self.alphabet) - 1
        for (leaves, children), taken in zip(path[::-1], (symbol, *phrase[::-1]), strict=True):
            node = leaves + gained, replaced(children, taken, node)
        return _Parse(node, (), node)

    def along(self, past: Recorded) -> Real:
        # The rows of a phrase telescope to one over the number of leaves when it began.
        root, _, node = state_after(self, RATIONALS, past.symbols)
        sizes = range(len(self.alphabet), root[0], max(len(self.alphabet) - 1, 1))
        return product_of_powers(Counter([(node[0], root[0]), *((1, leaves) for leaves in sizes)]))
