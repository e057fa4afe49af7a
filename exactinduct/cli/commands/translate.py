"""`exactinduct translate`."""

from exactinduct.cli import machines, options, output
lazy from exactinduct.solomonoff import translation


def command(machine: machines.MachineText, *, names: options.Names, as_json: options.Json = False) -> None:
    """Give the prefix by which a Computer runs another machine.

    Example:
      exactinduct translate examples/solomonoff/two_coins.toml
    """
    found = translation(machines.machine(machine, names))
    if as_json:
        output.json_line(vars(found))
    else:
        output.say(f"{found.computer} runs it after a prefix of {len(found.prefix):,} bits:\n{found.program}")
