"""Keys that only count (A, B, C; 1), 2); option_1 ...), as opposed to keys that mean something."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

# Only empty words may stand before the counter: `option_1` counts, but `tier_1` means something.
_KEY = re.compile(
    r"(?P<before>(?:(?:option|opt|o(?=\d)|choice|answer|ans|label|class|item|candidate|response|alternative|ending"
    r"|completion|solution|sol)[ _-]?)?[#(\[]?)"
    r"(?P<counter>\d+|[a-z]+)(?P<after>[)\].:]?)",
    re.IGNORECASE,
)
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def letter(slot: int) -> str:
    """A to Z, then AA, AB and so on."""
    rest, last = divmod(slot, 26)
    return (letter(rest - 1) if rest else "") + chr(ord("A") + last)


def letters(count: int) -> tuple[str, ...]:
    return tuple(letter(slot) for slot in range(count))


def _roman(slot: int) -> str:
    tens, units = divmod(slot + 1, 10)
    return "X" * tens + _ROMAN_UNITS[units]


_COUNTERS: tuple[Callable[[int], str], ...] = (
    letter,
    lambda slot: letter(slot).lower(),
    str,
    lambda slot: str(slot + 1),
    lambda slot: f"{slot:02}",
    lambda slot: f"{slot + 1:02}",
    lambda slot: f"{slot:03}",
    lambda slot: f"{slot + 1:03}",
    _roman,
    lambda slot: _roman(slot).lower(),
)


@lru_cache(maxsize=1024)
def _series(keys: tuple[str, ...]) -> tuple[str, ...] | None:
    """The series that `keys` are the start of, one key longer; None if they do not count."""
    parts = _KEY.fullmatch(keys[0])
    if parts is None:
        return None
    for counter in _COUNTERS:
        series = tuple(parts["before"] + counter(slot) + parts["after"] for slot in range(len(keys) + 1))
        if set(series[:-1]) == set(keys):
            return series
    return None


def only_count(keys: Sequence[str]) -> bool:
    return _series(tuple(keys)) is not None


def may_only_count(keys: Sequence[str]) -> bool:
    """Whether they are one word and a counter, as `tier_1` and `pick_1` both are. Only the user knows which kind."""
    word = re.sub(r"(\d+|(?<=[ _-])[A-Za-z])$", "", keys[0])
    return all(key.startswith(word) for key in keys) and only_count([key.removeprefix(word) for key in keys])


def resize(keys: tuple[str, ...], count: int) -> tuple[str, ...]:
    """Counting keys for a list of `count` options, which is at most one longer. They never leave a gap."""
    series = _series(keys) or (*keys, unused_key("none", keys))
    kept = set(series[:count])
    return tuple(key for key in (*keys, series[-1]) if key in kept)


def unused_key(wanted: str, keys: Sequence[str]) -> str:
    while wanted in keys:
        wanted += "_"
    return wanted
