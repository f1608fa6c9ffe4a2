"""The compiled form of the values that `native.packing` lays out. Reading one allocates nothing.

Numbers, strings, arrays and tuples become numba's own. Lists, dataclasses and dictionaries stay where they were
packed, and offer only what means the same as in Python; a decoder that asks more of them is interpreted.
"""

import collections
import functools
import operator
from typing import Any

import numpy as np
from numba.core import cgutils, imputils, types, typing
from numba.core.datamodel import models, register_default
from numba.core.typing import templates
from numba.cpython import slicing
from numba.np.numpy_support import from_dtype

from l2s_cli.native import packing
from l2s_cli.native.compiler.calls import Typed, call, implements, resolve
from l2s_cli.native.compiler.intrinsics import make_string
from l2s_cli.native.compiler.memory import BYTE, WORD, Pointer
from l2s_cli.native.packing import Shape

_PLAIN = {
    packing.BOOL: types.boolean,
    packing.INT: types.int64,
    packing.UNSEEN: types.int64,  # There is no such value to read.
    packing.FLOAT: types.float64,
    packing.STR: types.unicode_type,
}


class Items(types.IterableType):  # type: ignore[misc]
    """The type of a packed list, or of a slice of one."""

    mutable = True  # So numba refuses `is`, which it would otherwise take to be false.

    def __init__(self, item: Shape) -> None:
        self.item, self.dtype = item, type_of_shape(item)
        super().__init__(f"the example's list of {self.dtype}")

    @property
    def key(self) -> Any:
        return self.item

    @property
    def iterator_type(self) -> Any:
        return ItemIterator(self)


class ItemIterator(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, items: Items) -> None:
        self.items = items
        super().__init__(f"iterator({items.item})", items.dtype)


class Record(types.Type):  # type: ignore[misc]
    """The type of a packed dataclass or dictionary. One that only the interpreter can read has no fields."""

    mutable = True

    def __init__(self, shape: Shape) -> None:
        self.shape, self.fields = shape, dict(zip(*shape[1:]))
        super().__init__(f"the example's {shape[0]}({', '.join(self.fields)})")

    @property
    def key(self) -> Any:
        return self.shape


def _model(kind: Any, fields: Any) -> None:
    @register_default(kind)
    class _Model(models.StructModel):  # type: ignore[misc]
        def __init__(self, manager: Any, given: Any) -> None:
            super().__init__(manager, given, fields(given))


_model(Items, lambda _: [(name, types.int64) for name in ("column", "first", "size", "step")])
_model(ItemIterator, lambda given: [("items", given.items), ("place", types.EphemeralPointer(types.int64))])
_model(Record, lambda _: [("column", types.int64), ("index", types.int64)])


@functools.cache
def type_of_shape(shape: Shape) -> Any:
    sort = shape[0]
    if sort == packing.ARRAY:
        return types.Array(from_dtype(np.dtype(shape[1])), shape[2], "C", readonly=True)
    if sort == packing.LIST:
        return Items(shape[1])
    if sort in (packing.OPTIONAL, packing.HIDDEN):
        return types.none if shape[1] == (packing.UNSEEN,) else types.Optional(type_of_shape(shape[1]))
    if sort in (packing.TUPLE, packing.NAMED_TUPLE):
        kind = None if sort == packing.TUPLE else collections.namedtuple("Fields", shape[1], rename=True)
        return types.BaseTuple.from_types(list(map(type_of_shape, shape[2])), kind)
    if sort == packing.STRUCT:
        return Pointer(shape[1])
    return _PLAIN[sort] if sort in _PLAIN else Record(shape)


def _cells(builder: Any, column: Any, first: Any, count: int) -> list[Any]:
    start = builder.gep(builder.inttoptr(column, WORD.as_pointer()), [first])
    return [builder.load(builder.gep(start, [WORD(place)])) for place in range(count)]


def _struct(context: Any, builder: Any, kind: Any, **fields: Any) -> Any:
    made = context.make_helper(builder, kind)
    for name, value in fields.items():
        setattr(made, name, value)
    return made._getvalue()


def _load_array(context: Any, builder: Any, kind: Any, column: Any, index: Any) -> Any:
    address, *sizes = _cells(builder, column, builder.mul(index, WORD(1 + kind.ndim)), 1 + kind.ndim)
    array = context.make_array(kind)(context, builder)
    strides = [WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for size in reversed(sizes[1:]):
        strides.insert(0, builder.mul(strides[0], size))
    data = builder.inttoptr(address, array.data.type)
    context.populate_array(array, data=data, shape=sizes, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()


def _load_optional(context: Any, builder: Any, shape: Shape, column: Any, index: Any, hides: Any) -> Any:
    kind = type_of_shape(shape)
    if kind == types.none:
        return context.get_dummy_value()
    (present,), (place,) = _cells(builder, column, WORD(0), 1), _cells(builder, column, builder.add(index, WORD(1)), 1)
    is_given = builder.icmp_signed(">=", place, WORD(0))
    if shape[0] == packing.HIDDEN:
        is_given = builder.and_(is_given, builder.not_(hides))
    result = cgutils.alloca_once_value(builder, context.make_optional_none(builder, kind.type))
    with builder.if_then(is_given):
        value = _load(context, builder, shape[1], present, place)
        builder.store(context.make_optional_value(builder, kind.type, value), result)
    return builder.load(result)


def _load(context: Any, builder: Any, shape: Shape, column: Any, index: Any, hides: Any = cgutils.false_bit) -> Any:
    """One value of a column. `Packer.pack` says how each sort is laid out."""
    sort, kind = shape[0], type_of_shape(shape)
    if sort == packing.STR:
        address, length, top = _cells(builder, column, builder.mul(index, WORD(3)), 3)
        return make_string(context, builder, builder.inttoptr(address, BYTE.as_pointer()), length, top)
    if sort in _PLAIN:
        (cell,) = _cells(builder, column, index, 1)
        convert = builder.trunc if sort == packing.BOOL else builder.bitcast
        return convert(cell, context.get_value_type(kind))
    if sort == packing.ARRAY:
        return _load_array(context, builder, kind, column, index)
    if sort == packing.LIST:
        (items,) = _cells(builder, column, WORD(0), 1)
        first, stop = _cells(builder, column, builder.add(index, WORD(1)), 2)
        return _struct(context, builder, kind, column=items, first=first, size=builder.sub(stop, first), step=WORD(1))
    if sort in (packing.OPTIONAL, packing.HIDDEN):
        return _load_optional(context, builder, shape, column, index, hides)
    if sort in (packing.TUPLE, packing.NAMED_TUPLE):
        fields = zip(shape[2], _cells(builder, column, WORD(0), len(shape[2])))
        return context.make_tuple(builder, kind, [_load(context, builder, *field, index, hides) for field in fields])
    if sort == packing.STRUCT:
        return builder.inttoptr(column, BYTE.as_pointer())
    return _struct(context, builder, kind, column=column, index=index)


@implements(packing.unpack)
def _unpack(layout: Any, *given: Any) -> Typed:
    shape = layout.instance_type.struct.__shape__
    return type_of_shape(shape), lambda context, builder, _, values: _load(context, builder, shape, *values[1:])


@implements(packing.array_or_struct)
def _array_or_struct(given: Any) -> Typed:
    is_array = isinstance(given, types.Array)
    result = types.BaseTuple.from_types((given, types.none) if is_array else (types.none, given))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if context.enable_nrt:
            context.nrt.incref(builder, given, values[0])
        nothing = context.get_dummy_value()
        return context.make_tuple(builder, result, (values[0], nothing) if is_array else (nothing, values[0]))

    return result, emit


def _load_field(context: Any, builder: Any, kind: Record, value: Any, name: str) -> Any:
    record = context.make_helper(builder, kind, value)
    (column,) = _cells(builder, record.column, WORD(list(kind.fields).index(name)), 1)
    return _load(context, builder, kind.fields[name], column, record.index)


imputils.lower_getattr_generic(Record)(_load_field)


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = Record

    def generic_resolve(self, kind: Record, name: str) -> Any:
        return type_of_shape(kind.fields[name]) if kind.shape[0] == packing.DATACLASS and name in kind.fields else None


@templates.infer
class _Keys(templates.AbstractTemplate):  # type: ignore[misc]
    key = "static_getitem"

    def generic(self, args: Any, kws: Any) -> Any:
        kind, name = args
        if isinstance(kind, Record) and kind.shape[0] == packing.DICT and isinstance(name, str) and name in kind.fields:
            return typing.signature(type_of_shape(kind.fields[name]), *args)
        return None


@imputils.lower_builtin("static_getitem", Record, types.StringLiteral)  # type: ignore[untyped-decorator]
def _get_by_key(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _load_field(context, builder, signature.args[0], *values)


@imputils.lower_builtin("static_getitem", types.Optional, types.Any)  # type: ignore[untyped-decorator]
def _get_from_optional(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Numba accepts `gold[0]` of a tuple that may be None, but has no code for it."""
    optional, index = signature.args
    get = context.get_function("static_getitem", typing.signature(signature.return_type, optional.type, index))
    return get(builder, (context.cast(builder, values[0], optional, optional.type), values[1]))


def _operation(function: Any, result: Any, *wanted: Any) -> Any:
    """Register a built-in operation on a packed list. `result` gives its type from those of the arguments."""

    @templates.infer_global(function)
    class _Typing(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, kws: Any) -> Any:
            plain = [types.unliteral(argument) for argument in args]
            fits = len(plain) == len(wanted) and all(map(isinstance, plain, wanted))
            is_packed = fits and isinstance(getattr(plain[0], "type", plain[0]), Items)  # It may be optional.
            return typing.signature(result(*plain), *plain) if is_packed else None

    return imputils.lower_builtin(function, *wanted)


@_operation(len, lambda _: types.int64, Items)  # type: ignore[untyped-decorator]
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.make_helper(builder, signature.args[0], values[0]).size


def _load_item(context: Any, builder: Any, kind: Items, items: Any, place: Any) -> Any:
    return _load(context, builder, kind.item, items.column, builder.add(items.first, builder.mul(place, items.step)))


@_operation(operator.getitem, lambda kind, _: kind.dtype, Items, types.Integer)  # type: ignore[untyped-decorator]
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    items = context.make_helper(builder, signature.args[0], values[0])
    place = slicing.fix_index(builder, context.cast(builder, values[1], signature.args[1], types.int64), items.size)
    with builder.if_then(builder.icmp_unsigned(">=", place, items.size), likely=False):
        context.call_conv.return_user_exc(builder, IndexError, ("list index out of range",))
    return _load_item(context, builder, signature.args[0], items, place)


@_operation(operator.getitem, lambda kind, _: kind, Items, types.SliceType)  # type: ignore[untyped-decorator]
def _get_slice(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    items, part = (context.make_helper(builder, *typed) for typed in zip(signature.args, values))
    slicing.guard_invalid_slice(context, builder, signature.args[1], part)
    slicing.fix_slice(builder, part, items.size)
    first, step = builder.add(items.first, builder.mul(part.start, items.step)), builder.mul(items.step, part.step)
    size = slicing.get_slice_length(builder, part)
    return _struct(context, builder, signature.args[0], column=items.column, first=first, size=size, step=step)


def _in_python(operation: Any, function: Any, *wanted: Any) -> None:
    """Have a built-in operation on a packed list call a function that is written in Python."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call(context, builder, function, signature.args, values)

    _operation(operation, lambda *given: resolve(function, *given).result, *wanted)(emit)


def _has_items(items: Any) -> bool:
    return items is not None and len(items) > 0


def _lacks_items(items: Any) -> bool:
    return items is None or len(items) == 0


def _holds(items: Any, wanted: Any) -> bool:
    for item in items:
        if item == wanted:
            return True
    return False


def _total(items: Any) -> Any:
    total = 0
    for item in items:
        total += item
    return total


for _kind in (types.Optional, Items):  # The first that fits is used, and numba would take None for an error.
    _in_python(bool, _has_items, _kind)
    _in_python(operator.not_, _lacks_items, _kind)
_in_python(operator.contains, _holds, Items, types.Type)
_in_python(sum, _total, Items)


@imputils.lower_builtin("getiter", Items)  # type: ignore[untyped-decorator]
def _start_iterating(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    place = cgutils.alloca_once_value(builder, WORD(0))
    return _struct(context, builder, signature.return_type, items=values[0], place=place)


@imputils.lower_builtin("iternext", ItemIterator)  # type: ignore[untyped-decorator]
@imputils.iternext_impl(imputils.RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_item(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind, iterator = signature.args[0].items, context.make_helper(builder, signature.args[0], values[0])
    items, place = context.make_helper(builder, kind, iterator.items), builder.load(iterator.place)
    is_left = builder.icmp_signed("<", place, items.size)
    result.set_valid(is_left)
    with builder.if_then(is_left, likely=True):
        builder.store(builder.add(place, WORD(1)), iterator.place)
        result.yield_(_load_item(context, builder, kind, items, place))
