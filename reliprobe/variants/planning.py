"""Decides which variants a task gets, and gives a reason for each score that a question is left out of."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from reliprobe.core.recipe import Readout, Recipe
from reliprobe.core.run import Method
from reliprobe.core.seeding import Dice
from reliprobe.core.task import Question, Task
from reliprobe.core.text import fold
from reliprobe.core.variant import Exclusion, TaskPlan, Variant
from reliprobe.variants.hazards import Hazard, HazardDetector
from reliprobe.variants.null_copies import null_copies
from reliprobe.variants.reorderings import reorderings


def null_domains(recipe: Recipe, tasks: Iterable[Task]) -> tuple[str, ...] | None:
    """The tasks' domains that the recipe keeps N to; None if it names none of them."""
    wanted = {fold(name) for name in recipe.null_domains}
    return tuple(sorted(name for name in {task.domain for task in tasks} if fold(name) in wanted)) or None


@dataclass(frozen=True, slots=True)
class Planner:
    method: Method
    readouts: Sequence[Readout]
    null_domains: Sequence[str] | None
    detector: HazardDetector

    def plan(self, task: Task) -> TaskPlan:
        items = [item for question in task.questions for item in self._plan_question(task, question)]
        return TaskPlan(
            variants=tuple(item for item in items if isinstance(item, Variant)),
            exclusions=tuple(item for item in items if isinstance(item, Exclusion)),
        )

    def _plan_question(self, task: Task, question: Question) -> Iterator[Variant | Exclusion]:
        recipe = self.method.recipe
        size = len(question.options)
        original = tuple(range(size))
        yield Variant(question.id, "original", original)

        hazards = self.detector.hazards(question) if question.type == "choice" else {}
        if reason := self._order_objection(question, hazards):
            yield Exclusion(question.id, "order_stability", reason)
        else:
            dice = self._dice("order", task, question)
            anchor = dice.choice(question.correct or original)
            for number, order in enumerate(reorderings(size, recipe.reorderings, anchor, dice), 1):
                yield Variant(question.id, "reorder", order, number)
            for number in range(1, recipe.repeats + 1):
                yield Variant(question.id, "repeat", original, number)

        catch_all = question.find(self.method.null_option) if self.method.null_option else None
        for readout in self.readouts:
            reason = self._null_objection(task, question, readout, catch_all)
            if reason := reason or _removal_hazard(question, hazards, catch_all):
                yield Exclusion(question.id, "null_discrimination", reason, readout)
            else:
                yield from null_copies(question, recipe, readout, catch_all, self._dice("null", task, question))

    def _dice(self, purpose: str, task: Task, question: Question) -> Dice:
        return Dice(self.method.seed, purpose, task.id, question.id, question.correct)

    def _order_objection(self, question: Question, hazards: Mapping[int, Hazard]) -> str:
        if question.type != "choice":
            return "not_choice"
        if question.reorder is False:
            return "marked_by_user"
        if len(question.options) < self.method.recipe.order_min_options:
            return "too_few_options"
        if question.reorder is None and "refers_to_options" in hazards.values():
            return "refers_to_options"
        return ""

    def _null_objection(self, task: Task, question: Question, readout: Readout, catch_all: int | None) -> str:
        if question.type != "choice":
            return "not_choice"
        if not question.correct:
            return "no_label"
        if question.remove is False:
            return "marked_by_user"
        if self.method.null_option and catch_all is None:
            return "lacks_null_option"
        if catch_all in question.correct:
            return "answer_is_null_option"
        if self.null_domains is not None and task.domain not in self.null_domains:
            return "outside_null_domains"
        wrong = len(question.options) - len(question.correct) - (catch_all is not None)
        if wrong < 1:
            return "no_wrong_option"
        # Servers refuse a choice of one.
        if len(question.options) < self.method.recipe.null_min_options or (readout == "native" and wrong < 2):
            return "too_few_options"
        return ""


def _removal_hazard(question: Question, hazards: Mapping[int, Hazard], catch_all: int | None) -> str:
    if question.remove:
        return ""
    found = {hazard for index, hazard in hazards.items() if index != catch_all}
    return next((reason for reason in ("refers_to_options", "catch_all") if reason in found), "")
