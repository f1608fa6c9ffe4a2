"""Records and growable arrays that Python and compiled code share by pointer.

A `Struct` declares its fields by annotation: a number, a `Vector`, or another `Struct` (held by
reference). Its methods and properties run on both sides. In compiled code every integer reads as an int64.
"""

import ctypes
import functools
import inspect
import operator
import weakref
from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, Self, TypeVar, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike, NDArray

from l2s_cli.native.marks import inline, primitive
from l2s_cli.native.room import AMPLE, affordable

Byte = Annotated[int, ctypes.c_uint8]
Int32 = Annotated[int, ctypes.c_int32]
UInt32 = Annotated[int, ctypes.c_uint32]
Float32 = Annotated[float, ctypes.c_float]

# A vector's storage starts on a cache line and has one to spare at its end, so that lanes may overrun.
CACHE_LINE = 64
_ROOMY = (1 << 20, 1 << 27)  # The sizes in bytes between which a vector grows eightfold, not twofold.

T = TypeVar("T")
_PLAIN = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}
_by_address: "weakref.WeakValueDictionary[int, Struct]" = weakref.WeakValueDictionary()


class VectorOf(NamedTuple):
    element: Any


def kind_of(annotation: Any) -> Any:
    """What an annotation stands for: a ctypes number, a `Struct` class or a `VectorOf` one of these."""
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[1]
    if is_struct(get_origin(annotation)):
        return VectorOf(kind_of(get_args(annotation)[0]))
    return _PLAIN.get(annotation, annotation)


def is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)


def _number_field(name: str) -> property:
    return property(operator.attrgetter(f"_memory.{name}"), lambda self, value: setattr(self._memory, name, value))


def _reference_field(name: str) -> property:
    def assign(self: "Struct", target: "Struct") -> None:
        self._kept[self._place, name] = target
        setattr(self._memory, name, target.address)

    return property(lambda self: _by_address[getattr(self._memory, name)], assign)


class Struct:
    """A record with named, typed fields, all zero until set. Iterable if it has a length and items."""

    _kinds: ClassVar[dict[str, Any]] = {}
    _layout: ClassVar[Any]
    _memory: Any
    _kept: dict[tuple[int, str], "Struct"]  # Keeps alive what the fields refer to.
    _place = 0

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        declared = {name: kind for name, kind in inspect.get_annotations(cls).items() if name[0] != "_"}
        cls._kinds = cls._kinds | {name: kind_of(annotation) for name, annotation in declared.items()}
        fields = []
        for name, kind in cls._kinds.items():
            if isinstance(kind, VectorOf):
                fields.append((name, Vector._layout))
            else:
                fields.append((name, ctypes.c_void_p if is_struct(kind) else kind))
                setattr(cls, name, _reference_field(name) if is_struct(kind) else _number_field(name))
        cls._layout = type(cls.__name__, (ctypes.Structure,), {"_fields_": fields})

    def __init__(self, **values: Any) -> None:
        self._memory, self._kept = self._layout(), {}
        _by_address[self.address] = self
        for name, kind in self._kinds.items():
            if isinstance(kind, VectorOf):
                self.__dict__[name] = Vector(kind.element, getattr(self._memory, name))
        self.set(**values)

    def set(self, **values: Any) -> Self:
        """Assign several fields, a vector from anything array-like. Python only."""
        for name, value in values.items():
            if isinstance(self._kinds[name], VectorOf):
                getattr(self, name).assign(value)
            else:
                setattr(self, name, value)
        return self

    def vectors(self) -> dict[str, "Vector[Any]"]:
        """The vector fields by name. Python only."""
        return {name: self.__dict__[name] for name, kind in self._kinds.items() if isinstance(kind, VectorOf)}

    @functools.cached_property
    def address(self) -> int:
        return ctypes.addressof(self._memory)

    @functools.cached_property
    def _as_parameter_(self) -> Any:
        """What ctypes passes to an entry."""
        return ctypes.byref(self._memory)

    @inline
    def following(self: Any, position: int) -> int:
        """The position that iteration visits after this one (-1 at the start), or -1 at the end."""
        return position + 1 if position + 1 < len(self) else -1

    def __iter__(self: Any) -> Iterator[Any]:
        position = self.following(-1)
        while position >= 0:
            yield self[position]
            position = self.following(position)


_NOTHING = np.zeros(CACHE_LINE, np.uint8)
_NOWHERE = _NOTHING.ctypes.data


@functools.cache
def _no_elements(element: Any) -> NDArray[Any]:
    return np.frombuffer(_NOTHING, element._layout if is_struct(element) else element, count=0)


class Vector(Struct, Generic[T]):
    """A growable array of numbers, or of structs that hold no vector.

    Growth moves the storage: a struct element or a view taken earlier must not be used after it.
    Negative indices do not wrap.
    """

    data: int
    size: int
    capacity: int
    owner: int  # This Python object, for compiled code to hand to `enlarge`.

    def __init__(self, element: Any, memory: Any = None) -> None:
        self._memory, self._kept = memory or self._layout(), {}
        self._element = kind_of(element)
        self._storage: NDArray[Any] = _no_elements(self._element)
        self._memory.data, self._memory.owner = _NOWHERE, id(self)

    @primitive
    def __getitem__(self, index: int) -> T:
        if not 0 <= index < self._memory.size:
            raise IndexError("index is out of bounds")
        if not is_struct(self._element):
            return self._storage.item(index)  # type: ignore[no-any-return]
        item = object.__new__(self._element)
        item._memory = item._layout.from_buffer(self._storage, index * self._storage.itemsize)
        item._kept, item._place = self._kept, index
        return item  # type: ignore[no-any-return]

    @primitive
    def __setitem__(self, index: int, value: T) -> None:
        self.array()[index] = value

    @primitive
    def erase(self, index: int) -> None:
        """Set an element, or each of its fields, to zero."""
        self._storage[index] = 0

    @primitive
    def array(self) -> NDArray[Any]:
        """The elements as an array that shares their memory. Of structs, in Python only."""
        return self._storage[: self._memory.size]

    @primitive
    def enlarge(self, capacity: int) -> None:
        """Move to storage for this many elements at least. Python owns all memory, so kernels call back here."""
        self._move(capacity, np.zeros)

    def reserve(self, capacity: int) -> None:
        """Make room that is about to be filled, and so need not be cleared. Python only."""
        if capacity > self.capacity:
            self._move(capacity, np.empty)

    def _move(self, capacity: int, allocate: Callable[..., NDArray[np.uint8]]) -> None:
        # Pages cost nothing until they are touched, but a move touches them all again: so move rarely.
        factor = 8 if _ROOMY[0] <= self.capacity * self._storage.itemsize < _ROOMY[1] else 2
        wanted, capacity = capacity, max(capacity, factor * self.capacity, 16)
        if capacity * self._storage.itemsize > AMPLE:
            capacity = affordable(self.size, wanted, capacity, self._storage.itemsize)
        size = capacity * self._storage.itemsize
        raw = allocate(size + 2 * CACHE_LINE, np.uint8)
        address = raw.ctypes.data
        skip = -address % CACHE_LINE
        used = self.array().view(np.uint8)
        raw[skip : skip + len(used)] = used
        self._storage = raw[skip : skip + size].view(self._storage.dtype)
        self.data, self.capacity = address + skip, capacity

    @inline
    def __len__(self) -> int:
        return self.size

    @inline
    def resize(self, size: int) -> None:
        """Change the length. Elements gained hold anything until they are set."""
        if size > self.capacity:
            self.enlarge(size)
        self.size = size

    @inline
    def push(self, value: T) -> None:
        self.resize(self.size + 1)
        self[self.size - 1] = value

    @inline
    def add(self) -> T:
        """Append a zeroed struct and return it."""
        self.resize(self.size + 1)
        self.erase(self.size - 1)
        return self[self.size - 1]

    @inline
    def zeros(self, size: int) -> None:
        """Become this many zeros."""
        self.resize(size)
        for index in range(size):
            self.erase(index)

    def renew(self, size: int) -> None:
        """Become this many zeros in new storage, whose pages cost nothing until they are touched. Python only."""
        self.size = self.capacity = 0
        self.resize(size)

    def tobytes(self) -> bytes:
        """A copy of the elements. Python only."""
        return self._storage[: self._memory.size].tobytes()

    def borrow(self, values: ArrayLike) -> None:
        """Share the values' memory if they are of the right type. Python only.

        Lanes must not run past its end, unless it is another vector's.
        """
        self._storage = np.ascontiguousarray(values, self._storage.dtype).ravel()
        self.data, self.size, self.capacity = self._storage.ctypes.data, len(self._storage), len(self._storage)

    def assign(self, values: ArrayLike) -> None:
        """Become a copy of the values. Python only."""
        array = np.asarray(values, self._storage.dtype).ravel()
        self.size = 0
        self.reserve(len(array))
        self.size = len(array)
        self.array().view(np.uint8)[:] = array.view(np.uint8)
