"""The file of `--cache_file`: a header that gives its length, and then the data as plain UTF-8.

Text depends on no option, and it is read only by a run that has no other data, so a cache cannot change a result.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from l2s_cli.cli.options import InputOptions
from l2s_cli.errors import DataError, OptionError
from l2s_cli.formats.source import PIECE, Source
from l2s_cli.runtime.atomic import is_device, replacing, write_atomically
from l2s_cli.system import give_name, unnamed_file

_MAGIC = b"l2s cache 1 "
_VWS = re.compile(rb".\0{7}\d+\.\d+", re.DOTALL)  # VW's starts with the length of its version, and the version.


def _header(size: int) -> bytes:
    return _MAGIC + b"%20d\n" % size


class CacheFile:
    def __init__(self, path: str) -> None:
        self.path, self.start = path, b""
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                self.start = file.read(64)
        if self.start and not self.is_ours() and not _VWS.match(self.start):
            raise OptionError(f"--cache_file {path}: that file is not a cache, and would be erased; choose another")
        folder = Path(path).parent
        self.draft = unnamed_file(str(folder) if folder.is_dir() else None)
        self.draft.write(_header(0))

    def is_ours(self) -> bool:
        return self.start.startswith(_MAGIC)

    def finish(self) -> None:
        size = self.draft.tell()
        self.draft.seek(0)
        self.draft.write(_header(size))
        self.draft.seek(0)
        with self.draft:
            if is_device(self.path) or not self._move_into_place():
                write_atomically(self.path, iter(lambda: self.draft.read(PIECE), b""))

    def _move_into_place(self) -> bool:
        """False if the draft must be copied instead. It need not wait for the disk: the header shows a short file."""
        try:
            self.draft.flush()
            with replacing(self.path, syncs=False) as place:
                place.unlink()
                give_name(self.draft, str(place))
        except OSError:
            return False
        return True


class Recalled(Source):
    """The data in a cache. It is no input file, which the cache as an output would then be said to erase."""

    def __init__(self, path: str) -> None:
        super().__init__(path, content=b"")

    def pieces(self) -> Iterator[bytes]:
        with Path(self.path).open("rb") as file:
            size = file.seek(0, 2)
            file.seek(0)
            if file.readline(64) != _header(size):
                raise DataError(f"{self.path}: the cache is cut short or damaged; name the data with -d")
            while piece := file.read(PIECE):
                self.position += len(piece)
                yield piece


class Copied(Source):
    """A source that is copied to the cache as it is read. If it `recalls`, the cache stands in when it is empty."""

    def __init__(self, source: Source, cache: CacheFile, last: bool, recalls: bool) -> None:
        super().__init__(source.path, source.encoding)
        self.cache, self.last, self.recalls = cache, last, recalls

    def pieces(self) -> Iterator[bytes]:
        empty, copies = True, not self.cache.draft.closed  # It is closed once the first reading is over.
        for piece in super().pieces():
            if copies:
                self.cache.draft.write(piece)
            empty = False
            yield piece
        if empty and self.recalls:
            yield from Recalled(self.cache.path).pieces()
        elif copies and not self.last:
            self.cache.draft.write(b"\n\n")  # An example ends with its file.
        elif copies and self.cache.draft.tell() > len(_header(0)):
            self.cache.finish()


def through_cache(path: str, sources: list[Source], options: InputOptions) -> list[Source]:
    """The sources, copied to the cache as they are read; or the cache itself, if there is no other data."""
    cache = CacheFile(path)
    recalls = not options.data and not options.kill_cache and cache.is_ours()
    if options.data or not (options.no_stdin or sys.stdin is None or sys.stdin.isatty()):
        return [Copied(source, cache, source is sources[-1], recalls) for source in sources]
    if not recalls:
        raise OptionError(f"--cache_file {path}: no l2s cache to read there; name the data with -d")
    return [Recalled(path)]
