import json
import unicodedata

import pytest

from l2s_cli.errors import DataError, OptionError
from l2s_cli.tasks.grammar import Grammar
from l2s_cli.tasks.grammar.features import CUES, describe
from l2s_cli.tasks.grammar.phrases import ABSENT, read_words
from tests.support import DATA, predict, train

TRAIN, TEST, ERRORS = ((DATA / f"grammar.{name}.conllu").read_text() for name in ("train", "test", "errors"))
CORRECTED = [
    "We found three boxes .",
    "There is an apple in the kitchen .",
    "They asked for advice .",
    "I never saw such a garden .",
    "The window is small .",
    "You checked every ticket .",
]


@pytest.fixture(scope="module")
def model():
    return train(TRAIN, search_task="grammar", passes=100)


def conllu(sentence):
    """From word/tag/head/relation, where a head is named by its first letters."""
    rows = [word.split("/") for word in sentence.split()]
    lines = []
    for number, (word, tag, head, relation) in enumerate(rows, 1):
        place = next(at for at, row in enumerate(rows, 1) if row[0].lower().startswith(head)) if head else 0
        lines.append(f"{number}\t{word}\t_\t{tag}\t_\t_\t{place}\t{relation}\t_\t_\n")
    return "".join(lines) + "\n"


def test_the_command_trains_corrects_and_scores(l2s):
    l2s("train --search_task grammar --passes 100 --holdout_off -f model", DATA / "grammar.train.conllu")
    assert l2s("predict -i model", stdin=ERRORS).stdout.splitlines() == CORRECTED
    scores = json.loads(l2s("eval -i model --json --grammar_error_rate 0.3", DATA / "grammar.test.conllu").stdout)
    assert scores["f0.5"] > 70
    assert all(part["errors"] for part in scores["parts"].values())


def test_prediction_injects_no_errors(model):
    clean = [line.removeprefix("# text = ") for line in TEST.splitlines() if line.startswith("# text")]
    assert predict(model, TEST).splitlines() == clean


def test_a_lower_error_rate_means_fewer_edits(model):
    written = [line.removeprefix("# text = ") for line in ERRORS.splitlines() if line.startswith("# text")]
    assert predict(model, ERRORS, grammar_error_rate=1e-6).splitlines() == written


def test_lemmas_and_morphology_play_no_part(model):
    misleading = ERRORS.replace("\t_\tNOUN\t_\t_\t", "\tcat\tNOUN\tNNS\tNumber=Plur\t")
    assert predict(model, misleading, raw=True) == predict(model, ERRORS, raw=True)


def test_independent_decisions_are_two_for_a_phrase(model):
    independent = train(TRAIN, search_task="grammar", passes=100, grammar_decisions="independent")
    sentence = conllu("There/PRON/is/expl is/VERB//root apple/NOUN/is/nsubj")
    assert [predict(one, sentence, raw=True).count(":") for one in (model, independent)] == [6, 3 + 2]
    assert predict(independent, sentence) == "There is an apple\n"


def test_decomposed_accents_score_as_composed_ones_and_are_written_as_given():
    composed, test = (text.replace("kitchen", "café") for text in (TRAIN, ERRORS))
    model, decomposed = train(composed, search_task="grammar", passes=5), unicodedata.normalize("NFD", test)
    assert decomposed != test
    assert predict(model, decomposed, raw=True) == predict(model, test, raw=True)
    assert predict(model, decomposed) == unicodedata.normalize("NFD", predict(model, test))


def test_a_beam_gives_the_same_corrections(model):
    assert predict(model, ERRORS, search_beam=4).splitlines() == CORRECTED


def show_cues(search, sentence, corrector):
    words = read_words(search, sentence)
    cues, decided = search.scratch(CUES), search.array(len(sentence), ABSENT)
    search.loss(search.predict(reference=1) != 1)
    for at in range(len(sentence)):
        if words[at].is_head:
            search.output(2 * words[at].article_varies + words[at].number_varies)
            describe(words, at, decided, cues)
            for cue in cues:
                search.output(cue)


class Cues(Grammar):
    decoder = staticmethod(show_cues)

    def answer_text(self, sentence, outputs):
        return " ".join(map(str, outputs))


def test_no_cue_betrays_the_form_of_any_phrase():
    """Otherwise an injected error would be easier to find than a real one."""
    sentences = [
        "The/DET/teach/det old/ADJ/teach/amod teacher/NOUN/gave/nsubj gave/VERB//root the/DET/child/det"
        " children/NOUN/gave/iobj such/DET/box/det:predet a/DET/box/det box/NOUN/gave/obj",
        "Old/ADJ/teach/amod teachers/NOUN/gave/nsubj gave/VERB//root a/DET/child/det"
        " child/NOUN/gave/iobj such/ADJ/box/amod boxes/NOUN/gave/obj",
    ]
    model = train("".join(map(conllu, sentences)), search_task=Cues)
    first, second = (predict(model, conllu(sentence)).split() for sentence in sentences)
    assert first == second
    assert first[:: CUES + 1] == ["3", "3", "3"]


def test_a_phrase_with_another_determiner_takes_no_article(model):
    sentence = conllu("There/PRON/is/expl is/VERB//root my/PRON/apple/nmod:poss apple/NOUN/is/nsubj")
    assert predict(model, sentence, raw=True).count(":") == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# text = Hi\n1\tHi\t_\t_\t_\t_\t_\t_\t_\t_\n", "text:2: the word lacks UPOS or HEAD; run the text through"),
        ("1\tHi\t_\tINTJ\t_\t_\t4\troot\t_\t_\n", "text:1: the head of 'Hi' is beyond the sentence"),
        ("We saw such situation .\n", "text:1: .* 10 columns"),
    ],
)
def test_a_malformed_file_is_refused_with_its_place(model, text, message):
    with pytest.raises(DataError, match=message):
        predict(model, text)


def test_an_option_without_effect_is_refused():
    with pytest.raises(OptionError, match="--search_history_length has no effect"):
        train(TRAIN, search_task="grammar", search_history_length=2)
