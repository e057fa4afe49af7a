"""Going through all sequences in order: by length, and then alphabetically."""

import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile

import numpy as np

from exactinduct.limits import OutOfTime
from exactinduct.predictors.alphabet import Symbols
from exactinduct.verification.batch import Batch, Level
from exactinduct.verification.frontier import Frontier
from exactinduct.verification.memory import bytes_allowed
from exactinduct.verification.plan import Plan


class Stretch:
    """The classes of one or more lengths in a row. Short lengths are taken together, to spread Python's cost."""

    def __init__(self, levels: list[Level]) -> None:
        self.levels, self.last = levels, levels[-1].length
        self.batch = levels[0].batch if len(levels) == 1 else Batch.joined([level.batch for level in levels])
        self._starts = list(accumulate((level.batch.size for level in levels), initial=0))

    def member(self, index: int) -> Symbols:
        """The first sequence of a class."""
        place = bisect_right(self._starts, index) - 1
        return self.batch.alphabet.decode(self.levels[place].member(index - self._starts[place]))


def stretches(plan: Plan, lengths: Sequence[int]) -> Iterator[Stretch]:
    """All classes of some rising lengths. The first stretches are short, since a claim may fail early."""
    frontier, wanted = Frontier(plan), 256
    while lengths:
        room = 0 if plan.has_sums else min(wanted, plan.block)  # a sum is taken one length at a time
        if (listing := frontier.listing) is not None:
            room = min(room, bytes_allowed() // listing.class_bytes)
            many = max(1, len(list(takewhile(room.__ge__, accumulate(map(listing.size, lengths))))))
            levels = [listing.level(lengths[:many])]
        else:
            many = len(levels := _grown(frontier, lengths, room))
        if (stretch := Stretch(levels)).batch.size > 2**13:
            # Once glibc has freed a block this large, it reuses our arrays' pages and faults none in anew,
            # which would take up to half of the time.
            np.empty(2**25 - 2**16, np.uint8)
        yield stretch
        lengths, wanted = lengths[many:], 4 * room


def _grown(frontier: Frontier, lengths: Sequence[int], room: int) -> list[Level]:
    """The first of some lengths, and as many more as fit in `room` and in a tenth of a second."""
    levels, since = [frontier.level(lengths[0])], time.monotonic()
    for length in lengths[1:]:
        room -= levels[-1].batch.size + 8
        if levels[-1].batch.size > room or time.monotonic() > since + 0.1:
            break
        try:
            levels.append(frontier.level(length))
        except OutOfTime:
            raise
        except Exception:  # it is met again in the next stretch, unless this one settles the claim
            break
    return levels
