import re

TASK = """
from l2s_cli import task

print("imported")

@task(labels=["short", "long"])
def lengths(search, sentence):
    for token in sentence:
        search.feature("length", len(token.text))
        search.real_feature(0.5, "half")
        action = search.predict(token, reference=token.label)
        print("chose", action)
        search.loss(3 * (action != token.label))
        search.output(action)
"""
DATA = "short | a\nlong | word\n\n" * 5 + "long | last\nshort | \x1bb\n"


def test_what_a_decoder_prints_stays_out_of_the_predictions(l2s, tmp_path):
    (tmp_path / "mine.py").write_text(TASK)
    trained = l2s("train --search_task mine.py -f model", stdin=DATA)
    predicted = l2s("predict --search_task mine.py -i model", stdin="| a\n| word\n")
    assert (trained.stdout, predicted.stdout) == ("", "short long \n")
    assert "imported\n" in predicted.stderr
    assert "chose 1\nchose 2\n" in predicted.stderr


def test_trace_shows_features_scores_references_and_costs(l2s, tmp_path):
    (tmp_path / "mine.py").write_text(TASK)
    (tmp_path / "data").write_text(DATA)
    new = l2s("trace data --search_task mine.py --example 6 --search_rollout ref").stdout
    assert [" ".join(line.split()) for line in new.splitlines() if line] == [
        "data:16",
        "decision 0",
        "token 0: long | last",
        "features: ('length', 4) ('half'):0.5",
        "action score roll-out cost",
        "short 0.000 3 chosen",
        "long 0.000 0 reference",
        "decision 1",
        "token 1: short | \\x1bb",
        "features: ('length', 2) ('half'):0.5",
        "action score roll-out cost",
        "short 0.000 0 chosen, reference",
        "long 0.000 3",
        "loss of the prediction = 3",
    ]
    assert "-f has no effect" in l2s("trace data --search_task sequence -f model", fails=True).stderr
    l2s("train data --search_task mine.py -f model")
    unlabelled = l2s("trace --search_task mine.py -i model", stdin="| word\n").stdout
    raw = l2s("predict --search_task mine.py -i model -p /dev/null -r -", stdin="| word\n").stdout
    score = float(re.search(r"long:(\S+)", raw)[1])
    assert re.search(rf"long +{score:.3f} +chosen\n", unlabelled)
