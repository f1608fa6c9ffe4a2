import gzip

import pytest

from l2s_cli.errors import DataError
from l2s_cli.formats.vector_file import read_vectors
from l2s_cli.formats.word_sets import read_words
from tests.support import source

CLEAN = "año 1 -0.5\n. . . 2e-1 3\n10\u00a0000 0 4\n".encode()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        b"3 2\n" + CLEAN.replace(b"\n", b" \n"),
        b"\xef\xbb\xbf3 2\r\n" + CLEAN.replace(b"\n", b"\r\n\r\n"),
        CLEAN.replace(b" 1 ", b"\t1\t").rstrip(),
        gzip.compress(CLEAN),
    ],
)
def test_both_formats_are_read_however_they_were_saved(text):
    vectors = read_vectors(source(text))
    assert vectors.words == ["año", ". . .", "10\u00a0000"]
    assert vectors.values.ravel().tolist() == pytest.approx([1, -0.5, 0.2, 3, 0, 4])
    again = read_vectors(source("".join(vectors.lines())))
    assert (again.words, again.has_header) == (vectors.words, vectors.has_header)
    assert (again.values == vectors.values).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"a 1 2\n\nb 1\n", "text:3: the word has 1 numbers, not 2"),
        (b"2 2\na 1 2 3\nb 1 2 3\n", "text:1: most words have more than 2 numbers"),
        (b"a 1 2\n" * 50 + b"b 1\n" * 2, "text:51: the word has 1 numbers, not 2"),
        (b"a 1 2\nb 1 0,5\n", "text:2: '0,5' is not a number"),
        (b"a 1 nan\n", "text:1: a value is not a finite"),
        (b"3 2\na 1 2\n", "text:1: the header counts 3 words, but 1 follow"),
        (b"1 2\na \x9a\x99\x19\xbe\x9a\x99\x19\xbe\n", "text:2: not UTF-8 text; convert it, or save binary"),
        (b"a,1,2\n", "text:1: a word needs from 1 to"),
        (b"\n", "text: the file holds no word vectors"),
    ],
)
def test_a_bad_file_gets_its_line_and_cause(text, message):
    with pytest.raises(DataError, match=message):
        read_vectors(source(text))


@pytest.mark.parametrize("place", [0, 2])
def test_a_phrase_may_end_in_a_number(place):
    lines = ["sun 1 2", "moon 3 4"]
    lines.insert(place, "Apollo 11 5 6")
    vectors = read_vectors(source("\n".join(lines)))
    assert (vectors.words[place], vectors.values[place].tolist()) == ("Apollo 11", [5, 6])


@pytest.mark.parametrize("header", [b"", b"3 2\n"])
@pytest.mark.parametrize("bad", [b"caf\xc3 5 6", b"  0.5 6", b"star nan 6", b"star 5"])
def test_one_bad_entry_is_left_out_and_named(header, bad, capsys):
    vectors = read_vectors(source(header + bad + b"\nsun 1 2\nmoon 3 4\n"))
    assert (vectors.words, vectors.values.tolist()) == (["sun", "moon"], [[1, 2], [3, 4]])
    assert f"left out = 1; the first is text:{2 if header else 1}: " in capsys.readouterr().err


def test_word_lists_are_lines_or_json(tmp_path):
    def read(text, width):
        (tmp_path / "list").write_text(text)
        return read_words(str(tmp_path / "list"), width)

    assert (
        read("she he\n\nher\this", 2) == read('[["she", "he"], ["her", "his"]]', 2) == [["she", "he"], ["her", "his"]]
    )
    assert read('[["nurse", 0.1], "aunt"]', 1) == [["nurse"], ["aunt"]]
    with pytest.raises(DataError, match="list:2: a pair of words is needed, not 1"):
        read("she he\nher\n", 2)
    with pytest.raises(DataError, match="list:2: not valid JSON"):
        read('["she",\n"he"', 1)
