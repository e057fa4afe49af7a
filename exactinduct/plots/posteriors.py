"""Each expert's share of the weight along a sequence."""

from itertools import pairwise

import numpy as np

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Real, balls, ln
from exactinduct.exact.columns import Array
from exactinduct.plots.canvas import COLOURS, GREY, Axes, Figure, axes, finish
from exactinduct.predictors.alphabet import SequenceLike
from exactinduct.predictors.base import Predictor
from exactinduct.predictors.consensus import Consensus, Experts
from exactinduct.predictors.figures import named
from exactinduct.predictors.forms import Counted, Stepped, chances
from exactinduct.predictors.history import Recorded

_EVERY_STEP = 1000  # a longer sequence is drawn at fewer lengths, on a logarithmic axis
_LENGTHS = 200
_LIKELIHOODS = 20_000  # to compute in all, so that many experts get fewer lengths
_EDGES = 2000  # a likelihood of more counts than this is costly
_STRIDE, _VISIBLE = (
    8,
    0.005,
)  # of the costly lengths one in 8 is tried, and the rest where a share moved so much


def _in_one_pass(expert: Stepped, past: Recorded, lengths: list[int]) -> Array | None:
    """The log-likelihood of each prefix, or None if the balls grow too wide to draw."""
    found, places = np.full(len(lengths), -np.inf), {n: at for at, n in enumerate(lengths)}
    found[np.equal(lengths, 0)] = 0
    with balls(128) as ar:
        product = ar.product([])
        for n, chance in enumerate(chances(expert, ar, past.symbols[: lengths[-1]]), 1):
            if (product := product * chance) == 0:
                break
            if n in places:
                if product.rel_accuracy_bits() < 30:
                    return None
                found[places[n]] = float(product.log())
    return found


def shares_along(mixture: Consensus, past: Recorded, lengths: list[int]) -> Array:
    """A row for each expert: its posterior after each of some rising lengths. It is NaN once all are ruled out."""
    # Scoring each prefix afresh is quick for an expert that counts, and slow for one that steps.
    passes = [_in_one_pass(f, past, lengths) if isinstance(f, Stepped) else None for f in mixture.experts]
    logs = np.array([np.zeros(len(lengths)) if row is None else row for row in passes])
    for at, n in enumerate(lengths):
        prefix = past if n == len(past) else Recorded(past.alphabet, past.symbols[:n])
        for j, expert in enumerate(mixture.experts):
            if passes[j] is None:
                logs[j, at] = _log(prefix.likelihood(expert))
    logs += np.array([[_log(Real(weight))] for weight in mixture.weights])
    with np.errstate(invalid="ignore"):
        validities = np.exp(logs - logs.max(axis=0))
    return np.asarray(validities / validities.sum(axis=0))


def _points(mixture: Consensus, past: Recorded, lengths: list[int]) -> tuple[list[int], Array]:
    """The lengths that are worth their cost, and the shares at each."""
    automata = {f.automaton for f in mixture.experts if isinstance(f, Counted)}
    if all(len(past.counts(automaton).table) <= _EDGES for automaton in automata):
        return lengths, shares_along(mixture, past, lengths)
    first = sorted({*(n for n in lengths if n <= _EDGES), *lengths[::-_STRIDE]})
    found = dict(zip(first, shares_along(mixture, past, first).T, strict=True))
    moved = [(a, b) for a, b in pairwise(first) if not np.allclose(found[a], found[b], 0, _VISIBLE, True)]
    if between := [n for a, b in moved for n in lengths if a < n < b]:
        found.update(zip(between, shares_along(mixture, past, between).T, strict=True))
    return sorted(found), np.array([found[n] for n in sorted(found)]).T


def _log(chance: Real) -> float:
    return float(ln(chance) - 1) + 1  # a logarithm that is exactly 0 has no digits to round


def posterior(predictor: Consensus | Experts, sequence: SequenceLike, *, ax: Axes | None = None) -> Figure:
    """The posterior of a `Consensus`, or of some experts with equal weights, after each prefix of a sequence.

    Of many experts, those whose share gets highest are drawn, and the rest as one sum.
    """
    if isinstance(predictor, Predictor) and not isinstance(predictor, Consensus):
        raise InvalidInput(f"{brief(predictor)} has no posterior. Give a Consensus, or several experts.")
    mixture = predictor if isinstance(predictor, Consensus) else Consensus(predictor)
    if not (n := len(past := mixture.recorded(sequence))):
        raise InvalidInput("The sequence is empty, so there is nothing to draw. Give at least one symbol.")
    most = max(_LIKELIHOODS // len(mixture.experts), 20)
    short = n <= _EVERY_STEP
    spread = np.linspace(1, n, min(n, most)) if short else np.geomspace(1, n, min(_LENGTHS, most))
    lengths, shares = _points(mixture, past, sorted({0, *spread.round().astype(int).tolist()}))
    ends = shares[:, np.isfinite(shares[0])]
    places = np.argsort(-(ends.max(axis=1) + ends[:, -1]), kind="stable")
    kept, rest = sorted(places[: len(COLOURS)]), places[len(COLOURS) :]
    ax, curves = axes(ax), []
    for j, colour in zip(kept, COLOURS, strict=False):
        curves.append((ax.plot(lengths, shares[j], color=colour, linewidth=1.3)[0], named(mixture.labels[j])))
    if len(rest):
        [line] = ax.plot(lengths, shares[rest].sum(axis=0), color=GREY, linestyle=":")
        curves.append((line, f"{len(rest):,} more, in all"))
    if len(alive := ends[0]) < len(lengths):
        curves.append((ax.axvline(lengths[len(alive)], color=GREY, linestyle="--"), "all are ruled out"))
    if short:
        ax.locator_params(axis="x", integer=True)
    else:
        ax.set_xscale("log")
    ax.set(xlim=(0 if short else 1, n), ylim=(-0.02, 1.02))
    columns = 4 if max(len(name) for _, name in curves) <= 16 else 2
    above = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": columns, "fontsize": "small"}
    return finish(ax, "symbols seen", "posterior weight", curves, **above)
