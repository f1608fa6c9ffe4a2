"""Link object code into the shared library that `shipped` loads."""

import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import llvmlite.binding as llvm

from l2s_cli.native.shipped import IMPORT_NAMES, IMPORT_TABLE
from l2s_cli.native.target import target_machine

_ELF_SYMBOL = "<IBBHQQ"  # Name, type, visibility, section, value and size.
# A function that hands its arguments, whatever they are, to the one whose address stands in the table.
_FORWARDER = """
define hidden void @{name}(...) "thunk" {{
  %function = load ptr, ptr getelementptr (ptr, ptr @{table}, i64 {index})
  musttail call void (...) %function(...)
  ret void
}}"""


def _undefined(code: bytes) -> set[str]:
    """The symbols that an object file uses and does not define."""
    sections = {section.name(): section.data() for section in llvm.ObjectFileRef.from_data(code).sections()}
    symbols = struct.iter_unpack(_ELF_SYMBOL, sections[b".symtab"])
    starts = [start for start, _, _, section, _, _ in symbols if start and not section]
    return {sections[b".strtab"][start:].partition(b"\0")[0].decode() for start in starts}


def _import_table(names: list[str]) -> bytes:
    """An object file that defines these functions as calls through a table, and lists their names."""
    listed = " ".join(names)
    source = [
        f'@listed = private constant [{len(listed) + 1} x i8] c"{listed}\\00"',
        f"@{IMPORT_NAMES} = global ptr @listed",
        f"@{IMPORT_TABLE} = global [{len(names)} x ptr] zeroinitializer",
        *(_FORWARDER.format(name=name, table=IMPORT_TABLE, index=index) for index, name in enumerate(names)),
    ]
    return bytes(target_machine(for_library=True).emit_object(llvm.parse_assembly("\n".join(source))))


def link(objects: Mapping[str, bytes], library: Path) -> None:
    """Write the library, given the object code of each entry by its name."""
    undefined = {name for code in objects.values() for name in _undefined(code)}
    outside = sorted(undefined - {*objects, "_GLOBAL_OFFSET_TABLE_"})
    linker = ["ld"] if shutil.which("ld") else [sys.executable, "-m", "ziglang", "ld.lld"]
    with tempfile.TemporaryDirectory() as scratch:
        paths = []
        for name, code in {**objects, "imports": _import_table(outside)}.items():
            paths.append(Path(scratch, f"{name}.o"))
            paths[-1].write_bytes(code)
        flags = ["-shared", "-Bsymbolic", "--no-undefined", "-z", "noexecstack"]
        subprocess.run([*linker, *flags, "-o", library, *paths], check=True)
