"""`exactinduct hand-code`."""

from itertools import pairwise
from typing import Annotated

from exactinduct.cli import options, output
from exactinduct.errors import brief
lazy from exactinduct.solomonoff import HandCodes, laplace_rule


def command(
    sequence: options.Source,
    *,
    alphabet: options.Symbols = None,
    r: Annotated[str, options.option("The cost of the mark R.", "BITS", "--r-cost")] = "1",
    v: Annotated[str, options.option("The cost of the mark V.", "BITS", "--v-cost")] = "1",
    symbol_cost: Annotated[str, options.option("The cost of each symbol.", "BITS")] = "1",
    reading: options.Reading,
    names: options.Names,
    digits: options.Digits = 12,
    as_json: options.Json = False,
) -> None:
    """Cost a sequence by Solomonoff's R and V codes, and give the odds of the next symbol by the cheaper.

    Example:
      exactinduct hand-code ABBABABAAABAA --symbol-cost 2
    """
    record = reading.sequence(sequence, options.alphabet(alphabet))
    symbols, (r_bits, v_bits, each) = record.alphabet, map(names.constant, (r, v, symbol_cost))
    x, codes = symbols.decode(record.symbols), HandCodes(symbols, r=r_bits, v=v_bits, symbols=each)
    counts = {y: x.count(y) for y in symbols}
    found = [codes.v_code(x), *([codes.r_code(x)] if all(counts.values()) else [])]
    best = min(found, key=lambda code: code.raw_cost).method
    odds = [
        {"a": a, "b": b, "codes": codes.odds(x, a, b), "laplace": laplace_rule(counts[a], counts[b])}
        for a, b in pairwise(symbols)
    ]
    if as_json:
        output.json_line(
            {"bits": {code.method: code.bits for code in found}, "best": best, "odds": odds}, digits
        )
        return
    rows = (
        [brief(str(code))[1:-1], code.bits.digits(digits), "best" * (code.method == best)] for code in found
    )
    output.table(["code", "bits", ""], rows)
    for line in odds:
        by_codes, by_laplace = (output.number(line[key], digits) for key in ("codes", "laplace"))
        output.say(f"odds of {line['a']} to {line['b']}: {by_codes}; by Laplace's rule {by_laplace}")
