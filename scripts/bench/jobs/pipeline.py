"""From raw text to trees, beside UDPipe 1 and spaCy. A peer that is not installed is left out."""

import gzip
import itertools
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec

from scripts.bench.inputs import Inputs
from scripts.bench.job import Job, Side
from scripts.bench.jobs.parsing import TEST, TRAIN
from scripts.bench.scores import Outcome, Score, Scorer

HUNGARIAN_TRAIN, HUNGARIAN_TEST = "szeged.train.conllu", "szeged.test.conllu"
UDPIPE, SPACY = "scripts.bench.udpipe", "scripts.bench.spacy_small"


def _hungarian(inputs: Inputs, split: str) -> Iterator[str]:
    with gzip.open(inputs.corpora / f"ud_hungarian/hu_szeged-ud-{split}.conllu.gz", "rt", encoding="utf-8") as file:
        yield from file


def _text(inputs: Inputs, treebank: str) -> Iterator[str]:
    for line in itertools.chain(inputs.repeated(treebank, 1), ["# newpar"]):
        if line.startswith("# newpar"):
            yield "\n\n"
        elif line.startswith("# text = "):
            yield line.removeprefix("# text = ").replace("\n", " ")


RECIPES: dict[str, Callable[[Inputs], Iterable[str]]] = {
    HUNGARIAN_TRAIN: lambda inputs: _hungarian(inputs, "train"),
    HUNGARIAN_TEST: lambda inputs: _hungarian(inputs, "test"),
    "ewt.test.txt": lambda inputs: _text(inputs, TEST),
    "ewt.test.x40.txt": lambda inputs: inputs.repeated("ewt.test.txt", 40),  # A million words.
    "szeged.test.txt": lambda inputs: _text(inputs, HUNGARIAN_TEST),
    "szeged.test.x96.txt": lambda inputs: inputs.repeated("szeged.test.txt", 96),  # Likewise.
}


def las(gold: str) -> Scorer:
    """By the official scorer, where the last command printed CoNLL-U for the text of the input `gold`."""

    def score(outcome: Outcome) -> Score:
        from udtools import udeval  # type: ignore[import-untyped]

        sides = (udeval.load_conllu_file(str(path)) for path in (outcome.inputs.path(gold), outcome.folder / "stdout"))
        return Score("LAS", 100 * udeval.evaluate(*sides)["LAS"].f1)

    return score


def _ours(train: str, test: str, long_text: str | None = None) -> Side:
    """It times the training or, given a long text, the prediction on one core."""
    training, text = f"train {{{train}}} -f model", test.replace(".conllu", ".txt")
    after = [f"predict -i model {{{text}}}"]
    if long_text is None:
        return Side(training, after=after, score=las(test))
    return Side(f"predict -i model {{{long_text}}}", before=[training], after=after, score=las(test), one_core=True)


def _udpipe(long_text: str | None = None) -> Side | None:
    if not (find_spec("ufal") and find_spec("ufal.udpipe")):
        return None
    training, after = f"train {{{HUNGARIAN_TRAIN}}} model", ["predict {szeged.test.txt} model"]
    if long_text is None:
        return Side(training, UDPIPE, after=after, score=las(HUNGARIAN_TEST))
    return Side(f"predict {{{long_text}}} model", UDPIPE, before=[training], after=after, score=las(HUNGARIAN_TEST))


def _spacy(text: str) -> Side | None:
    """Its model was trained on other annotation, so it gets no score."""
    return Side(f"{{{text}}}", SPACY, score=None, one_core=True) if find_spec("en_core_web_sm") else None


JOBS = [
    Job("pipeline/train", "Train a whole English pipeline", _ours(TRAIN, TEST), large=True),
    Job(
        "pipeline/train-hungarian",
        "Train a whole Hungarian pipeline",
        _ours(HUNGARIAN_TRAIN, HUNGARIAN_TEST),
        _udpipe(),
        large=True,
    ),
    Job(
        "pipeline/text",
        "From a million words of English text to trees, on one core",
        _ours(TRAIN, TEST, "ewt.test.x40.txt"),
        _spacy("ewt.test.x40.txt"),
        large=True,
    ),
    Job(
        "pipeline/text-hungarian",
        "From a million words of Hungarian text to trees, on one core",
        _ours(HUNGARIAN_TRAIN, HUNGARIAN_TEST, "szeged.test.x96.txt"),
        _udpipe("szeged.test.x96.txt"),
        large=True,
    ),
]
