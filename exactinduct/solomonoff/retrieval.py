"""Section 16: rank stored items by how much each shortens the code of a query."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from exactinduct.errors import InvalidInput
from exactinduct.exact import RATIONALS, Q, fraction, integer
from exactinduct.exact.rational import Z
from exactinduct.limits import check_time
from exactinduct.parallel import Progress
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, SequenceLike
from exactinduct.predictors.automata import ORDER, Contexts
from exactinduct.predictors.rows import listed


def retrieve(
    query: SequenceLike,
    items: Mapping[Any, SequenceLike] | Iterable[SequenceLike],
    *,
    order: int = 1,
    alphabet: AlphabetLike | None = None,
    progress: Progress | None = None,
) -> dict[Any, Fraction]:
    """Each item's score P(query | item)/P(query), the highest first. Above 1, the item helps.

    P is Laplace's rule in each context of `order` symbols, with its counts begun on the item; the first `order`
    symbols are uniform. Strings in a list label themselves, and other items are labelled 0, 1, ...

    >>> retrieve("ababa", ["aaaaaaaa", "abababab"])
    {'abababab': Fraction(30, 7), 'aaaaaaaa': Fraction(1, 15)}
    """
    if not isinstance(items, Mapping):
        items = {item if isinstance(item, str) else i: item for i, item in enumerate(listed(items, "items"))}
    if not items:
        raise InvalidInput("There are no items. Give at least one.")
    ORDER.check(order := integer(order, "order"), "The order")
    if alphabet is None:
        texts = (query, *items.values())
        met = (dict.fromkeys(text) if isinstance(text, str) else listed(text, "An item") for text in texts)
        alphabet = Alphabet.inferred(*each for each in met)
    symbols = Alphabet(alphabet)

    def counts(sequence: SequenceLike) -> tuple[dict[Any, int], Counter[Any]]:
        """How often each context was followed by each symbol, and by any."""
        places = symbols.encode(sequence)
        (edges, table), _ = Contexts(len(symbols), tuple(places[:order].tolist())).run(places[order:])
        followed, visits = dict(zip(edges.pairs, table.tolist(), strict=True)), Counter[Any]()
        for (context, _), times in followed.items():
            visits[context] += times
        return followed, visits

    def gain(asked: Mapping[Any, int], stored: Mapping[Any, int], base: int) -> Q:
        """The product of rising factorials from base + stored, over that of those from base. Factorials cancel."""
        pairs = Counter((asked[key], stored[key]) for key in asked.keys() & stored.keys())
        return RATIONALS.product(
            Q(Z.bin_uiui(base + before + k - 1, k), Z.bin_uiui(base + k - 1, k)) ** times
            for (k, before), times in pairs.items()
        )

    edges, contexts = counts(query)
    scores: dict[Any, Q] = {}
    for label, item in items.items():
        check_time()
        if progress:
            progress(len(scores), len(items))
        item_edges, item_contexts = counts(item)
        scores[label] = gain(edges, item_edges, 1) / gain(contexts, item_contexts, len(symbols))
    return {label: fraction(scores[label]) for label in sorted(scores, key=scores.__getitem__, reverse=True)}
