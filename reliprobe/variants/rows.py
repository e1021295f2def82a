"""Variants as flat rows, for use outside an audit."""

from collections.abc import Iterator
from typing import Any

from reliprobe.core.recipe import Readout
from reliprobe.core.run import Method
from reliprobe.core.seeding import digest
from reliprobe.core.task import NO, YES, Question, Task
from reliprobe.core.variant import TaskPlan, Variant
from reliprobe.variants.rendering import show


def variant_rows(task: Task, plan: TaskPlan, method: Method, readout: Readout) -> Iterator[dict[str, Any]]:
    for variant in plan.variants:
        if variant.kind == "repeat":
            continue
        question = task.question(variant.question_id)
        shown = show(question, variant, method.recipe)
        name = variant.kind + (str(variant.number) if variant.number else "")
        shown_hash = digest(task.state, shown.type, shown.text, shown.options, shown.keys).hex()[:10]
        yield {
            "variant_id": ":".join(filter(None, (task.dataset, task.id, question.id, name, shown_hash))),
            "id": task.id,
            "question_id": question.id,
            "kind": variant.kind,
            "state": task.state,
            "question": shown.text,
            "type": shown.type,
            "options": list(shown.options),
            "keys": list(shown.keys),
            "key_style": shown.key_style,
            "correct_indices": _correct_slots(question, variant),
            "order": list(variant.order),
            "domain": task.domain or None,
            "tier": task.tier or None,
            "group": task.group or None,
            "dataset": task.dataset or None,
            "label_set": question.label_set or None,
            "recipe": method.recipe.name,
            "seed": method.seed,
            "readout": readout,
            "excluded": {e.score: e.reason for e in plan.exclusions if e.question_id == question.id},
            "meta": dict(question.meta),
        }


def _correct_slots(question: Question, variant: Variant) -> list[int] | None:
    if not question.correct:
        return None
    if variant.readout == "yes_no":
        return [NO if variant.kind == "removed" else YES]
    if variant.kind == "removed" and variant.null_slot is not None:
        return [variant.null_slot]
    return [slot for slot, index in enumerate(variant.order) if index in question.correct]
