"""Built-in operations that numba lacks, or does otherwise than Python."""

from typing import Any

import numpy as np

from l2s_cli.native import inline, kernel
from l2s_cli.native.marks import by_type
from l2s_cli.native.primitives import code_point

_MOST_DIGITS = 18


@kernel
def _parsed(value: str) -> int:
    """The interpreter gets the rarer spellings, such as 1_000, and the errors."""
    text, number = value.strip(" \t\n\r"), 0
    first = 1 if text.startswith(("-", "+")) else 0
    if not 0 < len(text) - first <= _MOST_DIGITS:
        raise ValueError("the text is not a plain whole number")
    for index in range(first, len(text)):
        digit = code_point(text, index) - 48
        if not 0 <= digit <= 9:
            raise ValueError("the text is not a plain whole number")
        number = 10 * number + digit
    return -number if text.startswith("-") else number


@by_type
def int_of(value: Any) -> Any:
    """`int(value)`. Numba's reads no text, and leaves a small type as it is."""
    from numba import types

    if value == types.unicode_type:
        return _parsed
    if isinstance(value, types.Integer | types.Boolean) and value != types.uint64:
        return lambda value: np.int64(value)
    return lambda value: int(value)


@by_type
def float_of(value: Any) -> Any:
    """`float(value)`. Numba's leaves a float32 as it is."""
    from numba import types

    if not isinstance(value, types.Number | types.Boolean):
        raise TypeError("compiled code cannot make a float of that; token.column_number reads a number")
    return lambda value: np.float64(value)


@kernel
def is_ascii(text: str) -> bool:
    """Numba's answers for the string that this one was cut from."""
    top = 0
    for index in range(len(text)):
        top = max(top, code_point(text, index))
    return top < 128


@inline
def _itself(value: Any) -> Any:
    return value


def _converter(kind: Any) -> Any:
    """A function that gives its argument another of numba's types."""
    from numba import extending

    @extending.intrinsic  # type: ignore[untyped-decorator]
    def convert(_: Any, given: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            value = context.cast(builder, values[0], given, kind)
            if context.enable_nrt:
                context.nrt.incref(builder, kind, value)
            return value

        return kind(given), emit

    return lambda value: convert(value)


@by_type
def present(value: Any) -> Any:
    """A value that might have been None, and is known not to be."""
    from numba import types

    return _converter(value.type) if isinstance(value, types.Optional) else _itself


@by_type
def read_only(value: Any) -> Any:
    """An array that compiled code may not write to, since threads share it."""
    return _converter(value.copy(readonly=True))


@inline
def text_or(text: str | None, other: str) -> str:
    """`text or other`."""
    if text is None:
        return other
    return present(text) if len(present(text)) else other


@by_type
def no_items(like: Any) -> Any:
    """An empty list for items like this one, of the kind that numba can keep in a dictionary."""
    from numba import typed

    item = like
    return lambda like: typed.List.empty_list(item)


@by_type
def list_under(lists: Any, name: Any) -> Any:
    """`lists[name]` for a `defaultdict(list)`."""
    from numba import typed

    item = lists.value_type.item_type

    def found(lists: Any, name: Any) -> Any:
        if name not in lists:
            lists[name] = typed.List.empty_list(item)
        return lists[name]

    return found


@by_type
def item_or(table: Any, name: Any, default: Any) -> Any:
    """`table.get(name, default)`. For a dictionary of its own, numba takes the result to be possibly None."""
    from numba import types

    if isinstance(table, types.DictType):
        return lambda table, name, default: table[name] if name in table else default  # noqa: SIM401
    return lambda table, name, default: table.get(name, default)


@by_type
def listed(items: Any) -> Any:
    """The items as numba's own functions, such as `sorted`, can take them. Those cannot go through a struct."""
    return (lambda items: [item for item in items]) if hasattr(items, "struct") else _itself  # noqa: C416
