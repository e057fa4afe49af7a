"""`exactinduct decompress`."""

from typing import Annotated

from exactinduct.cli import options, output
from exactinduct.cli.commands.compress import SUFFIX, Input, destination, read
from exactinduct.errors import InvalidInput
from exactinduct.files import write_atomically
from exactinduct.limits import Limit
lazy from exactinduct import coding


def command(
    file: Input,
    *,
    to: options.Output = None,
    model: Annotated[str | None, options.option("The predictor, if the file names none.", "EXPR")] = None,
    names: options.Names,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Restore a compressed file, to its name without .eiz.

    A string that was compressed in Python is written as UTF-8, and a list as one item a line.

    Example:
      exactinduct decompress book.txt.eiz --output copy.txt
    """
    found = coding.contents(packed := read(file, Limit("file_bytes")))
    target = destination(file, to, file.removesuffix(SUFFIX) if file.endswith(SUFFIX) else None, force)
    with output.progress("symbols") as progress:
        data = coding.decompress(packed, None if model is None else names.model(model), progress=progress)
    if not isinstance(data, bytes | str):
        if any("\n" in str(item) for item in data):
            raise InvalidInput("A symbol has a line end, so the list has no text form. Use ei.decompress.")
        data = "".join(f"{item}\n" for item in data)
    data = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    write_atomically(target, data, overwrite=force)
    if as_json:
        output.json_line({"output": target, "model": found.model, "length": found.length})
    else:
        output.say(f"{target}: {len(data):,} bytes")
