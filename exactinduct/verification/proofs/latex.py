"""Sentences and statements of the claim language in LaTeX. A user's text stays text."""

import ast

from exactinduct.claims.source import Source
from exactinduct.display import to_latex
from exactinduct.errors import Error

_RELATIONS = {ast.Lt: "<", ast.LtE: r"\le", ast.Eq: "=", ast.NotEq: r"\ne", ast.GtE: r"\ge", ast.Gt: ">"}
_TRUTH, _SUM, _PRODUCT, _ATOM = range(4)


def formula(text: str) -> str:
    r"""A statement for mathematics mode.

    >>> print(formula("regret(f, g) <= ln(n)/2"))
    \operatorname{regret}(f, g) \le \frac{\ln(n)}{2}
    """
    try:
        source = Source(text)
        return _written(source, source.tree, _TRUTH)
    except Error, RecursionError:
        return rf"\texttt{{{to_latex(text)}}}"


def _written(source: Source, node: ast.expr, needed: int) -> str:
    def part(inner: ast.expr, strength: int = _TRUTH) -> str:
        return _written(source, inner, strength)

    strength = _ATOM
    match node:
        case ast.Name(id=name):
            known = {"pi": r"\pi", "inf": r"\infty"}
            letter = len(name) == 1 and name.isascii() and name != "_"
            text = known.get(name, name if letter else rf"\textit{{{to_latex(name)}}}")
        case ast.Constant(value=int() | float()) if source.segment(node).replace(".", "").isdigit():
            text = source.segment(node)
        case ast.BinOp(op=ast.Div()):
            text, strength = rf"\frac{{{part(node.left)}}}{{{part(node.right)}}}", _PRODUCT
        case ast.BinOp(op=ast.Pow()):
            text, strength = f"{{{part(node.left, _ATOM)}}}^{{{part(node.right)}}}", _PRODUCT
        case ast.BinOp(op=ast.Mult()):
            text, strength = rf"{part(node.left, _PRODUCT)} \cdot {part(node.right, _PRODUCT)}", _PRODUCT
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            sign = "+" if isinstance(node.op, ast.Add) else "-"
            text, strength = f"{part(node.left, _SUM)} {sign} {part(node.right, _PRODUCT)}", _SUM
        case ast.UnaryOp(op=ast.USub()):
            text, strength = f"-{part(node.operand, _PRODUCT)}", _SUM
        case ast.Compare() if all(type(op) in _RELATIONS for op in node.ops):
            links = (
                f" {_RELATIONS[type(op)]} {part(x, _SUM)}"
                for op, x in zip(node.ops, node.comparators, strict=True)
            )
            text, strength = part(node.left, _SUM) + "".join(links), _TRUTH
        case ast.BoolOp():
            joint = rf" \text{{ {'and' if isinstance(node.op, ast.And) else 'or'} }} "
            text, strength = joint.join(part(x, isinstance(x, ast.BoolOp)) for x in node.values), _TRUTH
        case ast.Call(func=ast.Name(id="sqrt"), args=[inner]):
            text = rf"\sqrt{{{part(inner)}}}"
        case ast.Call(
            func=ast.Name(id="sum"),
            args=[
                ast.GeneratorExp(elt=body, generators=[ast.comprehension(target=index, iter=over, ifs=[])])
            ],
        ) if isinstance(over, ast.Call) and getattr(over.func, "id", "") == "range" and len(over.args) == 1:
            text, strength = (
                rf"\sum_{{0 \le {part(index)} < {part(over.args[0])}}} {part(body, _PRODUCT)}",
                _SUM,
            )
        case ast.Call(func=ast.Name(id=name)):
            options = (rf"\text{{{to_latex(str(k.arg))}}} = {part(k.value)}" for k in node.keywords)
            known = {"ln": r"\ln", "exp": r"\exp", "log2": r"\log_2"}
            face = "operatorname" if name.isascii() else "text"  # an accent is set in text mode
            text = known.get(name, rf"\{face}{{{to_latex(name)}}}")
            text += f"({', '.join([*map(part, node.args), *options])})"
        case _:
            text = rf"\texttt{{{to_latex(source.segment(node))}}}"
    return text if strength >= needed else rf"\left({text}\right)"
