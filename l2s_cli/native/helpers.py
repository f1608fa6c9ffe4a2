"""The C functions that numba's code calls to allocate, or to look up a character, loaded without numba itself."""

import ctypes
import functools
import importlib.machinery
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

# Numba's names for the words of CPython's `_Py_HashSecret`, with which it hashes strings.
_SECRETS = ("siphash_k0", "siphash_k1", "djbx33a_suffix")


def _extension(name: str) -> ModuleType:
    """One of numba's C modules. Importing it by name would import its packages, which takes most of a second."""
    if name in sys.modules:
        return sys.modules[name]
    package = importlib.util.find_spec("numba")
    assert package is not None
    folder = Path(str(package.origin)).parent.joinpath(*name.split(".")[1:-1])
    spec = importlib.machinery.PathFinder.find_spec(name, [str(folder)])
    assert spec is not None
    module = importlib.util.module_from_spec(spec)
    sys.modules.pop(name, None)  # So that a later import makes it an attribute of its package.
    return module


@functools.cache
def addresses() -> dict[str, int]:
    """By the names that compiled code uses."""
    memory, others = _extension("numba.core.runtime._nrt_python"), _extension("numba._helperlib")
    memory.memsys_use_cpython_allocator()
    found = {name if name.startswith("_") else f"NRT_{name}": address for name, address in memory.c_helpers.items()}
    found |= {f"numba_{name}": address for name, address in others.c_helpers.items()}
    secret = ctypes.addressof(ctypes.c_uint64.in_dll(ctypes.pythonapi, "_Py_HashSecret"))
    found |= {f"_numba_hashsecret_{name}": secret + 8 * place for place, name in enumerate(_SECRETS)}
    set_error = ctypes.cast(ctypes.pythonapi.PyErr_SetString, ctypes.c_void_p).value or 0
    return found | {"PyErr_SetString": set_error, "PyExc_RuntimeError": id(RuntimeError)}
