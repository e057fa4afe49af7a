"""A function of the length alone is shown not to be negative: by its growth from some length on, and exactly below."""

from fractions import Fraction
from itertools import accumulate, pairwise

from exactinduct.exact import RATIONALS, Real, ln, rational
from exactinduct.exact.real import ZERO, total
from exactinduct.limits import check_time
from exactinduct.predictors.figures import both_ways
from exactinduct.verification.proofs.linear import CONSTANT, Form
from exactinduct.verification.proofs.proof import Step

_MOST_LENGTHS, _MOST_FACTORS = 2048, 1000


def _value(form: Form, n: int) -> Real:
    check_time()
    parts = [form[CONSTANT]]
    for (kind, *numbers), x in form.parts.items():
        if kind == "worst":
            least, mass = (RATIONALS.rising(rational(a), n) for a in numbers)
            parts.append(x * ln(mass / least))
        elif kind != "constant":
            parts.append(x * (ln(n + numbers[0]) if kind == "ln" else Real(n + numbers[0]) ** numbers[1]))
    return total(parts)


def _factorial_bound(least: Fraction, mass: Fraction) -> list[tuple[Fraction, Fraction]]:
    """Pairs (s, k) such that (mass)_n/(least)_n grows, from n = 1 on, no faster than the product of (n + s)^k.

    The whole part of mass - least telescopes. For the rest f, a step multiplies by (x + f)/x at x = n + least,
    which by Bernoulli's inequality is at most ((x + f)/(x + f - 1))^f.
    """
    whole, rest = divmod(mass - least, 1)
    return [(least + rest - 1, rest)] * bool(rest) + [(least + rest + i, Fraction(1)) for i in range(whole)]


def first_safe_length(form: Form, first: int, *, strict: bool) -> tuple[int, list[Step]] | None:
    """If a form is at least 0 (or above it) from `first` on: the length from which its growth shows that."""
    if form.parts.keys() <= {CONSTANT}:
        text = f"What is left of the margin is {both_ways(form[CONSTANT])}, so the claim follows."
        return (first, [Step(text)]) if form[CONSTANT].sign() >= strict else None
    shifts, powers, steps = [], [], []
    for (kind, *numbers), x in form.parts.items():
        if kind == "power":
            powers.append((x, *numbers))
        elif kind == "ln":
            shifts.append(Form({numbers[0]: x}))
        elif kind == "worst":
            if x > 0 or numbers[1] > _MOST_FACTORS:
                return None
            pairs = _factorial_bound(*numbers)
            shifts += [Form({s: x * k}) for s, k in pairs]
            bound = (
                " + ".join(f"{k}*" * (k != 1) + (f"ln(n + {s})" if s else "ln(n)") for s, k in pairs) or "0"
            )
            text = "The sum over j is the logarithm of a ratio of factorials. From n = 1 on it grows no faster than"
            steps.append(Step(text, bound))
    logs = sorted(Form.sum(shifts).parts.items())
    sums = list(accumulate(x for _, x in logs))
    if any(x < 0 or s < 0 < q for x, s, q in powers):
        return None
    for extra in (0, *(2**k for k in range(_MOST_LENGTHS.bit_length()))):
        if not (n := first + extra):
            continue
        # Summed by parts, the logarithms are one that is left over, and differences that each tend to 0 steadily.
        gaps = (
            x * ln((n + s) / (n + t))
            for x, ((s, _), (t, _)) in zip(sums, pairwise(logs), strict=False)
            if x < 0
        )
        # A negative power falls and stays positive. The slope of a positive one against ln n never falls.
        loss = total([*gaps, *(x * Real(n + s) ** q for x, s, q in powers if q < 0)])
        slope = total(x * q * n / (n + s) * Real(n + s) ** q for x, s, q in powers if q > 0)
        if logs and sums[-1] < 0 and slope + sums[-1] * max(1, n / (n + logs[-1][0])) < 0:
            continue
        if (spare := _value(form, n) - loss).sign() >= (strict and loss == ZERO):
            if not all(_value(form, k).sign() >= strict for k in range(first, n)):
                return None
            text = f"What is left of the margin depends on n alone. From n = {n} on it is at least {both_ways(spare)}: "
            text += (
                f"its value at {n}" + ", less all that it can still lose."
                if loss
                else f"its value at {n}, since it never falls."
            )
            steps.append(Step(text))
            return n, steps + [Step(f"From n = {first} to {n - 1}, it is checked exactly.")] * (n > first)
    return None
