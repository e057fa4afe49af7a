"""`exactinduct recode`."""

from exactinduct.cli import options, output
from exactinduct.predictors.alphabet import abbreviated
lazy from exactinduct.solomonoff import recode


def command(
    sequence: options.Source,
    *,
    alphabet: options.Symbols = None,
    reading: options.Reading,
    as_json: options.Json = False,
) -> None:
    """Code a sequence in bits, and recode the code with the R code for as long as that shortens it.

    Example:
      exactinduct recode 000100010001000100010001000100010001000100010001
    """
    record = reading.sequence(sequence, options.alphabet(alphabet))
    stages = list(enumerate(recode(record.alphabet.decode(record.symbols), record.alphabet)))
    if as_json:
        for stage, code in stages:
            output.json_line({"stage": stage, "code": code})
    else:
        rows = ([stage, len(code), code.count("1"), abbreviated(code)] for stage, code in stages)
        output.table(["stage", "bits", "ones", "code"], rows)
