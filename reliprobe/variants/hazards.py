"""Finds the options that a shuffle or a removal would break."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal

from reliprobe.core.task import Question

Hazard = Literal["refers_to_options", "catch_all", "unclear"]

# An option about the others is short; this also bounds the time spent on a very long one.
_CHARACTERS_READ = 300


class HazardDetector:
    def __init__(self, phrase_lists: Iterable[Mapping[str, Any]]) -> None:
        lists = list(phrase_lists)
        self._refers = _any_of(lists, "refers_to_options")
        self._catch_all = _any_of(lists, "catch_all")
        self._catch_all_key = _any_of(lists, "catch_all", "catch_all_keys")
        self._unclear = _any_of(lists, "unclear")
        self._letter_lists = [re.compile(pattern) for pattern in _patterns(lists, "names_letters")]
        # A label list repeats in every task.
        self._read = lru_cache(maxsize=4096)(self._read_option)

    def hazards(self, question: Question) -> dict[int, Hazard]:
        """The hazardous options of a choice question, by index."""
        meaningful = question.key_style == "meaningful"
        readings = [self._read(option.key if meaningful else "", option.text) for option in question.options]
        found = {index: hazard for index, (hazard, _) in enumerate(readings) if hazard}
        named = {index: letters for index, (_, letters) in enumerate(readings) if letters}
        if named and _are_option_letters(question, named):
            found.update(dict.fromkeys(named, "refers_to_options"))
        return found

    def _read_option(self, key: str, text: str) -> tuple[Hazard | None, frozenset[str]]:
        """The option's hazard by its wording alone, and the letters that it lists."""
        plain_key, plain = _plain(key), _plain(text)
        # `other: none of the above` is a catch-all wherever it stands, because its key says so.
        if key and self._catch_all_key.fullmatch(plain_key):
            return "catch_all", frozenset()
        if self._refers.search(plain) or (key and self._refers.search(plain_key)):
            return "refers_to_options", frozenset()
        if self._catch_all.fullmatch(plain):
            return "catch_all", frozenset()
        for pattern in self._letter_lists:
            if match := pattern.fullmatch(plain):
                return None, frozenset(re.findall(r"\b[a-z]\b", match["letters"]))
        return ("unclear" if self._unclear.fullmatch(plain) else None), frozenset()


def _are_option_letters(question: Question, named: Mapping[int, frozenset[str]]) -> bool:
    """Tells "both A and C" about options from the same words about vitamins, points or companies."""
    option_letters = {chr(ord("a") + index) for index in range(len(question.options))}
    if len(named) == len(question.options):
        return False
    if not all(len(letters) > 1 and letters <= option_letters for letters in named.values()):
        return False
    # Beside the options "A" and "B only", "A and B" speaks of whatever those two speak of.
    bare = {
        _plain(option.text).removesuffix(" only").strip("()")
        for index, option in enumerate(question.options)
        if index not in named
    }
    return not any(letters & bare for letters in named.values())


def _plain(text: str) -> str:
    spaced = text[:_CHARACTERS_READ].replace("_", " ").replace("’", "'")
    return " ".join(spaced.casefold().split()).rstrip(".!")


def _patterns(lists: Iterable[Mapping[str, Any]], *sections: str) -> Iterable[str]:
    for phrases in lists:
        for section in sections:
            for pattern in phrases.get(section, ()):
                for name, words in phrases.get("words", {}).items():
                    pattern = pattern.replace("{" + name + "}", words)
                yield pattern


def _any_of(lists: Iterable[Mapping[str, Any]], *sections: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in _patterns(lists, *sections)))
