"""`exactinduct evaluate`."""

from fractions import Fraction
from functools import partial

from exactinduct.cli import answering, asking, options, output
from exactinduct.exact import Real
from exactinduct.formats.questions import Question
from exactinduct.predictors.figures import decimal


def _show(digits: int, question: Question, value: Fraction | Real | bool) -> answering.Shown:
    unit = question.parsed().unit
    about = {"expression": question.text, "unit": unit}
    if isinstance(value, bool):
        return {"text": str(value).lower(), "objects": [about | {"value": value, "exact": str(value)}]}
    real = Real(value)
    exact, rounded = real.exact(), decimal(real, digits)
    text = rounded if exact is None or exact == rounded or len(exact) > 300 else f"{exact} = {rounded}"
    in_full = str(value) if isinstance(value, Fraction) else exact and real.exact(abbreviated=False)
    found = about | {"value": real.digits(digits), "exact": in_full}
    return {"text": text + f"\n  entropies are in {unit}" * bool(unit), "objects": [found]}


def command(
    expression: asking.ExpressionOrFile,
    *,
    length: asking.Length = None,
    sequence: asking.OneSequence,
    digits: options.Digits = 20,
    ask: asking.Asking,
) -> output.Status:
    """Give the exact value of an expression, on one sequence or at a length.

    Example:
      exactinduct evaluate "regret(KT(), MaxLikelihood())" --on 0010
      exactinduct evaluate "Pr(count('1') > 60, under=Bernoulli(1/2))" --length 100
    """
    asked = ask.questions("evaluate", expression, sequence, length=length)
    for question in asked:
        if not question.arguments.keys() & {"on", "length"} and question.parsed().term.uses:
            asking.need_scope([question], "on", "length")
    return answering.run(asked, partial(_show, digits), ask)
