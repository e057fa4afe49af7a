"""`exactinduct score`."""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from exactinduct.claims import Reader
from exactinduct.cli import options, output
from exactinduct.cli.options import option
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Real, ln
from exactinduct.formats.sequences import Record
from exactinduct.predictors import Alphabet, Consensus, Predictor, Score, score
from exactinduct.predictors.figures import decimal, ranks
lazy from exactinduct import plots


class _Over(Reader):
    """Gives an alphabet to each model that names no symbols itself, as `KT()` names none."""

    def __init__(self, alphabet: Alphabet, names: Mapping[str, Any]) -> None:
        super().__init__(names)
        self._symbols = list(alphabet)

    def construct(
        self, constructor: Callable[..., Any], arguments: list[Any], options: dict[str, Any]
    ) -> Any:
        signature = inspect.signature(constructor)
        given = signature.bind(*arguments, **options).arguments
        table = isinstance(next(iter(given.values()), None), dict)  # its keys tell the symbols
        if "alphabet" in signature.parameters and "alphabet" not in given and not table:
            options = {**options, "alphabet": self._symbols}
        return super().construct(constructor, arguments, options)


def _experts(models: list[str], names: options.Names, symbols: Alphabet | None) -> dict[Any, Any]:
    """The models by label. A list or a mapping stands for its members."""
    experts: dict[Any, Any] = {}
    for item in models:
        title, text = options.assignment(item) or (item.strip(), item)
        found = names.constant(text, _Over(symbols, names.values) if symbols else None)
        if isinstance(found, list | tuple):
            labels = [repr(member) for member in found]
            if len(set(labels)) < len(labels) or max(map(len, labels), default=0) > 60:
                labels = [f"{title[:60]}[{at}]" for at in range(len(found))]
            found = dict(zip(labels, found, strict=True))
        for label, expert in found.items() if isinstance(found, dict) else [(title, found)]:
            if not isinstance(expert, Predictor):
                raise InvalidInput(
                    f"--model {brief(item)} is no predictor. Give one like KT(), or a chain file."
                )
            if label in experts:
                raise InvalidInput(f"Two models are called {brief(label)}. Name each: --model NAME=EXPR.")
            experts[label] = expert
    return experts


def _report(record: Record, found: Score, lone: Any) -> dict[str, Any]:
    """What is printed of one sequence. `lone` is the label of a model that is no mixture."""
    mixed, possible = lone is None, not found.entropy.infinite
    return {
        "sequence": record.name,
        "length": found.length,
        "skipped": record.skipped,
        "unit": "nats",
        "entropy": found.entropy,
        "ranking": found.ranking if mixed else [[lone]],
        "entropies": found.entropies if mixed else {lone: found.entropy},
        "posterior": found.posterior if mixed and possible else None,
        "theorem1_slack": found.theorem1_slack if mixed and possible else None,
        "theorem2_slack": found.theorem2_slack if mixed and possible else None,
    }


def _print(report: dict[str, Any], alphabet: Alphabet, digits: int) -> None:
    def cells(entropy: Real) -> list[str]:
        rate = decimal(entropy / (ln(2) * report["length"]), 6) if report["length"] else ""
        return [decimal(entropy, digits), rate]

    output.say(f"{report['sequence']}: {report['length']:,} symbols over {brief(alphabet)}")
    rows: list[list[object]] = []
    shares = report["posterior"]
    for rank, label in ranks(report["ranking"]):
        share = [decimal(shares[label], 6)] if shares else []
        rows.append([rank, label, *cells(report["entropies"][label]), *share])
    if len(rows) > 1:
        rows.append(["", "(their consensus)", *cells(report["entropy"]), *[""] * bool(shares)])
    output.table(["rank", "model", "entropy (nats)", "bits/symbol", *["posterior"] * bool(shares)], rows)
    if shares:
        slacks = (decimal(report[f"theorem{k}_slack"], 6) for k in (1, 2))
        output.say("slack in nats: Theorem 1 {}, Theorem 2 {}".format(*slacks))


def command(
    sequence: options.Source,
    *,
    model: Annotated[
        list[str], option("A predictor, a list of them or a chain file. Repeat it.", "[NAME=]EXPR")
    ],
    weights: Annotated[
        str | None, option("Their prior weights, such as 1/3,2/3. Equal by default.", "LIST")
    ] = None,
    names: options.Names,
    alphabet: options.Symbols = None,
    plot: options.Plot = None,
    force: options.Force = False,
    digits: options.Digits = 20,
    as_json: options.Json = False,
    reading: options.Reading,
) -> None:
    """Rank predictors on real data, exactly.

    --alphabet goes to each model that names no symbols itself. In a model, `seen` stands for the symbols that the
    file has, and `bytes` for all 256. Each FASTA record is scored by itself. --plot draws the models' posterior
    along the sequence.

    Example:
      exactinduct score genome.fasta --alphabet ACGT --model "KT(order=2)" --model "CTW(10)"
    """
    options.check_outputs(plot=plot, force=force)
    symbols = names.alphabet = options.alphabet(alphabet)
    mentioned = set(
        re.findall(r"(?<![\w'\"./])\w++(?![\'\"./]|\s*=)", " ".join([*model, *(names.let or ())]))
    )
    mentioned -= options.assignments(names.let, "--let", "'f=KT()'").keys()
    if records := reading.sequences(sequence, symbols) if "seen" in mentioned else []:
        names.alphabet = records[0].alphabet
        names.values["seen"] = repr(names.alphabet)
    names.values.setdefault("bytes", repr("".join(map(chr, range(256)))))
    experts = _experts(model, names, symbols)
    if weights is None and len(experts) == 1:
        [(label, mixture)] = experts.items()
    else:
        mixture = Consensus(experts, None if weights is None else names.constant(f"[{weights.strip('[] ')}]"))
    lone = None if isinstance(mixture, Consensus) else label
    if plot is not None and lone is not None:
        raise InvalidInput("--plot draws a posterior, which takes several models. Give another --model.")
    if symbols not in (None, mixture.alphabet):
        raise InvalidInput(
            f"--alphabet is {brief(symbols)}, but the models are over {brief(mixture.alphabet)}. "
            f"Give them alphabet={brief(symbols)}, or leave --alphabet out."
        )
    try:
        records = records or reading.sequences(sequence, mixture.alphabet)
    except InvalidInput as error:
        if symbols is None and "is not in the alphabet '01'" in str(error):
            error.args = (
                f"{error}\nA model is over '01' unless you say otherwise: --alphabet ACGT, or KT(seen).",
            )
        raise
    total = len(records)
    if plot is not None and total > 1:
        raise InvalidInput(f"--plot draws one sequence, and there are {total:,}. Choose it with --record.")
    records.reverse()
    with output.progress("records") as progress:
        while records:  # a record keeps its counts, so each is let go once it is printed
            record = records.pop()
            report = _report(record, score(mixture, record), lone)
            if as_json:
                output.json_line(report, digits)
            else:
                _print(report, mixture.alphabet, digits)
                if records:
                    output.say()
            if plot is not None:
                plots.save(plots.posterior(mixture, record), plot, overwrite=force)
            if progress and records:
                progress(total - len(records), total)
