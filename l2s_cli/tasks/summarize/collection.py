"""Reading parsed documents with their queries and reference summaries, and writing summaries.

The example's tokens are the document's words, then the query's, then one for each reference. Their annotations are

    sentence  a word's sentence, or QUERY, or REFERENCE
    head      its head's place in the document
    tied      whether it must stay with that head
    size      how many words it counts as
    terms     the numbers of its ROUGE terms, in documents that have references
"""

import re
from itertools import chain

from l2s_cli.sdk import Labels
from l2s_cli.sdk.documents import Document, Documents
from l2s_cli.sdk.formats import DEPREL, FORM, Conllu, LineFormat
from l2s_cli.sdk.metrics import rouge_terms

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


def references(document: Document) -> list[str]:
    texts = (_by_a_person(value) for name, value, _ in document.comments() if _SUMMARY.fullmatch(name))
    return [text for text in texts if text.strip()]


class Collections(Documents):
    composes = True
    unlabelled_hint = "no document has a human '# meta::summary = …' of two or more words in Latin letters"

    def __init__(self, labels: Labels, needs_trees: bool) -> None:
        self.labels, self.needs_trees = labels, needs_trees
        self.conllu = Conllu(Labels(), gold=["head"] if needs_trees else [])

    def sentence_format(self, text: bytes) -> LineFormat:
        return self.conllu

    def _attach_trees(self, document: Document, forms: list[str]) -> None:
        """Without trees, a sentence is one piece: each word is tied to the one before."""
        sentences, heads, ties = document.sentences(), [], []
        for word, (head, relation, form) in enumerate(zip(document.heads(), document.column(DEPREL), forms)):
            if not self.needs_trees:
                head, tied = word - 1 if word and sentences[word - 1] == sentences[word] else ROOT, True
            elif head is None:
                raise document.error(word, f"{form!r} has no head; parse the text, or give --summary_method extract")
            else:
                tied = relation in _TIED or relation.partition(":")[0] in _TIED or form.lower() in _NEGATIONS
            heads.append(head)
            ties.append(tied and head != ROOT)
        document.attach("sentence", enumerate(sentences))
        document.attach("head", enumerate(heads))
        document.attach("tied", enumerate(ties))

    def annotate(self, document: Document) -> None:
        forms, wanted = document.column(FORM), list(map(rouge_terms, references(document)))
        self._attach_trees(document, forms)
        document.attach("size", enumerate(map(count_words, forms)))
        numbers = {term: number for number, term in enumerate(dict.fromkeys(chain(*wanted)), 1)}
        if wanted:
            found = ((word, numbers.get(term, 0)) for word, form in enumerate(forms) for term in rouge_terms(form))
            document.attach("terms", found)
        for name, value, at in document.comments():
            if name in _QUERIES:
                for query_word in map(str.encode, _WORD.findall(value)):
                    start = document.text.index(query_word, at)
                    document.attach("sentence", [(document.add_token(start, start + len(query_word)), QUERY)])
        for reference in wanted:
            token = document.add_token(0, 0)
            document.attach("sentence", [(token, REFERENCE)])
            document.attach("terms", [(token, numbers[term]) for term in reference])
        document.join(labelled=any(len(reference) > 1 for reference in wanted))
