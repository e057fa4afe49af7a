"""The explicit formats of PRISM and Storm: the two kinds of .tra, their .lab, and DRN."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import rational
from exactinduct.formats.diagrams import Diagram, numbered
from exactinduct.formats.sources import Report, located
from exactinduct.predictors.alphabet import Alphabet

_NOT_OUTPUTS = ("init", "deadlock")
_MOST = 10**18
_ALPHABET = "// alphabet:"
_STATE = re.compile(r"state\s+(\S+)\s*(\[[^\]]*\])?(.*)", re.IGNORECASE)


def _lines(text: str, comment: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if (line := line.strip()) and not line.startswith(comment):
            yield number, line


def _index(word: str, count: int = _MOST) -> int:
    if not (word.isascii() and word.isdigit() and len(word) <= 18):
        raise InvalidInput(f"{brief(word)} must be a whole number, 0 or more.")
    if int(word) >= count:
        raise InvalidInput(f"there is no state {word}: the {count:,} states are numbered from 0.")
    return int(word)


def _only_chains(kind: str) -> None:
    if kind.lower() != "dtmc":
        raise InvalidInput(f"this is a model of type {brief(kind)}. Only a DTMC is a chain: export one.")


def read_tra(text: str, name: str, report: Report) -> Diagram:
    """PRISM's file, which starts with two counts, or Storm's, which starts with `dtmc`."""
    (number, line), *rest = list(_lines(text, "#")) or [(1, "")]
    with located(f"{name}, line {number}"):
        if len(head := line.split()) == 1 and head[0].isalpha():
            _only_chains(head[0])
        elif len(head) == 3:
            raise InvalidInput(
                "three numbers in the header mean an MDP, which is no chain. Export a DTMC, or if this line "
                "is a transition, put the line 'dtmc' before it."
            )
        elif len(head) != 2:
            raise InvalidInput(
                "a .tra file starts with 'dtmc', or with its numbers of states and transitions."
            )
        counts = [*map(_index, head)] if len(head) == 2 else None
        if counts and counts[1] != len(rest):
            raise InvalidInput(f"the header promises {counts[1]:,} transitions, but {len(rest):,} follow.")
    transitions, bound = [], counts[0] if counts else _MOST
    with located(lambda: f"{name}, line {number}"):
        for number, line in rest:
            if len(words := line.split()) != 3 and not (len(words) == 4 and words[3].isidentifier()):
                raise InvalidInput(f"{brief(line)} is no transition. Write one like '0 1 2/3'.")
            move = _index(words[0], bound), _index(words[1], bound), "".join(words[3:])
            transitions.append((number, move, rational(words[2], "the probability")))
    with located(name):
        found = numbered(
            bound if counts else max((max(move[:2]) + 1 for _, move, _ in transitions), default=0), text
        )
    seen = set()
    with located(lambda: f"{name}, line {number}"):
        for number, move, chance in transitions:
            source, target, _ = move
            if move not in seen and target in found.moves[source]:  # it is listed once for each action
                chance += found.moves[source].pop(target)
            seen.add(move)
            found.lines.setdefault(source, number)
            found.add(source, target, chance)
    if any(action for _, _, action in seen):
        report(f"{name}: the symbols are the numbers of the states. The action names are not used.")
    return found


def initial_state(text: str, name: str) -> str:
    """The state marked `init` in a .lab file of PRISM's or Storm's."""
    declared = re.search(r'([0-9]+)="init"', text)
    rows = (line.replace(":", " ").split() for _, line in _lines(text, "#"))
    marked = [
        row[0]
        for row in rows
        if row and row[0].isdigit() and (declared[1] if declared else "init") in row[1:]
    ]
    if len(marked) != 1:
        raise InvalidInput(f"{name} marks {len(marked)} states as init. Mark one, or choose one with start=.")
    return marked[0]


def _tra(chain: Diagram, head: str, report: Report) -> str:
    if chain.symbols != [str(state) for state in range(len(chain.names))]:
        report(f"A .tra file keeps no symbols. The states 0, 1, ... stand for {brief(chain.symbols, 100)}.")
    if chain.start:
        report(f"A .tra file keeps no start. Read it back with start='{chain.start}'.")
    moves = (
        f"{source} {target} {p}\n" for source, row in enumerate(chain.moves) for target, p in row.items()
    )
    return f"{head}\n{''.join(moves)}"


def write_prism(chain: Diagram, report: Report) -> str:
    """PRISM's .tra."""
    return _tra(chain, f"{len(chain.names)} {sum(map(len, chain.moves))}", report)


def write_storm(chain: Diagram, report: Report) -> str:
    """Storm's .tra."""
    return _tra(chain, "dtmc", report)


def _drn_header(lines: Iterator[tuple[int, str]], name: str) -> int:
    """The number of states, once the lines up to `@model` are seen to describe a chain."""
    fields: dict[str, str] = {}
    key = ""
    for number, line in lines:
        if line.startswith("@"):
            key, _, line = line.partition(":")
            if (key := key.strip().lower()) == "@model":
                break
        elif not key:
            raise InvalidInput(
                f"{name}, line {number}: a DRN file starts with '@type: DTMC', not {brief(line)}."
            )
        fields[key] = fields.get(key, "")[:100] + line.strip()
    with located(name):
        if key != "@model" or not {"@type", "@nr_states"} <= fields.keys():
            raise InvalidInput("a DRN file needs the lines @type, @nr_states and @model, in that order.")
        _only_chains(fields["@type"])
        if fields.get("@parameters"):
            raise InvalidInput(
                f"the chain has the parameters {brief(fields['@parameters'])}. Give them values."
            )
        return _index(fields["@nr_states"])


def read_drn(text: str, name: str, report: Report) -> Diagram:
    """Storm's DRN. The labels are the symbols if each state that is entered has one, and else the numbers are."""
    lines = _lines(text, "//")
    count = _drn_header(lines, name)
    with located(name):
        found = numbered(count, text)
    labels: dict[int, list[str]] = {}
    state, actions = None, 0
    with located(lambda: f"{name}, line {number}"):
        for number, line in lines:
            if opened := _STATE.fullmatch(line):
                if (state := _index(opened[1], count)) in labels:
                    raise InvalidInput(f"state {state} is given twice. Give it once.")
                labels[state] = [word.strip('"') for word in re.findall(r'"[^"]+"|[^\s"]+', opened[3])]
                found.lines[state], actions = number, 0
            elif state is not None and line.lower().startswith("action"):
                if (actions := actions + 1) > 1:
                    raise InvalidInput(
                        f"state {state} has a second action, so this is no chain. Export a DTMC."
                    )
            elif state is not None and ":" in line:
                target, _, chance = line.partition(":")
                found.add(state, _index(target.strip(), count), rational(chance.strip(), "the probability"))
            else:
                raise InvalidInput(
                    f"{brief(line)} is none of 'state 0', 'action 0' and a move like '1 : 2/3'."
                )
    initial = [state for state, words in labels.items() if "init" in map(str.lower, words)]
    if len(initial) != 1:
        report(
            f"{name} marks {len(initial)} states as init. Unless start= says otherwise, it starts in the first."
        )
    found.start = min(initial, default=0)
    outputs = [[word for word in labels.get(s, ()) if word.lower() not in _NOT_OUTPUTS] for s in range(count)]
    if all(len(words) <= 1 for words in outputs) and all(outputs[t] for row in found.moves for t in row):
        found.symbols = [unquote(words[0]) if words else None for words in outputs]
        if listed := re.search(f"^{_ALPHABET}(.*)", text, re.MULTILINE):
            found.alphabet = Alphabet(map(unquote, listed[1].split()))
    elif any(outputs):
        report(
            f"{name}: not every state has exactly one label, so the symbols are the numbers of the states."
        )
    return found


def label(symbol: str) -> str:
    """A symbol as one plain word that is no keyword, by percent-encoding."""
    word = quote(symbol, safe="", errors="backslashreplace")
    return f"%{ord(word[0]):02X}{word[1:]}" if word.lower() in _NOT_OUTPUTS else word


def write_drn(chain: Diagram, report: Report) -> str:
    """Storm's DRN, with each state's symbol as its label."""
    count = str(len(chain.names))
    lines = [" ".join([_ALPHABET, *map(label, chain.alphabet or ())]), "@type: DTMC", "@value_type: rational"]
    lines += ["@parameters", "", "@reward_models", "", "@nr_states", count, "@nr_choices", count, "@model"]
    for state, (symbol, moves) in enumerate(zip(chain.symbols, chain.moves, strict=True)):
        labels = ["init"] * (state == chain.start) + ([] if symbol is None else [label(symbol)])
        lines += [" ".join(["state", str(state), *labels]), "\taction 0"]
        lines += [f"\t\t{target} : {chance}" for target, chance in moves.items()]
    return "\n".join(lines) + "\n"
