"""Machine code for an entry that the package does not carry: from the cache or the compiler, linked in memory."""

import contextlib
import functools
import sys
import zlib
from typing import Any

import llvmlite.binding as llvm

from l2s_cli.native import cache
from l2s_cli.native.declaration import CALLBACKS, CompileError, Declaration
from l2s_cli.native.fingerprint import Fingerprint, fingerprint
from l2s_cli.native.target import target_machine

_addresses: dict[str, int] = {}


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
        cache.write(refusal_key, cache.Compiled(str(error).encode(errors="replace"), [], needs_numba=False))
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


@functools.cache
def _linker() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())


def load(entry: Declaration) -> int:
    """The address of the entry's machine code."""
    key = fingerprint(entry)
    if key.symbol not in _addresses:
        compiled = object_code(entry, key)
        if compiled.needs_numba:
            from l2s_cli.native.compiler.build import start_runtime

            start_runtime()
        for name, address in (CALLBACKS | {name: key.callees[name].load() for name in compiled.imports}).items():
            llvm.add_symbol(name, address)
        _linker().add_object_file(llvm.ObjectFileRef.from_data(compiled.code))
        _linker().finalize_object()
        _addresses[key.symbol] = int(_linker().get_function_address(key.symbol))
    return _addresses[key.symbol]
