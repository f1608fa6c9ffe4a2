"""The spelling of English number and of a/an. Number is read from the word alone, so no tag can betray an error."""

import re

from l2s_cli.sdk import code_point, inline, kernel, mix

# Singular and plural endings; the first that fits decides. A leading space stands for the start of the word, and
# equal endings mark a noun that does not change.
_ENDINGS = """
    _man/_men woman/women _human/_humans german/germans roman/romans imen/imens domen/domens _omen/_omens man/men
    child/children person/people _foot/_feet tooth/teeth goose/geese mouse/mice _ox/_oxen
    criterion/criteria phenomenon/phenomena bacterium/bacteria curriculum/curricula alumnus/alumni fungus/fungi
    stimulus/stimuli nucleus/nuclei matrix/matrices vertex/vertices appendix/appendices _axis/_axes quiz/quizzes
    news/news series/series species/species _means/_means sheep/sheep deer/deer fish/fish craft/craft data/data
    media/media police/police cattle/cattle clothes/clothes _thanks/_thanks quarters/quarters
    physics/physics politics/politics nomics/nomics matics/matics ethics/ethics istics/istics
    crisis/crises thesis/theses lysis/lyses gnosis/gnoses _basis/_basis emphasis/emphases
    wife/wives knife/knives _life/_lives leaf/leaves loaf/loaves thief/thieves half/halves calf/calves elf/elves
    wolf/wolves hero/heroes potato/potatoes tomato/tomatoes echo/echoes
    movie/movies cookie/cookies calorie/calories zombie/zombies rookie/rookies selfie/selfies brownie/brownies
    _pie/_pies _tie/_ties _lie/_lies stomach/stomachs _coach/_coaches dache/daches cache/caches _ache/_aches
    niche/niches _tech/_techs monarch/monarchs epoch/epochs
    _bus/_buses _gas/_gases lens/lenses bias/biases canvas/canvases virus/viruses campus/campuses bonus/bonuses
    status/statuses focus/focuses census/censuses genius/geniuses menu/menus guru/gurus taxi/taxis _ski/_skis
    ss/sses us/us is/is sh/shes ch/ches x/xes zz/zzes ay/ays ey/eys oy/oys uy/uys y/ies /s
"""
_PAIRS = [pair.replace("_", " ").split("/") for pair in _ENDINGS.split()]
SINGULARS, PLURALS = (tuple(pair[number] for pair in _PAIRS) for number in range(2))
_SPACE, _A, _Z = b" az"
_SMALL = 0x20
_TAKES_AN = re.compile(
    r"hour|honest|hono|heir|8|1[18](?!\d)|(?-i:[AEFHILMNORSX](?:[A-Z]{0,2}\b|\.))"
    r"|(?!eu|ew|on(?:e|ce)\b|uni(?![mnd])|unan|u[bkrstv][aeiou]|ukr|u\b|(?-i:U[A-Z.]))[aeiou]",
    re.IGNORECASE,
)


@inline
def _small(word: str, index: int) -> int:
    return code_point(word, index) | _SMALL if index >= 0 else _SPACE


@inline
def _ends_with(word: str, ending: str) -> bool:
    for back in range(1, len(ending) + 1):
        if _small(word, len(word) - back) != code_point(ending, len(ending) - back):
            return False
    return True


@kernel
def inflection(word: str) -> tuple[int, bool]:
    """A noun's place in the table of endings, and whether it is plural."""
    rule = 0
    while not _ends_with(word, PLURALS[rule]):
        if _ends_with(word, SINGULARS[rule]):
            return rule, False
        rule += 1
    return rule, True


@kernel
def is_variable(word: str, rule: int) -> bool:
    """Whether it is a plain word with another number to take."""
    for index in range(len(word)):
        if not _A <= _small(word, index) <= _Z:
            return False
    return len(word) > 2 and SINGULARS[rule] != PLURALS[rule]


@kernel
def stem_keys(word: str, rule: int, plural: bool) -> tuple[int, int]:
    """Hashes of the singular and of its last three letters: the same for both numbers."""
    ending = SINGULARS[rule]
    kept = len(word) - len(PLURALS[rule] if plural else ending)
    whole, last = 0, 0
    for index in range(kept + len(ending)):
        letter = _small(word, index) if index < kept else code_point(ending, index - kept)
        whole, last = mix(whole, letter), (last << 8 | letter & 0xFF) & 0xFFFFFF
    return whole, last


def other_number(word: str) -> str:
    rule, plural = inflection(word)
    old, new = (table[rule].strip() for table in ((PLURALS, SINGULARS) if plural else (SINGULARS, PLURALS)))
    changed = word[: len(word) - len(old)] + (new.upper() if word.isupper() and (old or len(word) > 4) else new)
    return changed[0].upper() + changed[1:] if word[0].isupper() else changed


def indefinite_article(following: str) -> str:
    return "an" if _TAKES_AN.match(following) else "a"
