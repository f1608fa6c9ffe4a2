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
