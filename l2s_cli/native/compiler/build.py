"""From an entry to object code: lower, link, optimise for this processor, emit."""

import contextlib
import gc
import re
import warnings
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
from numba.core import config, errors
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

import l2s_cli.native.compiler.packed
import l2s_cli.native.compiler.simd  # noqa: F401 (registers the primitives)
from l2s_cli.native.cache import Compiled
from l2s_cli.native.compiler.calls import Lowered, Unit
from l2s_cli.native.compiler.memory import type_of
from l2s_cli.native.declaration import CompileError, Declaration
from l2s_cli.native.target import target_machine

_RUNTIME = ("NRT_", "numba_", "_numba_", "Py", "_Py", "_nrt")
_FREE = "NRT_MemInfo_call_dtor"


@contextlib.contextmanager
def _compiling() -> Iterator[None]:
    """Hold numba's lock, collect no garbage, and overrule its debugging switches, which are meant for other code."""
    with global_compiler_lock:
        config.reload_config()
        switches, was_collecting = (config.DISABLE_JIT, config.BOUNDSCHECK), gc.isenabled()
        config.DISABLE_JIT, config.BOUNDSCHECK = False, None
        gc.disable()
        try:
            yield
        finally:
            config.DISABLE_JIT, config.BOUNDSCHECK = switches
            if was_collecting:
                gc.enable()


def start_runtime() -> None:
    """Make numba's helper symbols and its allocator available to loaded code."""
    with _compiling():
        cpu_target.typing_context.refresh()
        cpu_target.target_context.refresh()
        rtsys.initialize(cpu_target.target_context)


def _lower(entry: Declaration, allocates: bool) -> tuple[Any, Lowered]:
    result = type_of(entry.result) if entry.result else None
    with Unit(entry, allocates).active() as unit, warnings.catch_warnings():
        warnings.simplefilter("ignore", errors.NumbaWarning)
        return unit.lower(entry.py_func, tuple(map(type_of, entry.arguments)), result)


def _reason(error: Exception) -> str:
    """The innermost cause and the innermost place in the user's own code, from numba's page of explanation."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    lines = [line.strip() for line in text.splitlines()]
    cause = next((line for line in lines if line and not line.startswith("Failed in")), type(error).__name__)
    if signature := re.search(r"^ *>>> (.*)", text, re.MULTILINE):
        cause += f" {signature[1]}"
    named = re.findall(r"Raised from (.*) \((\d+)\)", text) + re.findall(r'File "(.*)", line (\d+)', text)
    places = [place for place in named if not re.search("l2s_cli|site-packages|^<string>", place[0])]
    return ":".join(places[0]) + f": {cause}" if places else cause


def _lower_somehow(entry: Declaration) -> tuple[Any, Lowered]:
    """Do without numba's allocator if possible, since loading code that uses it means importing numba."""
    if hasattr(entry.py_func, "is_kernel"):
        return _lower(entry, allocates=False)
    try:
        return _lower(entry, allocates=False)
    except Exception:
        try:
            compiled, lowered = _lower(entry, allocates=True)
        except Exception as error:
            raise CompileError(_reason(error)) from error
    lowered.libraries.append(rtsys.library)
    return compiled, lowered


def _reachable(root: Lowered) -> list[Lowered]:
    found = [root]
    for lowered in found:
        found += [callee for callee in dict.fromkeys(lowered.callees) if callee not in found]
    return found


def _link(parts: list[Lowered], name: str, symbol: str) -> Any:
    module = parts[0].modules[0].clone()
    libraries = dict.fromkeys(library for part in parts for library in part.libraries)
    ours = [other for part in parts for other in part.modules][1:]
    for other in ours + [library._get_module_for_linking() for library in libraries]:
        module.link_in(other, preserve=True)
    module.get_function(name).name = symbol
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != symbol:
            value.linkage = "internal"
    return module


def build(entry: Declaration, symbol: str, for_library: bool = False) -> Compiled:
    with _compiling():
        start_runtime()
        compiled, lowered = _lower_somehow(entry)
        parts = _reachable(lowered)
        module = _link(parts, compiled.fndesc.mangled_name, symbol)
        relocatable = not any(value.name.startswith("numba.dynamic") for value in module.global_variables)
        machine = target_machine(for_library)
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
        passes.getModulePassManager().run(module, passes)
        undefined = [v.name for v in (*module.functions, *module.global_variables) if v.is_declaration]
        called = {callee.name for part in parts for callee in part.entries}
        runtime = [name for name in undefined if name.startswith(_RUNTIME)]
        if runtime == [_FREE]:  # Numba's own helpers count references, but here nothing is ever allocated.
            module.link_in(llvm.parse_assembly(f"define void @{runtime.pop()}(ptr %memory) {{ ret void }}"))
            module.get_function(_FREE).linkage = "internal"
        return Compiled(machine.emit_object(module), sorted(called), runtime, relocatable)
