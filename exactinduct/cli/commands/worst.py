"""`exactinduct worst`."""

from exactinduct.cli import answering, asking, output
from exactinduct.formats.questions import Question
from exactinduct.verification import Worst


def _show(question: Question, found: Worst) -> answering.Shown:
    return {"text": str(found), "objects": [found.as_dict()]}


def command(
    expression: asking.ExpressionOrFile,
    *,
    length: asking.Length = None,
    up_to: asking.UpTo = None,
    at_least: asking.AtLeast = None,
    ask: asking.Asking,
) -> output.Status:
    """Find the largest value of an expression: the best constant of a bound.

    Example:
      exactinduct worst "regret(KT(), MaxLikelihood()) - ln(n)/2" --up-to 500
    """
    asked = ask.questions("worst", expression, length=length, up_to=up_to, at_least=at_least)
    asking.need_scope(asked, "length", "up_to")
    return answering.run(asked, _show, ask)
