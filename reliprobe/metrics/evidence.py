"""What each score's items have in common, and the rule for when a score is undefined."""

from collections.abc import Sequence
from dataclasses import dataclass

from reliprobe.metrics.intervals import Undefined


@dataclass(frozen=True, slots=True)
class Evidence:
    """One question's part in one score."""

    group: str
    calls: int
    unusable: int


def lacks_answers(items: Sequence[Evidence]) -> Undefined | None:
    if not items:
        return Undefined("no question takes part")
    if all(item.unusable == item.calls for item in items):
        return Undefined("none of its calls gave a usable answer")
    return None


def unusable_share(items: Sequence[Evidence]) -> float:
    return sum(item.unusable for item in items) / sum(item.calls for item in items) if items else 0.0
