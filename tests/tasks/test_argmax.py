import pytest

from tests.support import predict, train

TEXT = "1 | a\n2 | b\n1 | c\n\n1 | a\n1 | c\n\n" * 10


@pytest.mark.parametrize("options", [{}, {"max": True}])
def test_it_answers_with_the_largest_label(options):
    model = train(TEXT, search=2, search_task="argmax", passes=4, **options)
    assert predict(model, "| c\n| b\n\n| a\n| c\n").split() == ["2", "1"]


@pytest.mark.parametrize(("label", "word", "loss"), [(2, "a", "3.000000"), (1, "b", "1.000000"), (2, "b", "0.000000")])
def test_a_miss_and_a_false_alarm_have_their_costs(l2s, label, word, loss):
    l2s("--search 2 --search_task argmax --cost 6 --negative_weight 2 -f m", stdin=TEXT)
    assert f"average loss = {loss}" in l2s("-t -i m", stdin=f"{label} | {word}\n").stderr
