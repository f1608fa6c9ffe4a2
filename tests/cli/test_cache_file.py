import os

import pytest

from l2s_cli.cli import cache_file
from l2s_cli.cli.cache_file import CacheFile, Recalled


def cannot_link(*_):
    raise OSError


@pytest.mark.parametrize("links", [True, False])
def test_a_cache_appears_whole_and_keeps_the_old_ones_permissions(tmp_path, monkeypatch, links):
    if not links:
        monkeypatch.setattr(cache_file, "give_name", cannot_link)
    (path := tmp_path / "cache").touch(0o640)
    cache = CacheFile(str(path))
    cache.draft.write(b"1 | a\n")
    draft = os.fstat(cache.draft.fileno())
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"")]
    cache.finish()
    assert list(tmp_path.iterdir()) == [path]
    assert b"".join(Recalled(str(path)).pieces()) == b"1 | a\n"
    assert path.stat().st_mode & 0o777 == 0o640
    assert (path.stat().st_ino == draft.st_ino) == (links and hasattr(os, "O_TMPFILE"))
