"""Samples, drawn with exactly a predictor's probabilities."""

from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np

from exactinduct.exact import RATIONALS, Arithmetic, balls, integer
from exactinduct.limits import Limit, check_time
from exactinduct.predictors.alphabet import Symbols
from exactinduct.predictors.base import Predictor
from exactinduct.predictors.dice import BITS, Die
from exactinduct.predictors.forms import naming, state_after
from exactinduct.predictors.rows import Row

LENGTH = Limit("decompressed_symbols")
_STRIDE = 256


def row_by_row(predictor: Predictor, ar: Arithmetic, generator: Random) -> Iterator[int]:
    """Each symbol from the row after those before it."""
    state, symbols = predictor.start(ar), list[int]()
    known: dict[int, Die] = {}  # a chain returns the same few rows again and again

    def exactly() -> Row:
        return predictor.row(RATIONALS, state_after(predictor, RATIONALS, np.array(symbols, int)))

    while True:
        row = predictor.row(ar, state)
        if (die := known.get(id(row))) is None:
            die = Die(row)
            if len(known) < 4096:
                known[id(row)] = die
        symbols.append(symbol := die.roll(generator, exactly))
        yield symbol
        state = predictor.advance(ar, state, symbol)


def sample(predictor: Predictor, n: int, seed: int | None) -> Symbols:
    """`n` symbols from a predictor."""
    predictor.require("sample")
    LENGTH.check(n := integer(n, "n"), "The length of a sample")
    predictor.check_length(n)
    generator, symbols = Random(None if seed is None else integer(seed, "seed")), list[int]()
    with balls(BITS + 64) as ar, naming(lambda: predictor.alphabet.decode(symbols)):
        draws = predictor.draws(ar, generator)
        for start in range(0, n, _STRIDE):
            check_time()
            symbols += islice(draws, min(_STRIDE, n - start))
    return predictor.alphabet.decode(symbols)
