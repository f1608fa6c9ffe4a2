"""The lemmatizer's decoder. A word that training saw with this tag and one lemma gets that lemma.

For any other it ranks the edits that suit the word, largely by the lemma that each gives, and then chooses a casing.
"""

from l2s_cli.sdk import MISSING, Search, Sentence, Struct, Token, Vector, code_point, inline, kernel, mix
from l2s_cli.sdk.formats import FEATS
from l2s_cli.tasks._dictionary import count_folds, hash_letters
from l2s_cli.tasks.lemmatizer.edits import KEEP
from l2s_cli.tasks.lemmatizer.spelling import (
    CASINGS,
    ENDING_EDITS,
    FORM_EDITS,
    LEMMA_CASINGS,
    LEMMA_UPOS,
    UPOS_EDITS,
    Spelling,
    are_equal,
    split,
    tag_of,
    tagged_form,
    upos_of,
)

_BAR, _NEWLINE = b"|\n"
_LONGEST_ENDING = 16  # An edit that cuts more is offered only to the words that had it in training.


class Lemmatizer(Struct):
    spelling: Spelling
    visible: int  # The folds of the dictionary in use for this sentence.
    candidates: Vector[int]  # Scratch: edits, the right ones among them, and the hash of each of the word's features.
    references: Vector[int]
    features: Vector[int]

    @inline
    def often(self, name: int, value: int) -> int:
        """From 0 to 3, how often the dictionary has a value for a key."""
        count = count_folds(self.spelling.dictionary.folds(name, value) & self.visible)
        return min(count, 2) + (count > 5)


@kernel
def _only_value(lemmatizer: Lemmatizer, name: int) -> int:
    """A key's value, or 0 if it has none or several."""
    dictionary, value = lemmatizer.spelling.dictionary, 0
    at = dictionary.first(name)
    while at:
        if dictionary.entries[at].folds & lemmatizer.visible:
            if value:
                return 0
            value = dictionary.entries[at].value
        at = dictionary.entries[at].next
    return value


@kernel
def _add_candidates(lemmatizer: Lemmatizer, name: int) -> None:
    spelling = lemmatizer.spelling
    at = spelling.dictionary.first(name)
    while at:
        entry = spelling.dictionary.entries[at]
        if entry.folds & lemmatizer.visible and spelling.edits.apply(entry.value, spelling.word, spelling.lemma):
            is_new = True
            for edit in lemmatizer.candidates:
                is_new &= edit != entry.value
            if is_new:
                lemmatizer.candidates.push(entry.value)
        at = entry.next


@kernel
def _read_features(features: Vector[int], text: str) -> None:
    features.zeros(1)
    for at in range(len(text)):
        if code_point(text, at) == _BAR:
            features.push(0)
        else:
            features[len(features) - 1] = mix(features[len(features) - 1], code_point(text, at))


@kernel
def _known_upos(lemmatizer: Lemmatizer, lemma: int) -> int:
    """A hash of the set of UPOS that the dictionary has for a lemma; 0 if it is unknown."""
    dictionary, known = lemmatizer.spelling.dictionary, 0
    at = dictionary.first(mix(LEMMA_UPOS, lemma))
    while at:
        if dictionary.entries[at].folds & lemmatizer.visible:
            known ^= dictionary.entries[at].value
        at = dictionary.entries[at].next
    return known


@kernel
def _describe_edit(search: Search, lemmatizer: Lemmatizer, token: Token, edit: int, form: int, tag: int) -> None:
    """The features of an edit that has just been applied."""
    lemma, upos = lemmatizer.spelling.lemma, upos_of(token)
    size, name = len(lemma), hash_letters(lemma, 0, len(lemma))
    known, often = _known_upos(lemmatizer, name), lemmatizer.often(mix(LEMMA_UPOS, name), upos)
    cut = lemmatizer.spelling.edits.edits[edit].cut_back
    search.feature("seen", lemmatizer.often(mix(FORM_EDITS, form), edit), edit == KEEP)
    search.feature("seen with UPOS", lemmatizer.often(mix(mix(UPOS_EDITS, form), upos), edit))
    search.feature("known", known != 0, often)
    search.feature("known", known != 0, often, min(size, 6))
    search.feature("known with UPOS", known, upos, edit == KEEP)
    search.feature("edit", edit)
    search.feature("edit known", edit, known != 0)
    search.feature("edit UPOS", edit, upos)
    search.feature("edit tag", edit, tag)
    search.feature("edit case", edit, token.case)
    search.feature("cut tag", min(cut, 8), tag)
    search.feature("length", min(size, 10), upos)
    for feature in lemmatizer.features:
        search.feature("edit feature", edit, feature)
        search.feature("cut feature", min(cut, 8), feature)
    for length in range(1, min(size, 5) + 1):
        ending = hash_letters(lemma, size - length, size)
        search.feature("lemma ending", ending, upos)
        search.feature("edit ending", edit, ending)


@kernel
def _choose_edit(search: Search, lemmatizer: Lemmatizer, token: Token) -> int:
    spelling, word, upos = lemmatizer.spelling, lemmatizer.spelling.word, upos_of(token)
    form, tag = hash_letters(word, 0, len(word)), tag_of(token)
    lemmatizer.candidates.size = lemmatizer.references.size = 0
    lemmatizer.candidates.push(KEEP)
    _add_candidates(lemmatizer, mix(FORM_EDITS, form))
    for cut in range(min(len(word), _LONGEST_ENDING) + 1):
        _add_candidates(lemmatizer, mix(mix(ENDING_EDITS, hash_letters(word, len(word) - cut, len(word))), upos))
    if len(lemmatizer.candidates) == 1:
        return KEEP
    _read_features(lemmatizer.features, token.column(FEATS))
    for edit in lemmatizer.candidates:
        spelling.edits.apply(edit, word, spelling.lemma)
        search.candidate(edit)
        _describe_edit(search, lemmatizer, token, edit, form, tag)
        if search.needs_reference and token.labelled and are_equal(spelling.lemma, spelling.gold):
            lemmatizer.references.push(edit)
    if not len(lemmatizer.references):
        lemmatizer.references.push(MISSING)
    return search.predict(None, lemmatizer.references, learner="edit")


@kernel
def _choose_casing(search: Search, lemmatizer: Lemmatizer, sentence: Sentence, token: Token) -> int:
    spelling, upos, case, seen = lemmatizer.spelling, upos_of(token), token.case, 0
    name, before = hash_letters(spelling.lemma, 0, len(spelling.lemma)), sentence[token.index - 1]
    lemmatizer.references.size = 0
    for casing in CASINGS:
        seen = 4 * seen + min(lemmatizer.often(mix(LEMMA_CASINGS, name), casing), 2)
        if search.needs_reference and token.labelled and spelling.gives_gold(casing, spelling.lemma):
            lemmatizer.references.push(casing)
    if not len(lemmatizer.references):
        lemmatizer.references.push(MISSING)
    search.feature("case", case, upos)
    search.feature("shape", token.shape, upos)
    search.feature("tag", case, tag_of(token))
    search.feature("length", case, upos, min(token.length, 6))
    search.feature("lemma", name)
    search.feature("lemma UPOS", name, upos)
    search.feature("ending", token.suffix(3), case)
    search.feature("seen", seen, case)
    search.feature("seen UPOS", seen, upos)
    search.feature("before", case, upos, mix(upos_of(before), before.case) if token.index else 0)
    return search.predict(None, lemmatizer.references, learner="casing")


@kernel
def lemmatize(search: Search, sentence: Sentence, lemmatizer: Lemmatizer) -> None:
    spelling = lemmatizer.spelling
    lemmatizer.visible = spelling.dictionary.visible_folds(search, sentence)
    for token in sentence:
        spelling.read_word(token)
        is_scored = search.scored and token.labelled
        if is_scored:
            spelling.read_gold(token)
        known = _only_value(lemmatizer, tagged_form(token))
        edit, casing = split(known) if known else (_choose_edit(search, lemmatizer, token), 0)
        spelling.edits.apply(edit, spelling.word, spelling.lemma)
        spelling.apply_casing(casing or _choose_casing(search, lemmatizer, sentence, token), spelling.lemma)
        search.loss(is_scored and not are_equal(spelling.cased, spelling.written_gold))
        for letter in spelling.cased:
            search.output(letter)
        search.output(_NEWLINE)
