"""Why a function does not compile, in its author's words: the line, the construct, and what to write instead."""

import linecache
import re

from l2s_cli.native import CompileError

_LONGEST_CODE, _LONGEST_CAUSE = 80, 200
_ELSEWHERE = "do that once an example, in the task's prepare="
_NOT_DATA = "is empty, or holds objects or values of several types; keep one kind of number, string or tuple in it"
# What numba says, and what it means.
_CAUSES = {
    r"Untyped global name '(\w+)'.*(?:empty|(?:set|dict)'>).*": rf"\1 {_NOT_DATA}",
    r"The use of a .* assigned to variable '(\w+)' in globals.*": rf"\1 {_NOT_DATA}",
    r"Untyped global name '(\w+)'.*re\.Pattern.*": rf"only the truth of \1's match or search compiles; {_ELSEWHERE}",
    r"Untyped global name 'Counter'.*": "Counter does not compile; count in a defaultdict(int)",
    r"Untyped global name '(\w+)'.*": rf"\1 is not available to compiled code; {_ELSEWHERE}",
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'.*": rf"\2.\1 does not compile; {_ELSEWHERE}",
    r"Unknown attribute '(\w+)' of type .*Record.*": r"a dataclass's methods do not compile; make \1 a function",
    r"(?:.*setitem\(|Unknown attribute '(?:add|append|pop|update)' of type )(?:List|Members|Dictionary|readonly)\b.*": (
        "a container at the top of the file can only be read; make a copy inside the decoder"
    ),
    r"Unknown attribute '(\w+)' of type (.*)": r"compiled code has no .\1 for a \2",
    r"Invalid use of getiter with parameters \(OptionalType.*": (
        "a value that may be None, as gold may, stands for a number; write `1 if gold is None else int(gold)`"
    ),
    r"Cannot unify (.*) and (.*) for '.*": r"a value is sometimes \1 and sometimes \2; keep to one type",
    r"Can't unify return type from the following types: (.*)": r"a function returns both \1; keep to one type",
    r"Cannot infer the type of variable '([^.']+).*": r"nothing shows what \1 holds; start it with an item",
    r"No implementation of function .* found for signature: (.*)": r"compiled code cannot do \1",
    r".*(?:yield|generator).*": "a generator compiles only where sum, any, max, join or the like takes it; use a list",
    r".*format spec.*": "the only format that compiles in an f-string is a number of places, as in {x:.2f}",
    r"Use of unsupported opcode.*": f"this statement does not compile; {_ELSEWHERE}",
}
_TYPES = {
    r"\bunicode_type\b|Literal\[str\]\([^)]*\)": "str",
    r"\bint64\b|Literal\[int\]\([^)]*\)": "int",
    r"\bfloat64\b": "float",
    r"OptionalType\((\w+)\)( i\.e\. the type '.*?')?": r"\1 or None",
    r"<iv=[^>]*>|reflected |l2s_": "",
    r"<built-in function (\w+)>|<class '(\w+)'>": r"\1\2",
}


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def explained(error: CompileError) -> str:
    place, cause = "", " ".join(str(error).split())
    if found := re.match(r"(.+?):(\d+): (.*)", cause):
        code, cause = linecache.getline(found[1], int(found[2])).strip(), found[3]
        place = f"{found[1]}:{found[2]}: " + (f"`{_cut(code, _LONGEST_CODE)}`: " if code else "")
    cause = next(
        (found.expand(meaning) for said, meaning in _CAUSES.items() if (found := re.fullmatch(said, cause))), cause
    )
    for spelled, plain in _TYPES.items():
        cause = re.sub(spelled, plain, cause)
    return place + _cut(cause, _LONGEST_CAUSE)
