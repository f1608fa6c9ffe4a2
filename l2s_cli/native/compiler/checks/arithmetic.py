"""Checks on a user's arithmetic, where 64 bits or a missing exception would give another answer than Python's.

A check that fails raises, and the caller then runs that example in the interpreter. Overflow is let pass where only
the low 64 bits of the result are used, as in a hash.
"""

import functools
import math
import operator
from typing import Any

from numba.core import cgutils, ir, lowering, types
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering

from l2s_cli.native.compiler.checks.refusals import callee_of

_CHECKED = {operator.add: "sadd_with_overflow", operator.sub: "ssub_with_overflow", operator.mul: "smul_with_overflow"}
# The low bits of their results depend only on the low bits of their operands.
_MODULAR = {*_CHECKED, operator.and_, operator.or_, operator.xor, operator.lshift}
_MAY_RAISE = (math.log, math.log2, math.log10, math.log1p, math.sqrt, math.exp, math.pow)
_LIMIT = 2.0**63
_EXACT = 2**53  # Up to here, a float holds every whole number.
# Python does these on the exact values, and numba on the nearest floats.
_COMPARISONS = {operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne}


def _operator(value: Any) -> Any:
    if isinstance(value, ir.Expr) and value.op in ("binop", "inplace_binop"):
        return value.fn if value.op == "binop" else value.immutable_fn
    return None


def _is_mask(kind: Any) -> bool:
    return isinstance(kind, types.IntegerLiteral) and 0 <= kind.literal_value < _LIMIT


def _used_whole(statement: Any, typemap: Any, whole: set[str]) -> list[Any]:
    """The variables whose high bits matter to a statement, given those that are so far known to matter."""
    if isinstance(statement, ir.Del):
        return []
    if isinstance(statement, ir.SetItem | ir.StaticSetItem) and isinstance(typemap[statement.target.name], types.Array):
        return [one for one in statement.list_vars() if one is not statement.value]
    if not isinstance(statement, ir.Assign):
        return [] if isinstance(statement, ir.SetAttr) else list(statement.list_vars())
    value = statement.value
    if not isinstance(value, ir.Var | ir.Expr):
        return []
    used = [value] if isinstance(value, ir.Var) else value.list_vars()
    if _operator(value) is operator.and_ and any(_is_mask(typemap[one.name]) for one in used):
        return []
    if isinstance(value, ir.Var) or _operator(value) in _MODULAR:
        stays_whole = isinstance(typemap[statement.target.name], types.Integer)
        return [] if stays_whole and statement.target.name not in whole else used
    if value.op == "call" and hasattr(getattr(typemap[value.func.name], "function", None), "is_kernel"):
        return []  # Such as `key` and `search.feature`, which take 64 bits.
    return used


def _bad_shift(number: int, count: int) -> bool:
    return not 0 <= count < 64


def _shift_overflows(number: int, count: int) -> bool:
    return not 0 <= count < 64 or number << count >> count != number


def _bad_power(base: int, exponent: int) -> bool:
    return exponent < 0 or abs(float(base)) ** exponent >= _LIMIT


def _too_large(number: float) -> bool:
    return not abs(number) < _LIMIT


def _inexact(number: int) -> bool:
    return not -_EXACT <= number <= _EXACT


def _has_no_opposite(number: int) -> bool:
    return number == -(2**63)


def _is_empty(text: str) -> bool:
    return len(text) == 0


def _out_of_domain(result: float, argument: float) -> bool:
    return math.isfinite(argument) and not math.isfinite(result)


class _CheckedLower(lowering.Lower):  # type: ignore[misc]
    @functools.cached_property
    def _whole(self) -> set[str]:
        """The variables of which more than the low 64 bits may be used."""
        statements = [statement for block in self.blocks.values() for statement in block.body]
        whole: set[str] = set()
        while True:
            found = {one.name for at in statements for one in _used_whole(at, self.fndesc.typemap, whole)}
            if found == whole:
                return whole
            whole = found

    def _value(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def _fail_if(self, condition: Any) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.call_conv.return_user_exc(self.builder, ArithmeticError, ("Python would give another answer",))

    def _check(self, predicate: Any, kind: Any, *values: Any) -> None:
        signature = types.boolean(*[kind] * len(values))
        self._fail_if(self.context.compile_internal(self.builder, predicate, signature, values))

    def _check_integers(self, operation: Any, operands: list[Any], is_whole: bool) -> None:
        left, right = values = [self._value(operand, types.int64) for operand in operands]
        for operand, value in zip(operands, values):
            if is_whole and types.unliteral(self.typeof(operand.name)) == types.uint64:
                self._fail_if(cgutils.is_neg_int(self.builder, value))
        if operation in _CHECKED and is_whole:
            self._fail_if(self.builder.extract_value(getattr(self.builder, _CHECKED[operation])(left, right), 1))
        elif operation is operator.lshift and is_whole:
            self._check(_shift_overflows, types.int64, left, right)
        elif operation in (operator.lshift, operator.rshift):
            self._check(_bad_shift, types.int64, left, right)
        elif operation is operator.pow:
            self._check(_bad_power, types.int64, left, right)
        elif operation is operator.floordiv:
            self._check(_has_no_opposite, types.int64, left)

    def _check_each_integer(self, predicate: Any, operands: list[Any]) -> None:
        for operand in operands:
            if isinstance(self.typeof(operand.name), types.Integer):
                self._check(predicate, types.int64, self._value(operand, types.int64))

    def lower_assign(self, kind: Any, statement: Any) -> Any:
        result, value = super().lower_assign(kind, statement), statement.value
        if operation := _operator(value):
            operands = [value.lhs, value.rhs]
            has_float = any(isinstance(self.typeof(one.name), types.Float) for one in operands)
            if (operation in _COMPARISONS and has_float) or (operation is operator.truediv and not has_float):
                self._check_each_integer(_inexact, operands)
            elif all(isinstance(self.typeof(one.name), types.Integer | types.Boolean) for one in operands):
                is_mask = operation is operator.and_ and any(_is_mask(self.typeof(one.name)) for one in operands)
                is_whole = statement.target.name in self._whole or not isinstance(kind, types.Integer)
                self._check_integers(operation, operands, is_whole and not is_mask)
            elif operation is operator.pow and kind == types.float64:
                self._check(_out_of_domain, kind, result, self._value(value.lhs, kind))
        elif isinstance(value, ir.Expr) and value.op == "unary" and value.fn is operator.neg:
            self._check_each_integer(_has_no_opposite, [value.value])
        elif isinstance(value, ir.Expr) and value.op == "call" and value.args:
            function, first = callee_of(self.fndesc.typemap, value), value.args[0]
            if function in (int, round, math.floor, math.ceil, math.trunc):
                if isinstance(self.typeof(first.name), types.Float):
                    self._check(_too_large, types.float64, self._value(first, types.float64))
            elif function is abs:
                self._check_each_integer(_has_no_opposite, [first])
            elif function == (types.UnicodeType, "replace"):
                self._check(_is_empty, types.unicode_type, self._value(first, types.unicode_type))
            elif function in _MAY_RAISE and kind == types.float64:
                self._check(_out_of_domain, kind, result, self._value(first, kind))
        return result


@register_pass(mutates_CFG=True, analysis_only=False)
class CheckedLowering(NativeLowering):  # type: ignore[misc]
    _name = "l2s_checked_lowering"
    lowering_class = _CheckedLower

    def __init__(self) -> None:
        super().__init__()
