"""Constructs that numba accepts and then does otherwise than Python. A user's function that has one is interpreted."""

import operator
import random
from typing import Any

import numpy as np
from numba.core import errors, ir, types
from numba.core.compiler_machinery import AnalysisPass, register_pass

# Numba's text for any other value is like `<object type:float64>`.
_SPELLED_AS_IN_PYTHON = (types.Integer, types.Boolean, types.UnicodeType, types.UnicodeCharSeq)
_GENERATORS = (random.Random, np.random.RandomState)


def callee_of(typemap: Any, call: ir.Expr) -> Any:
    """The built-in or library function that is called, or the name of a built-in type's method."""
    return getattr(typemap[call.func.name], "typing_key", None)


def _may_hold_truth_value(state: Any, name: str) -> bool:
    """Whether a variable is a number on some paths and True or False on others, which numba makes 1 or 0."""
    names = [name]
    for one in names:
        for value in state.func_ir._definitions.get(one, ()):
            if isinstance(value, ir.Var):
                sources = [value]
            elif not isinstance(value, ir.Expr):
                continue
            elif value.op == "phi":
                sources = value.incoming_values
            elif value.op == "call" and callee_of(state.typemap, value) in (min, max):
                sources = value.args
            elif value.op in ("getitem", "static_getitem") and isinstance(state.typemap[value.value.name], types.List):
                sources = [value.value]
            else:
                sources = value.items if value.op == "build_list" else []
            names += [source.name for source in sources if isinstance(source, ir.Var) and source.name not in names]
    kinds = {isinstance(state.typemap.get(one), types.Boolean) for one in names}
    return kinds == {True, False}


def _refusal_of_call(state: Any, call: ir.Expr, given: list[Any]) -> str | None:
    function = callee_of(state.typemap, call)
    if function is print:
        return "it calls print"
    if function in (str, repr) and given:
        if not isinstance(given[0], _SPELLED_AS_IN_PYTHON if function is str else types.Integer):
            return f"numba cannot turn a {given[0]} into text"
        if _may_hold_truth_value(state, call.args[0].name):
            return "numba cannot turn into text what is sometimes a number and sometimes True or False"
    if function is round and len(given) > 1:
        return "numba rounds to decimal places otherwise than Python"
    if isinstance(getattr(function, "__self__", None), _GENERATORS):
        return "numba draws other random numbers than Python; use search.random"
    if function in ("set.pop", (types.Set, "pop")) or (function in (list, iter, enumerate, zip) and _has_set(given)):
        return "numba keeps a set in another order than Python; use sorted"
    return None


def _has_set(given: list[Any]) -> bool:
    return any(isinstance(kind, types.Set) for kind in given)


def _refusal(state: Any, node: Any, given: list[Any]) -> str | None:
    if isinstance(node, ir.Print):
        return "it calls print"
    if not isinstance(node, ir.Expr):
        return None
    if node.op == "call":
        return _refusal_of_call(state, node, given)
    if node.op == "getiter" and _has_set(given):
        return "numba keeps a set in another order than Python; use sorted"
    if node.op == "unary" and node.fn is operator.invert and isinstance(given[0], types.Boolean):
        return "numba takes ~ for `not` on True and False"
    is_identity = node.op == "binop" and node.fn in (operator.is_, operator.is_not)
    if is_identity and all(isinstance(kind, types.Number | types.UnicodeType) for kind in given):
        return "numba's `is` differs from Python's on numbers and strings; use =="
    return None


@register_pass(mutates_CFG=False, analysis_only=True)
class RefuseDifferences(AnalysisPass):  # type: ignore[misc]
    _name = "l2s_refuse_differences"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in state.calltypes.items():
            given = [types.unliteral(kind) for kind in signature.args] if signature else []
            if reason := _refusal(state, node, given):
                raise errors.TypingError(reason, node.loc)
        return False
