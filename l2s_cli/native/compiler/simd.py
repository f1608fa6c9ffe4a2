"""The compiled form of `native.lanes`: LLVM's vectors."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types, typing, utils
from numba.core.datamodel import models, register_default
from numba.core.typing import templates

from l2s_cli.native import lanes
from l2s_cli.native.compiler.calls import Typed, implements
from l2s_cli.native.compiler.intrinsics import splat
from l2s_cli.native.compiler.memory import WORD, element_address, tagged

_ELEMENTS = {types.float32: ir.FloatType(), types.uint32: ir.IntType(32), types.boolean: ir.IntType(1)}


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, count: int, dtype: Any = types.float32) -> None:
        self.count, self.dtype = count, dtype
        element = _ELEMENTS[dtype]
        self.vector = ir.VectorType(element, count) if count > 1 else element  # LLVM reasons better about scalars.
        super().__init__(f"{dtype}x{count}")


register_default(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _spread(context: Any, builder: Any, kinds: Any, values: Any, like: Lanes) -> list[Any]:
    return [
        value if isinstance(kind, Lanes) else splat(builder, context.cast(builder, value, kind, like.dtype), like.count)
        for kind, value in zip(kinds, values, strict=True)
    ]


def _first_lanes(kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, Lanes)), None)


def _intrinsic(builder: Any, name: str, *values: Any) -> Any:
    kind = values[0].type
    shape = f"v{kind.count}" if isinstance(kind, ir.VectorType) else ""
    declared = ir.FunctionType(kind, [kind] * len(values))
    return builder.call(cgutils.get_or_insert_function(builder.module, declared, f"llvm.{name}.{shape}f32"), values)


def _operator(operation: Any, on_floats: Any, on_integers: Any = None, compares: bool = False) -> None:
    @templates.infer_global(operation)
    class _Typing(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, kws: Any) -> Any:
            like = _first_lanes(args)
            return like and typing.signature(Lanes(like.count, types.boolean) if compares else like, *args)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        like = _first_lanes(signature.args)
        build = on_floats if like.dtype == types.float32 else on_integers
        return build(
            builder,
            *[utils.OPERATORS_TO_BUILTINS[operation]] * compares,
            *_spread(context, builder, signature.args, values, like),
        )

    for operands in ((Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)):
        imputils.lower_builtin(operation, *operands)(emit)


_operator(operator.add, ir.IRBuilder.fadd, ir.IRBuilder.add)
_operator(operator.iadd, ir.IRBuilder.fadd, ir.IRBuilder.add)
_operator(operator.sub, ir.IRBuilder.fsub, ir.IRBuilder.sub)
_operator(operator.mul, ir.IRBuilder.fmul, ir.IRBuilder.mul)
_operator(operator.truediv, ir.IRBuilder.fdiv)
_operator(operator.pow, lambda builder, *values: _intrinsic(builder, "pow", *values))
_operator(operator.and_, None, ir.IRBuilder.and_)
_operator(operator.or_, None, ir.IRBuilder.or_)
_operator(operator.xor, None, ir.IRBuilder.xor)
_operator(operator.lshift, None, ir.IRBuilder.shl)
_operator(operator.rshift, None, ir.IRBuilder.lshr)
for _comparison in (operator.gt, operator.lt, operator.ne):
    _operator(_comparison, ir.IRBuilder.fcmp_ordered, ir.IRBuilder.icmp_unsigned, compares=True)


def _zero(count: int) -> Typed:
    return Lanes(count), lambda *_: Lanes(count).vector(None)


implements(lanes.narrow)(lambda: _zero(1))
implements(lanes.half)(lambda: _zero(lanes.HALF))
implements(lanes.wide)(lambda: _zero(lanes.WIDE))
implements(lanes.count)(lambda like: (types.int64, lambda *_: WORD(like.count)))
implements(lanes.root)(lambda given: (given, lambda _, builder, __, values: _intrinsic(builder, "sqrt", *values)))


@implements(lanes.load)
def _load(vector: Any, at: Any, like: Lanes) -> Typed:
    like = Lanes(like.count, vector.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = element_address(context, builder, signature, values)
        return tagged(
            builder.load(builder.bitcast(address, like.vector.as_pointer()), align=4), vector.element.__name__
        )

    return like, emit


@implements(lanes.store)
def _store(vector: Any, at: Any, given: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = element_address(context, builder, signature, values)
        tagged(
            builder.store(values[2], builder.bitcast(address, given.vector.as_pointer()), align=4),
            vector.element.__name__,
        )
        return context.get_dummy_value()

    return types.none, emit


def _lanes_of_part(builder: Any, place: Any, like: Lanes) -> list[Any]:
    return [builder.add(builder.mul(place, WORD(like.count)), WORD(lane)) for lane in range(like.count)]


@implements(lanes.part)
def _part(whole: Lanes, place: Any, like: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if like.count == whole.count:
            return values[0]
        items = [builder.extract_element(values[0], at) for at in _lanes_of_part(builder, values[1], like)]
        result = like.vector(None)
        for lane, item in enumerate(items):
            result = builder.insert_element(result, item, WORD(lane)) if like.count > 1 else item
        return result

    return like, emit


@implements(lanes.with_part)
def _with_part(whole: Lanes, place: Any, given: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if given.count == whole.count:
            return values[2]
        result = values[0]
        for lane, at in enumerate(_lanes_of_part(builder, values[1], given)):
            item = builder.extract_element(values[2], WORD(lane)) if given.count > 1 else values[2]
            result = builder.insert_element(result, item, at)
        return result

    return whole, emit


@implements(lanes.where)
def _where(mask: Lanes, *branches: Any) -> Typed:
    like = _first_lanes(branches) or Lanes(mask.count)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], *_spread(context, builder, branches, values[1:], like))

    return like, emit


@implements(lanes.bits)
def _bits(mask: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(mask.count)), WORD)

    return types.int64, emit
