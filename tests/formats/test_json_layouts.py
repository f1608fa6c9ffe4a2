import pytest

from l2s_cli.formats.json_layouts import read_record
from l2s_cli.formats.records import BadRecord

TEXT = "Ann is in New York"
SPANS = [(0, 3, "PER"), (10, 18, "LOC")]
PRODIGY = [{"start": start, "end": end, "token_start": 0, "label": label} for start, end, label in SPANS]
VALUES = [{"start": start, "end": end, "text": TEXT[start:end], "labels": [label]} for start, end, label in SPANS]
RESULTS = [{"value": value, "type": "labels", "from_name": "label", "to_name": "text"} for value in VALUES]
OTHER_RESULTS = [{"type": "relation", "from_id": "a"}, {"type": "choices", "value": {"choices": ["news"]}}]


def marked(record):
    given = read_record(record)
    return [given.text[start:end] for start, end, _ in given.spans]


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "label": [list(span) for span in SPANS], "Comments": []},
        {"data": TEXT, "labels": [list(span) for span in reversed(SPANS * 2)]},
        {"text": TEXT, "entities": [{"start_offset": a, "end_offset": b, "label": c} for a, b, c in SPANS]},
        {"text": TEXT, "spans": PRODIGY, "tokens": [{"text": "Ann", "start": 0, "end": 3}], "answer": "accept"},
        {"text": TEXT, "label": ["news"], "spans": [[0.0, "4", "PER"], [9, 18, " LOC"]]},
        {"data": {"text": TEXT, "source": "x"}, "annotations": [{"result": OTHER_RESULTS + RESULTS}]},
        {"data": {"body": TEXT}, "annotations": [{"result": RESULTS}, {"result": [], "was_cancelled": True}]},
        {"data": {"text": TEXT}, "annotations": [{"result": RESULTS, "ground_truth": True}, {"result": []}]},
        {"text": TEXT, "names": VALUES, "annotation_id": 7},
    ],
)
def test_each_tool_s_layout_gives_the_same_spans(record):
    assert read_record(record)[:2] == (TEXT, SPANS)


@pytest.mark.parametrize(
    ("record", "spans"),
    [
        ({"text": TEXT}, None),
        ({"text": TEXT, "spans": PRODIGY, "answer": "reject"}, None),
        ({"text": TEXT, "spans": PRODIGY, "answer": "ignore"}, None),
        ({"data": {"text": TEXT}, "annotations": [{"result": RESULTS, "was_cancelled": True}]}, None),
        ({"data": {"text": TEXT}, "annotations": [], "predictions": [{"result": RESULTS}]}, None),
        ({"text": TEXT, "label": []}, []),
        ({"text": TEXT, "answer": "accept"}, []),
        ({"text": TEXT, "annotation_id": 7}, []),
        ({"data": {"text": TEXT}, "annotations": [{"result": []}]}, []),
    ],
)
def test_a_text_with_no_spans_differs_from_one_that_nobody_labelled(record, spans):
    assert read_record(record).spans == spans


@pytest.mark.parametrize("prefix", ["😀 ", "😀😀 a 🎉 ", "one\r\ntwo\r\n"])
@pytest.mark.parametrize("quotes", [False, True])
def test_offsets_may_be_counted_as_a_browser_does(prefix, quotes):
    text = f"{prefix}Paris is far away"
    for start in (len(prefix), len(prefix.replace("\r\n", "\n").encode("utf-16-le")) // 2):
        span = {"start": start, "end": start + 5, "label": "LOC"} | ({"text": "Paris"} if quotes else {})
        assert marked({"text": text, "spans": [span]}) == ["Paris"]


def test_offsets_may_be_counted_with_composed_accents():
    for end in (12, 13):
        assert marked({"text": "in Sa\u0303o Paulo now", "spans": [[3, end, "LOC"]]}) == ["Sa\u0303o Paulo"]


def test_doccano_counts_in_utf16_where_the_words_cannot_tell():
    assert marked({"text": "😀我在北京上学", "label": [[4, 6, "LOC"]], "Comments": []}) == ["北京"]
    assert marked({"text": "😀我在北京上学", "label": [[3, 5, "LOC"]]}) == ["北京"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": "abc", "spans": [[1, 9, "X"]]}, "outside its text, which has 3"),
        ({"text": "abc", "spans": [[2, 1, "X"]]}, "backwards"),
        ({"text": "a c", "spans": [[1, 2, "X"]]}, "holds no text"),
        ({"text": "abc", "spans": [[0, 2]]}, "needs a start and an end"),
        ({"text": "abc", "spans": [{"start": 0, "end": 2, "label": "X", "text": "bc"}]}, "should be 'bc'"),
        ({"tokens": ["a", "b"], "ner_tags": ["O"]}, "1 tags for 2 tokens"),
        ({"body": "abc"}, 'needs a string in "text"'),
        ({"data": {"text": "abc"}, "annotations": [3]}, "Label Studio"),
        ([1], "a JSON object"),
    ],
)
def test_a_fault_is_named(record, cause):
    with pytest.raises(BadRecord, match=cause):
        read_record(record)
