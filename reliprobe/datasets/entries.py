"""An entry is one row, understood: a task with a single question, whose id may still be empty."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from reliprobe.core.task import Question, State, Task
from reliprobe.datasets import cells
from reliprobe.datasets.records import Place, RecordError

DEFAULT_QUESTION_ID = "q"


@dataclass(frozen=True, slots=True)
class Entry:
    place: Place
    task: Task
    content: str
    """A hash of what the row asks. It is the default id, and finds duplicates."""
    merged_twins: bool = False


def task_of(fields: Mapping[str, Any], state: State, question: Question) -> Task:
    names = {name: cells.name(fields.get(name), name) for name in ("id", "domain", "tier", "group", "dataset")}
    return Task(state=state, questions=(question,), notes=(), **names)


def read_state(fields: Mapping[str, Any], *, may_spell_json: bool) -> State:
    if cells.embedded(fields.get("images")) or fields.get("box"):
        raise RecordError("has an image or a box, and only text tasks can be audited. Remove the row.")
    state = cells.embedded(fields.get("state")) if may_spell_json else fields.get("state")
    return state if isinstance(state, list | dict) else cells.text(state, "state")
