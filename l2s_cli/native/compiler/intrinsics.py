"""The compiled forms of `native.primitives`, and of a call from one entry to another."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.cpython import unicode

from l2s_cli.native import primitives
from l2s_cli.native.compiler.calls import Target, Typed, call, call_function, implements, resolve
from l2s_cli.native.compiler.memory import BYTE, WORD, Pointer, element_address, make_array, type_of
from l2s_cli.native.declaration import RETURNED, Declaration
from l2s_cli.native.primitives import WINDOW

INT32 = ir.IntType(32)
SCAN = 16  # The bytes that `find` compares at once.


def splat(builder: Any, value: Any, count: int) -> Any:
    if count == 1:
        return value
    vector = ir.VectorType(value.type, count)
    first = builder.insert_element(vector(ir.Undefined), value, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, count)([0] * count))


@implements(Declaration)
def _call_entry(callee: Declaration) -> Target:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention, result, kinds = context.call_conv, signature.return_type, signature.args
        if callee.is_indirect:
            address, values, kinds = values[0], values[1:], kinds[1:]
            function = builder.inttoptr(address, convention.get_function_type(result, kinds).as_pointer())
        else:
            context.active_code_library.entries.append(callee)
            function = callee.name
        return call_function(context, builder, function, result, kinds, values)

    return Target(type_of(callee.result), emit, tuple(map(type_of, callee.arguments)))


@implements(primitives.attempt)
def _attempt(*given: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        passed = [
            cgutils.alloca_once(builder, WORD, size=16),
            cgutils.alloca_once(builder, WORD),
            *values[1:],
        ]
        declared = ir.FunctionType(INT32, [value.type for value in passed])
        status = builder.call(builder.inttoptr(values[0], declared.as_pointer()), passed)
        return builder.or_(*(builder.icmp_signed("==", status, INT32(code)) for code in RETURNED))

    return types.boolean, emit


@implements(primitives.prefetch)
def _prefetch(*given: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = element_address(context, builder, signature, values, checked=False)
        declared = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
        function = cgutils.get_or_insert_function(builder.module, declared, "llvm.prefetch.p0")
        builder.call(function, [address, INT32(0), INT32(2), INT32(1)])  # For reading, second level, data.
        return context.get_dummy_value()

    return types.none, emit


@implements(primitives.word_at)
def _word_at(*given: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = element_address(context, builder, signature, values)
        return builder.load(builder.bitcast(address, WORD.as_pointer()), align=1)

    return types.int64, emit


def _compare(context: Any, builder: Any, signature: Any, values: Any, size: int) -> Any:
    """For (text, at, stops): a bit for each of `size` bytes that is one of the stops."""
    address = element_address(context, builder, signature, values)
    window = builder.load(builder.bitcast(address, ir.VectorType(BYTE, size).as_pointer()), align=1)
    found = ir.IntType(size)(0)
    for stop in cgutils.unpack_tuple(builder, values[2], len(signature.args[2])):
        equal = builder.icmp_unsigned("==", window, splat(builder, builder.trunc(stop, BYTE), size))
        found = builder.or_(found, builder.bitcast(equal, found.type))
    return found


@implements(primitives.matches)
def _matches(*given: Any) -> Typed:
    return types.int64, lambda context, builder, signature, values: _compare(
        context, builder, signature, values, WINDOW
    )


@implements(primitives.lowest_bit)
def _lowest_bit(bits: Any) -> Typed:
    return types.int64, lambda context, builder, signature, values: builder.cttz(values[0], cgutils.true_bit)


@implements(primitives.find)
def _find(text: Any, at: Any, stops: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        position = cgutils.alloca_once_value(builder, values[1])
        scan, done = builder.append_basic_block(), builder.append_basic_block()
        builder.branch(scan)
        builder.position_at_end(scan)
        start = builder.load(position)
        found = _compare(context, builder, signature, [values[0], start, values[2]], SCAN)
        builder.store(builder.add(start, WORD(SCAN)), position)
        builder.cbranch(cgutils.is_null(builder, found), scan, done)
        builder.position_at_end(done)
        return builder.add(start, builder.cttz(builder.zext(found, WORD), cgutils.true_bit))

    return types.int64, emit


@implements(primitives.float_bits)
def _float_bits(given: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(context.cast(builder, values[0], given, types.float32), INT32), WORD)

    return types.int64, emit


@implements(primitives.members)
def _members(given: Any) -> Typed:
    if given in (types.none, types.Tuple(())):
        empty = types.Array(types.int64, 1, "C")
        return empty, lambda context, builder, *_: make_array(context, builder, empty, cgutils.voidptr_t(None), WORD(0))
    if isinstance(given, types.Number | types.Boolean):
        single = types.UniTuple(given, 1)
        return single, lambda context, builder, signature, values: context.make_tuple(builder, single, values)
    result = given
    if isinstance(given, types.Tuple):  # Mixed, as (0, 0.5) is.
        result = types.UniTuple(types.float64 if types.float64 in given.types else types.int64, len(given))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if context.enable_nrt:
            context.nrt.incref(builder, given, values[0])
        return context.cast(builder, values[0], given, result)

    return result, emit


@implements(primitives.array_at)
def _array_at(memory: Any, at: Any, size: Any, like: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = element_address(context, builder, signature, values, checked=False)
        length = context.cast(builder, values[2], size, types.int64)
        return make_array(context, builder, signature.return_type, address, length)

    return types.Array(like, 1, "C"), emit


@implements(primitives.size_of)
def _size_of(like: Any) -> Typed:
    if isinstance(like, types.TypeRef):
        size = primitives.record_bytes(like.instance_type.struct)
        return types.int64, lambda *_: WORD(size)
    return types.int64, lambda context, *_: WORD(context.get_abi_sizeof(context.get_data_type(like)))


@implements(primitives.holding)
def _holding(table: Pointer, kind: Any) -> Typed:
    return Pointer(table.struct, kind.instance_type.struct), lambda context, builder, signature, values: values[0]


@implements(primitives.record_at)
def _record_at(memory: Any, index: Any, table: Pointer) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        at = builder.mul(values[1], WORD(primitives.record_bytes(table.element)))
        return element_address(context, builder, signature, [values[0], at], checked=False)

    if index != types.int64:
        raise errors.TypingError("the index of a record is a whole number")
    return Pointer(table.element), emit


@implements(primitives.copy_bytes)
def _copy_bytes(*given: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target, source = (element_address(context, builder, signature, values[at:], checked=False) for at in (0, 2))
        cgutils.raw_memmove(builder, target, source, values[4], 1)
        return context.get_dummy_value()

    return types.none, emit


def make_string(context: Any, builder: Any, address: Any, length: Any, top: Any) -> Any:
    """A string over memory that something else owns. `top` is its largest code point."""

    def below(limit: int, then: int, otherwise: Any) -> Any:
        return builder.select(builder.icmp_signed("<", top, WORD(limit)), INT32(then), otherwise)

    string = cgutils.create_struct_proxy(types.unicode_type)(context, builder)
    string.data, string.length, string.hash = address, length, WORD(-1)
    wider = below(1 << 16, unicode.PY_UNICODE_2BYTE_KIND, INT32(unicode.PY_UNICODE_4BYTE_KIND))
    string.kind = below(1 << 8, unicode.PY_UNICODE_1BYTE_KIND, wider)
    string.is_ascii = below(1 << 7, 1, INT32(0))
    return string._getvalue()


@implements(primitives.string_at)
def _string_at(*given: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = element_address(context, builder, signature, values, checked=False)
        return make_string(context, builder, address, values[2], values[3])

    return types.unicode_type, emit


@implements(primitives.code_point)
def _code_point(*given: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        point = cgutils.alloca_once(builder, WORD)
        string = cgutils.create_struct_proxy(types.unicode_type)(context, builder, value=values[0])
        for size in (1, 2, 4):  # A string's kind is the size of its characters.
            with builder.if_then(builder.icmp_signed("==", string.kind, INT32(size))):
                characters = builder.bitcast(string.data, ir.IntType(8 * size).as_pointer())
                builder.store(builder.zext(builder.load(builder.gep(characters, [values[1]])), WORD), point)
        return builder.load(point)

    return types.int64, emit


@implements(primitives.fold)
def _fold(parts: Any, state: Any, on_number: Any, on_string: Any) -> Typed:
    def check(part: Any) -> None:
        if isinstance(part, types.BaseTuple):
            for inner in part:
                check(inner)
        elif types.unliteral(part) == types.unicode_type:
            resolve(on_string.function, types.int64, types.unicode_type)
        elif isinstance(part, types.Integer | types.Boolean):
            resolve(on_number.function, types.int64, types.int64)
        else:
            raise errors.TypingError(f"a feature is named by strings and whole numbers, not by {part}")

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def absorb(state: Any, part: Any, value: Any) -> Any:
            if isinstance(part, types.BaseTuple):
                for inner in zip(part, cgutils.unpack_tuple(builder, value, len(part)), strict=True):
                    state = absorb(state, *inner)
                return state
            is_text = types.unliteral(part) == types.unicode_type
            step, plain = (on_string, types.unicode_type) if is_text else (on_number, types.int64)
            value = context.cast(builder, value, part, plain)
            return call(context, builder, step.function, (types.int64, plain), [state, value])

        return absorb(context.cast(builder, values[1], state, types.int64), parts, values[0])

    check(parts)
    return types.int64, emit
