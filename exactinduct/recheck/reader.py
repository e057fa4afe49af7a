"""From the text of a claim to its terms. It is parsed with `ast`, and nothing in it is ever run."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from fractions import Fraction
from itertools import pairwise
from keyword import iskeyword
from math import inf
from typing import Any
from unicodedata import is_normalized, normalize

from . import models as m
from .cells import CONSTANTS, Range
from .constructors import CONSTRUCTORS
from .errors import Malformed, Undefined, Unsupported, limit, require, shown
from .functions import built_in
from .meaning import Past, Term, apply

_OPS = {ast.Mult: "multiply", ast.Div: "divide", ast.Pow: "power", ast.And: "and", ast.Or: "or"}
_OPS |= {ast.Add: "sum", ast.UAdd: "sum", ast.Sub: "negate", ast.USub: "negate"}  # of what follows the sign
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}
_RATIONAL = re.compile(r"\s*[+-]?[0-9.]+([eE][+-]?[0-9]+)?\s*(/\s*[0-9.]+\s*)?")
_DECIMAL = re.compile(r"\s*[+-]?[0-9]*\.?[0-9]*(?:[eE]([+-]?[0-9]{1,9}))?\s*")
_BEING_READ = sentinel("_BEING_READ")


class Text(str):
    """The text of a definition that has not been read."""


def rational(text: str) -> Fraction:
    """The Fraction of a decimal, or of two with a stroke between them."""
    parts: Any = [_DECIMAL.fullmatch(part) for part in text.split("/", 1)] if len(text) <= 8600 else [None]
    limit(sum(4 * abs(int(part[1] or 0)) for part in parts if part), "bits in a number")
    try:
        top, bottom, *_ = *(Fraction(part[0]) for part in parts), 1
        return top / bottom
    except TypeError, ValueError, ZeroDivisionError:
        raise Malformed(f"{shown(text)} is not a rational number.") from None


def _words(value: Any) -> set[str]:
    """The names that the strings in a value may use."""
    if isinstance(value, dict | list | tuple):
        limit(len(value), "steps in reading one expression")
        return set().union(*map(_words, value.values() if isinstance(value, dict) else value))
    return set(re.findall(r"\w+", normalize("NFKC", value))) if isinstance(value, str) else set()


class Reader:
    """Reads the texts of one certificate. A value is a term, a predictor, a string, a list or a mapping.

    A string is read as an expression where a number, a truth or a predictor is needed.
    """

    def __init__(self, definitions: dict[str, str | None], alphabet: list[str]) -> None:
        self.alphabet, self.places = alphabet, {symbol: place for place, symbol in enumerate(alphabet)}
        self.functions = built_in(self)
        # The claim's names, then those of each Rule that is being read. A value replaces its text at first use.
        self._names: list[dict[str, Any]] = [self._defined(definitions)]
        self.parameters: dict[str, Range] = {}
        self.parametric: list[m.Model] = []
        self.sealed = False  # while an argument is read, which may bring no parameter and no use of one
        self._terms: dict[Any, Term] = {}
        self._models: dict[Any, m.Model] = {}
        self._scope: dict[str, Any] = {}
        self._lines: list[list[bytes]] = []
        self._spent = 0

    def _name(self, name: str) -> str:
        """A name that may be defined. Python would read one that is not normalised as another."""
        taken = name in (*self.functions, *CONSTRUCTORS, "n", "e", "pi", "inf") or iskeyword(name)
        if taken or not name.isidentifier() or not is_normalized("NFKC", name):
            raise Malformed(f"{shown(name)} cannot be defined.")
        return name

    def _defined(self, names: dict[str, Any]) -> dict[str, Any]:
        return {self._name(name): Text(x) if isinstance(x, str) else x for name, x in names.items()}

    def spend(self, amount: int = 1) -> None:
        """Count work against the limit."""
        self._spent += amount
        limit(self._spent, "steps in reading one expression")

    def read(self, text: Any) -> Any:
        """The value of a text."""
        if not isinstance(text, str):
            raise Malformed(f"An expression must be a string, not {shown(text)}.")
        limit(len(text), "characters in one expression")
        self._spent = self._spent + len(text) // 8 if self._lines else 0
        source = re.sub(r"\r\n?", "\n", text).strip()
        forms = [f"[\n{source}\n]", f"(\n{source}\n)"] if "\n" in source else [source]  # it may close neither
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = [ast.parse(form, mode="eval").body for form in forms][-1]
        except (SyntaxError, ValueError, MemoryError) as error:
            kind = Unsupported if "limit" in str(error) else Malformed
            reason = getattr(error, "msg", "it is too complex")
            raise kind(f"{shown(text)} cannot be read: {shown(reason)}.") from None
        self._lines.append(forms[-1].encode(errors="replace").split(b"\n"))
        try:
            return self._value(tree, {})
        except (TypeError, LookupError, ValueError, AttributeError, Undefined) as error:
            raise Malformed(f"{shown(text)} has no meaning: {shown(str(error))}.") from None
        finally:
            self._lines.pop()

    def inside(self, formula: str, names: dict[str, Any]) -> AbstractContextManager[None]:
        """While a Rule is read, its own names and the generators' variables in its formula come first."""
        variables = {name: self._scope[name] for name in _words(formula) & self._scope.keys()}
        return self._under([*self._names, variables | self._defined(names)])

    @contextmanager
    def _under(self, names: list[dict[str, Any]]) -> Iterator[None]:
        before, self._names = self._names, names
        try:
            yield
        finally:
            self._names = before

    def term(self, op: str, *parts: Term, detail: Any = None) -> Term:
        """The one term with these parts. Arithmetic on rationals is done at once."""
        if op == "sum" and parts and parts[0].op == "sum":
            parts = parts[0].parts + parts[1:]
        if op in ("sum", "and", "or") and len(parts) == 1:
            return parts[0]
        if op in ("sum", "negate", "multiply", "divide") and all(part.op == "number" for part in parts):
            with suppress(Undefined):
                detail = apply(CONSTANTS, op, *(part.detail for part in parts))
                op, parts = "number", ()
        self.spend(len(parts) // 8)
        if (key := (op, parts, detail)) not in self._terms:
            self._terms[key] = Term(op, parts, detail, len(self._terms))
        return self._terms[key]

    def model(self, family: str, key: Any, f: m.Model, checks: Any = ()) -> m.Model:
        """The one predictor of a family with this key. Its `checks` are made now, unless they need a parameter."""
        if (family, key) not in self._models:
            f.family, f.serial, f.checks = family, len(self._models), tuple(checks)
            f.longest = min(part.longest for part in (f, *f.parts))
            uses = {use for row, *_ in checks for term in row for use in term.uses}
            if uses - {"parameter"}:
                raise Malformed(f"A number of a {family} varies with the sequence.")
            require(not (uses and self.sealed), f"The argument has a {family} with a parameter of its own.")
            for row, *how in () if uses else checks:
                (past := Past(CONSTANTS, 0)).check(past.values(row), *how)
            self.parametric += [f] * bool(uses)
            self._models[family, key] = f
        return self._models[family, key]

    def number(self, value: Any) -> Term:
        """A value where a number is needed."""
        if isinstance(value, int | Fraction) or (isinstance(value, str) and _RATIONAL.fullmatch(value)):
            return self.term("number", detail=rational(value) if isinstance(value, str) else Fraction(value))
        value = self.read(value) if isinstance(value, str) else value
        if not isinstance(value, Term) or value.is_truth:
            raise Malformed("Something that is not a number stands where one is needed.")
        return value

    def truth(self, value: Any) -> Term:
        """A value where true or false is needed."""
        value = self.read(value) if isinstance(value, str) else value
        if isinstance(value, Term) and value.op == "outcome":
            return self.term("compare", value, self.number(1), detail="==")
        if not isinstance(value, Term) or not value.is_truth:
            raise Malformed("Something that is not true or false stands where that is needed.")
        return value

    def predictor(self, value: Any) -> m.Model:
        """A value where a predictor is needed."""
        value = self.read(value) if isinstance(value, str) else value
        if not isinstance(value, m.Model):
            raise Malformed("Something that is not a predictor stands where one is needed.")
        return value

    def distribution(self, value: Any) -> m.Model:
        """A value where a predictor whose probabilities sum to 1 is needed."""
        if not (f := self.predictor(value)).is_distribution:
            raise Malformed("A yardstick stands where a distribution is needed.")
        return f

    def closed(self, term: Term) -> Term:
        """A term with no `outcome` outside a total or a product."""
        if "outcome" in term.uses:
            raise Malformed("An outcome stands where it has no meaning.")
        return term

    def constant(self, term: Term) -> Any:
        """The value of a term that varies with nothing."""
        if term.uses:
            raise Malformed("Something that varies stands where a constant is needed.")
        return term.constant

    def integer(self, value: Any, least: float = -inf) -> int:
        """A value where an integer is needed."""
        x = self.constant(self.number(value))
        if not isinstance(x, Fraction) or x.denominator != 1 or x < least:
            raise Malformed("Something else stands where a whole number is needed.")
        return int(x)

    def key(self, value: Any) -> Any:
        """A value as the key of a mapping."""
        if isinstance(value, tuple):
            self.spend(len(value))
            return tuple(map(self.key, value))
        if isinstance(value, Term) and not isinstance(value := self.constant(value), Fraction | bool):
            raise Unsupported("A key is not rational.")
        return value

    def word(self, symbols: Any) -> tuple[int, ...]:
        """A sequence, as places in the alphabet."""
        if not isinstance(symbols, str | list | tuple):
            raise Malformed(f"A sequence must be a string or a list, not {shown(symbols)}.")
        limit(len(symbols), "symbols in a sequence")
        try:
            return tuple(map(self.places.__getitem__, symbols))
        except KeyError, TypeError:
            raise Malformed(f"A symbol is not in the alphabet {shown(self.alphabet)}.") from None

    def listed(self, value: Any) -> list[Any]:
        """A value where a list is needed."""
        if not isinstance(value, list | tuple | str | dict):
            raise Malformed("Something that is not a list stands where one is needed.")
        self.spend(len(value) // 8)
        return [self.number(x) if isinstance(x, Fraction) else x for x in value]

    def less(self, left: Term, right: Term) -> Term:
        """A difference."""
        return self.term("sum", left, self.term("negate", right))

    def _named(self, name: str) -> Any:
        if name in ("n", "e"):
            return self.term("exp", self.number(1)) if name == "e" else self.term("n")
        if name in ("pi", "inf"):
            return self.term("irrational", detail=name)
        names = list(self._names)
        while names and name not in names[-1]:
            names.pop()
        if not names or (value := names[-1][name]) is _BEING_READ:
            raise Malformed(f"The name {shown(name)} is not defined, or is defined by itself.")
        if value is None:
            raise Unsupported(f"{shown(name)} is a Python object, such as a user's function.")
        if isinstance(value, Text):
            names[-1][name] = _BEING_READ
            with self._under(names):
                value = self.read(value)
        for own in self._names[len(names) :]:  # a string in the value would be read among these
            if own and (both := own.keys() & _words(value)):
                raise Malformed(f"{min(both)} has one meaning in a Rule, and another in {name}.")
        if isinstance(value, Range):
            if self.sealed:  # an argument writes out a Rule with the names that it took from the claim
                require(self.parameters.get(name) == value, f"The parameter {name} is foreign.")
            elif len(names) > 1:
                raise Malformed(f"A Rule has a parameter {name} of its own.")
            self.parameters[name] = value
            value = self.term("parameter", detail=name)
        names[-1][name] = value
        return value

    def _value(self, node: ast.expr, scope: dict[str, Any]) -> Any:
        self.spend()

        def value(part: Any) -> Any:
            return self._value(part, scope)

        match node:
            case ast.Constant(value=bool(truth)):
                return self.term("and" if truth else "or")
            case ast.Constant(value=str() | None):
                return node.value
            case ast.Constant(value=int(whole)):
                return self.number(whole)
            case ast.Constant(value=float()):  # from the text, since Python has rounded it
                digits = self._lines[-1][node.lineno - 1][node.col_offset : node.end_col_offset]
                return self.number(digits.decode().replace("_", ""))
            case ast.Name(id=name):
                return scope[name] if name in scope else self._named(name)
            case ast.UnaryOp(op=ast.Not()):
                return self.term("not", self.truth(value(node.operand)))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                return self.term(_OPS[type(node.op)], self.number(value(node.operand)))
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                parts: list[Term] = []
                while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
                    parts.append(self.term(_OPS[type(node.op)], self.number(value(node.right))))
                    node = node.left
                return self.term("sum", self.number(value(node)), *parts[::-1])
            case ast.BinOp(op=ast.Mult() | ast.Div() | ast.Pow()):
                return self.term(
                    _OPS[type(node.op)], *(self.number(value(x)) for x in (node.left, node.right))
                )
            case ast.BoolOp():
                return self.term(_OPS[type(node.op)], *(self.truth(value(part)) for part in node.values))
            case ast.Compare() if all(type(op) in _RELATIONS for op in node.ops):
                links = zip(node.ops, pairwise(map(value, [node.left, *node.comparators])), strict=True)
                return self.term("and", *(self._link(x, _RELATIONS[type(op)], y) for op, (x, y) in links))
            case ast.IfExp():
                test, first = self.truth(value(node.test)), value(node.body)
                if not isinstance(first, Term) and not test.uses:
                    return first if self.constant(test) else value(node.orelse)
                first = self.number(first) if isinstance(first, str) else first
                kind = self.truth if first.is_truth else self.number
                return self.term("if", test, first, kind(value(node.orelse)))
            case ast.List() | ast.Tuple():
                return (list if isinstance(node, ast.List) else tuple)(map(value, node.elts))
            case ast.Dict() if all(node.keys):
                return self._mapping(list(zip(map(value, node.keys), map(value, node.values), strict=True)))
            case ast.DictComp(value=ast.expr() as entry):
                every = self._scopes(node.generators, scope)
                return self._mapping([(self._value(node.key, s), self._value(entry, s)) for s in every])
            case ast.ListComp() | ast.GeneratorExp():
                return [self._value(node.elt, inner) for inner in self._scopes(node.generators, scope)]
            case ast.Subscript():
                whole, index = value(node.value), value(node.slice)
                if isinstance(whole, dict):
                    return whole[self.key(index)]
                return self.listed(whole)[self.integer(index)]
            case ast.Call(func=ast.Attribute(attr="given" | "computable" as name)):
                raise Unsupported(f"The rechecker has no definition of .{name}().")
            case ast.Call(func=ast.Name(id=name)):
                if name not in self.functions and name not in CONSTRUCTORS:
                    raise Unsupported(f"The rechecker has no definition of {shown(name)}.")
                arguments = list(map(value, node.args))
                options = self._mapping([(option.arg, value(option.value)) for option in node.keywords])
                if name in self.functions:
                    return self.functions[name](*arguments, **options)
                self._scope = scope
                return CONSTRUCTORS[name](self, *arguments, **options)
        raise Malformed(f"A {type(node).__name__} like this is not part of the claim language.")

    def _link(self, left: Any, relation: str, right: Any) -> Term:
        if isinstance(left, str) and isinstance(right, str) and relation in ("==", "!="):
            return self.term("and" if (left == right) == (relation == "==") else "or")
        if relation in ("==", "!=") and all(isinstance(x, Term) and x.is_truth for x in (left, right)):
            agree = self.term("if", left, right, self.term("not", right))
            return agree if relation == "==" else self.term("not", agree)
        return self.term("compare", self.number(left), self.number(right), detail=relation)

    def _mapping(self, items: list[tuple[Any, Any]]) -> dict[Any, Any]:
        if len(found := {self.key(key): item for key, item in items}) < len(items):
            raise Malformed("A key, or an option, is given twice.")
        return found

    def _scopes(self, clauses: list[ast.comprehension], scope: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for item in self.listed(self._value(clauses[0].iter, scope)):
            inner = self._bound(clauses[0].target, item, scope)
            if all(self.constant(self.truth(self._value(test, inner))) for test in clauses[0].ifs):
                yield from self._scopes(clauses[1:], inner) if clauses[1:] else [inner]

    def _bound(self, target: Any, value: Any, scope: dict[str, Any]) -> dict[str, Any]:
        self.spend()
        if isinstance(target, ast.Name):
            return {**scope, self._name(target.id): value}
        for part, item in zip(target.elts, self.listed(value), strict=True):
            scope = self._bound(part, item, scope)
        return scope
