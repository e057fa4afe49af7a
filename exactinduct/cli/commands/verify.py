"""`exactinduct verify`."""

from exactinduct.cli import answering, asking, output
from exactinduct.verification import verify


def command(
    claim: asking.ClaimOrFile,
    *,
    up_to: asking.UpTo = None,
    at_least: asking.AtLeast = None,
    sequence: asking.OneSequence,
    ask: asking.Asking,
    saving: answering.Saving,
) -> output.Status:
    """Decide a claim for every sequence up to a length, or for one.

    Example:
      exactinduct verify "regret(f, MaxLikelihood()) <= ln(n)/2 + 2" --let "f=Laplace()" --up-to 1000
      exactinduct verify examples/coins.toml
    """
    asked = ask.questions("claim", claim, sequence, up_to=up_to, at_least=at_least)
    asking.need_scope(asked, "up_to", "on", otherwise="For every length, use `exactinduct prove`.")
    return answering.decide(verify, asked, ask, saving)
