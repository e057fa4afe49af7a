"""The `exactinduct` command: arguments in, tables or JSON out, and no mathematics.

To add the subcommand `sample-size`, write `commands/sample_size.py` with one Typer function, `command`.
The file is found by its name and imported only when it is used, or for `--help`, whose topics are in `frame.py`.

    def command(
        f: options.Model,
        *,
        margin: Annotated[str, typer.Option(help="The lead to reach, in nats.")] = "1",
        names: options.Names,
        as_json: options.Json = False,
    ) -> output.Status:
        '''Find the length that tells two sources apart.

        Example:
          exactinduct sample-size "Bernoulli(1/2)" --margin 2
        '''
        with output.progress("lengths") as progress:
            found = sample_size(names.model(f), names.constant(margin), progress=progress)
        if as_json:
            output.json_line({"k0": found.k0})
        else:
            output.table(["k0"], [[found.k0]])
        return output.Status.DONE

- A parameter whose type is a dataclass, such as `options.Names`, `Reading` or `Workers`, stands for all of
  its fields as options, and a field may be such a group again. Every subcommand has `--limit` besides.
- Return a `Status`, or None for 0. Raise any `ei.Error`: it prints with no traceback and sets the status.
- Take an exact number as `str`, never as `float`. Print through `output`, which keeps users' text inert.
- The docstring is the help, and must have an `Example:`. Import whatever is slow to load with `lazy`.
- `asking` and `answering` run a verb on a claim or a problem file: see `commands/verify.py`.
- In tests, the `cli` fixture of `tests/conftest.py` runs a command line in the same process.
"""

import gc
import sys
from typing import NoReturn

from exactinduct.cli.frame import run

__all__ = ["main", "run"]


def main() -> NoReturn:
    """Run the command line, and exit with its status."""
    # Collecting among freshly imported modules, now and again at exit, would be a tenth of a small run.
    gc.freeze()
    gc.set_threshold(50_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
