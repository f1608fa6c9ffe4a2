import random

from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import key, key_of_bytes
from l2s_cli.native import Byte, Vector, entry


@entry
def number(table: HashMap, value: int) -> int:
    return table.find(value) or table.add(value)


@entry
def clear(table: HashMap) -> None:
    table.clear()


@entry
def hash_of(text: Vector[Byte]) -> int:
    return key("word", key_of_bytes(text, 0, len(text)), (True, -1))


def test_it_numbers_keys_as_a_dictionary_would():
    draw, table = random.Random(0), HashMap()
    for size in (3000, 5, 200):
        expected = {}
        for _ in range(size):  # Many keys share their low 32 bits, which is all that a slot holds.
            value = draw.randrange(4) << 40 | draw.choice([0, 2**32 - 1, draw.randrange(500)])
            assert number(table, value) == expected.setdefault(value, len(expected) + 1)
        clear(table)


def test_keys_are_the_same_compiled_and_interpreted_and_tell_words_apart():
    keys = set()
    for word in (b"", b"a", b"b", b"ab", b"ba", b"B-NP", b"I-NP"):
        text = Vector(Byte)
        text.assign(list(word))
        assert hash_of(text) == hash_of.py_func(text)
        keys.add(hash_of(text))
    assert len(keys) == 7
