"""Reading parsed documents with their queries and reference summaries, and writing summaries.

The example's tokens are the document's words, then the query's, then one for each reference. The first label is a
word's sentence, or QUERY, or REFERENCE. A word's next labels are its head's place in the document, whether it is
tied to that head, and how many words it counts as. The rest number its ROUGE terms, which only documents with
references have.
"""

import re
from itertools import chain

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.conllu import DEPREL, FORM, Conllu
from l2s_cli.formats.documents import Document, Documents, append
from l2s_cli.formats.format import LineFormat
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.rouge import terms
from l2s_cli.native import Byte, Vector
from l2s_cli.tasks._ranking import outputs_of

SENTENCE, HEAD, TIED, SIZE, TERMS = range(5)
QUERY, REFERENCE = -1, -2
ROOT = -1

# A head is ungrammatical, or means something else, without these dependents.
_TIED = {"nsubj", "csubj", "obj", "iobj", "xcomp", "expl", "aux", "cop", "mark", "case", "det", "cc", "punct"}
_TIED |= {"fixed", "flat", "compound", "goeswith", "nummod", "nmod:poss"}
_NEGATIONS = {"not", "n't", "n’t", "never", "no"}
_QUERIES = ("meta::query", "query")
_SUMMARY = re.compile(r"meta::summary\d*")
_AUTHOR = re.compile(r"\(([^()]*)\)")
_HUMAN = re.compile(r"human\d*")
_WORD = re.compile(r"[^\W_]+")


def count_words(text: str) -> int:
    """What stands between spaces is a word if it has a letter or a digit."""
    return 1 if text.isalnum() else sum(_WORD.search(part) is not None for part in text.split())


def _by_a_person(summary: str) -> str:
    """The summary less its author, who stands first in brackets as in GUM; nothing if that is not a human."""
    author = _AUTHOR.match(summary)
    return summary if not author else summary[author.end() :] if _HUMAN.fullmatch(author[1]) else ""


def summary_text(batch: Batch, visit: Visit) -> str:
    lines = Document.of(visit).lines[outputs_of(batch, visit)]
    return " ".join(map(visit.block.text_of, lines["word_start"].tolist(), lines["word_stop"].tolist()))


def references(document: Document) -> list[str]:
    texts = (_by_a_person(value) for name, value, _ in document.comments() if _SUMMARY.fullmatch(name))
    return [text for text in texts if text.strip()]


class Collections(Documents):
    unlabelled_hint = "no document has a human '# meta::summary = …' of two or more words in Latin letters"

    def __init__(self, labels: Labels, needs_trees: bool) -> None:
        self.labels, self.needs_trees = labels, needs_trees
        self.conllu = Conllu(Labels(), trees=needs_trees)

    def sentence_format(self, text: bytes) -> LineFormat:
        return self.conllu

    def _words(self, document: Document, forms: list[str]) -> list[list[int]]:
        """Without trees, a sentence is one piece: each word is tied to the one before."""
        labels, firsts = [], (document.examples["first"] - document.first_line).tolist()
        rows = zip(document.sentences(), document.labels(), document.column(DEPREL), forms)
        for word, (sentence, arc, relation, form) in enumerate(rows):
            if not self.needs_trees:
                head, tied = word - 1 if word > firsts[sentence] else ROOT, True
            elif not arc:
                raise document.error(word, f"{form!r} has no head; parse the text, or give --summary_method extract")
            else:
                head = firsts[sentence] + arc[0] - 1 if arc[0] else ROOT
                tied = relation in _TIED or relation.partition(":")[0] in _TIED or form.lower() in _NEGATIONS
            labels.append([sentence, head, tied and head != ROOT, count_words(form)])
        return labels

    def annotate(self, document: Document) -> None:
        forms, wanted = document.column(FORM), list(map(terms, references(document)))
        labels = self._words(document, forms)
        numbers = {term: number for number, term in enumerate(dict.fromkeys(chain(*wanted)), 1)}
        for word_labels, form in zip(labels, forms if wanted else ()):
            word_labels += [numbers.get(term, 0) for term in terms(form)]
        for name, value, at in document.comments():
            for found in _WORD.finditer(value) if name in _QUERIES else ():
                start = document.text.index(found[0].encode(), at)
                document.add_token(start, start + len(found[0].encode()))
                labels.append([QUERY])
        for reference in wanted:
            document.add_token(0, 0)
            labels.append([REFERENCE, *map(numbers.__getitem__, reference)])
        document.join(labels, labelled=any(len(reference) > 1 for reference in wanted))

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        for visit in batch.visits:
            append(out, f"{summary_text(batch, visit)}\n".encode())
