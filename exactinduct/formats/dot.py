"""Graphviz DOT as AALpy has it: a symbol on each node, a probability on each edge, and an edge from __start0.

The libraries do not fit: pydot takes milliseconds an edge, and pygraphviz drops whatever follows the first graph.
Neither reads a bare 1/3 or 1e-05 as one word.
"""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import rational
from exactinduct.formats.diagrams import Diagram, numbered, written
from exactinduct.formats.model_checkers import label
from exactinduct.formats.sources import Report, located
from exactinduct.predictors.alphabet import Alphabet

_START = "__start"
_DEFAULTS = ("graph", "node", "edge")

_QUOTED = r'"(?:[^"\\]|\\(?s:.))*+"'
_HTML = r"<(?:[^<>]|<[^<>]*+>)*+>"
_BARE = r"-?(?:[\w./]|[^\s\0-\x7f]|(?<=[0-9.][eE])[-+](?=[0-9]))++"
_ID = rf"(?>{_QUOTED}(?:\s*\+\s*{_QUOTED})*|{_HTML}|{_BARE})"
_NODE = rf"({_ID})(?:\s*:\s*{_ID})*+"  # a port says only where an edge is drawn to
_PAIR = rf"({_ID})\s*=\s*({_ID})"
_COMMENT = rf"({_QUOTED}?|{_HTML})|//.*|#.*|/\*(?s:.*?)(?:\*/|\Z)"
_HEAD = rf"(?i)\s*(?:strict\s+)?digraph\b\s*+{_ID}?\s*\{{\s*"
_STATEMENT = rf"""(?x)
    (?: (?P<open> (?: (?i:subgraph)\b \s*+ {_ID}? \s* )? \{{ )
      | (?P<close> \}} )
      | (?P<setting> {_PAIR} )
      | (?P<nodes> {_NODE} (?: \s*->\s* {_NODE} )* ) (?P<pairs> (?: \s*\[ (?: \s*{_PAIR}\s*[,;]? )*+ \s*\] )* )
    ) [\s;]*"""
_ESCAPE = re.compile(r'\\(["\\\n])|&#([0-9]{1,6});|&\w+;')


class Statement(NamedTuple):
    """One node, the nodes along some edges, or one of `_DEFAULTS`, with its attributes. All are as written."""

    nodes: list[str]
    attributes: dict[str, str]


def statements(text: str, name: str) -> Iterator[Statement]:
    """What one digraph says, with its subgraphs opened out."""
    text = re.sub(_COMMENT, lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)
    if not (head := re.match(_HEAD, text)):
        raise InvalidInput(f"{name} must hold one digraph: digraph {{ ... }}, with edges like q0 -> q1.")
    statement, node, pair = map(re.compile, (_STATEMENT, _NODE, _PAIR))
    at, depth = head.end(), 1
    while depth and (found := statement.match(text, at)):
        at, depth = found.end(), depth + bool(found["open"]) - bool(found["close"])
        pairs = pair.findall(found["setting"] or found["pairs"] or "")
        nodes = node.findall(found["nodes"] or "graph")
        if depth == 1 or nodes != ["graph"]:  # a subgraph's settings are its own
            yield Statement(nodes, {_text(key).lower(): value for key, value in pairs})
    if at < len(text):
        line = text.count("\n", 0, at)
        raise InvalidInput(
            f"{name}, line {line + 1}: cannot read {brief(text.split(chr(10))[line].strip())} as DOT. "
            'Write one digraph, with statements like q0 -> q1 [label="1/3"]; and no group of nodes.'
        )
    if depth:
        raise InvalidInput(f"{name} ends before its closing brace. Check that it was saved whole.")


def _text(word: str) -> str:
    """What an ID of DOT's says."""
    if not word.startswith('"'):
        return word
    return _ESCAPE.sub(_unescaped, "".join(part[1:-1] for part in re.findall(_QUOTED, word)))


def _unescaped(found: re.Match[str]) -> str:
    return found[1].strip("\n") if found[1] else chr(int(found[2])) if found[2] else html.unescape(found[0])


def read(text: str, name: str, report: Report) -> Diagram:
    """The chain of a digraph. A node with no label has its name as its symbol."""
    symbols: dict[str, str] = {}
    edges: list[tuple[str, str, str | None]] = []
    listed = ""
    for nodes, attributes in statements(text, name):
        said = None if attributes.get("label", r'"\N"') == r'"\N"' else _text(attributes["label"])
        if len(nodes) > 1:
            edges += [(source, target, said) for source, target in pairwise(map(_text, nodes))]
        elif (kind := nodes[0].lower()) not in _DEFAULTS:
            node = _text(nodes[0])
            symbols[node] = symbols.get(node, node) if said is None else said
        elif kind == "graph":
            listed = _text(attributes.get("alphabet", "")) or listed
        elif said is not None:
            raise InvalidInput(f"{name}: one label is set for every {kind}. Give each its own.")
    mentioned = dict.fromkeys([*symbols, *(end for edge in edges for end in edge[:2])])
    number = {
        node: at for at, node in enumerate(node for node in mentioned if not node.lower().startswith(_START))
    }
    with located(name):
        found = numbered(len(number), text)
        found.names, found.symbols = list(number), [symbols.get(node, node) or None for node in number]
        found.alphabet = Alphabet(map(unquote, listed.split())) if listed else None
    starts = []
    with located(lambda: f"{name}: the edge {brief(source)} -> {brief(target)}"):
        for source, target, chance in edges:
            if target not in number or (source in number and found.symbols[number[target]] is None):
                raise InvalidInput('its end has no symbol. Give that node a label, like [label="a"].')
            if source not in number:
                starts.append(number[target])
            elif not chance:
                raise InvalidInput('it has no probability. Give it one, like [label="1/3"].')
            else:
                found.add(number[source], number[target], rational(chance, "its label"))
    if len(starts) > 1:
        raise InvalidInput(f"{name}: {len(starts)} edges mark a start. Keep one.")
    if not starts:
        report(f"{name} marks no start. Unless start= says otherwise, it starts in {brief(found.names[0])}.")
    found.start = starts[0] if starts else 0
    return found


def quoted(text: str) -> str:
    """A user's text as a string of DOT's that shows just that text."""
    escaped = {"\\": "\\\\", '"': '\\"', "&": "&amp;"}
    return '"{}"'.format("".join(escaped.get(c) or (c if c.isprintable() else f"&#{ord(c)};") for c in text))


def write(chain: Diagram, report: Report) -> str:
    """A digraph that Graphviz draws, and that AALpy loads if its probabilities are decimals."""
    lines = ["digraph chain {", f'alphabet="{" ".join(map(label, chain.alphabet or ()))}";']
    lines += [f"q{state} [label={quoted(symbol or '')}];" for state, symbol in enumerate(chain.symbols)]
    for source, moves in enumerate(chain.moves):
        for target, chance in moves.items():
            text = written(chance)
            lines.append(f"q{source} -> q{target} [label={quoted(text) if '/' in text else text}];")
    lines += [f'{_START}0 [shape=none, label=""];', f'{_START}0 -> q{chain.start} [label=""];', "}"]
    return "\n".join(lines) + "\n"
