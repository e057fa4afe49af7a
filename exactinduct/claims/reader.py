"""From the syntax of a claim to its terms. While it is read, a value is a term, a predictor, a string or a list."""

import ast
import inspect
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextvars import ContextVar
from numbers import Rational
from typing import Any

from exactinduct.claims.evaluation import CLAIM_TERMS, Evaluation
from exactinduct.claims.functions import FUNCTIONS, Loop, Range, check_call
from exactinduct.claims.names import Definitions, Text, check_name
from exactinduct.claims.source import CLAIM_NESTING, Source
from exactinduct.claims.terms import Term
from exactinduct.errors import Error, InvalidInput, Undefined, brief, did_you_mean
from exactinduct.exact import Real, RealLike, fraction, integer, rational
from exactinduct.predictors import Consensus, Predictor
from exactinduct.predictors.registry import VERBATIM, families

Scope = Mapping[str, Any]
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}
_ADVICE = {
    ast.BitXor: "Write ** for a power: ^ is not one.",
    ast.BitAnd: "Write `and`.",
    ast.BitOr: "Write `or`.",
    ast.Invert: "Write `not`.",
    ast.FloorDiv: "Write floor(a / b).",
    ast.Mod: "Write a - b * floor(a / b).",
}
_nesting = ContextVar("nesting", default=0)  # through the Rules in a claim too, each with its own reader


class Reader:
    """Reads one claim, and the definitions that it uses."""

    def __init__(self, names: Mapping[str, Any] | None = None) -> None:
        self.definitions = Definitions(names, self)
        self.written: dict[Term, str] = {}
        self.marks: dict[Term, str] = {}  # which terms are entropies, in bits, or a bare log2
        self._terms: dict[Hashable, Term] = {}
        self._sources: list[Source] = []
        self._depth = self._spent = 0

    def read(self, text: str, name: str | None = None) -> Any:
        """The value of a piece of text: a claim, or the definition of a name."""
        self._sources.append(Source(text, name))
        try:
            return self._value(self._sources[-1].tree, {})
        finally:
            self._sources.pop()

    def spend(self, amount: int = 1) -> None:
        """Count work against the limit on a claim's size."""
        self._spent += amount
        self._check_size(self._spent)

    def _check_size(self, steps: int) -> None:
        CLAIM_TERMS.check(steps // 4, "The size of the claim, with its generators unrolled,")

    def term(self, op: str, *arguments: Term, detail: Any = None) -> Term:
        """The one term with these parts."""
        key = op, arguments, (detail.node, detail.infinite) if isinstance(detail, Real) else detail
        if key not in self._terms:
            self._terms[key] = Term(op, arguments, detail)
            CLAIM_NESTING.check(self._terms[key].depth, "The nesting of the claim")
        return self._terms[key]

    def constant(self, value: RealLike) -> Term:
        """The term of a number."""
        return self.term("constant", detail=Real(value))

    def comparison(self, left: Term, relation: str, right: Term, text: str) -> Term:
        """The term of a comparison that was written as `text`."""
        term = self.term("compare", left, right, detail=relation)
        self.written.setdefault(term, text)
        return term

    def marked(self, mark: str, term: Term) -> Term:
        """A term, noted as being in a unit."""
        self.marks[term] = mark
        return term

    def number(self, value: Any) -> Term:
        """A value where a number is needed."""
        value = self.read(value) if isinstance(value, Text) else value
        if isinstance(value, Term) and not value.is_truth:
            return value
        if isinstance(value, Rational):  # the key of a mapping
            return self.constant(value)
        way = " Write P(f) or Ent(f)." if isinstance(value, Predictor) else ""
        way = " To count it, write `1 if ... else 0`." if isinstance(value, Term) else way
        way = " To repeat an entry, write [x for k in range(4)]." if isinstance(value, list) else way
        raise InvalidInput(f"A number is needed here, but this is {_kind(value)}.{way}")

    def truth(self, value: Any) -> Term:
        """A value where true or false is needed."""
        value = self.read(value) if isinstance(value, Text) else value
        if isinstance(value, Term) and value.op == "outcome":
            return self.comparison(value, "==", self.constant(1), f"outcome({value.detail!r})")
        if isinstance(value, Term) and value.is_truth:
            return value
        raise InvalidInput(f"A comparison, such as `a <= b`, is needed here, but this is {_kind(value)}.")

    def predictor(self, value: Any) -> Predictor:
        """A value where a predictor is needed."""
        value = self._read_all(value)
        if isinstance(value, Predictor):
            return value
        raise InvalidInput(f"A predictor, such as KT(), is needed here, but this is {_kind(value)}.")

    def _read_all(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._read_all(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self._read_all, value))
        return self.read(value) if isinstance(value, Text) else value

    def consensus(self, value: Any) -> tuple[Predictor, list[tuple[Any, Predictor, Term]]]:
        """A value where a `Consensus` is needed, with the label, the predictor and the weight of each expert."""
        if not isinstance(found := self.predictor(value), Consensus):
            raise InvalidInput(f"The theorems speak of a Consensus, and {brief(found)} is not one.")
        return found, list(zip(found.labels, found.experts, map(self.constant, found.weights), strict=True))

    def symbol(self, value: Any) -> str:
        """A value where a symbol is needed."""
        if isinstance(value, str):
            return str(value)
        raise InvalidInput(f'A symbol in quotes, such as "1", is needed here, but this is {_kind(value)}.')

    def listed(self, value: Any) -> list[Any]:
        """A value where a list is needed. A string is a list of its characters."""
        if isinstance(value, list | tuple | str | dict):
            self.spend(len(value) // 16)
            return list(value)
        raise InvalidInput(f"A list of fixed length is needed here, but this is {_kind(value)}.")

    def data(self, value: Any) -> Any:
        """A constant value in plain Python: numbers as integers, Fractions or Reals."""
        self.spend(not isinstance(value, Term | str))
        if isinstance(value, dict):
            return {key: self.data(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return (list if isinstance(value, list) else tuple)(map(self.data, value))
        if isinstance(value, Term) and "parameter" in value.uses:
            name = next(term.detail for term in value.walk() if term.op == "parameter")
            raise InvalidInput(f"The parameter {name} has many values. Give it one, or use prove or search.")
        if isinstance(value, Range | Loop) or (isinstance(value, Term) and value.uses):
            way = 'For a predictor that depends on the past, use Rule("...").'
            raise InvalidInput(f"A constant is needed here, but this varies with the sequence. {way}")
        if not isinstance(value, Term):
            return str(value) if isinstance(value, Text) else value
        try:
            found = Evaluation().truth(value) if value.is_truth else Evaluation().number(value)
        except Undefined as error:
            raise Undefined(f"This has no value: {error}.") from None
        exact = None if isinstance(found, bool) else found.as_rational()
        return found if exact is None else int(exact.p) if exact.q == 1 else fraction(exact)

    def construct(
        self, constructor: Callable[..., Any], arguments: list[Any], options: dict[str, Any]
    ) -> Any:
        """Call a family's constructor on values of the language."""
        return constructor(*self.data(arguments), **self.data(options))

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        self._depth += 1
        outer = _nesting.set(_nesting.get() + 1)
        try:
            CLAIM_NESTING.check(_nesting.get(), "The nesting of the claim")
            self.spend()
            return self._form(node, scope)
        except Error as error:
            raise self._sources[-1].located(error, node) from None
        finally:
            self._depth -= 1
            _nesting.reset(outer)

    def _as(self, kind: Callable[[Any], Any], node: ast.expr, scope: Scope) -> Any:
        try:
            return kind(self._value(node, scope))
        except Error as error:
            raise self._sources[-1].located(error, node) from None

    def _form(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.Constant(value=bool(value)):
                return self.term("and" if value else "or")
            case ast.Constant(value=str() | None):
                return node.value
            case ast.Constant(value=int(value)):
                return self.constant(value)
            case ast.Constant(value=float()):  # from the text, since Python has rounded it
                return self.constant(rational(self._sources[-1].segment(node).replace("_", ""), "literal"))
            case ast.Name(id=name):
                return scope[name] if name in scope else self.definitions.value(name)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                operand = self._as(self.number, node.operand, scope)
                return self.term("negate", operand) if isinstance(node.op, ast.USub) else operand
            case ast.UnaryOp(op=ast.Not()):
                return self.term("not", self._as(self.truth, node.operand, scope))
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                return self._sum(node, scope)
            case ast.BinOp(op=ast.Mult() | ast.Div() | ast.Pow()):
                op = {ast.Mult: "multiply", ast.Div: "divide", ast.Pow: "power"}[type(node.op)]
                return self.term(
                    op, *(self._as(self.number, side, scope) for side in (node.left, node.right))
                )
            case ast.BoolOp():
                parts = [self._as(self.truth, part, scope) for part in node.values]
                return self.term("and" if isinstance(node.op, ast.And) else "or", *parts)
            case ast.Compare() if all(type(op) in _RELATIONS for op in node.ops):
                return self._chain(node, scope)
            case ast.IfExp():
                return self._conditional(node, scope)
            case ast.List() | ast.Tuple():
                return (list if isinstance(node, ast.List) else tuple)(
                    [self._value(x, scope) for x in node.elts]
                )
            case ast.Dict() if all(node.keys):
                return self._mapping(
                    [(key, scope, value) for key, value in zip(node.keys, node.values, strict=True)]
                )
            case ast.DictComp(value=ast.expr() as entry):
                return self._mapping(
                    [(node.key, inner, entry) for inner in self._scopes(node.generators, scope)]
                )
            case ast.ListComp() | ast.GeneratorExp():
                return self._generator(node, scope)
            case ast.Subscript():
                return self._item(self._value(node.value, scope), self._as(self.data, node.slice, scope))
            case ast.Call():
                return self._call(node, scope)
        advice = _ADVICE.get(type(getattr(node, "op", None)), "")  # type: ignore[arg-type]
        raise InvalidInput(
            advice or "This is not part of the claim language, which has no other Python in it."
        )

    def _sum(self, node: ast.expr, scope: Scope) -> Term:
        parts = []  # gathered in a loop, so that a long sum is not a deep one
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            parts.append((node.right, isinstance(node.op, ast.Sub)))
            node = node.left
        terms = [
            (self._as(self.number, part, scope), minus) for part, minus in reversed([*parts, (node, False)])
        ]
        return self.term("sum", *(self.term("negate", term) if minus else term for term, minus in terms))

    def _chain(self, node: ast.Compare, scope: Scope) -> Term:
        sides = [node.left, *node.comparators]
        values = [self._value(side, scope) for side in sides]
        bound = ", ".join(f"{name} = {self._shown(value)}" for name, value in scope.items())
        links = []
        for place, op in enumerate(node.ops):
            relation, (left, right) = _RELATIONS[type(op)], values[place : place + 2]
            if relation in ("==", "!=") and (same := self._same(left, right)) is not None:
                links.append(same if relation == "==" else self.term("not", same))
                continue
            text = f" {relation} ".join(map(self._sources[-1].segment, sides[place : place + 2]))
            text += f", for {bound}" if bound else ""
            links.append(self.comparison(self.number(left), relation, self.number(right), text))
        return links[0] if len(links) == 1 else self.term("and", *links)

    def _same(self, left: Any, right: Any) -> Term | None:
        """That two strings, or two truths, are equal."""
        if isinstance(left, str) and isinstance(right, str):
            if left != right and (isinstance(left, Text) or isinstance(right, Text)):
                self._check_unlike(left, right)
            return self.term("and" if left == right else "or")
        if all(isinstance(x, Term) and x.is_truth for x in (left, right)):
            return self.term("if", left, right, self.term("not", right))
        return None

    def _check_unlike(self, left: str, right: str) -> None:
        """Refuse two strings that differ, if as definitions they may not."""
        try:
            sides = self.read(left), self.read(right)
            same = self._same(*sides) or self.term("compare", *map(self.number, sides), detail="==")
        except InvalidInput:
            return
        if same.uses or self.data(same):
            raise InvalidInput(
                f"{brief(left)} and {brief(right)} differ as strings, but may not as numbers or truths. "
                "To compare those, add 0 to each number, or put `not` before each truth."
            )

    def _shown(self, value: Any) -> str:
        if isinstance(value, Term):
            return str(value.detail.exact()) if value.op == "constant" else "one of its values"
        return brief(value)

    def _conditional(self, node: ast.IfExp, scope: Scope) -> Any:
        condition = self._as(self.truth, node.test, scope)
        first = self._value(node.body, scope)
        if not isinstance(first, Term) and not (isinstance(first, Text) and condition.uses):
            return first if self.data(condition) else self._value(node.orelse, scope)
        kind = self.truth if isinstance(first, Term) and first.is_truth else self.number
        return self.term("if", condition, kind(first), self._as(kind, node.orelse, scope))

    def _mapping(self, items: list[tuple[Any, Scope, ast.expr]]) -> dict[Any, Any]:
        found = {}
        for key_node, scope, value in items:
            key = self._as(self.data, key_node, scope)
            try:
                repeated = key in found
            except TypeError:
                repeated = True
            if repeated:
                raise InvalidInput(
                    f"The key {brief(key)} must be a string, a number or a tuple, and appear once."
                )
            found[key] = self._value(value, scope)
        return found

    def _item(self, container: Any, key: Any) -> Any:
        if isinstance(container, dict):
            if not any(key == known for known in container):
                raise InvalidInput(f"The key {brief(key)} is not among {brief(list(container))}.")
            return container[key]
        items = self.listed(container)
        if (place := integer(key, "The index", least=-len(items))) >= len(items):
            raise InvalidInput(
                f"The index {brief(place)} is past a list of {len(items)} items, counted from 0."
            )
        return items[place]

    def _generator(self, node: ast.ListComp | ast.GeneratorExp, scope: Scope) -> Any:
        first = node.generators[0]
        simple = len(node.generators) == 1 and not first.ifs and isinstance(first.target, ast.Name)
        if simple and isinstance(over := self._value(first.iter, scope), Range):
            variable = self.term("variable", detail=self._depth)
            return Loop(over, variable, self._value(node.elt, self._bound(first.target, variable, scope)))
        items = self.listed(over) if simple else None
        return [self._value(node.elt, inner) for inner in self._scopes(node.generators, scope, items)]

    def _scopes(
        self, clauses: list[ast.comprehension], scope: Scope, items: list[Any] | None = None
    ) -> Iterator[Scope]:
        CLAIM_NESTING.check(len(clauses), "The nesting of the claim")
        items = self._as(self.listed, clauses[0].iter, scope) if items is None else items
        before = self._spent
        for done, item in enumerate(items):
            self.spend()
            if done == 8:  # at this rate; so that a huge generator is refused before it is unrolled
                self._check_size((self._spent - before) * len(items) // done)
            inner = self._bound(clauses[0].target, item, scope)
            if all(
                self._as(lambda test: self.data(self.truth(test)), test, inner) for test in clauses[0].ifs
            ):
                yield from self._scopes(clauses[1:], inner) if clauses[1:] else [inner]

    def _bound(self, target: ast.expr, value: Any, scope: Scope) -> Scope:
        if isinstance(target, ast.Name):
            return {**scope, check_name(target.id): value}
        if not isinstance(target, ast.Tuple) or len(items := self.listed(value)) != len(target.elts):
            raise InvalidInput("After `for`, give one name, or as many names as each item has parts.")
        for part, item in zip(target.elts, items, strict=True):
            scope = self._bound(part, item, scope)
        return scope

    def _call(self, node: ast.Call, scope: Scope) -> Any:
        function: Any
        if isinstance(node.func, ast.Attribute) and node.func.attr in ("given", "computable"):
            name, owner = node.func.attr, self._as(self._read_all, node.func.value, scope)
            if isinstance(owner, Term) or (function := getattr(owner, name, None)) is None:
                raise InvalidInput(f"There is no .{name}(...) of {_kind(owner)}.")
        elif not isinstance(node.func, ast.Name):
            raise InvalidInput(
                "Only the language's own functions and predictors can be called, each by its bare name."
            )
        elif (function := FUNCTIONS.get(name := node.func.id) or families(name).get(name)) is None:
            hint = did_you_mean(name, [*FUNCTIONS, *families()])
            if name in ("Oblivious", "Dependent", "Stateful"):
                hint = ' It takes a Python function: build it in Python and name it, or use Rule("...").'
            raise self._sources[-1].located(InvalidInput(f"There is no function {name}.{hint}"), node.func)
        arguments = [self._value(argument, scope) for argument in node.args]
        options = {str(option.arg): self._value(option.value, scope) for option in node.keywords}
        if len(options) < len(node.keywords):
            raise InvalidInput(f"An option of {name} is given twice. Give each once.")
        own = name in FUNCTIONS
        check_call(name, function, [self] * own + arguments, options)
        if own:
            return function(self, *arguments, **options)
        call = inspect.signature(function).bind(*arguments, **options)
        call.arguments |= {key: self._read_all(x) for key, x in call.arguments.items() if key not in VERBATIM}
        arguments, options = list(call.args), call.kwargs
        return self.definitions.completed(self.construct(function, arguments, options), scope)


def _kind(value: Any) -> str:
    if isinstance(value, Term):
        return "a truth value" if value.is_truth else "a number"
    if isinstance(value, Range | Loop):
        return (
            "a range that varies with the sequence, which only a plain sum, min, max, all or any can run over"
        )
    kinds = {
        Predictor: "a predictor",
        str: f"the string {brief(value)}",
        list | tuple: "a list",
        dict: "a mapping",
    }
    return next((text for kind, text in kinds.items() if isinstance(value, kind)), brief(value))
