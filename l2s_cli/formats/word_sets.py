"""Lists of words, or of pairs of words: a line each, or a JSON array in a file that starts with a bracket."""

import json
import re

from l2s_cli.errors import DataError
from l2s_cli.formats.accents import composed
from l2s_cli.formats.source import Source

_JSON = re.compile(r'\s*\[\s*["\[\]]')


def read_words(path: str, width: int) -> list[list[str]]:
    """Entries of `width` words each. In JSON, an entry's numbers are passed over."""
    data = composed(b"".join(Source(path).pieces()))
    try:
        text = data.decode()
        if _JSON.match(text):
            items = (item if isinstance(item, list) else [item] for item in json.loads(text))
            entries = {
                f" entry {number}": [part for part in item if isinstance(part, str)]
                for number, item in enumerate(items, 1)
            }
        else:
            entries = {str(number): line.split() for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    except UnicodeDecodeError as error:
        raise DataError.at(path, data.count(b"\n", 0, error.start) + 1, "not UTF-8 text; convert it") from None
    except json.JSONDecodeError as error:
        raise DataError.at(path, error.lineno, f"not valid JSON ({error.msg})") from None
    for place, words in entries.items():
        if len(words) != width:
            raise DataError(
                f"{path}:{place}: {'a pair of words' if width == 2 else 'one word'} is needed, not {len(words)}"
            )
    return list(entries.values())
