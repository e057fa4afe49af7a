"""`exactinduct prove`."""

from typing import Annotated, Any

from exactinduct.cli import answering, asking, output
from exactinduct.cli.options import option
from exactinduct.errors import InvalidInput
from exactinduct.verification.proofs import Proof, prove
from exactinduct.verification.proofs.reading import SymbolicReader


class _Typeset(Proof):
    def __str__(self) -> str:
        return self.latex()


def _in_latex(*arguments: Any, **keywords: Any) -> Proof:
    return _Typeset(**vars(prove(*arguments, **keywords)))


def command(
    claim: asking.ClaimOrFile,
    *,
    up_to: asking.UpTo = None,
    at_least: asking.AtLeast = None,
    using: Annotated[str | None, option("An invariant for induction.", "CLAIM")] = None,
    where: asking.Where = None,
    latex: Annotated[bool, option("Print the proof in LaTeX.", None, "--latex")] = False,
    sequence: asking.OneSequence,
    ask: asking.Asking,
    saving: answering.Saving,
) -> output.Status:
    """Decide a claim for every length, or for every value of its parameters.

    Example:
      exactinduct prove "regret(KT(), MaxLikelihood()) <= ln(n)/2 + ln(2)" --certificate kt.json
      exactinduct prove "P(Bernoulli(p)) <= P(MaxLikelihood())" --let "p=Between(0, 1)" --up-to 12
    """
    if latex and ask.as_json:
        raise InvalidInput("--latex and --json each give the whole output. Keep one.")
    asked = ask.questions(
        "claim", claim, sequence, SymbolicReader, using=using, where=where, up_to=up_to, at_least=at_least
    )
    return answering.decide(_in_latex if latex else prove, asked, ask, saving)
