"""The shared library in which an installed package carries its machine code. `l2s_cli.precompile` builds it.

The library's name holds a checksum of the package's files, so after any edit there is no library to be found.
It depends on no other library: it calls `memcpy`, `exp` and the like through a table that is filled on loading.
"""

import ctypes
import functools
import os
import zlib
from pathlib import Path

from l2s_cli.native.declaration import CALLBACKS
from l2s_cli.native.target import runs_portable_code

FOLDER = Path(__file__).parent
PATTERN = "kernels.*.so"  # With a second dot, Python does not take it for a module.
IMPORT_NAMES, IMPORT_TABLE = "l2s_import_names", "l2s_import_table"


def _checksum(folder: str, checksum: int = 0) -> int:
    for item in sorted(os.scandir(folder), key=lambda item: item.name):
        if item.name.endswith(".py"):
            file = os.open(item, os.O_RDONLY)  # Every run reads hundreds, and file objects are slower.
            checksum = zlib.crc32(item.name.encode() + os.read(file, os.fstat(file).st_size), checksum)
            os.close(file)
        elif item.name != "__pycache__" and item.is_dir():
            checksum = _checksum(item.path, checksum)
    return checksum


def path() -> Path:
    """Where the library for the source as it now stands would be."""
    return FOLDER / PATTERN.replace("*", f"{_checksum(str(FOLDER.parent)):08x}")


def _fill_imports(library: ctypes.CDLL) -> None:
    names = (ctypes.c_char_p.in_dll(library, IMPORT_NAMES).value or b"").decode().split()
    table = (ctypes.c_void_p * len(names)).in_dll(library, IMPORT_TABLE)
    process = ctypes.CDLL(None)
    for index, name in enumerate(names):
        table[index] = CALLBACKS.get(name) or ctypes.cast(process[name], ctypes.c_void_p).value


@functools.cache
def _library() -> ctypes.CDLL | None:
    if not (any(FOLDER.glob(PATTERN)) and runs_portable_code()):
        return None
    try:
        library = ctypes.CDLL(str(path()))
        _fill_imports(library)
    except (OSError, AttributeError):  # The source has been edited, or this system's C library lacks a function.
        return None
    return library


def address(name: str) -> int | None:
    """Where the entry of this name starts, if the package carries code for it that this processor can run."""
    function = getattr(_library(), name, None)
    return ctypes.cast(function, ctypes.c_void_p).value if function else None
