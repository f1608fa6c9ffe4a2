"""The processor that code is compiled for: x86-64-v3 where that runs, so that the code can move to other machines."""

import functools
from typing import Any

from l2s_cli import system

PORTABLE = "x86-64-v3"
_PORTABLE_FLAGS = {
    *("cx16", "lahf_lm", "popcnt", "pni", "sse4_1", "sse4_2", "ssse3"),
    *("avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe", "xsave"),
}


def runs_portable_code() -> bool:
    return system.processor_flags() >= _PORTABLE_FLAGS


@functools.cache
def processor() -> tuple[str, str]:
    """LLVM's name for the processor, and for its extensions."""
    if runs_portable_code():
        return PORTABLE, ""
    import llvmlite.binding as llvm

    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # On some systems LLVM cannot list them, and then the name alone could promise too much.
        return "generic", ""


def target_machine(for_library: bool = False) -> Any:
    """LLVM's code generator, for code that is linked in memory or into the package's shared library."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    if for_library:
        return target.create_target_machine(PORTABLE, opt=3, reloc="pic", codemodel="small")
    return target.create_target_machine(*processor(), opt=3, jit=True)
