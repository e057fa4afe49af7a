"""`exactinduct convert`."""

import os
import sys
from typing import Annotated

import typer

from exactinduct.cli import options, output
from exactinduct.cli.options import option
from exactinduct.errors import InvalidInput
from exactinduct.formats import chains, models, sequences, sources
from exactinduct.formats.sequence_writers import sequence_bytes
lazy from exactinduct import plots

_CHAINS_ONLY = ("tra", "drn", "dot", "gv")


def command(
    source: Annotated[
        str, typer.Argument(help="A file, - for standard input, or a chain in the claim language.")
    ],
    target: Annotated[str | None, typer.Argument(help="The file to write, or - for standard output.")] = None,
    *,
    to: Annotated[str | None, option("The format to write, if the name does not tell.", "FORMAT")] = None,
    start: Annotated[str | None, option("The state in which a chain file's chain starts.", "STATE")] = None,
    alphabet: options.Symbols = None,
    names: options.Names,
    plot: options.Plot = None,
    force: options.Force = False,
    reading: options.Reading,
) -> None:
    """Write a sequence or a chain in another format.

    Sequences: text, words, csv, fasta, raw. Chains: matrix (CSV), prism (.tra), storm (.tra), drn, dot. A name
    that ends in .gz is gzipped. --plot draws a chain's graph, with or without a TARGET.

    Example:
      exactinduct convert weather.csv weather.drn
      exactinduct convert weather.csv --plot weather.svg
      exactinduct convert genome.fasta.gz genome.txt --alphabet ACGT --skip-unknown
    """
    for format in filter(None, (to, reading.read_as)):
        sources.choice(format, (*sequences.FORMATS, *chains.FORMATS))
    if target is None and (plot is None or to is not None):
        raise InvalidInput("There is no TARGET. Give the file to write, or - for standard output.")
    options.check_outputs(None if target == "-" else target, plot=plot, force=force)
    expression = source in names.values or ("(" in source and not os.path.exists(source))
    told = {sources.suffix_of(source), sources.suffix_of(target or "")}.intersection(_CHAINS_ONLY)
    named = {str(to).lower(), str(reading.read_as).lower()}.intersection(chains.FORMATS)
    if told or named or expression or names.normalize or start is not None or plot or target is None:
        if expression:
            if start is not None or alphabet is not None:
                raise InvalidInput(
                    "--start and --alphabet go with a chain file. Give them in the expression."
                )
            chain = names.model(source)
        else:
            how = {"format": reading.read_as, "start": start}
            symbols = options.alphabet(alphabet)
            chain = chains.read_chain(
                source, normalize=names.normalize, alphabet=symbols, report=output.note, **how
            )
        format = to or models.SUFFIXES.get(sources.suffix_of(target or ""), "")
        if target is not None and not format:
            raise InvalidInput(
                f"The name {target} does not tell a format. Give --to {' or '.join(chains.FORMATS)}."
            )
        data = b"" if target is None else chains.chain_text(chain, format, report=output.note).encode()
        if plot is not None:
            plots.save(plots.chain(chain), plot, overwrite=force)
    else:
        records = reading.sequences(source, options.alphabet(alphabet), typed=False)
        data = sequence_bytes(records, to or sequences.SUFFIXES.get(sources.suffix_of(target)))
    if target == "-":
        sys.stdout.buffer.write(data)
    elif target is not None:
        sources.write(target, data, overwrite=force)
