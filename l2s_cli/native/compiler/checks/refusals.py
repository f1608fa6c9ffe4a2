"""Constructs that numba accepts and then does otherwise than Python. A user's function that has one is interpreted."""

import operator
import random
from typing import Any

import numpy as np
from numba.core import errors, ir, types
from numba.core.compiler_machinery import AnalysisPass, register_pass

# Numba's text for any other value is like `<object type:float64>`.
_SPELLED_AS_IN_PYTHON = (types.Integer, types.Boolean, types.UnicodeType, types.UnicodeCharSeq)
_SOMETIMES = "numba cannot turn into text what is sometimes a number and sometimes True or False; use int()"
_ARITHMETIC = {"add", "sub", "mul", "pow", "lshift", "floordiv", "truediv", "mod", "neg", "invert"}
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


def _may_be_numpys(state: Any, name: str) -> bool:
    """Whether a number may be computed from an array's element, and so be of numpy's type in the interpreter."""
    names = [name]
    for one in names:
        for value in state.func_ir._definitions.get(one, ()):
            if isinstance(value, ir.Arg) and isinstance(state.typemap[one], types.Number | types.Boolean):
                return True
            if isinstance(value, ir.Var):
                sources = [value]
            elif not isinstance(value, ir.Expr) or (value.op == "call" and _gives_plain_number(state, value)):
                continue
            else:
                sources = value.incoming_values if value.op == "phi" else value.list_vars()
            names += [source.name for source in sources if isinstance(source, ir.Var) and source.name not in names]
    return any(isinstance(state.typemap.get(one), types.Array) for one in names)


def _gives_plain_number(state: Any, call: ir.Expr) -> bool:
    ours = getattr(state.typemap[call.func.name], "function", None)
    is_ours = hasattr(ours, "is_by_type") or hasattr(ours, "is_kernel")
    is_array = isinstance(state.calltypes[call].return_type, types.Array)
    return callee_of(state.typemap, call) in (int, float, bool, len, range) or (is_ours and not is_array)


def _is_narrow(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float) and kind.bitwidth < 64


def _refusal_of_operator(state: Any, node: ir.Expr, operation: Any) -> str | None:
    """The interpreter keeps numpy's types in arithmetic, where numba widens them."""
    names = [one.name for one in node.list_vars()]
    kinds = [types.unliteral(state.typemap[name]) for name in names]
    if types.float32 in kinds and operation is not operator.not_ and types.none not in kinds:
        return "numba computes with a float32 otherwise than Python; put float() around it"
    if operation.__name__ not in _ARITHMETIC:
        return None
    for name, kind in zip(names, kinds):
        if _is_narrow(kind) and _may_be_numpys(state, name):
            return f"numba computes with a {kind} otherwise than numpy; put int() around it"
    if set(kinds) == {types.boolean} and any(_may_be_numpys(state, name) for name in names):
        return "numpy's truth values do not add up as Python's do; put int() around each"
    return None


def _stored_type(state: Any, node: Any) -> Any:
    """The type of the field or item that a statement assigns to, unless numpy would convert to it as numba does."""
    target = state.typemap[node.target.name]
    if isinstance(node, ir.SetAttr):
        return state.typingctx.resolve_getattr(target, node.attr)
    if isinstance(target, types.DictType):
        return target.value_type
    return target.dtype if isinstance(target, types.List | types.ListType) else None


def _refusal_of_store(state: Any, node: Any) -> str | None:
    stored, given = _stored_type(state, node), types.unliteral(state.typemap[node.value.name])
    if isinstance(stored, types.Integer) and isinstance(given, types.Float):
        return "a float is stored among whole numbers; use int(), or start from 0.0"
    is_struct = hasattr(state.typemap[node.target.name], "struct")  # Its fields convert in Python too.
    if isinstance(stored, types.Boolean) and given != stored and not is_struct:
        return "a number is stored among truth values; use bool(), or start from 0"
    return None


def _refusal_of_call(state: Any, call: ir.Expr, given: list[Any]) -> str | None:
    function = callee_of(state.typemap, call)
    if function is print:
        return "it calls print"
    if hasattr(getattr(state.typemap[call.func.name], "function", None), "spells"):
        return _SOMETIMES if _may_hold_truth_value(state, call.args[-1].name) else None
    keywords = {name: state.typemap[value.name] for name, value in call.kws}
    if function in (np.argsort, "array.argsort") and getattr(keywords.get("kind"), "literal_value", None) not in (
        "stable",
        "mergesort",
    ):
        return 'numba breaks ties otherwise than numpy; give np.argsort kind="stable"'
    if function in (sorted, (types.List, "sort")) and "key" in keywords:
        return "numba breaks ties in sorting otherwise than Python; call sorted with the key"
    if function is sum and _is_narrow(getattr(given[0], "dtype", None)):
        return "numba sums small types otherwise than numpy; use an array of int or float"
    if function in (str, repr) and given:
        if not isinstance(given[0], _SPELLED_AS_IN_PYTHON if function is str else types.Integer):
            return f"numba cannot turn a {given[0]} into text"
        if _may_hold_truth_value(state, call.args[0].name):
            return _SOMETIMES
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
    if isinstance(node, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
        return _refusal_of_store(state, node)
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
    if node.op in ("binop", "inplace_binop", "unary"):
        return _refusal_of_operator(state, node, node.immutable_fn if node.op == "inplace_binop" else node.fn)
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
