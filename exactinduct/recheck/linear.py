"""The rules `linear` and `cycle`: a potential on the joint states of some chains, and the growth of what is left."""

from fractions import Fraction
from itertools import accumulate, pairwise, product
from typing import Any

from . import models as m
from .algebra import ONE, ZERO, Number
from .cells import CONSTANTS
from .errors import Malformed, field, limit, require, shown
from .goals import Form, Goal, added, ln, sign
from .lemmas import lemma, within
from .meaning import apply
from .reader import Reader, rational


def joint_states(chains: list[Any], size: int, absorbing: bool) -> tuple[list[Any], list[list[int]]]:
    """The joint states, by their first words, and what follows each. If `absorbing`, one that has given 0 is None."""
    states, following = [tuple(f.start for f in chains)], list[list[int]]()
    numbers = {states[0]: 0}
    for joint in states:
        limit(len(states), "joint states")
        following.append([])
        for y in range(size):
            after = tuple(
                None if s is None or (absorbing and not f.chance(s, y)) else f.advance(s, y)
                for f, s in zip(chains, joint, strict=True)
            )
            states += [after] * (after not in numbers)
            following[-1].append(numbers.setdefault(after, len(numbers)))
    return states, following


def _is_chain(f: Any) -> bool:
    return isinstance(f, m.Source) and not any(x.uses for row in f.rows.values() for x in row)


def _weight(form: Form, chains: list[Any], joint: Any, y: int) -> Number:
    steps = (form.parts.get(f, ZERO) * ln(f.chance(s, y)) for f, s in zip(chains, joint, strict=True))
    return sum(steps, form.parts.get(("count", y), ZERO))


def _finite(r: Reader, text: Any) -> Number:
    if isinstance(x := r.constant(r.number(r.read(text))), float):
        raise Malformed(f"{shown(text)} is not finite.")
    return x


def check_goal(r: Reader, goal: Goal, proof: Any) -> None:
    """Take the lemmas off the margin, bound what is left in chains by a potential, and then the rest by growth."""
    mentioned, lemmas, size = goal.mentioned, field(proof, "lemmas", list), len(r.alphabet)
    if not (exact := not lemmas and all(map(_is_chain, mentioned))):
        doubtful = [f for f in mentioned if not f.positive and not within(f) & goal.guards]
        patterns = [*map(within, doubtful), *[set(doubtful)] * bool(doubtful)]
        require(goal.outcome(()) is not False and all(map(goal.outcome, patterns)), "It may fail at a 0.")
        if goal.outcome(()):
            return
    scale, rate = _finite(r, field(proof, "scale", str)), _finite(r, field(proof, "rate", str))
    multiples = [rational(field(entry, "times", str)) for entry in lemmas]
    require(sign(scale) > 0 and all(x > 0 for x in multiples), "A multiple is not positive.")
    used = (lemma(r, entry, mentioned).times(-x) for entry, x in zip(lemmas, multiples, strict=True))
    form = added([goal.right.times(scale), goal.left.times(-scale), *used])
    chains = list(mentioned) if exact else [f for f in form.parts if isinstance(f, m.Model)]
    require(all(map(_is_chain, chains)), "The lemmas leave a predictor that is not finite-state.")
    states, following = joint_states(chains, size, True)
    dead = [[f for f, s in zip(chains, joint, strict=True) if s is None] for joint in states]
    outcomes = [goal.outcome(each) if exact else bool(each) or None for each in dead]
    limit(goal.first * len(states) * size, "steps before a potential starts")
    weights = [
        [_weight(form, chains, joint, y) - rate if outcomes[u] is None else ZERO for y, u in enumerate(row)]
        for joint, row in zip(states, following, strict=True)
    ]
    if values := _check_potential(
        r, field(proof, "potential", list), goal.first, following, weights, outcomes
    ):
        left = Form(
            {k: c for k, c in form.parts.items() if k == 1 or (isinstance(k, tuple) and k[0] != "count")}
        )
        rest = added([left, Form({1: apply(CONSTANTS, "min", *values), ("power", ZERO, ONE): rate})]).parts
        _check_growth(rest.pop(1), rest, goal, field(proof, "tail", int))


def _check_potential(
    r: Reader, texts: list[Any], first: int, following: list[list[int]], weights: Any, outcomes: Any
) -> list[Number]:
    """From length `first` on, a walk weighs at least the potential at its end. These are the values that it meets."""
    require(len(texts) == len(following), f"Each of the {len(following):,} joint states needs a potential.")
    layer = {0: ZERO}
    for _ in range(first):
        before, layer = layer, {}
        for (v, x), y in product(before.items(), range(len(r.alphabet))):
            u, x = following[v][y], x + weights[v][y]
            layer[u] = apply(CONSTANTS, "min", x, layer.get(u, x))
    potential = {v: _finite(r, text) for v, text in enumerate(texts) if text is not None}
    waiting, seen = list(layer), set(layer)
    for v in waiting:
        require(outcomes[v] is not False, f"In state {v} a chain has given 0, and the claim is not true.")
        require(outcomes[v] or v in potential, f"State {v} can be reached, and has no potential.")
        starts = outcomes[v] or v not in layer or sign(layer[v] - potential[v]) >= 0
        require(starts, f"State {v} starts below its potential.")
        for y, u in enumerate(following[v]):
            free = outcomes[u] is not None or u not in potential
            fine = free or sign(potential[v] + weights[v][y] - potential[u]) >= 0
            require(fine, f"The edge from state {v} on {shown(r.alphabet[y])} breaks the potential.")
            waiting += [u] * (u not in seen)
            seen.add(u)
    return [potential[v] for v in waiting if outcomes[v] is None]


def _check_growth(constant: Number, parts: dict[Any, Number], goal: Goal, tail: int) -> None:
    """A function of n is not negative: exactly below `tail`, and by its growth from there on."""

    def value(n: int) -> Number:
        def at(kind: str, s: Fraction, q: Fraction = ZERO) -> Number:
            if kind == "worst":
                return ln(m.rising(q, n) / m.rising(s, n))
            return ln(n + s) if kind == "ln" else apply(CONSTANTS, "power", n + s, q)

        return sum((c * at(*key) for key, c in parts.items()), constant)

    require(tail >= max(goal.first, bool(parts)), "The tail starts too early.")
    limit(tail - goal.first, "lengths checked one by one")
    shifts, slope, loss = [], ZERO, ZERO
    for (kind, s, *q), c in parts.items():
        require(kind == "ln" or sign(c) == (1 if kind == "power" else -1), "A term in n has the wrong sign.")
        if kind == "power" and q[0] < 0:  # it falls, and stays positive
            loss += c * apply(CONSTANTS, "power", tail + s, q[0])
        elif kind == "power":  # its slope against ln n never falls
            require(s >= 0, "A power is of less than n.")
            slope += c * q[0] * tail / (tail + s) * apply(CONSTANTS, "power", tail + s, q[0])
        elif kind == "ln":
            shifts.append(Form({("ln", s): c}))
        else:  # the whole part of b - a telescopes, and Bernoulli's inequality bounds the rest
            whole, rest = divmod(q[0] - s, 1)
            limit(whole, "lengths checked one by one")
            shifts.append(Form({("ln", s + rest - 1): c * rest}))
            shifts += (Form({("ln", s + rest + k): c}) for k in range(whole))
    logs = sorted((tail + s, c) for (_, s), c in added(shifts).parts.items())
    sums = list(accumulate(c for _, c in logs))
    # Summed by parts, the logarithms are one that is left over, and differences that each tend to 0 steadily.
    for c, ((x, _), (y, _)) in zip(sums, pairwise(logs), strict=False):
        loss += c * ln(x / y) if sign(c) < 0 else ZERO
    rises = not logs or sign(slope + sums[-1] * max(ONE, tail / logs[-1][0])) >= 0
    require(rises, f"What is left of the margin may fall for ever after n = {tail}.")
    require(sign(value(tail) - loss) >= (goal.strict and not sign(loss)), f"It may fail from n = {tail} on.")
    for n in range(goal.first, tail):
        require(sign(value(n)) >= goal.strict, f"The margin is too small at n = {n}.")


def check_cycle(goal: Goal, prefix: tuple[int, ...], cycle: tuple[int, ...]) -> None:
    """After a prefix, a cycle comes back to the same joint state with less margin."""
    form, chains = added([goal.right, goal.left.times(-ONE)]), list(goal.mentioned)
    plain = all(
        key == 1 or key in chains or (isinstance(key, tuple) and key[0] == "count") for key in form.parts
    )
    require(plain and all(map(_is_chain, chains)) and goal.outcome(()) is None, "It is not of chains.")
    joint, states, gain = [f.start for f in chains], list[Any](), ZERO
    for word in (prefix, cycle):
        for y in word:
            limit(len(word), "joint states")
            require(all(f.chance(s, y) for f, s in zip(chains, joint, strict=True)), "A chain gives it 0.")
            gain += _weight(form, chains, joint, y) if states else ZERO
            joint = [f.advance(s, y) for f, s in zip(chains, joint, strict=True)]
        states.append(joint)
    require(states[0] == states[1], "The cycle does not come back to its state.")
    require(sign(gain) < 0, "The cycle does not lose margin.")
