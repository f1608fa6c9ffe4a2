"""Letters to sounds: each letter emits up to three sounds, and the loss is the edit distance of the whole word."""

from l2s_cli import task

STEP = 1  # Go on to the next letter. The other actions are the sounds, which the training data names.
VOWELS = "aeiouyàâéèêëîïôöùûü"


def read(line):
    """A word, a tab and its sounds. For training, align.py groups the sounds by letter, as in `t a k+s i`."""
    word, _, sounds = line.partition("\t")
    return word, [group.split("+") if group != "_" else [] for group in sounds.split()] or None


def numbered(word, groups, action):
    by_letter = [[action(sound) for sound in group] for group in groups]
    return by_letter, [sound for group in by_letter for sound in group]


def padded(word):
    return f"^^^^{word}$$$$$", "^^^^" + "".join("V" if letter in VOWELS else "C" for letter in word) + "$$$$$"


def word_accuracy(word, sounds, groups):
    return 100 * (sounds == [sound for group in groups for sound in group])


def edit_distance(search, found, wanted):
    row = search.array(len(wanted) + 1)
    for j in range(len(row)):
        row[j] = j
    for sound in found:
        diagonal, row[0] = row[0], row[0] + 1
        for j in range(1, len(row)):
            diagonal, row[j] = row[j], min(row[j] + 1, row[j - 1] + 1, diagonal + (wanted[j - 1] != sound))
    return row[-1]


@task(
    labels=["STEP", ...],
    read_line=read,
    prepare=padded,
    prepare_gold=numbered,
    writer=lambda word, sounds: f"{word}\t{' '.join(sounds)}",
    metric=word_accuracy,
)
def pronounce(search, word, gold, prepared):
    letters, shape = prepared
    found, count, last, before = search.array(3 * len(word)), 0, 0, 0
    for i in range(len(word)):
        for k in range(3):
            if search.needs_features:
                for left in range(4):
                    for right in range(5):
                        search.feature(k, left, letters[i + 4 - left : i + 5 + right])
                search.feature("shape", k, letters[i + 4 : i + 5], shape[i + 2 : i + 8])
                search.feature("last", k, last, letters[i + 4 : i + 5])
                search.feature("last two", k, before, last, letters[i + 4 : i + 6])
            group = gold[0][i] if search.needs_reference else None
            sound = search.predict(reference=group[k] if group is not None and k < len(group) else STEP)
            if sound == STEP:
                break
            found[count], count, last, before = sound, count + 1, sound, last
            search.output(sound)
    if gold is not None:
        search.loss(edit_distance(search, found[:count], gold[1]))
