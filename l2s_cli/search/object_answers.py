"""The functions of a task whose examples are objects, turned into the functions of a sentence that the engine calls."""

import dataclasses
import json
from collections.abc import Callable, Mapping
from typing import Any

from l2s_cli.errors import TaskError
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.objects import BLOCKS, JSON, LINES, Case, ObjectFormat
from l2s_cli.search.plain_answers import OfAnswer, parameter_count, with_first_arguments
from l2s_cli.search.sentence import Sentence

Functions = Mapping[str, Callable[..., Any]]  # By their keywords in `@task`.


def object_format(functions: Functions, labels: Labels, takes_gold: bool) -> ObjectFormat:
    """`takes_gold` says whether the decoder does. If neither it nor the loss does, no example needs any."""
    units = [unit for unit in (LINES, BLOCKS, JSON) if f"read_{unit}" in functions] or [LINES]
    if len(units) > 1:
        raise TaskError("a task has one of read_line, read_block and read_json")
    reader, prepare_gold = functions.get(f"read_{units[0]}"), functions.get("prepare_gold")
    needs_gold = takes_gold or _takes_gold(functions.get("loss"))
    return ObjectFormat(labels, units[0], reader, prepare_gold and with_first_arguments(prepare_gold), needs_gold)


def _takes_gold(function: Callable[..., Any] | None) -> bool:
    return function is not None and parameter_count(function) > 2


def case_of(sentence: Sentence) -> Case:
    return sentence.strings.block.objects[sentence.tokens[0].line_index]  # type: ignore[no-any-return]


def _plain(value: Any) -> Any:
    """Something that JSON can hold in a value's place."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _as_text(answer: Any) -> str:
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False, default=_plain)


def of_sentences(functions: Functions, labels: Labels) -> Functions:
    """The same functions, and those that a task may leave out, each with a sentence for its first argument."""
    names: list[str] = []
    build = with_first_arguments(functions.get("answer", lambda _, outputs, label: list(map(label, outputs))))

    def label(action: int) -> Any:
        if len(names) != labels.count:
            names[:] = labels.names()
        return names[action - 1] if labels.named and 1 <= action <= len(names) else action

    def answer(sentence: Sentence, outputs: list[int]) -> Any:
        return build(case_of(sentence).example, outputs, label)

    def judging(function: Callable[..., Any]) -> OfAnswer:
        takes_gold, call = _takes_gold(function), with_first_arguments(function)

        def judge(sentence: Sentence, outputs: list[int]) -> Any:
            example, gold, _ = case_of(sentence)
            return None if takes_gold and gold is None else call(example, answer(sentence, outputs), gold)

        judge.__name__ = getattr(function, "__name__", "")
        return judge

    def preview(sentence: Sentence, outputs: list[int]) -> tuple[str, str]:
        gold = case_of(sentence).gold
        return "?" if gold is None else str(gold), str(answer(sentence, outputs))

    write = functions.get("writer", lambda _, answer: _as_text(answer))
    made: dict[str, Callable[..., Any]] = {
        "answer": answer,
        "preview": preview,
        "writer": lambda sentence, outputs: write(case_of(sentence).example, answer(sentence, outputs)),
    }
    if prepare := functions.get("prepare"):
        made["prepare"] = lambda sentence: prepare(case_of(sentence).example)
    return {**functions, **made, **{name: judging(functions[name]) for name in ("metric", "loss") if name in functions}}
