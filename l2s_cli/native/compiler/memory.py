"""Teach numba structs and vectors: a value is a pointer, and a field is a load at an offset from it.

Every access is tagged with its field, or its element type, so that LLVM knows that writing a weight does
not move a vector, and keeps pointers and sizes in registers across a loop.
"""

import ctypes
import inspect
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, errors, imputils, types, typing
from numba.core.datamodel import models, register_default
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.core.typing.typeof import typeof_impl
from numba.np.numpy_support import from_dtype

from l2s_cli.native.compiler.calls import Callee, Typed, call, current_entry, implements, resolve
from l2s_cli.native.declaration import ENLARGE_SYMBOL
from l2s_cli.native.fingerprint import constant_symbol, fingerprint
from l2s_cli.native.structs import Struct, Vector, VectorOf, is_struct

BYTE, WORD = ir.IntType(8), ir.IntType(64)


class Pointer(types.IterableType):  # type: ignore[misc]
    """The type of a struct, or of a vector with its element."""

    def __init__(self, struct: Any, element: Any = None) -> None:
        self.struct, self.element = struct, element
        super().__init__(struct.__name__ + (f"[{element.__name__}]" if element else ""))

    @property
    def key(self) -> Any:
        return self.struct, self.element

    @property
    def iterator_type(self) -> Any:
        return Walker(self)

    @property
    def dtype(self) -> Any:
        return _stored_type(self.element)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        """A generic struct can be passed to a function that does not care what it holds."""
        return Conversion.safe if other == Pointer(self.struct) else None

    def method(self, name: str) -> Any:
        if not hasattr(self.struct, name):
            raise errors.TypingError(f"{self} has no {name}")
        return getattr(self.struct, name)

    @property
    def item_method(self) -> str:
        """What iteration calls with a position: a mapping's `_visited`, or else `__getitem__`."""
        return "_visited" if hasattr(self.struct, "_visited") else "__getitem__"


class Walker(types.SimpleIteratorType):  # type: ignore[misc]
    """The iterator over a struct: the struct and a position."""

    def __init__(self, source: Pointer) -> None:
        self.source = source
        item = resolve(source.method(source.item_method), source, types.int64).result
        super().__init__(f"iterator({source}, {id(source.struct)})", item)


register_default(Pointer)(models.OpaqueModel)
imputils.lower_cast(Pointer, Pointer)(lambda context, builder, given, wanted, value: value)
_typeof_other_class = typeof_impl.dispatch(type)


@typeof_impl.register(type)  # type: ignore[untyped-decorator]
def _typeof_class(value: type, context: Any) -> Any:
    """A `Struct` class can be passed to a function, which is then compiled for that class."""
    return types.TypeRef(Pointer(value)) if is_struct(value) else _typeof_other_class(value, context)


typeof_impl.register(Struct)(lambda value, context: None if isinstance(value, Vector) else Pointer(type(value)))


@imputils.lower_constant(Pointer)  # type: ignore[untyped-decorator]
def _constant(context: Any, builder: Any, pointer: Pointer, value: Struct) -> Any:
    """A struct that is a global is a symbol, which gets its address when the code is loaded."""
    name = constant_symbol([id(one) for one in fingerprint(current_entry()).constants].index(id(value)))
    symbol = builder.module.globals.get(name) or ir.GlobalVariable(builder.module, ir.ArrayType(BYTE, 0), name)
    return builder.bitcast(symbol, BYTE.as_pointer())


@register_default(Walker)
class _WalkerModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, walker: Walker) -> None:
        fields = [("source", walker.source), ("position", types.EphemeralPointer(types.int64))]
        super().__init__(manager, walker, fields)


def _stored_type(kind: Any) -> Any:
    return from_dtype(np.dtype(kind))


def type_of(kind: Any) -> Any:
    """The type that compiled code sees for a field, an element or an argument."""
    if kind is None:
        return types.none
    if isinstance(kind, VectorOf):
        return Pointer(Vector, kind.element)
    if is_struct(kind):
        return Pointer(kind)
    return types.int64 if isinstance(_stored_type(kind), types.Integer) else _stored_type(kind)


def tagged(instruction: Any, name: str) -> Any:
    module = instruction.module
    node = module.add_metadata([name, module.add_metadata(["l2s"]), WORD(0)])
    instruction.set_metadata("tbaa", module.add_metadata([node, node, WORD(0)]))
    return instruction


def _load(context: Any, builder: Any, address: Any, kind: Any, tag: str) -> Any:
    stored = type_of(kind) if is_struct(kind) else _stored_type(kind)
    model = context.data_model_manager[stored]
    value = tagged(builder.load(builder.bitcast(address, model.get_data_type().as_pointer())), tag)
    return context.cast(builder, model.from_data(builder, value), stored, type_of(kind))


def _store(context: Any, builder: Any, address: Any, kind: Any, tag: str, value: Any, given: Any) -> None:
    stored = type_of(kind) if is_struct(kind) else _stored_type(kind)
    data = context.data_model_manager[stored].as_data(builder, context.cast(builder, value, given, stored))
    tagged(builder.store(data, builder.bitcast(address, data.type.as_pointer())), tag)


def _field(builder: Any, pointer: Pointer, value: Any, name: str) -> tuple[Any, Any, str]:
    """A field's address, kind and tag."""
    address = builder.gep(value, [WORD(getattr(pointer.struct._layout, name).offset)], inbounds=True)
    owner = pointer if pointer.struct is Vector else pointer.struct.__name__  # Others can be seen with no element.
    return address, pointer.struct._kinds[name], f"{owner}.{name}"


@templates.infer_getattr
class _Attributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = Pointer

    def generic_resolve(self, pointer: Pointer, name: str) -> Any:
        if name in pointer.struct._kinds:
            return type_of(pointer.struct._kinds[name])
        found = inspect.getattr_static(pointer.struct, name, None)
        if isinstance(found, property):
            return resolve(found.fget, pointer).result
        return Callee(found, pointer) if inspect.isfunction(found) else None


@imputils.lower_getattr_generic(Pointer)  # type: ignore[untyped-decorator]
def get(context: Any, builder: Any, pointer: Pointer, value: Any, name: str) -> Any:
    if name not in pointer.struct._kinds:
        found = inspect.getattr_static(pointer.struct, name)
        return call(context, builder, found.fget, (pointer,), [value]) if isinstance(found, property) else value
    address, kind, tag = _field(builder, pointer, value, name)
    return address if isinstance(kind, VectorOf) else _load(context, builder, address, kind, tag)


@imputils.lower_setattr_generic(Pointer)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    _store(context, builder, *_field(builder, signature.args[0], values[0], name), values[1], signature.args[1])


def _forward(operation: Any, method: str) -> None:
    """Have a built-in operation on a struct call its special method. A slice goes to `_sliced`."""

    def method_for(args: Any) -> Any:
        is_slice = operation is operator.getitem and isinstance(args[1], types.SliceType)
        return args[0].method("_sliced" if is_slice else method)

    @templates.infer_global(operation)
    class _Typing(templates.AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, kws: Any) -> Any:
            if not isinstance(args[0], Pointer):
                return None
            plain = [types.unliteral(argument) for argument in args]
            return typing.signature(resolve(method_for(args), *plain).result, *plain)

    @imputils.lower_builtin(operation, Pointer, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def _lowering(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call(context, builder, method_for(signature.args), signature.args, values)


_forward(len, "__len__")
_forward(operator.getitem, "__getitem__")
_forward(operator.setitem, "__setitem__")
_forward(operator.contains, "__contains__")


@imputils.lower_builtin("getiter", Pointer)  # type: ignore[untyped-decorator]
def _start_walk(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    walker = context.make_helper(builder, signature.return_type)
    walker.source, walker.position = values[0], cgutils.alloca_once_value(builder, WORD(-1))
    return walker._getvalue()


@imputils.lower_builtin("iternext", Walker)  # type: ignore[untyped-decorator]
@imputils.iternext_impl(imputils.RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _walk(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    source, walker = signature.args[0].source, context.make_helper(builder, signature.args[0], values[0])

    def ask(method: str, position: Any) -> Any:
        return call(context, builder, source.method(method), (source, types.int64), [walker.source, position])

    position = ask("following", builder.load(walker.position))
    builder.store(position, walker.position)
    found = builder.icmp_signed(">=", position, WORD(0))
    result.set_valid(found)
    with builder.if_then(found, likely=True):
        result.yield_(ask(source.item_method, position))


def element_address(context: Any, builder: Any, signature: Any, values: Any, checked: bool = True) -> Any:
    """Where an element stands, for a call that starts (vector, index)."""
    vector = signature.args[0]
    if not isinstance(signature.args[1], types.Integer):
        raise errors.TypingError(f"the index of a {vector} is a whole number")
    index = context.cast(builder, values[1], signature.args[1], types.int64)
    if context.enable_boundscheck and checked:
        size = get(context, builder, vector, values[0], "size")
        with builder.if_then(builder.icmp_unsigned(">=", index, size), likely=False):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
    address, _, tag = _field(builder, vector, values[0], "data")
    data = tagged(builder.load(builder.bitcast(address, BYTE.as_pointer().as_pointer())), tag)
    size = ctypes.sizeof(vector.element._layout if is_struct(vector.element) else vector.element)
    items = builder.bitcast(data, ir.ArrayType(BYTE, size).as_pointer())
    return builder.bitcast(builder.gep(items, [index], inbounds=checked), BYTE.as_pointer())


@implements(Vector.__getitem__)
def _get_item(vector: Pointer, index: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, kind = element_address(context, builder, signature, values), vector.element
        return address if is_struct(kind) else _load(context, builder, address, kind, kind.__name__)

    return type_of(vector.element), emit


@implements(Vector.__setitem__)
def _set_item(vector: Pointer, index: Any, given: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, kind = element_address(context, builder, signature, values), vector.element
        if is_struct(kind):
            for name in kind._kinds:
                value = get(context, builder, given, values[2], name)
                _store(
                    context,
                    builder,
                    *_field(builder, given, address, name),
                    value,
                    type_of(kind._kinds[name]),
                )
        else:
            _store(context, builder, address, kind, kind.__name__, values[2], given)
        return context.get_dummy_value()

    return types.none, emit


@implements(Vector.erase)
def _erase(vector: Pointer, index: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, kind = element_address(context, builder, signature, values), vector.element
        places = [(address, kind, kind.__name__)]
        if is_struct(kind):
            places = [_field(builder, Pointer(kind), address, name) for name in kind._kinds]
        for place in places:
            _store(context, builder, *place, context.get_constant_null(type_of(place[1])), type_of(place[1]))
        return context.get_dummy_value()

    return types.none, emit


def make_array(context: Any, builder: Any, array_type: Any, address: Any, size: Any) -> Any:
    """An array over memory that something else owns."""
    array = context.make_array(array_type)(context, builder)
    item = WORD(context.get_abi_sizeof(context.get_data_type(array_type.dtype)))
    data = builder.bitcast(address, array.data.type)
    context.populate_array(array, data=data, shape=[size], strides=[item], itemsize=item, meminfo=None)
    return array._getvalue()


@implements(Vector.array)
def _array(vector: Pointer) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data, size = (get(context, builder, vector, values[0], name) for name in ("data", "size"))
        return make_array(context, builder, signature.return_type, builder.inttoptr(data, BYTE.as_pointer()), size)

    return types.Array(_stored_type(vector.element), 1, "C"), emit


@implements(Vector.enlarge)
def _enlarge(vector: Pointer, capacity: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callback = cgutils.get_or_insert_function(builder.module, ir.FunctionType(BYTE, [WORD, WORD]), ENLARGE_SYMBOL)
        callback.attributes.add("cold")
        owner = get(context, builder, vector, values[0], "owner")
        done = builder.call(callback, [owner, context.cast(builder, values[1], capacity, types.int64)])
        with builder.if_then(builder.icmp_unsigned("==", done, BYTE(0)), likely=False):
            context.call_conv.return_user_exc(builder, MemoryError, ())
        return context.get_dummy_value()

    return types.none, emit
