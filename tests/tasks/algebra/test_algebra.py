import json
import re

import pytest

from l2s_cli import DataError, Labels, sentences
from l2s_cli.formats.source import Source
from l2s_cli.tasks.algebra.problems import Problems
from tests.support import DATA, predict, source, train

TRAIN, TEST = ((DATA / f"algebra.{split}.json").read_text() for split in ("train", "test"))


def lines(problems, *names):
    return "".join(json.dumps({name: one[name] for name in names or one}) + "\n" for one in problems)


def answers(model, text):
    return [json.loads(line) for line in predict(model, text).splitlines()]


def solved(model, problems):
    pairs = zip(answers(model, lines(problems)), problems, strict=True)
    return sum(sorted(ours["solutions"]) == pytest.approx(sorted(gold["lSolutions"])) for ours, gold in pairs)


@pytest.fixture(scope="module")
def model():
    return train(TRAIN, search_task="algebra", passes=5)


def test_the_command_trains_predicts_and_scores(l2s):
    l2s("train --search_task algebra --passes 5 --holdout_off -f model", DATA / "algebra.train.json")
    question = "A locksmith charges a fee of $35 plus $20 per hour. The bill was $95. How many hours did it take?"
    printed = l2s("predict -i model", stdin=json.dumps({"sQuestion": question})).stdout
    assert json.loads(printed) == {"equations": ["20*x = 95 - 35"], "solutions": [3]}
    scores = json.loads(l2s("eval -i model --json", DATA / "algebra.test.json").stdout)
    assert scores["problems"] == 10
    assert scores["accuracy"] >= 80


def test_the_printed_solutions_satisfy_the_printed_equations(model):
    for answer in answers(model, TEST):
        unknowns = dict(zip("xyzw", answer["solutions"], strict=False))
        for equation in answer["equations"]:
            left, right = (eval(side, unknowns) for side in equation.split("="))
            assert left == pytest.approx(right)


def test_predictions_come_from_the_question_alone(model):
    problems = json.loads(TEST)
    misleading = [one | {"lEquations": ["x = 1"], "lSolutions": [1]} for one in problems]
    assert predict(model, TEST) == predict(model, lines(problems, "sQuestion")) == predict(model, lines(misleading))


def test_the_score_counts_wrong_answers(l2s, tmp_path):
    l2s("train --search_task algebra --passes 5 --holdout_off -f model", DATA / "algebra.train.json")
    question = "The sum of two numbers is 30 and their difference is 4. Find the numbers."
    golds = [[13, 17], [17], [17, 17], [13, 18]]
    problems = [{"sQuestion": question, "lSolutions": gold} for gold in golds]
    problems += [{"sQuestion": question, "lEquations": ["m + n = 30", last]} for last in ("m = n + 4", "m = 4n")]
    (tmp_path / "test.json").write_text(lines(problems))
    assert json.loads(l2s("eval -i model test.json --json").stdout)["accuracy"] == 50


@pytest.mark.parametrize("question", ["", "How many are there?", "Einige Äpfel 🍎", "\ud800"])
def test_a_question_without_numbers_is_unsolved(model, question):
    assert answers(model, json.dumps({"sQuestion": question})) == [{"equations": [], "solutions": []}]


@pytest.mark.parametrize(
    ("rate", "bill", "hours"), [("15", "one hundred ten", 5), ("1 1/2", "95", 40), ("7½", "95", 8), ("50", "2 035", 40)]
)
def test_a_number_of_several_words_fills_one_slot(model, rate, bill, hours):
    question = (
        f"A plumber charges a fee of $35 plus ${rate} per hour. The bill was ${bill}. How many hours did it take?"
    )
    assert answers(model, json.dumps({"sQuestion": question}))[0]["solutions"] == [hours]


def test_answers_alone_teach_what_the_equations_did_not():
    def gain(a, b, story):
        return {"sQuestion": story.format(a, b), "lEquations": [f"x = {a} + {b}"], "lSolutions": [a + b]}

    def loss(a, b, story):
        return {"sQuestion": story.format(a, b), "lEquations": [f"x = {a} - {b}"], "lSolutions": [a - b]}

    def stories(numbers):
        verbs = {"wins": gain, "spends": loss, "earns": gain, "wastes": loss}
        return [kind(a, b, f"Kim has {{}} and {verb} {{}}.") for a, b in numbers for verb, kind in verbs.items()]

    explicit = lines([gain(9, 4, "Add {} to {}."), loss(8, 3, "Reduce {} by {}.")])
    implicit = lines(stories([(20, 7), (31, 5), (16, 9)]), "sQuestion", "lSolutions")
    unseen = stories([(45, 6), (18, 11)])
    assert solved(train(explicit, search_task="algebra", passes=5), unseen) <= 4
    assert solved(train(explicit + implicit, search_task="algebra", passes=5), unseen) == 8


def test_greedy_search_learns_too():
    assert solved(train(TRAIN, search_task="algebra", passes=5, search_beam=1), json.loads(TEST)) >= 8


def read(origin):
    problems = sentences(Problems(Labels(1)).read(origin), Labels(1))
    return [(problem.words(), *map(problem.column_texts, range(10))) for problem in problems]


def test_layout_and_the_size_of_pieces_do_not_matter():
    class Dripping(Source):
        def pieces(self):
            return (self.content[at : at + 7] for at in range(0, len(self.content), 7))

    problems = [*json.loads(TEST), {"sQuestion": "Zoë has 3 €", "lSolutions": None, "more": [True, -1.5e3]}]
    indented = json.dumps(problems, indent=1, ensure_ascii=False)
    expected = read(source(lines(problems)))
    assert len(expected) == 11
    assert read(source("\ufeff" + indented.replace("\n", "\r\n"))) == expected
    assert read(Dripping("text", content=indented.encode())) == expected


GOOD = '{"sQuestion": "Twice it is 8.", "lEquations": ["2x = 8"]}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'[{GOOD},\n{{"sQuestion": "a",\n "lSolutions": [1,]}}]', "text:3: not valid JSON"),
        (f"[{GOOD},\n{GOOD}", "text:2: the array has no closing"),
        (f"[{GOOD}\n{GOOD}]", "text:2: '{' stands where ',' or ']' should"),
        ("1 | a b\n", "text:1: '1' stands where"),
        (f'{GOOD}\n\n{{"iIndex": 7}}', "text:3: the problem needs its text, as a string named sQuestion (iIndex 7)"),
        ('{"sQuestion": "a", "lSolutions": ["4"]}', "text:1: lSolutions must be a list of numbers"),
        ('{"sQuestion": "a", "lSolutions": [NaN]}', "text:1: lSolutions must be finite"),
        ('{"sQuestion": "a", "lEquations": "x=1"}', "text:1: lEquations must be a list of strings"),
        ('{"sQuestion": "a", "lEquations": ["x + = 1"]}', "text:1: the equation 'x + = 1' has '=' at character 5"),
        ('{"sQuestion": "a", "lEquations": ["x = 1e+999"]}', "where it needs a finite number"),
        ('{"sQuestion": "a", "lEquations": ["(x = 1"]}', "where it needs ')'"),
        ('{"sQuestion": "a", "lEquations": ["x = open(\'f\', \'w\')"]}', "at character 10 where it needs a number"),
        (json.dumps({"sQuestion": "a", "lEquations": ["(" * 5000]}), "text:1: an equation has more than 200 symbols"),
        (json.dumps({"sQuestion": "7 " * 51}), "text:1: the question is past the limit"),
        (json.dumps({"sQuestion": "9" * 400}), "text:1: the question has a number beyond"),
        (GOOD.encode() + b'\n{"sQuestion": "caf\xe9 au lait"}', "text:2: the text is not UTF-8"),
        ('{"sQuestion": "a", "lSolutions": [4]}', "nothing to learn from: no problem has lEquations"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_file_is_refused_with_its_place(text, message):
    with pytest.raises(DataError, match=re.escape(message)):
        train(text, search_task="algebra")


def test_a_bad_problem_can_be_skipped(l2s, tmp_path):
    (tmp_path / "a.json").write_text(f'{GOOD}\n{{"sQuestion": 3}}\n{{"sQuestion": "cut short"\n{GOOD}\n')
    done = l2s("train a.json --search_task algebra --skip_bad_lines -p /dev/stdout")
    assert len(done.stdout.splitlines()) == 2
    assert "a.json:2" in done.stderr
