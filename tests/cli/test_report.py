import re
from html.parser import HTMLParser

from l2s_cli.cli.report.drawing import MOST_WORDS, lay_out
from l2s_cli.metrics.sketch import ROOT, Mark, Sketch, Structure

MARKUP = "<b>x</b>&amp;\"'</svg><i>"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.addresses = set(), [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_the_page_stands_alone_and_keeps_corpus_text_as_text(l2s, tmp_path):
    (tmp_path / "a.conll").write_text("Ann B-PER\nsings O\n\n" * 9)
    (tmp_path / "b.conll").write_text(f"Ann B-PER\nsings O\n\n{MARKUP} B-{MARKUP}\n\nAnn O\nsings B-PER\n")
    l2s("train a.conll --search_task sequencespan --passes 2 --dev b.conll -f model")
    l2s("eval -i model b.conll --report page.html")
    page = Page(tmp_path / "page.html")
    assert not page.tags & {"b", "i", "script", "link"}
    assert {MARKUP, f"B-{MARKUP}", "Learning curve", "Confusion matrix"} <= set(page.texts)
    assert [address[:5] for address in page.addresses] == ["data:"]
    assert re.findall(r"b\.conll:(\d+)", " ".join(page.texts)) == ["6", "4"]


def test_an_example_that_cannot_be_drawn_is_shown_beside_its_prediction(l2s, tmp_path):
    (tmp_path / "a.vw").write_text("cat | purr\ndog | bark\n")
    (tmp_path / "b.vw").write_text(f"cat | purr\ncat | bark {MARKUP}\n")
    l2s("train a.vw --oaa -f model")
    l2s("eval -i model b.vw --report page.html")
    assert [text for text in Page(tmp_path / "page.html").texts if text][-2:] == [f"cat | bark {MARKUP}", "dog"]
    for taken, cause in (("b.vw", "also an input"), ("model", "is a model")):
        assert cause in l2s(f"eval -i model b.vw --report {taken}", fails=True).stderr


def test_nested_arcs_stand_apart_and_only_differences_are_wrong():
    shared = [Mark(ROOT, 2, "root"), Mark(2, 1, "amod")]
    trees = (Structure(arcs=[*shared, Mark(head, 0, "det")]) for head in (2, 1))
    (row,) = lay_out(Sketch(["the", "old", "dog"], *trees))
    root, inner, outer = row.gold.arcs
    assert root.height > outer.height > inner.height
    assert [arc.wrong for arc in row.gold.arcs] == [arc.wrong for arc in row.predicted.arcs] == [False, False, True]


def test_a_long_example_is_drawn_from_near_its_first_error():
    rows = lay_out(Sketch([f"w{at}" for at in range(5000)], Structure([Mark(3000, 3001, "X")]), Structure()))
    words = [word for row in rows for _, word in row.words]
    assert (len(words), "w3000" in words, len(rows) > 1) == (MOST_WORDS, True, True)


def test_control_characters_are_spelled_out(l2s, tmp_path):
    l2s("train --oaa 2 -f model", stdin="1 | purr\n2 | bark\n")
    l2s("eval -i model --report page.html", stdin="1 | bark \x1b[2J\x00 می\u200cروم\n")
    assert "1 | bark \\x1b[2J\\x00 می\u200cروم" in Page(tmp_path / "page.html").texts
