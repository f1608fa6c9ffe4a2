import gzip

from scripts.corpora import cweb

M2 = """S The dog saw this cat in park with two bone .
A 0 2|||U:DET|||Dog|||REQUIRED|||-NONE-|||0
A 3 4|||R:DET|||the|||REQUIRED|||-NONE-|||0
A 6 6|||M:DET|||the|||REQUIRED|||-NONE-|||0
A 2 3|||R:VERB|||met|||REQUIRED|||-NONE-|||1
A 9 10|||R:NOUN:NUM|||bones|||REQUIRED|||-NONE-|||1

"""


def test_only_articles_and_number_count_as_errors(tmp_path):
    (tmp_path / "cweb").mkdir()
    for part in "GS":
        (tmp_path / f"cweb/CWEB-{part}.dev.m2.gz").write_bytes(gzip.compress(M2.encode()))
    sentence, _ = cweb.sentences(tmp_path, "dev")
    first, second = (cweb.edits(sentence.words, words) for words in sentence.corrections)
    assert first == {("article", 0, ""), ("article", 5, "the")}
    assert second == {("number", 8, "bones")}
