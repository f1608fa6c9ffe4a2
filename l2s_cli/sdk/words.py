"""What can be told of a word from its spelling: its lower case, shape, case and affixes, as hashes."""

from l2s_cli.features.characters import UPPER
from l2s_cli.features.lexicon import CAPITALISED, CAPITALS, CASE, LENGTH, NUMERIC, SMALL, UNCASED, Lexicon

__all__ = ["CAPITALISED", "CAPITALS", "CASE", "LENGTH", "NUMERIC", "SMALL", "UNCASED", "UPPER", "Lexicon"]
