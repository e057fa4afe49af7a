"""A term as text in the claim language."""

from collections.abc import Callable
from typing import Any

from exactinduct.claims import Term
from exactinduct.exact import Q


def written(x: Any, name: Callable[[Any], str] = repr) -> str:
    """A term, a predictor or a list of them in the claim language."""
    if isinstance(x, dict):
        return "{" + ", ".join(f"{written(key)}: {written(item)}" for key, item in x.items()) + "}"
    if isinstance(x, list | tuple):
        inner = ", ".join(map(written, x))
        return f"[{inner}]" if isinstance(x, list) else f"({inner},)"
    if not isinstance(x, Term):
        return str(x) if isinstance(x, int | Q) else repr(x)
    bare = [written(y, name=name) for y in x.arguments]
    parts = [text if _is_atom(y, text) else f"({text})" for y, text in zip(x.arguments, bare, strict=True)]
    joints = {"sum": " + ", "multiply": "*", "divide": "/", "power": "**", "and": " and ", "or": " or "}
    match x.op:
        case "constant":
            return str(x.detail.exact(abbreviated=False))
        case "n" | "parameter" | "variable":
            return "n" if x.op == "n" else x.detail if x.op == "parameter" else f"_{x.detail}"
        case "count" | "outcome" | "P" | "next":
            return f"{x.op}({', '.join(map(name, x.detail if x.op == 'next' else [x.detail]))})"
        case "step" | "E":
            return f"{x.op}({bare[0]}, under={name(x.detail)})"
        case "loop":
            joint = {"and": "all", "or": "any"}.get(x.detail[0], x.detail[0])
            return f"{joint}({bare[2]} for {written(x.detail[1])} in range({bare[0]}, {bare[1]}))"
        case "negate" if x.arguments[0].op == "ln" and x.arguments[0].arguments[0].op == "P":
            return f"Ent({name(x.arguments[0].arguments[0].detail)})"
        case "negate" | "not":
            text = ("-" if x.op == "negate" else "not ") + parts[0]
        case "if":
            text = f"{parts[1]} if {parts[0]} else {parts[2]}"
        case "compare":
            sides = zip(parts, bare, x.arguments, strict=True)
            text = f" {x.detail} ".join(a if y.op == "if" else b for a, b, y in sides)
        case op if op in joints:
            if op == "sum":
                parts = [
                    b if y.op == "negate" else a for a, b, y in zip(parts, bare, x.arguments, strict=True)
                ]
            text = (
                joints[op].join(parts).replace(" + -", " - ")
                or {"sum": "0", "and": "True", "or": "False"}[op]
            )
        case _:
            return f"{x.op}({', '.join(bare * (1 + (len(bare) == 1 and x.op in ('min', 'max'))))})"
    return text


def _is_atom(term: Term, text: str) -> bool:
    loose = ("constant", "sum", "multiply", "divide", "power", "and", "or", "negate", "not", "if", "compare")
    return term.op not in loose or text.isalnum() or (term.op == "negate" and text.startswith("Ent("))
