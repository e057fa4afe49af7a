"""`exactinduct compress`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from exactinduct.cli import options, output
from exactinduct.errors import InvalidInput, brief
from exactinduct.files import check_writable, write_atomically
from exactinduct.limits import Limit
lazy from exactinduct import coding
lazy from exactinduct.coding.defaults import seen

SUFFIX = ".eiz"
Input = Annotated[str, typer.Argument(help="The file to read, or - for standard input.")]


def read(file: str, limit: Limit) -> bytes:
    """Every byte of a file, or of standard input."""
    if file != "-":
        limit.check(Path(file).stat().st_size, f"The size of {file}")
    with sys.stdin.buffer if file == "-" else open(file, "rb") as stream:
        data = bytearray()
        while block := stream.read(2**20):
            data += block
            limit.check(len(data), "The size of the input")
    return bytes(data)


def destination(file: str, asked: Path | None, usual: str | None, force: bool) -> Path:
    """Where the result goes, checked before the work starts."""
    if asked is None and (file == "-" or not usual):
        raise InvalidInput(f"The output's name does not follow from {brief(file)}. Give one with --output.")
    check_writable(target := asked or Path(str(usual)), overwrite=force)
    if file != "-" and target.exists() and target.samefile(file):
        raise InvalidInput(f"{target} is the input, and would be lost. Give another --output.")
    return target


def command(
    file: Input,
    *,
    to: options.Output = None,
    model: Annotated[
        str | None, options.option("The predictor. By default one is fitted to the file.", "EXPR")
    ] = None,
    names: options.Names,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Compress a file with a predictor, to FILE.eiz.

    Every byte is a symbol, line ends too. In --model, the alphabet `seen` is the bytes that the file has, and
    `bytes` is all 256.

    Example:
      exactinduct compress book.txt --model "CTW(3, alphabet=seen)"
    """
    target = destination(file, to, file + SUFFIX, force)
    data, predictor = read(file, Limit("decompressed_symbols")), None
    if model is not None:
        present = seen(data)
        for name, alphabet in {"seen": present, "bytes": coding.BYTES}.items():
            names.values.setdefault(name, repr(alphabet))
        predictor = names.model(model)
        if data and (strange := [symbol for symbol in present if symbol not in predictor.alphabet]):
            raise InvalidInput(
                f"The file has {brief(''.join(strange))}, and the model's alphabet {brief(predictor.alphabet)} "
                "does not. Every byte is kept, so give the model alphabet=seen, or alphabet=bytes."
            )
    with output.progress("bytes") as progress:
        packed = coding.compress(data, predictor, progress=progress)
    if (found := coding.contents(packed)).model is None:
        output.note("The file cannot name this model, so decompress will need the same --model.")
    write_atomically(target, packed, overwrite=force)
    if as_json:
        sizes = {"length": len(data), "payload_bits": found.payload_bits, "file_bytes": len(packed)}
        output.json_line({"output": target, "model": found.model, **sizes})
    else:
        rate = f", {found.payload_bits / len(data):.3f} a byte" if data else ""
        code = f"the code is {found.payload_bits:,} bits{rate}"
        output.say(f"{target}: {len(data):,} bytes in {len(packed):,}; {code}")
