"""Small made-up treebanks, and the official tools that judge CoNLL-U."""

import io
import random
import re

from udtools import udeval
from udtools.validator import Validator

_OFFICIAL_NAMES = {"tokens": "Tokens", "sentences": "Sentences", "words": "Words", "upos": "UPOS", "xpos": "XPOS"}
_OFFICIAL_NAMES |= {"feats": "UFeats", "all tags": "AllTags", "lemmas": "Lemmas", "uas": "UAS", "las": "LAS"}
_ESCAPES = {"s": " ", "n": "\n", "t": "\t"}
NAMES, NOUNS, VERBS = ["Ann", "Bob", "Zoë", "Ravi"], ["dog", "café", "owl", "boat", "lamp"], ["see", "want", "like"]


def faults(text):
    state = Validator(lang="ud", level=2, output=None).validate_file_handle(io.StringIO(text))
    return sorted({incident.testid for incident in state.error_tracker})


def official(gold, predicted):
    scores = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "text", {}) for text in (gold, predicted)))
    return {ours: 100 * scores[theirs].f1 for ours, theirs in _OFFICIAL_NAMES.items()}


def rows(conllu):
    return [line.split("\t") for line in conllu.split("\n") if line[:1].isdigit()]


def forms(conllu):
    """Each sentence's words."""
    return [[row[1] for row in rows(part) if row[0].isdigit()] for part in conllu.split("\n\n") if part]


def _unescaped(value):
    return re.sub(r"\\(u....|.)", lambda found: _ESCAPES.get(found[1]) or chr(int(found[1][1:], 16)), value)


def restored(conllu):
    """The text, from the tokens and their MISC alone."""
    text = ""
    for sentence in conllu.split("\n\n"):
        covered = 0
        for row in rows(sentence):
            if int(row[0].partition("-")[0]) > covered:
                covered = int(row[0].rpartition("-")[2])
                misc = {name: _unescaped(value) for name, _, value in (one.partition("=") for one in row[9].split("|"))}
                text += misc.get("SpacesBefore", "") + misc.get("SpacesInToken", row[1])
                text += "" if misc.get("SpaceAfter") == "No" else misc.get("SpacesAfter", " ")
    return text


def _sentence(draw):
    """Its text and rows, as in "Ann didn't see the dogs." """
    name, noun, verb, helper = *map(draw.choice, (NAMES, NOUNS, VERBS)), draw.choice(["did", "could", "would"])
    is_negative, ending = draw.random() < 0.5, draw.choice(["", "s"])
    root = 4 if is_negative else 3
    words = [
        (name, name, "PROPN", "NNP", "Number=Sing", root, "nsubj", "NE=B-PER"),
        (helper, helper, "AUX", "MD", "_", root, "aux", "_"),
        *([("n't", "not", "PART", "RB", "Polarity=Neg", root, "advmod", "_")] if is_negative else []),
        (verb, verb, "VERB", "VB", "VerbForm=Inf", 0, "root", "_"),
        ("the", "the", "DET", "DT", "_", root + 2, "det", "_"),
        (noun + ending, noun, "NOUN", "NN", "Number=Plur" if ending else "Number=Sing", root, "obj", "SpaceAfter=No"),
        (".", ".", "PUNCT", ".", "_", root, "punct", "_"),
    ]
    lines = ["\t".join(map(str, [number, *word[:-1], "_", word[-1]])) for number, word in enumerate(words, 1)]
    if is_negative:
        helper += "n't"
        lines.insert(1, "\t".join(["2-3", helper, *"_" * 8]))
    return f"{name} {helper} {verb} the {noun}{ending}.", "\n".join(lines)


def english(count, seed=0, paragraph=3):
    """A treebank, and its text."""
    draw, conllu, text = random.Random(seed), "", ""
    for number in range(count):
        sentence, lines = _sentence(draw)
        conllu += "# newpar\n" if number % paragraph == 0 else ""
        conllu += f"# sent_id = {number}\n# text = {sentence}\n{lines}\n\n"
        text += sentence + ("\n\n" if (number + 1) % paragraph == 0 else " ")
    return conllu, text


def of_words(sentences, gap=" "):
    """A treebank with nothing but words, and SpaceAfter."""
    misc = "_" if gap else "SpaceAfter=No"
    return "".join(
        "".join("\t".join([str(number), word, *"_" * 7, misc]) + "\n" for number, word in enumerate(words, 1)) + "\n"
        for words in sentences
    )
