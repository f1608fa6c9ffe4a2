"""Rules that expand a token into several words.

A rule keeps the token's stem, and replaces the prefix and the suffix around it by text in which tabs part the words.
So one rule serves "didn't" and "couldn't". A rule for a token that shares nothing with its words has no stem.
"""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from l2s_cli.sdk import Byte, HashMap, Struct, Vector, entry, inline, kernel, key, mix
from l2s_cli.sdk.utf8 import put_text

_TURN = 256  # In the hash of a rule's affixes, it follows the suffix's bytes and comes before the prefix's.


class Rule(NamedTuple):
    prefix: str
    suffix: str
    before: str  # In place of the prefix.
    after: str
    has_stem: bool


def _rules_for(token: str, words: list[str]) -> Iterator[Rule]:
    """For each word, the rule whose stem is the most that it has in common with the token."""
    for place, word in enumerate(words):
        start, inner, size = difflib.SequenceMatcher(None, token, word).find_longest_match()
        if size:
            before, after = (
                "\t".join([*words[:place], word[:inner]]),
                "\t".join([word[inner + size :], *words[place + 1 :]]),
            )
            yield Rule(token[:start], token[start + size :], before, after, True)


def _spellings(rule: Rule) -> Iterator[Rule]:
    """A rule as it is, in capitals and with a capital, and each of those with either apostrophe."""
    prefix, suffix, before, after, has_stem = rule
    capitalised = (prefix.capitalize(), suffix, before.capitalize(), after)
    if not has_stem:
        capitalised = (prefix, suffix.capitalize(), before, after.capitalize())
    for parts in (rule[:4], [part.upper() for part in rule[:4]], capitalised if prefix or not has_stem else rule[:4]):
        for old, new in ("''", "'’", "’'"):
            first, second, third, fourth = (part.replace(old, new) for part in parts)
            yield Rule(first, second, third, fourth, has_stem)


def learn_rules(multiwords: Iterable[tuple[str, str]]) -> list[Rule]:
    """From tokens with their words. Each takes, of the rules that fit it, the one that fits the most others."""
    fitting = [
        list(_rules_for(token, words.split("\t"))) or [Rule("", token, "", words, False)]
        for token, words in sorted(set(multiwords))
    ]
    counts = Counter(rule for rules in fitting for rule in rules)
    chosen = (max(rules, key=lambda rule: (counts[rule], -len(rule.prefix + rule.suffix))) for rules in fitting)
    return list(dict.fromkeys(spelling for rule in chosen for spelling in _spellings(rule)))


class Expansion(Struct):
    """A rule in compiled code. Its texts are ranges of `Expansions.text`, and run on from one to the next."""

    prefix: int
    suffix: int
    before: int
    after: int
    stop: int
    has_stem: bool
    name: int  # A hash that all spellings of the rule share.
    sibling: int  # The next rule with the same affixes, or 0.


class Expansions(Struct):
    """The rules, numbered from 1, in a trie of their affixes: the suffix from its end, and then the prefix."""

    text: Vector[Byte]
    rules: Vector[Expansion]
    nodes: HashMap
    firsts: Vector[int]  # By a node's number, its first rule, or 0.

    def __init__(self, rules: list[Rule]) -> None:
        super().__init__(nodes=HashMap(), firsts=[0])
        text, rows = bytearray(), [(0, 0, 0, 0, 0, False, 0, 0)]
        for rule in rules:
            starts = []
            for part in rule[:4]:
                starts.append(len(text))
                text += part.encode()
            name = key("\n".join(rule[:4]).lower().replace("’", "'"))
            rows.append((starts[0], starts[1], starts[2], starts[3], len(text), rule.has_stem, name, 0))
        _index(self.set(text=list(text), rules=rows))

    @kernel
    def enter(self, node: int, byte: int) -> int:
        node = mix(node, byte)
        if not self.nodes.find(node):
            self.nodes.add(node)
            self.firsts.push(0)
        return node

    @kernel
    def find(self, text: Vector[Byte], start: int, stop: int, found: Vector[int]) -> None:
        """List the rules that fit a token."""
        found.size, of_suffix = 0, 0
        for stem_stop in range(stop, start - 1, -1):
            node = mix(of_suffix, _TURN)
            for stem_start in range(start, stem_stop + 1):
                number = self.nodes.find(node)
                if not number:
                    break
                rule = self.firsts[number]
                while rule:
                    if self.rules[rule].has_stem == (stem_start < stem_stop):
                        found.push(rule)
                    rule = self.rules[rule].sibling
                node = mix(node, text[stem_start])
            if stem_stop == start or not self.nodes.find(mix(of_suffix, text[stem_stop - 1])):
                break
            of_suffix = mix(of_suffix, text[stem_stop - 1])

    @inline
    def stem(self, number: int, start: int, stop: int) -> tuple[int, int]:
        rule = self.rules[number]
        return start + rule.suffix - rule.prefix, stop - (rule.before - rule.suffix)

    @kernel
    def expand(self, number: int, text: Vector[Byte], start: int, stop: int, out: Vector[Byte]) -> None:
        """Make `out` the words of a token."""
        rule, out.size = self.rules[number], 0
        start, stop = self.stem(number, start, stop)
        put_text(out, self.text, rule.before, rule.after)
        put_text(out, text, start, stop)
        put_text(out, self.text, rule.after, rule.stop)


@entry
def _index(expansions: Expansions) -> None:
    for number in range(1, len(expansions.rules)):
        rule, node = expansions.rules[number], 0
        for at in range(rule.before - 1, rule.suffix - 1, -1):
            node = expansions.enter(node, expansions.text[at])
        node = expansions.enter(node, _TURN)
        for at in range(rule.prefix, rule.suffix):
            node = expansions.enter(node, expansions.text[at])
        place = expansions.nodes.find(node)
        rule.sibling, expansions.firsts[place] = expansions.firsts[place], number
