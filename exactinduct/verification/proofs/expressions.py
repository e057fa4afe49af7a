"""`symbolic`: the value of an expression on one sequence, as a formula in the parameters."""

from typing import Any

lazy import sympy

from exactinduct.claims import Names, parse
from exactinduct.errors import InvalidInput, Undecided, Undefined
from exactinduct.exact import Real
from exactinduct.exact.multivariate import terms
from exactinduct.exact.polynomials import Polynomial
from exactinduct.predictors.alphabet import AlphabetLike, SequenceLike
from exactinduct.verification import scope
from exactinduct.verification.between import Between
from exactinduct.verification.proofs.atoms import Atoms
from exactinduct.verification.proofs.cases import Problem
from exactinduct.verification.proofs.cells import Fork
from exactinduct.verification.proofs.meaning import Symbolic
from exactinduct.verification.proofs.reading import SymbolicReader


def symbolic(
    expression: str, names: Names = None, *, on: SequenceLike, alphabet: AlphabetLike | None = None
) -> Any:
    """A SymPy expression that is right strictly inside the range of each `Between`. `sympy.latex` typesets it.

    >>> symbolic("P(Consensus([Bernoulli(p), Uniform()]))", {"p": Between(0, 1)}, on="11")
    p**2/2 + 1/8
    """
    reader = SymbolicReader(names)
    claim = parse(expression, alphabet=alphabet, reader=reader)
    if claim.term.is_truth:
        raise InvalidInput("This is a claim, not a number. Use prove.")
    inside = {name: Between(b.low, b.high, b.low < b.high) for name, b in reader.parameters().items()}
    problem = Problem(claim.term, claim.alphabet, 0, inside)
    past = problem.past(cell := problem.whole())
    try:
        for f in reader.parametric:
            try:
                past.check_numbers(f)
            except Fork:  # a row such as [p, q, 1 - p - q] is one in a part of the box
                continue
        value: Any = Symbolic(past.after(scope.recorded(claim, on).symbols.tolist())).number(claim.term)
    except Fork as fork:
        sign = cell.atoms.text(fork.polynomial)
        raise Undecided(
            f"No one formula was found: it depends on the sign of {sign}. Narrow the ranges."
        ) from None
    except Undefined as error:
        raise Undefined(f"The expression has no value: {error}.") from None
    if isinstance(value, Real):
        return value.to_sympy()
    return _factored(cell.atoms, value.top, value.bottom)


def _factored(atoms: Atoms, top: Polynomial, bottom: Polynomial) -> Any:
    def variable(x: int) -> Any:
        atom = atoms.all[x]
        if atom.value is not None:
            return atom.value.to_sympy()
        if atom.needs:
            return (
                sympy.exp(expanded(atom.exp_of)) if atom.log_of is None else sympy.log(expanded(atom.log_of))
            )
        return sympy.Symbol(atom.text)

    def expanded(p: Polynomial) -> Any:
        parts = (
            sympy.Mul(Real(c).to_sympy(), *(variable(x) ** k for x, k in powers)) for powers, c in terms(p)
        )
        return sympy.Add(*parts)

    (above, tops), (below, bottoms) = top.factor(), bottom.factor()
    factors = [expanded(f) ** (side * int(k)) for side, parts in ((1, tops), (-1, bottoms)) for f, k in parts]
    return sympy.Mul(Real(above / below).to_sympy(), *factors)
