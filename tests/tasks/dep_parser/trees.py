"""Trees by their definitions. A tree is a list of heads, with words numbered from 1 and 0 for the root."""


def ancestors(heads, word):
    found = []
    while word and len(found) <= len(heads):
        word = heads[word - 1]
        found.append(word)
    return found


def is_tree(heads):
    return heads.count(0) == 1 and all(ancestors(heads, word)[-1] == 0 for word in range(1, len(heads) + 1))


def spans_only_descendants(heads, head, word):
    return all(head in ancestors(heads, between) for between in range(min(head, word) + 1, max(head, word)))


def is_projective(heads):
    return all(spans_only_descendants(heads, head, word) for word, head in enumerate(heads, 1))
