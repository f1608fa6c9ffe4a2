import bz2
import gzip
import io
import lzma

import pytest
from xopen import xopen

from l2s_cli.errors import DataError
from l2s_cli.formats import source
from l2s_cli.formats.source import Source

TEXT = "1 | café b\n\n-1 | c\n" * 20


def zstd(data):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", format="zst", threads=0) as file:
        file.write(data)
    return buffer.getvalue()


def read(content, encoding=None):
    return b"".join(Source("data", encoding, content).pieces()).decode()


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_compressed_data_is_read_whatever_its_name_and_on_stdin(compress, l2s):
    data = compress(TEXT.encode())
    assert read(data) == TEXT
    assert l2s("-p - --quiet", stdin=data).stdout == l2s("-p - --quiet", stdin=TEXT).stdout
    with pytest.raises(DataError, match="cut short"):
        read(data[:-9])


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
@pytest.mark.parametrize("piece", [16, 20, 28, 1 << 20])
def test_line_ends_and_a_byte_order_mark_change_nothing(ending, piece, monkeypatch):
    monkeypatch.setattr(source, "PIECE", piece)
    assert read(TEXT.replace("\n", ending).encode("utf-8-sig")) == TEXT


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_named_and_read_when_asked_for(encoding):
    with pytest.raises(DataError, match=r"data:1: .*--encoding"):
        read(TEXT.encode(encoding))
    assert read(TEXT.encode(encoding), encoding) == TEXT


def test_the_wrong_encoding_is_an_error():
    with pytest.raises(DataError, match="not ascii"):
        read(TEXT.encode(), "ascii")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r\r\n", "\r\r\r\n", "\r"])
@pytest.mark.parametrize("piece", range(32, 160, 8))
def test_joined_files_lose_their_marks_wherever_the_text_is_cut(ending, piece, monkeypatch):
    monkeypatch.setattr(source, "PIECE", piece)
    parts = [TEXT, "\n\n", "\uff21 O\n\ufeff O\n", " | a\n", "", "b"]
    assert read(b"".join(part.replace("\n", ending).encode("utf-8-sig") for part in parts[:4])) == "".join(parts[:4])
    assert read(b"".join(part.replace("\n", ending).encode("utf-8-sig") for part in parts[4:])) == "b"


def test_zstandard_may_open_with_a_skippable_frame():
    frames = [zstd(half.encode()) for half in (TEXT[:50], TEXT[50:])]
    data = b"".join(b"\x50\x2a\x4d\x18\x04\0\0\0" + len(frame).to_bytes(4, "little") + frame for frame in frames)
    assert read(data) == TEXT


def test_a_long_zstandard_file_that_is_cut_short_is_refused():
    data = zstd("".join(f"1 | w{number**3}\n" for number in range(100_000)).encode())
    with pytest.raises(DataError, match="cut short"):
        read(data[: len(data) // 2])


@pytest.mark.parametrize("name", ["data.gz", "data.zst", "data.xz"])
@pytest.mark.parametrize("compress", [bz2.compress, gzip.compress, bytes])
def test_a_name_that_misleads_about_compression_is_ignored(name, compress, tmp_path):
    (tmp_path / name).write_bytes(compress(TEXT.encode()))
    assert b"".join(Source(str(tmp_path / name)).pieces()).decode() == TEXT
