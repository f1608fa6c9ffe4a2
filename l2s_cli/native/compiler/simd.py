"""The compiled form of `native.lanes`: LLVM's vectors of float32."""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types, typing
from numba.core.datamodel import models, register_default
from numba.core.typing import templates

from l2s_cli.native import lanes
from l2s_cli.native.compiler.calls import Typed, implements
from l2s_cli.native.compiler.intrinsics import splat
from l2s_cli.native.compiler.memory import WORD, element_address, tagged

_TAG = ctypes.c_float.__name__


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, count: int, is_mask: bool = False) -> None:
        self.count = count
        element = ir.IntType(1) if is_mask else ir.FloatType()
        self.vector = ir.VectorType(element, count) if count > 1 else element  # LLVM reasons better about scalars.
        super().__init__(f"{'mask' if is_mask else 'lanes'}{count}")


register_default(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _spread(context: Any, builder: Any, kinds: Any, values: Any, count: int) -> list[Any]:
    return [
        value if isinstance(kind, Lanes) else splat(builder, context.cast(builder, value, kind, types.float32), count)
        for kind, value in zip(kinds, values, strict=True)
    ]


def _intrinsic(builder: Any, name: str, *values: Any) -> Any:
    kind = values[0].type
    shape = f"v{kind.count}" if isinstance(kind, ir.VectorType) else ""
    declared = ir.FunctionType(kind, [kind] * len(values))
    return builder.call(cgutils.get_or_insert_function(builder.module, declared, f"llvm.{name}.{shape}f32"), values)


def _operator(operation: Any, build: Any, gives_mask: bool = False) -> None:
    @templates.infer_global(operation)
    class _Typing(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, kws: Any) -> Any:
            counts = [kind.count for kind in args if isinstance(kind, Lanes)]
            return typing.signature(Lanes(counts[0], gives_mask), *args) if counts else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return build(builder, *_spread(context, builder, signature.args, values, signature.return_type.count))

    for operands in ((Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)):
        imputils.lower_builtin(operation, *operands)(emit)


_operator(operator.add, ir.IRBuilder.fadd)
_operator(operator.iadd, ir.IRBuilder.fadd)
_operator(operator.sub, ir.IRBuilder.fsub)
_operator(operator.mul, ir.IRBuilder.fmul)
_operator(operator.truediv, ir.IRBuilder.fdiv)
_operator(operator.pow, lambda builder, *values: _intrinsic(builder, "pow", *values))
_operator(operator.gt, lambda builder, *values: builder.fcmp_ordered(">", *values), gives_mask=True)
_operator(operator.lt, lambda builder, *values: builder.fcmp_ordered("<", *values), gives_mask=True)
_operator(operator.ne, lambda builder, *values: builder.fcmp_ordered("!=", *values), gives_mask=True)


def _zero(count: int) -> Typed:
    return Lanes(count), lambda *_: Lanes(count).vector(None)


implements(lanes.narrow)(lambda: _zero(1))
implements(lanes.wide)(lambda: _zero(lanes.WIDE))
implements(lanes.count)(lambda like: (types.int64, lambda *_: WORD(like.count)))
implements(lanes.root)(lambda given: (given, lambda _, builder, __, values: _intrinsic(builder, "sqrt", *values)))


@implements(lanes.load)
def _load(vector: Any, at: Any, like: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = element_address(context, builder, signature, values, like.count)
        return tagged(builder.load(builder.bitcast(address, like.vector.as_pointer()), align=4), _TAG)

    return like, emit


@implements(lanes.store)
def _store(vector: Any, at: Any, given: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = element_address(context, builder, signature, values, given.count)
        tagged(builder.store(values[2], builder.bitcast(address, given.vector.as_pointer()), align=4), _TAG)
        return context.get_dummy_value()

    return types.none, emit


@implements(lanes.where)
def _where(mask: Lanes, *branches: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], *_spread(context, builder, branches, values[1:], mask.count))

    return Lanes(mask.count), emit


@implements(lanes.anywhere)
def _anywhere(mask: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.is_not_null(builder, builder.bitcast(values[0], ir.IntType(mask.count)))

    return types.boolean, emit
