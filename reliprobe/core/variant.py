"""Variants, and the reasons why a question has none for a score."""

from dataclasses import dataclass
from typing import Literal

from reliprobe.core.recipe import Readout

Kind = Literal["original", "reorder", "repeat", "intact", "control", "removed"]


@dataclass(frozen=True, slots=True)
class Variant:
    """One question of a task, changed in one way."""

    question_id: str
    kind: Kind
    order: tuple[int | None, ...]
    """For each slot, the option's original index; None for an appended "none of these"."""
    number: int = 0
    """Which reordering or repeat, from 1."""
    readout: Readout | None = None
    null_slot: int | None = None
    """Under `none_option`, the slot whose probability is p_null."""


EXCLUSION_REASONS = {
    "not_choice": "a yes/no or score question",
    "too_few_options": "too few options for this recipe or readout",
    "refers_to_options": "an option speaks of the others, as 'all of the above' does",
    "marked_by_user": "its row sets `reorder` or `remove` to false",
    "no_label": "no right answer is given",
    "no_wrong_option": "no wrong option would be left",
    "catch_all": "a catch-all such as 'other' becomes right after a removal (see --null-option)",
    "lacks_null_option": "it has no option that --null-option names",
    "answer_is_null_option": "its answer is the --null-option; reported apart",
    "outside_null_domains": "its domain is not among the recipe's `null_domains`",
}


@dataclass(frozen=True, slots=True)
class Exclusion:
    question_id: str
    score: Literal["order_stability", "null_discrimination"]
    reason: str
    """A key of EXCLUSION_REASONS."""
    readout: Readout | None = None


@dataclass(frozen=True, slots=True)
class TaskPlan:
    """All that a recipe asks of one task."""

    variants: tuple[Variant, ...]
    exclusions: tuple[Exclusion, ...]
