"""Small helpers for names and messages."""

import json
import re
from collections.abc import Iterable

# Control characters, and the marks that reverse the direction of what follows them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def fold(name: str) -> str:
    """A name without case, spaces or joining marks: 'Very_Hard' and 'very hard' fold alike."""
    return re.sub(r"[\s_.\-/]+", "", name).casefold()


def as_text(state: object) -> str:
    return state if isinstance(state, str) else json.dumps(state, ensure_ascii=False)


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shorten(text: str, limit: int = 80) -> str:
    line = " ".join(text[: limit * 8].split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def quoted(value: object) -> str:
    return repr(shorten(value, 60)) if isinstance(value, str) else shorten(repr(value), 60)


def listed(items: Iterable[str], limit: int = 8) -> str:
    names = list(items)
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
