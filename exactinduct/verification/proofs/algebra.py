"""Arithmetic on unknowns, with each sign asked of a cell."""

from functools import reduce
from operator import add, mul

from exactinduct.claims.evaluation import OPERATIONS, RELATIONS
from exactinduct.errors import Undefined
from exactinduct.exact import Arithmetic, Q, Real, exp, ln
from exactinduct.exact.multivariate import GENERATORS, constant, quotient, terms, variables
from exactinduct.exact.polynomials import Polynomial, RationalFunction
from exactinduct.exact.real import ONE
from exactinduct.verification.proofs.atoms import POSITIVE, Atom, Number, raised
from exactinduct.verification.proofs.cells import Cell, Empty, factored
from exactinduct.verification.proofs.models import OutOfReach


class Algebra(Arithmetic):
    """The operations of the claim language in one cell. Constants and infinities stay `Real`s."""

    def __init__(self, cell: Cell) -> None:
        self.cell, self.atoms = cell, cell.atoms

    def number(self, value: Q | RationalFunction) -> RationalFunction:
        return value if isinstance(value, RationalFunction) else quotient(constant(value))

    def power(self, base: RationalFunction, exponent: int) -> RationalFunction:
        return raised(base, exponent)

    def apply(self, op: str, *values: Number) -> Number:
        """The value of one operation."""
        if all(isinstance(x, Real) for x in values):
            return OPERATIONS[op](*values)
        if op in ("min", "max"):
            return reduce(lambda a, b: a if self.compare(a, "<=", b) == (op == "min") else b, values)
        if op == "abs":
            return self.apply("max", values[0], self.apply("negate", values[0]))
        if op in ("sum", "multiply", "divide") and any(isinstance(x, Real) and x.infinite for x in values):
            # Beside an infinity, only a sign counts.
            finite = (lambda _: 0) if op == "sum" else self.cell.decide
            return OPERATIONS[op](*(x if isinstance(x, Real) else Real(finite(x)) for x in values))
        if op in ("ln", "exp"):
            return (self._ln if op == "ln" else self._exp)(self.atoms.lifted(values[0]))
        if op == "power":
            return self._power(*values)
        if op == "divide" and not self.cell.decide(values[1], bool):
            raise Undefined("a division by zero is undefined")
        if op not in ("sum", "multiply", "divide", "negate"):
            raise OutOfReach(f"No rule takes the {op} of an unknown.")
        first, *rest = map(self.atoms.lifted, values)
        if op in ("divide", "negate"):
            return self.atoms.lowered(first / rest[0] if rest else -first)
        return self.atoms.lowered(reduce(add if op == "sum" else mul, rest, first))

    def less(self, left: Number, right: Number) -> Number:
        """A difference."""
        return self.apply("sum", left, self.apply("negate", right))

    def compare(self, left: Number, relation: str, right: Number) -> bool:
        """Whether a relation holds all over the cell, or fails all over it."""
        left, right = (right, left) if ">" in relation else (left, right)
        margin = (
            left.margin(right)
            if isinstance(left, Real) and isinstance(right, Real)
            else self.less(right, left)
        )
        return bool(self.cell.decide(margin, RELATIONS[relation.replace(">", "<")]))

    def _ln(self, x: RationalFunction) -> Number:
        if (side := self.cell.decide(x)) <= 0:
            return ln(side)
        parts: list[Number] = []
        for polynomial, direction in ((x.top, 1), (x.bottom, -1)):
            content, factors = factored(polynomial)
            side *= 1 if content > 0 else -1
            parts.append(ln(abs(content)) * direction)
            for f, exponent in factors:
                sign, logarithm = self._of_factor(f)
                side *= sign**exponent
                parts.append(self.apply("multiply", logarithm, Real(exponent * direction)))
        if side < 0:  # x is positive, so its factors cannot have the signs that the cell assumes
            raise Empty
        return self.apply("sum", *parts)

    def _of_factor(self, f: Polynomial) -> tuple[int, Number]:
        """The sign of a factor that does not vanish, and the logarithm of its size."""
        self.cell.factors.setdefault(str(f), f)
        if isinstance(value := self.atoms.lowered(quotient(f)), Real):
            return value.sign(), ln(abs(value))
        if len(f) == 1 and (exponent := self.atoms.all[variables(f)[0]].exp_of) is not None:
            return 1, self.atoms.lowered(quotient(self.cell.here(exponent)))
        side = 1 if self.cell.decide(value, lambda sign: sign >= 0) else -1
        text = self.atoms.text(f := f * side)
        atom = Atom(text and f"ln({text})", log_of=f, needs=self.atoms.needs(f))
        return side, self.cell.variable(("ln", str(f)), atom)

    def _exp(self, x: RationalFunction) -> Number:
        if not x.bottom.is_one():
            raise OutOfReach("No rule takes a power whose exponent is a quotient of unknowns.")
        parts: list[Number] = []
        for monomial, share in terms(x.top):
            unit = reduce(mul, (GENERATORS[y] ** k for y, k in monomial), constant(1))
            if not self.atoms.unknowns(unit):
                parts.append(exp(self.atoms.real(unit) * share))
                continue
            inner = self.atoms.all[monomial[0][0]].log_of if unit.total_degree() == 1 else None
            if inner is not None:  # exp(k ln f) is a power of f
                parts.append(raised(quotient(inner), int(share.floor())))
                share -= share.floor()
            if share:
                text = self.atoms.text(unit / share.q)
                atom = Atom(
                    text and f"exp({text})", POSITIVE, exp_of=unit / share.q, needs=self.atoms.needs(unit)
                )
                root = self.atoms.lifted(self.cell.variable(("exp", str(unit), int(share.q)), atom))
                parts.append(raised(root, int(share.p)))
        return self.apply("multiply", *parts)

    def _power(self, base: Number, exponent: Number) -> Number:
        if any(isinstance(x, Real) and x.infinite for x in (base, exponent)):
            raise OutOfReach("No rule takes a power of an unknown and an infinity.")
        if isinstance(exponent, Real) and (whole := exponent.as_rational()) is not None and whole.q == 1:
            base = base if whole >= 0 else self.apply("divide", ONE, base)
            return self.atoms.lowered(raised(self.atoms.lifted(base), abs(int(whole.p))))
        fractional = isinstance(exponent, Real) and exponent.as_rational() is not None
        if (side := self.cell.decide(base)) < 0 and not fractional:
            raise OutOfReach("No rule takes a power of a negative unknown, unless it is seen to be whole.")
        if side <= 0:
            return Real(side) ** (exponent if isinstance(exponent, Real) else self.cell.decide(exponent))
        return self.apply("exp", self.apply("multiply", exponent, self.apply("ln", base)))

    def is_rational(self, x: Number) -> bool:
        """Whether a number is built from rationals, parameters, counts and likelihoods alone."""
        if isinstance(x, Real):
            return x.node.rational and not x.infinite
        atoms = [self.atoms.all[y] for y in variables(x.top * x.bottom)]
        return not any(atom.needs or atom.value is not None for atom in atoms)
