"""Rewrites of a function's syntax tree, by templates in which a word in capitals stands for a piece of the tree."""

import ast
import builtins
import copy
import dis
import re
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from l2s_cli.features.hashing import START, key
from l2s_cli.search.everyday import operations, spelling
from l2s_cli.search.everyday.constants import Pattern, array_of

DEEPEST = 900  # A deeper recursion is left to the interpreter, whose own limit is near.
_HELPERS = {
    "l2s_key": key,
    "l2s_start": (START, 0),
    **{f"l2s_{name}": getattr(spelling, name) for name in ("add", "stand_in", "text_of", "fixed", "rounded")},
    **{
        f"l2s_{name}": getattr(operations, name)
        for name in (
            "int_of",
            "float_of",
            "is_ascii",
            "text_or",
            "no_items",
            "list_under",
            "item_or",
            "listed",
            "read_only",
        )
    },
}
# By a built-in function and its number of arguments, what is called instead.
_CALLS = {
    (int, 1): "l2s_int_of(A)",
    (float, 1): "l2s_float_of(A)",
    (str, 1): "l2s_text_of(A)",
    (round, 2): "l2s_rounded(A, B)",
    (reversed, 1): "list(l2s_listed(A))[::-1]",
}
# By the function that consumes a generator: the statement before its loop, the one inside, and the one after.
_LOOPS = {
    (any, 1): ("pass", "if ITEM: return True", "return False"),
    (all, 1): ("pass", "if not ITEM: return False", "return True"),
    (sum, 1): ("l2s_total = 0", "l2s_total += ITEM", "return l2s_total"),
    (next, 1): ("pass", "return ITEM", "raise ValueError('no item is left')"),
    (next, 2): ("pass", "return ITEM", "return l2s_default"),
}
_READ_TO_THE_END = (min, max, sum, sorted, list, set)
_EXTREME = """
l2s_items = list(l2s_source)
if len(l2s_items) == 0:
    {if_empty}
l2s_ranks, l2s_best = [KEY for l2s_item in l2s_items], 0
for l2s_place in range(1, len(l2s_items)):
    if l2s_ranks[l2s_place] {beats} l2s_ranks[l2s_best]:
        l2s_best = l2s_place
return l2s_items[l2s_best]
"""
# Numba's sort does not keep ties in their order, so the place breaks them.
_SORTED = """
l2s_items, l2s_sign = list(l2s_source), -1 if l2s_reverse else 1
l2s_ranked = sorted([(KEY, l2s_sign * l2s_place) for l2s_place, l2s_item in enumerate(l2s_items)], reverse=l2s_reverse)
return [l2s_items[abs(l2s_pair[1])] for l2s_pair in l2s_ranked]
"""
# A dictionary gets its types from the first statement that stores in it.
_APPEND = """
l2s_name{number}, l2s_item{number} = NAME, ITEM
if l2s_name{number} not in TABLE:
    TABLE[l2s_name{number}] = l2s_no_items(l2s_item{number})
TABLE[l2s_name{number}].append(l2s_item{number})
"""
_UPDATE = """
l2s_name{number} = NAME
if l2s_name{number} not in TABLE:
    TABLE[l2s_name{number}] = ZERO
"""
_MATCHERS = ("match", "search", "fullmatch")


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def globals_read(code: CodeType) -> list[str]:
    steps = (step for inner in codes_in(code) for step in dis.get_instructions(inner))
    return list(dict.fromkeys(step.argval for step in steps if step.opname == "LOAD_GLOBAL"))


def _statements(template: str, place: Any, **pieces: Any) -> Any:
    """The template's statements, on the line of `place`, with the pieces put in."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> Any:
            return copy.deepcopy(pieces[name.id]) if name.id in pieces else name

    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return Filler().visit(tree).body


def _expression(template: str, place: Any, **pieces: Any) -> Any:
    return _statements(template, place, **pieces)[0].value


def _holds(node: ast.AST, kind: Any) -> bool:
    return any(isinstance(inner, kind) for inner in ast.walk(node))


def _as_list(node: Any) -> Any:
    """An argument that is read to its end, in a form that numba's own functions take."""
    if isinstance(node, ast.GeneratorExp):
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)
    return _expression("l2s_listed(A)", node, A=node) if isinstance(node, ast.Name | ast.Attribute) else node


def _spelled(piece: Any) -> Any:
    """What a piece of an f-string shows, for `str` to spell; None if it has a format that is not supported."""
    if isinstance(piece, ast.Constant):
        return piece
    if piece.format_spec is None and piece.conversion in (-1, ord("s")):
        return piece.value
    if piece.conversion == -1 and (places := re.fullmatch(r"f'\.(\d+)f'", ast.unparse(piece.format_spec))):
        return _expression(f"l2s_fixed(A, {int(places[1])})", piece, A=piece.value)
    return None


class Syntax(ast.NodeTransformer):
    """Rewrites one function. `scope` has the globals that it reads, and gains those that the new code needs."""

    def __init__(self, function: FunctionType, definition: ast.FunctionDef, scope: dict[str, Any]) -> None:
        self.function, self.definition, self.scope = function, definition, scope
        self.locals = {name for code in codes_in(function.__code__) for name in code.co_varnames + code.co_cellvars}
        self.added: list[ast.stmt] = []  # New functions, to stand beside this one.
        self.defaultdicts: dict[str, type] = {}  # Its own, with what each makes for a missing key.
        self.is_recursive = False

    def rewritten(self) -> ast.Module:
        self.scope |= _HELPERS
        definition = self.definition
        definition.body = self.visit(ast.Module(definition.body, [])).body
        if self.is_recursive:
            definition.args.kwonlyargs.append(ast.arg("l2s_depth"))
            definition.args.kw_defaults.append(None)
            definition.body[:0] = _statements(f"if l2s_depth > {DEEPEST}: raise RecursionError", definition)
        return ast.fix_missing_locations(ast.Module([*self.added, definition], []))

    def _value(self, node: Any) -> Any:
        """The global or built-in that an expression names, or None."""
        if isinstance(node, ast.Attribute):
            owner = self._value(node.value)
            return getattr(owner, node.attr, None) if isinstance(owner, type(ast)) else None
        if not isinstance(node, ast.Name) or node.id in self.locals:
            return None
        return self.scope.get(node.id, getattr(builtins, node.id, None))

    def _call_of_new_function(self, place: Any, body: list[Any], **arguments: Any) -> Any:
        """A call of a new function with this body, which is also handed the variables that it reads of this one."""
        name = f"l2s_part{len(self.added)}"
        (definition,) = _statements(f"def {name}({', '.join(arguments)}): pass", place)
        definition.body = body
        code = compile(ast.fix_missing_locations(ast.Module([definition], [])), "", "exec")
        shared = [variable for variable in globals_read(code) if variable in self.locals]
        definition.args.args += map(ast.arg, shared)
        self.added.append(definition)
        return _expression(f"{name}({', '.join([*arguments, *shared])})", place, **arguments)

    def _loop(self, call: Any, before: str, inside: str, after: str) -> Any:
        generator, clauses = call.args[0], call.args[0].generators
        body = _statements(inside, call, ITEM=generator.elt)
        for clause in reversed(clauses):
            for condition in reversed(clause.ifs):
                body = [ast.copy_location(ast.If(condition, body, []), call)]
            source = _expression("l2s_source", call) if clause is clauses[0] else clause.iter
            body = [ast.copy_location(ast.For(clause.target, source, body, []), call)]
        arguments = dict(zip(("l2s_source", "l2s_default"), [clauses[0].iter, *call.args[1:]]))
        return self._call_of_new_function(
            call, _statements(before, call) + body + _statements(after, call), **arguments
        )

    def _ranking(self, call: Any, function: Any) -> Any:
        """`min` or `max` with a key or a default, or `sorted` with a key."""
        given = {keyword.arg: keyword.value for keyword in call.keywords}
        rank = (
            _expression("KEY(l2s_item)", call, KEY=given.pop("key"))
            if "key" in given
            else _expression("l2s_item", call)
        )
        if function is sorted:
            template, arguments = _SORTED, {"l2s_reverse": given.pop("reverse", ast.Constant(False))}
        else:
            arguments = {"l2s_default": given.pop("default")} if "default" in given else {}
            if_empty = "return l2s_default" if arguments else "raise ValueError('there are no items')"
            template = _EXTREME.format(if_empty=if_empty, beats=">" if function is max else "<")
        if given:
            return call
        return self._call_of_new_function(
            call, _statements(template, call, KEY=rank), l2s_source=call.args[0], **arguments
        )

    def _hash_strings(self, call: Any, first: int, number: str) -> None:
        """In the parts of a name, replace each f-string and the parts before it by a number with the same key."""
        parts: list[Any] = []
        for part in call.args[first:]:
            pieces = list(map(_spelled, part.values)) if isinstance(part, ast.JoinedStr) else [None]
            if None in pieces:
                parts.append(part)
                continue
            hashing = _expression("(l2s_key(), 0)" if parts else "l2s_start", part)
            if parts:
                hashing.elts[0].args = parts
            for piece in pieces:
                hashing = _expression("l2s_add(A, B)", part, A=hashing, B=piece)
            parts = [_expression(number, part, A=hashing)]
        call.args[first:] = parts

    def _truth(self, test: Any) -> Any:
        """An expression of which only the truth matters, with its regular expressions replaced."""
        match test:
            case ast.BoolOp():
                test.values = list(map(self._truth, test.values))
            case ast.Call(ast.Attribute(owner, method), arguments, []) if method in _MATCHERS:
                match self._value(owner), arguments:
                    case re.Pattern() as pattern, [text]:
                        pass
                    case module, [ast.Constant(str(source)), text] if module is re:
                        try:
                            pattern = re.compile(source)
                        except re.error:  # The interpreter will say where.
                            return test
                    case _:
                        return test
                name = f"l2s_pattern{len(self.scope)}"
                self.scope[name] = Pattern(getattr(pattern, method))
                return _expression(f"{name}.finds(A)", test, A=text)
        return test

    def _visit_test(self, node: Any) -> Any:
        node.test = self._truth(node.test)
        return self.generic_visit(node)

    visit_If = visit_IfExp = visit_While = _visit_test

    def visit_Name(self, node: ast.Name) -> Any:
        if (array := array_of(self._value(node))) is None:
            return node
        name = f"l2s_array_{node.id}"
        self.scope[name] = array
        shape = "".join(f"{name}.shape[{axis}], " for axis in range(len(array.shape)))
        return _expression(f"l2s_read_only({name}.numbers.array().reshape(({shape})))", node)

    def visit_comprehension(self, node: ast.comprehension) -> Any:
        node.ifs = list(map(self._truth, node.ifs))
        return self.generic_visit(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not):
            node.operand = self._truth(node.operand)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        match node:
            case ast.Compare(ast.Call() as call, [ast.Is() | ast.IsNot() as how], [ast.Constant(None)]):
                if (found := self._truth(call)) is not call:
                    return self.visit(_expression("not A" if isinstance(how, ast.Is) else "A", node, A=found))
        return self.generic_visit(node)

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        match self.generic_visit(node):
            case ast.BoolOp(ast.Or(), [text, ast.Constant(str()) as other]):
                return _expression("l2s_text_or(A, B)", node, A=text, B=other)
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        pieces = list(map(_spelled, node.values))
        if None in pieces or not pieces:
            return node
        texts = [_expression("l2s_text_of(A)", node, A=self.visit(piece)) for piece in pieces]
        for text in texts[1:]:
            texts[0] = ast.copy_location(ast.BinOp(texts[0], ast.Add(), text), node)
        return texts[0]

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        self.generic_visit(node)
        return _expression("set(A)", node, A=ast.copy_location(ast.ListComp(node.elt, node.generators), node))

    def visit_Call(self, call: ast.Call) -> Any:
        function, count = self._value(call.func), len(call.args)
        method = call.func.attr if isinstance(call.func, ast.Attribute) else None
        if any(isinstance(part, ast.Starred) for part in call.args) or _holds(call, ast.NamedExpr):
            return self.generic_visit(call)
        if function is key:
            self._hash_strings(call, 0, "l2s_stand_in(A)")
        elif method in ("feature", "real_feature") and ast.unparse(call.func) == f"search.{method}":
            may_act = any(_holds(part, ast.Call) for part in call.args)
            number = "l2s_stand_in(A)" if may_act else "l2s_stand_in(A) if search.needs_features else 0"
            self._hash_strings(call, 1 if method == "real_feature" else 0, number)
        elif function is bool and count == 1:
            call.args[0] = self._truth(call.args[0])
        elif function in (any, all) and count == 1 and isinstance(call.args[0], ast.GeneratorExp):
            call.args[0].elt = self._truth(call.args[0].elt)
        self.generic_visit(call)
        if function is self.function:
            self.is_recursive = True
            self.locals.add("l2s_depth")
            call.keywords.append(ast.keyword("l2s_depth", _expression("l2s_depth + 1", call)))
        if method == "isascii":
            return _expression("l2s_is_ascii(A)", call, A=call.func.value)  # type: ignore[attr-defined]
        if method in ("join", "extend", "update") and count == 1:
            call.args = list(map(_as_list, call.args))
        if method == "get" and count == 2 and not call.keywords:
            return _expression("l2s_item_or(A, B, C)", call, **dict(zip("ABC", [call.func.value, *call.args])))  # type: ignore[attr-defined]
        return self._built_in(call, function) if getattr(function, "__module__", None) == "builtins" else call

    def _built_in(self, call: Any, function: Any) -> Any:
        use, keywords = (function, len(call.args)), {keyword.arg for keyword in call.keywords}
        if use in _CALLS and not keywords:
            return _expression(_CALLS[use], call, **dict(zip("AB", call.args)))
        if use in _LOOPS and not keywords and isinstance(call.args[0], ast.GeneratorExp):
            return self._loop(call, *_LOOPS[use])
        if use in ((any, 1), (all, 1)):
            items = _expression("(l2s_item for l2s_item in A)", call, A=call.args[0])
            return self._loop(ast.copy_location(ast.Call(call.func, [items], []), call), *_LOOPS[use])
        if function in _READ_TO_THE_END and len(call.args) == 1:
            call.args = list(map(_as_list, call.args))
        if use in ((min, 1), (max, 1), (sorted, 1)) and keywords & {"key", "default"}:
            return self._ranking(call, function)
        return call

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node:
            case ast.Assign(
                [ast.Subscript(ast.Name() as table, name)],
                ast.BinOp(ast.Call(_, [_, ast.Constant() as zero]) as got, _, rest),
            ):
                is_count = ast.dump(got) == ast.dump(_expression("A.get(B, C)", node, A=table, B=name, C=zero))
                if is_count and table.id in self.locals and not _holds(rest, ast.Call | ast.Subscript | ast.Compare):
                    update = ast.AugAssign(node.targets[0], node.value.op, rest)  # type: ignore[attr-defined, arg-type]
                    return self._update(ast.copy_location(update, node), zero)
            case ast.Assign([ast.Name(name)], ast.Call(function, arguments, [])) if self._is_set_once(name):
                made = getattr(self._value(function), "__module__", None), [self._value(one) for one in arguments]
                is_defaultdict = made[0] == "collections" and self._value(function).__name__ == "defaultdict"
                if is_defaultdict and made[1] in ([int], [float], [list]):
                    self.defaultdicts[name], node.value = made[1][0], _expression("{}", node)
        return self.generic_visit(node)

    def _is_set_once(self, name: str) -> bool:
        is_parameter = any(isinstance(node, ast.arg) and node.arg == name for node in ast.walk(self.definition))
        names = [node for node in ast.walk(self.definition) if isinstance(node, ast.Name) and node.id == name]
        return not is_parameter and sum(isinstance(node.ctx, ast.Store) for node in names) == 1

    def _factory(self, node: Any) -> Any:
        """For an item of one of the function's defaultdicts, what makes a missing one."""
        is_item = isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name)
        return self.defaultdicts.get(node.value.id) if is_item else None

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        if not (factory := self._factory(node)) or not isinstance(node.ctx, ast.Load):
            return node
        template = "l2s_list_under(A, B)" if factory is list else f"A.setdefault(B, {factory()})"
        return _expression(template, node, A=node.value, B=node.slice)

    def _update(self, node: Any, zero: ast.Constant) -> Any:
        """`table[name] += …`, where a missing item starts as `zero`."""
        item = self.generic_visit(node).target  # type: ignore[attr-defined]
        first = _statements(_UPDATE.format(number=node.lineno), node, TABLE=item.value, NAME=item.slice, ZERO=zero)
        item.slice = _expression(f"l2s_name{node.lineno}", node)
        return [*first, node]

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        factory = self._factory(node.target)
        return self._update(node, ast.Constant(factory())) if factory in (int, float) else self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Call(ast.Attribute(ast.Subscript(table, name) as item, "append"), [new]) if (
                self._factory(item) is list
            ):
                pieces = {"TABLE": table, "NAME": self.visit(name), "ITEM": self.visit(new)}
                return _statements(_APPEND.format(number=node.lineno), node, **pieces)
            case ast.Call(ast.Attribute(ast.Name() as items, "sort"), [], keywords) if any(
                one.arg == "key" for one in keywords
            ):
                (assignment,) = _statements("A[:] = sorted(A)", node, A=items)
                assignment.value.keywords = keywords
                return self.visit(assignment)
        return self.generic_visit(node)
