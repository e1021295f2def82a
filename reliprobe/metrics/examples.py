"""Real cases of a changed answer and of a missed removal: the most confident of each."""

from collections import defaultdict
from typing import Any

from reliprobe.core.recipe import Readout
from reliprobe.core.run import Asked
from reliprobe.core.task import Question, Task
from reliprobe.core.text import as_text, shorten
from reliprobe.metrics.intervals import tidy
from reliprobe.metrics.null_discrimination import p_null
from reliprobe.metrics.order_stability import overlap
from reliprobe.metrics.outcomes import AnsweredQuestion
from reliprobe.metrics.picks import pick, usable

_KEPT = 3
_STATE_CHARACTERS = 400

Ranked = list[tuple[float, dict[str, Any]]]


class Examples:
    def __init__(self) -> None:
        self._changed: Ranked = []
        self._missed: defaultdict[Readout, Ranked] = defaultdict(list)

    def add(self, task: Task, answered: AnsweredQuestion) -> None:
        question, original = answered.question, answered.original
        if before := _sole_pick(original):
            changes = [
                (min(before[1], after[1]), other)
                for other in answered.of_kind("reorder")
                if (after := _sole_pick(other)) and not overlap(question, original, other)
            ]
            if changes:
                confidence, other = max(changes, key=lambda change: change[0])
                if _earns_place(self._changed, confidence):
                    sides = {"original": _side(question, original), "reordered": _side(question, other)}
                    _keep(self._changed, confidence, {**_case(task, question), **sides})
        for removed in answered.of_kind("removed"):
            self._add_removal(task, answered, removed)

    def _add_removal(self, task: Task, answered: AnsweredQuestion, removed: Asked) -> None:
        belief, readout = p_null(removed), removed.variant.readout
        if belief is None or readout is None:
            return
        present = answered.copy("control", readout) or answered.copy("intact", readout)
        with_answer = p_null(present) if present else None
        if _is_missed(removed, belief):
            rank = -belief
        elif with_answer is not None and belief <= with_answer:
            # A model that doubts every list misses a removal too. These rank below the plain misses.
            rank = with_answer - belief - 2
        else:
            return
        if _earns_place(self._missed[readout], rank):
            copy = {
                "options": _options(answered.question, removed),
                "p_null": tidy(belief),
                "p_null_with_answer": None if with_answer is None else tidy(with_answer),
            }
            _keep(self._missed[readout], rank, {**_case(task, answered.question), **copy})

    def to_dict(self, readout: Readout) -> dict[str, Any]:
        return {
            "changed_answers": [example for _, example in self._changed],
            "missed_removals": [example for _, example in self._missed[readout]],
        }


def _sole_pick(asked: Asked) -> tuple[int, float] | None:
    """The slot picked and its probability; None for a tie or no answer."""
    weights, answer = pick(asked), usable(asked)
    if answer is None or len(weights) != 1:
        return None
    slot = asked.variant.order.index(next(iter(weights)))
    return slot, answer.probability(slot)


def _is_missed(removed: Asked, belief: float) -> bool:
    null_slot = removed.variant.null_slot
    return belief < 0.5 if null_slot is None else removed.variant.order[null_slot] not in pick(removed)


def _earns_place(kept: Ranked, rank: float) -> bool:
    return len(kept) < _KEPT or rank > kept[-1][0]


def _keep(kept: Ranked, rank: float, example: dict[str, Any]) -> None:
    kept.append((rank, example))
    kept.sort(key=lambda pair: -pair[0])
    del kept[_KEPT:]


def _case(task: Task, question: Question) -> dict[str, Any]:
    return {
        "id": task.id,
        "dataset": task.dataset or None,
        "question_id": question.id,
        "state": shorten(as_text(task.state), _STATE_CHARACTERS) if task.state else "",
        "question": question.text,
        "right": [_label(question, index) for index in question.correct],
    }


def _side(question: Question, asked: Asked) -> dict[str, Any]:
    slot, probability = _sole_pick(asked) or (0, 0.0)
    return {"options": _options(question, asked), "slot": slot, "probability": tidy(probability)}


def _options(question: Question, asked: Asked) -> list[str]:
    return [_label(question, index) for index in asked.variant.order if index is not None]


def _label(question: Question, index: int) -> str:
    option = question.options[index]
    return option.key if question.key_style == "meaningful" else option.text
