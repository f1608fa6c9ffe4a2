"""Running a decoder in the interpreter.

Reading a struct's field from Python costs several times what an attribute does. So the decoder is given stand-ins
for its arguments, which keep in Python what cannot change during a run, and hand over the outputs at its end.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from l2s_cli.native import Struct, Vector, entry
from l2s_cli.search.interface import Search, whole
from l2s_cli.search.run import Run
from l2s_cli.search.sentence import Sentence, Token

_PARTS = ("episode", "trajectory", "plan", "question")
_FEW = 4  # More numbers than this are quicker to copy at once.


@entry
def _add_row(search: Search, row: Vector[float]) -> None:
    search._add_row(row.array())


class _Run(Run):
    def __init__(self, run: Run) -> None:
        vars(self).update(vars(run), **{name: getattr(run, name) for name in _PARTS})


class _Search(Search):
    def __init__(self, search: Search) -> None:
        vars(self).update(vars(search), run=_Run(search.run))
        self.pending: list[int] = []
        self.row = Vector[float](float)

    def _add_row(self, row: Any) -> None:
        if row is not None:
            if row.ndim != 1:
                raise ValueError("a row has one dimension")
            self.row.assign(row)
            _add_row(self, self.row)

    def _list(self, vector: Vector[Any], given: Any) -> None:
        if isinstance(given, list) and len(given) > _FEW:
            vector.assign(given)
        else:
            super()._list(vector, given)

    def output(self, value: int) -> None:
        self.pending.append(whole(value))


class _Token(Token):
    def __init__(self, sentence: Sentence, index: int, label: int) -> None:
        self._sentence, self.index, self.label = sentence, index, label

    @functools.cached_property
    def _memory(self) -> Any:
        return self._sentence.tokens[self.index]._memory


class PlainSentence(Sentence):
    """A sentence for Python to read."""

    def __init__(self, sentence: Sentence) -> None:
        vars(self).update(vars(sentence))
        self._sentence, self._listed_at = sentence, 0

    def current(self) -> "PlainSentence":
        """Itself, after catching up with the sentence that it stands for."""
        if self._listed_at != self.loads:
            self._listed_at = self.loads
            vars(self).pop("listed", None)
        return self

    @functools.cached_property
    def listed(self) -> list[Token]:
        labels = self.tokens.array()["label"].tolist()
        return [_Token(self._sentence, index, label) for index, label in enumerate(labels)]

    def __len__(self) -> int:
        return len(self.listed)

    def __iter__(self) -> Iterator[Token]:
        return iter(self.listed)

    def __getitem__(self, index: int) -> Token:
        try:
            return self.listed[index]
        except IndexError:
            raise IndexError("token index is out of range") from None


# These fields become plain attributes.
for _class, _names in ((_Run, _PARTS), (_Search, ["run"]), (_Token, ["index", "label"])):
    for _name in _names:
        setattr(_class, _name, None)


def interpreter(
    decoder: Callable[..., Any], search: Search, sentence: PlainSentence, *data: Struct
) -> Callable[[], None]:
    """A function that makes one run of the decoder."""
    quick_search = _Search(search)
    run = quick_search.run

    def interpret() -> None:
        quick_search.pending.clear()
        decoder(quick_search, sentence.current(), *data)
        if run.plan.keeps_outputs:
            outputs, first = run.episode.batch.outputs, run.first_output
            outputs.resize(first + len(quick_search.pending))
            outputs.array()[first:] = quick_search.pending

    return interpret
