"""Teach numba to call plain functions, primitives and entries.

Numba would optimise and emit each function together with all its callees, over and over. Here a function
is only lowered to LLVM IR; `build` links and optimises the lot once.
"""

import contextlib
import inspect
import itertools
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, compiler, cpu, errors, types, typing
from numba.core.datamodel import models, register_default
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.core.typing.typeof import typeof, typeof_impl

from l2s_cli.native.compiler.passes import KernelCompiler, TaskCompiler
from l2s_cli.native.declaration import Declaration
from l2s_cli.native.marks import checks_bounds

# An emitter writes the instructions of one call: (context, builder, signature, values) -> value.
Emitter = Callable[[Any, Any, Any, Any], Any]
Typed = tuple[Any, Emitter]

_primitives: dict[Any, Callable[..., Any]] = {}
_current = threading.local()
_GUESSES = (types.none, types.boolean, types.int64, types.float64, types.unicode_type)  # At a recursive result.
_MOST_NESTED = 8  # Calls of one function within itself, each on other types.
_serial_numbers = itertools.count()


def implements(function: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Register a primitive's compiled form: given argument types, it returns the result type and an emitter."""
    return lambda typer: _primitives.setdefault(function, typer)


class Lowered:
    """One function's unoptimised IR and what it needs. Numba fills it, taking it for a code library."""

    recorded_timings = None

    def __init__(self, name: str) -> None:
        self.name, self.codegen = name, cpu_target.target_context.codegen()
        self.modules: list[Any] = []
        self.libraries: list[Any] = []  # Numba's own implementations, as of `min` or a list.
        self.callees: list[Lowered] = []
        self.entries: list[Declaration] = []
        self._reload_init: set[Any] = set()

    def create_ir_module(self, name: str) -> Any:
        return self.codegen._create_empty_module(name)

    def add_ir_module(self, module: Any) -> None:
        # Numba promises LLVM that signed products never overflow, but hashes rely on their wrapping.
        for function in module.functions:
            for instruction in (one for block in function.blocks for one in block.instructions if one.opname == "mul"):
                instruction.flags.clear()
        self.modules.append(llvm.parse_assembly(cgutils.normalize_ir_text(str(module))))

    def add_linking_library(self, library: Any) -> None:
        self.libraries.append(library)


@dataclass(eq=False)
class Target:
    """A function as called with particular argument types."""

    result: Any
    emit: Emitter
    declared: tuple[Any, ...] = ()  # The types that an entry's arguments are converted to.

    def __post_init__(self) -> None:
        cpu_target.target_context.insert_func_defn([(self.emit, self, (types.VarArg(types.Any),))])


def _raise(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    with builder.if_then(cgutils.true_bit):
        context.call_conv.return_user_exc(builder, RuntimeError, ())
    return context.get_dummy_value()


# Our own kernels read no global that changes, so they are lowered once a process.
_kernel_targets: dict[Any, Target] = {}


@dataclass
class Unit:
    """The compilation of one entry."""

    entry: Declaration
    allocates: bool
    targets: dict[Any, Target] = field(default_factory=dict)
    underway: list[Any] = field(default_factory=list)

    @contextlib.contextmanager
    def active(self) -> Iterator["Unit"]:
        _current.unit = self
        try:
            yield self
        finally:
            _current.unit = None

    def lower(self, function: Any, arguments: tuple[Any, ...], result: Any = None) -> tuple[Any, Lowered]:
        trusted = hasattr(function, "is_kernel")
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt = self.allocates or (trusted and "ndarray" in str(function.__annotations__.get("return")).lower())
        flags.boundscheck = not trusted or checks_bounds()
        flags.error_model = "numpy" if trusted else "python"
        flags.forceinline = hasattr(function, "is_inline")
        flags.fastmath = cpu.FastMathOptions(False)
        if (function, arguments) in self.underway or [one for one, _ in self.underway].count(function) > _MOST_NESTED:
            raise errors.TypingError(f"{function.__name__} calls itself through another function, or on ever new types")
        self.underway.append((function, arguments))
        try:
            lowered = Lowered(function.__name__)
            contexts = cpu_target.typing_context, cpu_target.target_context
            pipeline = (KernelCompiler if trusted else TaskCompiler)(*contexts, lowered, arguments, result, flags, {})
            return pipeline.compile_extra(self.entry.compiled_form(function)), lowered
        except errors.UnsupportedBytecodeError as error:  # As this, it gains the places of the calls that led here.
            raise errors.TypingError(str(error)) from None
        finally:
            self.underway.pop()

    def target(self, function: Any, arguments: tuple[Any, ...]) -> Target:
        lasting = hasattr(function, "is_kernel") and function.__closure__ is None
        known = _kernel_targets if lasting and function.__module__.startswith("l2s_cli.") else self.targets
        key = function, arguments, self.allocates, checks_bounds()
        if key not in known:
            if function in _primitives:
                known[key] = Target(*_primitives[function](*arguments))
            elif hasattr(function, "is_interpreted"):
                known[key] = Target(types.none, _raise)
            elif isinstance(function, Declaration):
                known[key] = _primitives[Declaration](function)
            elif hasattr(function, "is_by_type"):
                known[key] = self.target(_chosen(function, arguments), arguments)
            elif hasattr(self.entry.compiled_form(function), "is_recursive"):
                known[key] = self._recursive_call(function, arguments, key)
            else:
                known[key] = _target_of(*self.lower(function, arguments))
        return known[key]

    def _recursive_call(self, function: Any, arguments: tuple[Any, ...], key: Any) -> Target:
        """Guess the type of the result, and keep the first guess under which the function returns that type."""
        guesses, earlier, failure = list(_GUESSES), dict(self.targets), None
        for guess in guesses:
            name = f"l2s_recursive_{next(_serial_numbers)}"
            self.targets[key] = Target(guess, _call_by_name(name))
            try:
                compiled, lowered = self.lower(function, arguments)
            except errors.NumbaError as error:
                failure = error if guess == types.int64 else failure
            else:
                result = compiled.signature.return_type
                if result == guess:
                    lowered.add_ir_module(_alias(lowered.create_ir_module(name), name, compiled.fndesc))
                    return _target_of(compiled, lowered)
                if result not in guesses and len(guesses) < 2 * len(_GUESSES):
                    guesses.append(result)
            self.targets.clear()
            self.targets.update(earlier)
            cpu_target.typing_context.callstack._fail_cache.clear()  # Numba remembers which calls failed.
        raise failure or errors.TypingError(f"{function.__name__} returns no one type")


def _target_of(compiled: Any, lowered: Lowered) -> Target:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        context.active_code_library.callees.append(lowered)
        return context.call_internal(builder, compiled.fndesc, signature, values)

    return Target(compiled.signature.return_type, emit)


def _chosen(chooser: Any, arguments: tuple[Any, ...]) -> Any:
    try:
        return chooser(*arguments)
    except TypeError as error:
        raise errors.TypingError(str(error)) from None


def call_function(context: Any, builder: Any, function: Any, result: Any, kinds: Any, values: Any) -> Any:
    """Emit a call of an LLVM function, or of one by its name, and pass on what it raises."""
    if isinstance(function, str):
        function = cgutils.get_or_insert_function(
            builder.module, context.call_conv.get_function_type(result, kinds), function
        )
    status, value = context.call_conv.call_function(builder, function, result, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return value


def _call_by_name(name: str) -> Emitter:
    return lambda context, builder, signature, values: call_function(
        context, builder, name, signature.return_type, signature.args, values
    )


def _alias(module: Any, name: str, description: Any) -> Any:
    """The module, with a function of this name that hands its arguments to the one described."""
    callee = cpu_target.target_context.declare_function(module, description)
    alias = ir.Function(module, callee.function_type, name)
    builder = ir.IRBuilder(alias.append_basic_block())
    builder.ret(builder.call(callee, alias.args))
    return module


def current_entry() -> Declaration:
    return _current.unit.entry  # type: ignore[no-any-return]


def resolve(function: Any, *arguments: Any) -> Target:
    """What a call of this function on these types comes to, in the unit being compiled."""
    return _current.unit.target(function, arguments)  # type: ignore[no-any-return]


def call(context: Any, builder: Any, function: Any, arguments: tuple[Any, ...], values: Any) -> Any:
    """Emit a call from within another emitter."""
    target = resolve(function, *arguments)
    return target.emit(context, builder, typing.signature(target.result, *arguments), values)


class Callee(types.Callable, types.Opaque):  # type: ignore[misc]
    """The type of a function, or of a method together with the struct that it was taken from."""

    def __init__(self, function: Any, receiver: Any = None) -> None:
        self.function, self.receiver = function, receiver
        super().__init__(getattr(function, "py_func", function).__name__)

    @property
    def key(self) -> Any:
        return self.function, self.receiver

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        bound = (self.receiver,) if self.receiver else ()
        function = getattr(self.function, "py_func", None) or current_entry().compiled_form(self.function)
        listed = list(inspect.signature(function).parameters.values())
        plain = [p.replace(kind=p.POSITIONAL_OR_KEYWORD) if p.kind is p.KEYWORD_ONLY else p for p in listed]
        parameters = inspect.Signature(plain[len(bound) :], __validate_parameters__=False)
        arguments = typing.fold_arguments(
            parameters,
            args,
            kws,
            lambda index, parameter, given: types.unliteral(given),
            lambda index, parameter, default: typeof(default),
            lambda index, parameter, given: types.StarArgTuple([types.unliteral(one) for one in given]),
        )
        target = resolve(self.function, *bound, *arguments)
        signature = typing.signature(target.result, *(target.declared or arguments), recvr=self.receiver)
        return signature.replace(pysig=parameters)

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, signature: Any) -> Target:
        return resolve(self.function, *signature.args)


register_default(Callee)(models.OpaqueModel)


@lower_constant(Callee)  # type: ignore[untyped-decorator]
def _constant(context: Any, builder: Any, callee: Callee, value: Any) -> Any:
    return context.get_dummy_value()


def _typeof(value: Any, context: Any) -> Any:
    """Functions unknown to numba become callable, but only while one of our units is compiling."""
    known_to_numba = value in cpu_target.typing_context._globals
    foreign = str(value.__module__).partition(".")[0] in ("numpy", "numba", *sys.stdlib_module_names)
    return Callee(value) if getattr(_current, "unit", None) and not (known_to_numba or foreign) else None


typeof_impl.register(FunctionType)(_typeof)
typeof_impl.register(Declaration)(_typeof)
