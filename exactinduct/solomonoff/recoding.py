"""Section 8: code a sequence, then code the code, for as long as that makes it shorter.

Every stage is a real string of bits. The first is 0 and then each symbol in a fixed width: the V code. Each later
one is 1 and then the R code of the stage before, read in blocks: the block width, the number of bits left over
and those bits, the count of every block (these numbers in Elias's gamma code), and the rank of the ordering.
"""

from collections.abc import Iterator
from itertools import islice

from exactinduct.errors import InvalidInput, brief
from exactinduct.limits import Limit
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, SequenceLike, Symbols
from exactinduct.solomonoff.machine import as_bits
from exactinduct.solomonoff.orderings import orderings, rank, unrank

_WIDEST = 8


def _fixed(number: int, choices: int) -> str:
    return f"{number:b}".zfill((choices - 1).bit_length()) if choices > 1 else ""


def _gamma(number: int) -> str:
    return "0" * ((number + 1).bit_length() - 1) + f"{number + 1:b}"


def _blocks(bits: str, width: int) -> list[int]:
    """The whole blocks that end the string. What is left over is at the front, where a stage's marks are."""
    return [int(bits[at : at + width], 2) for at in range(len(bits) % width, len(bits), width)]


def _r_code(bits: str, width: int, *, ranked: bool) -> str:
    """One more stage, or unless `ranked` a string that is as long."""
    blocks, counts, over = _blocks(bits, width), [0] * 2**width, len(bits) % width
    for block in blocks:
        counts[block] += 1
    header = "1" + _gamma(width - 1) + _gamma(over) + bits[:over] + "".join(map(_gamma, counts))
    return header + _fixed(rank(blocks, len(counts)) if ranked else 0, orderings(counts))


def recode(sequence: SequenceLike, alphabet: AlphabetLike = "01") -> list[str]:
    """Ever shorter binary codes of a sequence. The last has no regularity left that this method can use.

    >>> [len(stage) for stage in recode("0001" * 200)]
    [801, 40]
    """
    symbols = Alphabet(alphabet)
    words = [_fixed(place, max(2, len(symbols))) for place in range(len(symbols))]
    stages = ["0" + "".join(words[place] for place in symbols.encode(sequence).tolist())]
    while True:
        length, width = min((len(_r_code(stages[-1], w, ranked=False)), w) for w in range(1, _WIDEST + 1))
        if length >= len(stages[-1]):
            return stages
        stages.append(_r_code(stages[-1], width, ranked=True))


def unrecode(code: str, alphabet: AlphabetLike = "01") -> Symbols:
    """The sequence that any stage of `recode` describes."""
    symbols, bits = Alphabet(alphabet), as_bits(code, "code")
    try:
        while bits[0] == "1":
            earlier = _undone(iter(bits[1:]))
            if len(earlier) <= len(bits):
                raise ValueError
            bits = earlier
        width = max(1, (len(symbols) - 1).bit_length())
        if (len(bits) - 1) % width:
            raise ValueError
        return symbols.decode(_blocks(bits[1:], width))
    except ValueError, IndexError, StopIteration:
        raise InvalidInput(
            f"{brief(code)} is no code of a sequence over {brief(symbols)}. Give a whole stage from recode, "
            "and the same alphabet."
        ) from None


def _undone(stream: Iterator[str]) -> str:
    def number() -> int:
        zeros = 0
        while next(stream) == "0":
            zeros += 1
        return int("1" + "".join([next(stream) for _ in range(zeros)]), 2) - 1

    if (width := number() + 1) > _WIDEST or (over := number()) >= width:
        raise ValueError
    front, counts = "".join(islice(stream, over)), [number() for _ in range(2**width)]
    Limit("length").check(sum(counts), "The number of blocks in the code")
    digits, choices = "".join(stream), orderings(counts)
    if len(digits) != (choices - 1).bit_length() or (place := int("0" + digits, 2)) >= choices:
        raise ValueError
    return front + "".join(_fixed(block, 2**width) for block in unrank(place, counts))
