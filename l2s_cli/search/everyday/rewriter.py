"""From a user's function to the one that is compiled in its place."""

import ast
import copy
import functools
import linecache
from collections.abc import Callable, Collection
from types import CellType, CodeType, FunctionType
from typing import Any

from l2s_cli.search.everyday import constants
from l2s_cli.search.everyday.syntax import Syntax, codes_in, globals_read

_MOST_COMPARED = 1000  # Of a larger container, only a change of size is noticed.


@functools.lru_cache(maxsize=16)
def _parsed(source: str) -> tuple[dict[int, ast.FunctionDef], list[CodeType]]:
    """A file's functions by their first lines, and all the code that it compiles to."""
    try:
        tree = ast.parse(source)
        codes = list(codes_in(compile(tree, "", "exec")))
    except SyntaxError:
        return {}, []
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    return {min([node.lineno, *(one.lineno for one in node.decorator_list)]): node for node in functions}, codes


def _definition(code: CodeType) -> ast.FunctionDef | None:
    """A function's syntax tree, without its decorators; None if its source is lacking, or has since been edited."""
    functions, codes = _parsed("".join(linecache.getlines(code.co_filename)))
    node = copy.deepcopy(functions.get(code.co_firstlineno))
    if node is None or any(isinstance(inner, ast.Nonlocal | ast.Global) for inner in ast.walk(node)):
        return None
    # A notebook compiles each statement alone, which can give other code.
    if code not in codes and code not in codes_in(compile(ast.Module([node], []), "", "exec")):
        return None
    node.decorator_list = []
    return node


def _package(function: Callable[..., Any]) -> str:
    return str(function.__module__).partition(".")[0]


class Rewriter:
    """The `rewrite` of an entry. It reads each container at the top of a file once, when a function first names it."""

    def __init__(self, decoder: Callable[..., Any]) -> None:
        self._home = _package(decoder)
        self._functions: dict[FunctionType, FunctionType] = {}
        self._stand_ins: dict[int, Any] = {}
        self._read: list[tuple[Collection[Any], Any]] = []  # Each container, and a copy of it or its size.

    def __call__(self, function: FunctionType) -> FunctionType:
        if function not in self._functions:
            is_installed = "site-packages" in function.__code__.co_filename or _package(function) == "l2s_cli"
            is_a_librarys = is_installed and _package(function) != self._home
            self._functions[function] = function if is_a_librarys else self._rewritten(function)
        return self._functions[function]

    def is_stale(self) -> bool:
        """Whether a container has changed since it was read."""
        return any((len(container) if isinstance(was, int) else container) != was for container, was in self._read)

    def _stand_in(self, value: Any) -> Any:
        """What compiled code reads in place of a global."""
        if id(value) not in self._stand_ins:
            made = None
            if constants.is_container(value):
                snapshot = value.copy()  # A reader in another thread may be adding to it.
                made = constants.table_of(snapshot)
                if made is not None:
                    self._read.append((value, snapshot if len(snapshot) <= _MOST_COMPARED else len(snapshot)))
            elif isinstance(value, type) and hasattr(value, "__dataclass_fields__"):
                from l2s_cli.search.everyday.records import constructor_of

                made = constructor_of(value)
            self._stand_ins[id(value)] = value if made is None else made
        return self._stand_ins[id(value)]

    def _rewritten(self, function: FunctionType) -> FunctionType:
        code, known = function.__code__, function.__globals__
        scope = {name: self._stand_in(known[name]) for name in globals_read(code) if name in known}
        scope["__name__"] = function.__module__
        closed_over = [self._stand_in(cell.cell_contents) for cell in function.__closure__ or ()]
        definition = _definition(code)
        if definition is None:
            made = FunctionType(code, scope, None, function.__defaults__, tuple(map(CellType, closed_over)))
            made.__kwdefaults__ = function.__kwdefaults__
            return made
        scope.update(zip(code.co_freevars, closed_over))
        syntax = Syntax(function, definition, scope)
        module = compile(syntax.rewritten(), code.co_filename, "exec")
        *parts, made = (FunctionType(one, scope) for one in module.co_consts if isinstance(one, CodeType))
        made.__defaults__, made.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        for part in parts:
            scope[part.__name__] = part
        if syntax.is_recursive:
            made.__kwdefaults__ = (made.__kwdefaults__ or {}) | {"l2s_depth": 0}
            made.__dict__["is_recursive"] = True
        self._functions |= {one: one for one in (*parts, made)}
        return made
