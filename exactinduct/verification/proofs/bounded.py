"""A bounded scope: the engine of `verify`, or with parameters an argument by cases on each class of sequences."""

from collections.abc import Iterable
from dataclasses import replace

from exactinduct.errors import Undecided
from exactinduct.predictors.alphabet import abbreviated
from exactinduct.verification.bounded import verify_lengths, verify_on
from exactinduct.verification.proofs.cases import Tree, leaves, on_word
from exactinduct.verification.proofs.joint import Word, classes
from exactinduct.verification.proofs.parameters import Fails, for_all_values
from exactinduct.verification.proofs.patience import GivenUp, at_most
from exactinduct.verification.proofs.proof import Argument, Proof, Step
from exactinduct.verification.proofs.run import Run

_MOST_DOUBTS = 3


def up_to(run: Run, last: int, patience: float | None = None) -> Proof:
    """The verdict up to a length. With parameters, one class of sequences may take `patience` seconds."""
    if run.problem.parameters:
        return _by_classes(run, last, patience)
    if run.on is not None:
        return run.adopted(verify_on(run.claim, run.on))
    return run.adopted(verify_lengths(run.claim, range(run.problem.first, last + 1), run.progress))


def _by_classes(run: Run, last: int, patience: float | None) -> Proof:
    problem, alphabet = run.problem, run.problem.alphabet
    levels: Iterable[tuple[int, Iterable[Word]]] = enumerate(classes([problem.term], len(alphabet), last))
    if run.on is not None:
        levels = [(last, [tuple(run.on.symbols.tolist())])]
    trees: dict[Word, Tree] = {}
    doubts: list[str] = []
    for length, words in levels:
        tree = None
        for word in words if length >= problem.first else ():
            try:
                if tree is None or not run.claim.by_length:
                    with at_most(patience):
                        tree = for_all_values(problem, on_word(problem.term, word))
                trees[word] = tree
            except Fails as failure:
                return run.refuted_at(word, failure, minimal=not doubts and run.on is None)
            except Undecided as error:
                doubts.append(f"On {abbreviated(alphabet.decode(word))}: {error}")
                if isinstance(error, GivenUp) or len(doubts) == _MOST_DOUBTS:
                    return replace(run.known, reason=doubts[0])
        if length >= problem.first and not doubts and run.on is None:
            run.reached(length)
        if run.progress is not None:
            run.progress(length, last)
    if doubts:
        return replace(run.known, reason=doubts[0])
    how = "isolating real roots" if len(problem.parameters) == 1 else "Bernstein coefficients"
    many, pieces = len(trees), sum(map(leaves, trees.values()))
    steps = [
        Step(f"The sequences fall into {many:,} class{'es' * (many > 1)} that the claim cannot tell apart."),
        Step("On each, every likelihood is a rational function of the parameters."),
        Step(
            f"Their signs are found by factoring and by {how}, and the claim is true in all {pieces:,} cases."
        ),
    ]
    cases = [[alphabet.decode(word), tree] for word, tree in trees.items() if tree]
    return run.concluded(Argument({"rule": "cases", "cases": cases}, steps), status="holds")
