"""Compiled code: written as plain Python, built once by numba, and loaded without it."""

from l2s_cli.native.declaration import CompileError
from l2s_cli.native.entries import Entry, entry, indirect
from l2s_cli.native.marks import inline, kernel
from l2s_cli.native.structs import Byte, Float32, Int32, Struct, UInt32, Vector

__all__ = [
    "Byte",
    "CompileError",
    "Entry",
    "Float32",
    "Int32",
    "Struct",
    "UInt32",
    "Vector",
    "entry",
    "indirect",
    "inline",
    "kernel",
]
