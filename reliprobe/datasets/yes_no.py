"""Which of a yes/no question's two options is the yes. Listed the other way, every label would be inverted."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reliprobe.core.task import YES_NO, Option, Question
from reliprobe.datasets import cells

_YES = "yes|ja|oui|sí|sim|да|是|はい|نعم"
_NO = "no|nein|non|não|нет|否|いいえ|لا"
# "No, it is intact" is a no, but "No damage" is the yes of "Is it intact?".
_THEN_A_BREAK = r"(\s*([,.:;!(\u2013\u2014\u3001\u3002\uff0c]|$)|\s+-)"
_OPENS_WITH_YES = re.compile(rf"yes\s|({_YES}|true){_THEN_A_BREAK}", re.IGNORECASE)
_OPENS_WITH_NO = re.compile(rf"({_NO}|false){_THEN_A_BREAK}", re.IGNORECASE)
_NEGATION = re.compile(r"\b(no|not|never)\b|n['\u2019]t\b", re.IGNORECASE)
_NEGATING_PREFIXES = ("dis", "il", "im", "in", "ir", "non", "non-", "un")
_OPPOSITES = {("pass", "fail"), ("accept", "reject"), ("approve", "reject"), ("allow", "deny"), ("right", "wrong")}


def lists_yes_first(options: Sequence[Option]) -> bool | None:
    """As the words of its texts, or else of its keys, say; None if they do not say."""
    for names in ([option.text for option in options], [option.key for option in options]):
        first, second = map(_side, names)
        if first != second:
            return first is True or second is False
    return {("1", "0"): True, ("0", "1"): False}.get((options[0].text, options[1].text))


def _side(name: str) -> bool | None:
    if _OPENS_WITH_YES.match(name):
        return True
    if _OPENS_WITH_NO.match(name):
        return False
    return None if cells.number(name) is not None else cells.truth(name)


def may_list_yes_first(options: Sequence[Option]) -> bool:
    """Whether the second option negates the first, as in "Agree", "Disagree". Only the question could settle it."""
    first, second = (option.text.casefold() for option in options)
    return lists_yes_first(options) is None and (
        (first, second) in _OPPOSITES
        or any(second == prefix + first for prefix in _NEGATING_PREFIXES)
        or bool(_NEGATION.search(second) and not _NEGATION.search(first))
    )


def no_then_yes(question: Question) -> Question:
    """Keys a yes/no question, turning it round if it lists yes first: its labels would be inverted."""
    options, correct = question.options, question.correct
    if lists_yes_first(options):
        options, correct = options[::-1], tuple(sorted(1 - index for index in correct))
    keyed = tuple(
        Option(key, key if cells.truth(option.text) is not None else option.text)
        for key, option in zip(YES_NO, options, strict=True)
    )
    return replace(question, options=keyed, correct=correct, key_style="meaningful")
