"""Constructs that numba accepts and then does otherwise than Python. A user's function that has one is interpreted."""

import operator
import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import errors, ir, types
from numba.core.compiler_machinery import AnalysisPass, register_pass

# Numba's text for any other value is like `<object type:float64>`.
_SPELLED_AS_IN_PYTHON = (types.Integer, types.Boolean, types.UnicodeType, types.UnicodeCharSeq)
_SOMETIMES = "numba cannot turn into text what is sometimes a number and sometimes True or False; use int()"
_ARITHMETIC = {"add", "sub", "mul", "pow", "lshift", "floordiv", "truediv", "mod", "neg", "invert"}
_PRINTS = "it calls print; remove that when you no longer need it"
_ONLY_READ = "a container at the top of the file can only be read; make a copy inside the decoder"
_FRACTION = "a float is stored among whole numbers; use int(), or start from 0.0"
_IN_ORDER = (list, iter, enumerate, zip, (types.UnicodeType, "join"), "list.extend", (types.List, "extend"))
_ADDING = {"append", "insert", "add", "setdefault"}
_CHANGING = {*_ADDING, "extend", "update", "pop", "remove", "discard", "clear", "sort", "reverse"}
_GENERATORS = (random.Random, np.random.RandomState)


def callee_of(typemap: Any, call: ir.Expr) -> Any:
    """The built-in or library function that is called, or the name of a built-in type's method."""
    return getattr(typemap[call.func.name], "typing_key", None)


def _origins(state: Any, name: str, operands: Callable[[Any, ir.Expr], Any]) -> list[str]:
    """A variable and those that its value may come from. `operands` says which of an expression's to follow."""
    names = [name]
    for one in names:
        for value in state.func_ir._definitions.get(one, ()):
            sources = [value]
            if isinstance(value, ir.Expr):
                sources = value.incoming_values if value.op == "phi" else operands(state, value)
            names += [source.name for source in sources if isinstance(source, ir.Var) and source.name not in names]
    return [one for one in names if one in state.typemap]


def _is_defined_by(state: Any, name: str, kind: Any) -> bool:
    return any(isinstance(value, kind) for value in state.func_ir._definitions.get(name, ()))


def _passed_on(state: Any, value: ir.Expr) -> Any:
    """The operands of which an expression gives, or holds, one unchanged."""
    if value.op == "call" and callee_of(state.typemap, value) in (min, max):
        return value.args
    if value.op in ("getitem", "static_getitem") and isinstance(state.typemap[value.value.name], types.List):
        return [value.value]
    return value.items if value.op == "build_list" else []


def _may_hold_truth_value(state: Any, name: str) -> bool:
    """Whether a variable is a number on some paths and True or False on others, which numba makes 1 or 0."""
    return {isinstance(state.typemap[one], types.Boolean) for one in _origins(state, name, _passed_on)} == {True, False}


def _computed_from(state: Any, value: ir.Expr) -> Any:
    return [] if value.op == "call" and _gives_plain_number(state, value) else value.list_vars()


def _may_be_numpys(state: Any, name: str) -> bool:
    """Whether a number may be computed from an array's element, and so be of numpy's type in the interpreter."""
    kinds = {one: state.typemap[one] for one in _origins(state, name, _computed_from)}
    numbers = [one for one, kind in kinds.items() if isinstance(kind, types.Number | types.Boolean)]
    is_handed_in = any(_is_defined_by(state, one, ir.Arg) for one in numbers)
    return is_handed_in or any(isinstance(kind, types.Array) for kind in kinds.values())


def _taken_from(state: Any, value: ir.Expr) -> Any:
    """The containers of which an expression may give a part."""
    is_new = value.op == "binop" or (value.op == "call" and callee_of(state.typemap, value) in (list, set, sorted))
    is_new |= value.op == "getattr" and value.attr == "copy"
    scalars = types.Number | types.Boolean | types.UnicodeType
    return [] if is_new else [one for one in value.list_vars() if not isinstance(state.typemap[one.name], scalars)]


def _is_part_of_a_global(state: Any, name: str) -> bool:
    """Whether a list or a set may be one inside a global container, of which compiled code gets only copies."""
    kinds = [state.typemap[one] for one in _origins(state, name, _taken_from)]
    is_container = isinstance(state.typemap[name], types.List | types.Set)
    return is_container and any(hasattr(getattr(kind, "struct", None), "_visited") for kind in kinds)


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
        return _FRACTION
    if _is_part_of_a_global(state, node.target.name):
        return _ONLY_READ
    is_struct = hasattr(state.typemap[node.target.name], "struct")  # Its fields convert in Python too.
    if isinstance(stored, types.Boolean) and given != stored and not is_struct:
        return "a number is stored among truth values; use bool(), or start from 0"
    return None


def _refusal_of_method(state: Any, call: ir.Expr) -> str | None:
    method = next(iter(state.func_ir._definitions.get(call.func.name, ())), None)
    if not (isinstance(method, ir.Expr) and method.op == "getattr" and method.attr in _CHANGING):
        return None
    owner = state.typemap[method.value.name]
    held = owner.value_type if isinstance(owner, types.DictType) else getattr(owner, "dtype", None)
    adds_float = method.attr in _ADDING and call.args and isinstance(state.typemap[call.args[-1].name], types.Float)
    if adds_float and isinstance(held, types.Integer) and not hasattr(owner, "struct"):
        return _FRACTION
    return _ONLY_READ if _is_part_of_a_global(state, method.value.name) else None


def _refusal_of_spelling(state: Any, name: str) -> str | None:
    has_array = any(isinstance(state.typemap[one], types.Array) for one in _origins(state, name, _computed_from))
    if has_array and isinstance(state.typemap[name], types.List | types.BaseTuple):
        return "Python spells numpy's numbers otherwise inside a list or a tuple; put int() around each"
    return _SOMETIMES if _may_hold_truth_value(state, name) else None


def _refusal_of_call(state: Any, call: ir.Expr, given: list[Any]) -> str | None:
    function = callee_of(state.typemap, call)
    if function is print:
        return _PRINTS
    if hasattr(getattr(state.typemap[call.func.name], "function", None), "spells"):
        return _refusal_of_spelling(state, call.args[-1].name)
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
    if function in ("set.pop", (types.Set, "pop")) or (function in _IN_ORDER and _has_set(given)):
        return "numba keeps a set in another order than Python; use sorted"
    return _refusal_of_method(state, call)


def _has_set(given: list[Any]) -> bool:
    return any(isinstance(kind, types.Set) for kind in given)


def _refusal(state: Any, node: Any, given: list[Any]) -> str | None:
    if isinstance(node, ir.Print):
        return _PRINTS
    if isinstance(node, ir.DelItem) and _is_part_of_a_global(state, node.target.name):
        return _ONLY_READ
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
    if node.op == "inplace_binop" and _is_part_of_a_global(state, node.lhs.name):
        return _ONLY_READ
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
