"""The closed classes of English that stand in for a tagger and a parser. All else is learned."""

from l2s_cli.sdk import Byte, HashMap, Struct, Vector, entry, inline
from l2s_cli.sdk.words import Lexicon

UNKNOWN = 0
MALE, FEMALE, NEUTER = 1, 2, 3
SINGULAR, PLURAL = 1, 2
# Parts of speech. A noun phrase's head comes before any of those from PREPOSITION on.
OPEN, PRONOUN, TITLE, DETERMINER, POSSESSIVE, AND, SAYS, QUOTE, PREPOSITION, RELATIVE, AUXILIARY, PAUSE, STOP = range(
    13
)
# Pronouns, whatever their case.
ME, US, YOU, HIM, HER, IT, THEM, THERE, THIS = range(1, 10)
OPENS, CLOSES, TOGGLES = 1, 2, 3

_PRONOUNS = (
    (ME, UNKNOWN, SINGULAR, "i me my mine myself"),
    (US, UNKNOWN, PLURAL, "we us our ours ourselves"),
    (YOU, UNKNOWN, UNKNOWN, "you your yours yourself yourselves thou thee thy thine thyself ye"),
    (HIM, MALE, SINGULAR, "he him his himself"),
    (HER, FEMALE, SINGULAR, "she her hers herself"),
    (IT, NEUTER, SINGULAR, "it its itself"),
    (THEM, UNKNOWN, PLURAL, "they them their theirs themselves 'em"),
    (THERE, NEUTER, UNKNOWN, "here there"),
    (THIS, NEUTER, UNKNOWN, "this that these those"),
)
_PARTS = {
    TITLE: "mr mr. mrs mrs. ms ms. miss dr dr. sir lady lord madame mme. monsieur captain colonel professor aunt uncle",
    DETERMINER: "a an the this these those some any no every each another other all such one",
    POSSESSIVE: "'s ’s",
    AND: "and or &",
    SAYS: "said says say asked replied cried answered exclaimed added continued observed returned remarked whispered "
    "murmured muttered inquired enquired called shouted repeated thought declared demanded began went explained "
    "responded interrupted resumed suggested retorted protested told",
    PREPOSITION: "of in on at with without to for from by about under over between among near upon into like as than "
    "through behind before after around beyond within above below across along against towards toward",
    RELATIVE: "who whom whose which that where when what whither",
    AUXILIARY: "is was are were am be been being had has have would could should might must shall did does do",
    PAUSE: ", ; : -- — – ( )",
    STOP: ". ! ? ...",
}
_QUOTES = {OPENS: "“ `` «", CLOSES: "” '' »", TOGGLES: '"'}
_GENDERS = {
    MALE: "mr mr. sir lord monsieur master man men gentleman gentlemen boy boys lad fellow father papa dad son sons "
    "brother brothers husband uncle nephew grandfather grandson king prince duke earl count baron squire captain "
    "colonel bachelor widower landlord priest clergyman chap guy emperor hero",
    FEMALE: "mrs mrs. ms ms. miss lady ladies madam madame mme. mistress woman women girl girls lass maid maiden "
    "mother mamma mama mom daughter daughters sister sisters wife aunt niece grandmother granddaughter queen princess "
    "duchess countess widow landlady governess actress hostess bride heroine nurse",
    NEUTER: "house room home place town city village country world street road land garden door hall river sea "
    "school church earth kitchen office shop building island hill field ship boat chamber parlour library",
}
_PLURALS = "men women children people gentlemen folk family crowd party mankind others both two three many few"


class Facts(Struct):
    part: int
    pronoun: int
    gender: int
    number: int
    quote: int


class English(Struct):
    """Facts by a word's lower case. The first are those of every word that is not listed."""

    lexicon: Lexicon
    listed: HashMap
    facts: Vector[Facts]
    spelling: Vector[Byte]  # Scratch.

    def __init__(self) -> None:
        super().__init__(lexicon=Lexicon(), listed=HashMap())
        self.facts.add()
        for pronoun, gender, number, words in _PRONOUNS:
            self._enter(words, part=PRONOUN, pronoun=pronoun, gender=gender, number=number)
        for part, words in _PARTS.items():
            self._enter(words, part=part)
        for quote, words in _QUOTES.items():
            self._enter(words, part=QUOTE, quote=quote)
        for gender, words in _GENDERS.items():
            self._enter(words, gender=gender)
        self._enter(_PLURALS, number=PLURAL)

    def _enter(self, words: str, **facts: int) -> None:
        for word in words.split():
            self.spelling.assign(list(word.encode()))
            self.facts[_list_word(self)].set(**facts)

    @inline
    def __getitem__(self, lower: int) -> Facts:
        return self.facts[self.listed.find(lower)]


@entry
def _list_word(english: English) -> int:
    """Where the facts of the word in `spelling` are."""
    lower = english.lexicon.lower(english.lexicon.look_up(english.spelling, 0, len(english.spelling)))
    if not english.listed.find(lower):
        english.listed.add(lower)
        english.facts.add()
    return english.listed.find(lower)
