"""Machine code for an entry that the package does not carry: from the cache or the compiler, linked in memory."""

import contextlib
import functools
import sys
import weakref
import zlib
from typing import Any

import llvmlite.binding as llvm

from l2s_cli.native import cache, helpers
from l2s_cli.native.declaration import CALLBACKS, CompileError, Declaration
from l2s_cli.native.fingerprint import Fingerprint, constant_symbol, fingerprint
from l2s_cli.native.target import target_machine

_addresses: dict[str, int] = {}
# Code that reads structs as constants is linked for its own entry, and goes when that does.
_own_linkers: "weakref.WeakKeyDictionary[Declaration, Any]" = weakref.WeakKeyDictionary()


@functools.cache
def _announce() -> None:
    if cache.is_writable():
        message = f"l2s: compiling; later runs will find the code in {cache.folder()}"
        cache.prune()
    else:
        message = f"l2s: compiling, as every run must: {cache.folder()} cannot be written, so set L2S_CACHE_DIR"
    if sys.stderr is not None:
        with contextlib.suppress(OSError):
            print(message, file=sys.stderr, flush=True)


def _compile(entry: Declaration, symbol: str, refusal_key: str) -> cache.Compiled:
    from l2s_cli.native.compiler.build import build

    try:
        compiled = build(entry, symbol)
    except CompileError as error:
        cache.write(refusal_key, cache.Compiled(str(error).encode(errors="replace"), [], helpers=[]))
        raise
    if compiled.relocatable:
        cache.write(symbol, compiled)
    return compiled


def object_code(entry: Declaration, key: Fingerprint) -> cache.Compiled:
    """The entry's code, compiled unless the cache has it. A refusal is cached too, since finding it out is slow."""
    if compiled := cache.read(key.symbol):
        return compiled
    refusal_key = f"{key.symbol}_{zlib.crc32(repr(key.places).encode()):x}"  # Its reason names a file and a line.
    if refusal := cache.read(refusal_key):
        raise CompileError(refusal.code.decode())
    _announce()
    with cache.claim(key.symbol):
        return cache.read(key.symbol) or _compile(entry, key.symbol, refusal_key)


def _new_linker() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())


_shared_linker = functools.cache(_new_linker)


def _link(entry: Declaration, key: Fingerprint, linker: Any) -> int:
    compiled = object_code(entry, key)
    symbols = CALLBACKS | {name: key.callees[name].load() for name in compiled.imports}
    symbols |= {constant_symbol(place): struct.address for place, struct in enumerate(key.constants)}
    if all(name in helpers.addresses() for name in compiled.helpers):
        symbols |= {name: helpers.addresses()[name] for name in compiled.helpers}
    else:
        from l2s_cli.native.compiler.build import start_runtime

        start_runtime()
    for name, address in symbols.items():
        llvm.add_symbol(name, address)
    linker.add_object_file(llvm.ObjectFileRef.from_data(compiled.code))
    linker.finalize_object()
    return int(linker.get_function_address(key.symbol))


def load(entry: Declaration) -> int:
    """The address of the entry's machine code."""
    key = fingerprint(entry)
    if key.constants:
        linker = _new_linker()
        _own_linkers[entry] = linker, key.constants
        return _link(entry, key, linker)
    if key.symbol not in _addresses:
        _addresses[key.symbol] = _link(entry, key, _shared_linker())
    return _addresses[key.symbol]
