"""Compiled code: written as plain Python, built once by numba, and loaded from a cache without it."""

from l2s_cli.native.entries import Entry, entry
from l2s_cli.native.marks import inline, kernel
from l2s_cli.native.structs import Byte, Float32, Int32, Struct, UInt32, Vector

__all__ = ["Byte", "Entry", "Float32", "Int32", "Struct", "UInt32", "Vector", "entry", "inline", "kernel"]
