"""Reading and writing text as bytes of UTF-8, in compiled code."""

from l2s_cli.features.block import Line
from l2s_cli.features.characters import character_at
from l2s_cli.features.hashing import key_of_bytes
from l2s_cli.formats.printing import put_integer, put_text

__all__ = ["Line", "character_at", "key_of_bytes", "put_integer", "put_text"]
