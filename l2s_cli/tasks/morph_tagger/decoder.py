"""The tagger's decoder: it gives every word its UPOS, and then goes over them again for the rest of each tag."""

from l2s_cli.sdk import MISSING, Records, Search, Sentence, Struct, Token, Vector, inline, kernel
from l2s_cli.sdk.paths import PathTemplates
from l2s_cli.tasks._dictionary import count_folds
from l2s_cli.tasks.morph_tagger.features import Choice
from l2s_cli.tasks.morph_tagger.tags import ABSENT, FEATURE, ROOT, Branch, TagTree
from l2s_cli.tasks.morph_tagger.words import MARGIN, RARE, Word, WordReader, read_words

# A word that had one answer in so many folds, and never another, gets it without a decision.
_CERTAIN, _CERTAIN_OF_ABSENCE = 8, 1
_FARTHEST_AGREEMENT = 8  # In words.


class Tagger(Struct):
    tree: TagTree
    reader: WordReader
    upos_features: PathTemplates
    rare_upos_features: PathTemplates
    detail_features: PathTemplates
    rare_detail_features: PathTemplates
    allowed: Vector[int]  # Scratch.


@kernel
def _describe(search: Search, templates: PathTemplates, at: int, chosen: Records[Choice], words: Records[Word]) -> None:
    templates.follow((at - 3, at - 2, at - 1, at, at + 1, at + 2, at + 3), chosen, words)
    templates.add_features(search)


@kernel
def _certain_answer(tagger: Tagger, branch: Branch, word: Word) -> int:
    """The only answer that the dictionary has for a word, if that is enough to go by; or 0."""
    answer, folds, at = 0, 0, word.entries
    while at:
        entry = tagger.reader.dictionary.entries[at]
        if entry.folds & tagger.reader.visible and tagger.tree.holds(branch, entry.value):
            value = tagger.tree.value(entry.value, branch.attribute)
            if answer not in (0, value):
                return 0
            answer, folds = value, folds | entry.folds & tagger.reader.visible
        at = entry.next
    is_absence = branch.learner == FEATURE and answer == ABSENT
    return answer if count_folds(folds) >= (_CERTAIN_OF_ABSENCE if is_absence else _CERTAIN) else 0


@kernel
def _describe_attribute(
    search: Search, tagger: Tagger, branch: Branch, at: int, chosen: Records[Choice], words: Records[Word]
) -> None:
    """The values that the attribute has in the dictionary, and in the words around, with which this one may agree."""
    tree, attribute, word, upos = tagger.tree, branch.attribute, words[at], chosen[at].upos
    asked, seen, place = tree.names[attribute], 0, word.entries
    while place:
        entry = tagger.reader.dictionary.entries[place]
        if entry.folds & tagger.reader.visible and tree.holds(branch, entry.value):
            seen |= 1 << tree.value(entry.value, attribute) % 62
        place = entry.next
    search.feature(asked, "seen", seen, word.often)
    search.feature(asked, "usual", tree.value(word.usual, attribute))
    search.feature(asked, "tail", tree.value(word.tail, attribute))
    search.feature(asked, "branch", branch.tag, branch.value)
    search.feature(asked, "branch", branch.tag, branch.value, word.suffix2)
    search.feature(asked, "next", tree.value(words[at + 1].usual, attribute), upos, chosen[at + 1].upos)
    for before in range(at - 1, max(at - _FARTHEST_AGREEMENT, MARGIN) - 1, -1):
        value = tree.value(chosen[before].tag, attribute)
        if value != ABSENT:
            search.feature(asked, "before", value, upos, chosen[before].upos, min(at - before, 3))
            search.feature(asked, "before", value, upos, chosen[before].tag)
            break


@inline
def _gold_tag(tree: TagTree, token: Token) -> int:
    """0 if the word has none, or one that training never saw."""
    return token.label if 0 < token.label < len(tree.ranks) else 0


@kernel
def _answer(
    search: Search, tagger: Tagger, branch: Branch, token: Token, chosen: Records[Choice], words: Records[Word]
) -> int:
    """Answer a branch's question about a word."""
    tree, at = tagger.tree, token.index + MARGIN
    certain = _certain_answer(tagger, branch, words[at])
    if certain:
        return certain
    if search.needs_features:
        is_first = not chosen[at].upos
        chosen[at].asked = tree.names[branch.attribute] & 0x7FFFFFFF
        _describe(search, tagger.upos_features if is_first else tagger.detail_features, at, chosen, words)
        if words[at].folds < RARE:
            _describe(search, tagger.rare_upos_features if is_first else tagger.rare_detail_features, at, chosen, words)
        if not is_first:
            _describe_attribute(search, tagger, branch, at, chosen, words)
        tagger.allowed.size = 0
        for child in range(branch.first_child, branch.stop_child):
            tagger.allowed.push(tree.branches[child].value)
    truth = tree.value(_gold_tag(tree, token), branch.attribute)
    reference = truth if tree.child(branch, truth) else MISSING
    return search.predict(token, reference, allowed=tagger.allowed, learner=branch.learner)


@kernel
def tag_sentence(search: Search, sentence: Sentence, tagger: Tagger) -> None:
    size, tree = len(sentence), tagger.tree
    root = tree.branches[ROOT]
    chosen, words = search.records(Choice, size + 2 * MARGIN), search.scratch_records(Word, size + 2 * MARGIN)
    if search.first_run:
        tagger.reader.visible = tagger.reader.dictionary.visible_folds(search, sentence)
        read_words(tagger.reader, sentence, words)
    for step in search.steps(2 * size):
        token = sentence[step if step < size else step - size]
        at = token.index + MARGIN
        if step < size:
            chosen[at].upos = _answer(search, tagger, root, token, chosen, words)
        else:
            branch = tree.branches[tree.child(root, chosen[at].upos)]
            while branch.first_child < branch.stop_child:
                branch = tree.branches[tree.child(branch, _answer(search, tagger, branch, token, chosen, words))]
            chosen[at].tag = branch.tag
            search.loss(token.labelled and branch.tag != token.label)
    for at in range(MARGIN, MARGIN + size):
        search.output(chosen[at].tag)
