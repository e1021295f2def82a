"""Boils a task's answers down to its part in each score."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from reliprobe.core.recipe import PresentCopy, Readout, Recipe
from reliprobe.core.run import Asked, TaskRecord
from reliprobe.core.task import Question, QuestionType, Task
from reliprobe.metrics.capability import Credit, hit, task_credit
from reliprobe.metrics.null_discrimination import NullPair, null_pair
from reliprobe.metrics.order_stability import Agreement, agreement


@dataclass(frozen=True, slots=True)
class AnsweredQuestion:
    """A question none of whose calls is pending."""

    question: Question
    asked: list[Asked]

    @property
    def original(self) -> Asked:
        return self.of_kind("original")[0]

    def of_kind(self, kind: str) -> list[Asked]:
        return [asked for asked in self.asked if asked.variant.kind == kind]

    def copy(self, kind: str, readout: Readout) -> Asked | None:
        return next((asked for asked in self.of_kind(kind) if asked.variant.readout == readout), None)


@dataclass(frozen=True, slots=True)
class QuestionOutcome:
    type: QuestionType
    order: Agreement | None
    repeat: Agreement | None
    null: dict[tuple[Readout, PresentCopy], NullPair]
    hit: Credit | None
    answer_is_null_option: bool


@dataclass(frozen=True, slots=True)
class TaskOutcome:
    domain: str
    tier: str
    questions: tuple[QuestionOutcome, ...]
    credit: Credit | None


def group_of(task: Task) -> str:
    return f"group:{task.group}" if task.group else f"task:{task.id}:{task.dataset}"


def answered_questions(record: TaskRecord) -> Iterator[AnsweredQuestion]:
    by_question = defaultdict(list)
    for asked in record.asked:
        by_question[asked.variant.question_id].append(asked)
    for question in record.task.questions:
        if all(asked.answer is not None for asked in by_question[question.id]):
            yield AnsweredQuestion(question, by_question[question.id])


def task_outcome(record: TaskRecord, answered: list[AnsweredQuestion], recipe: Recipe) -> TaskOutcome:
    task, group = record.task, group_of(record.task)
    apart = {e.question_id for e in record.exclusions if e.reason == "answer_is_null_option"}
    questions = tuple(_question_outcome(each, recipe, group, each.question.id in apart) for each in answered)

    answered_ids = {each.question.id for each in answered}
    unfinished_sets = {q.label_set for q in task.questions if q.label_set and q.id not in answered_ids}
    originals = [
        (each.question, each.original)
        for each in answered
        if each.question.correct and each.question.label_set not in unfinished_sets
    ]
    credit = task_credit(originals, recipe, group, task.domain) if originals else None
    return TaskOutcome(task.domain, task.tier, questions, credit)


def _question_outcome(answered: AnsweredQuestion, recipe: Recipe, group: str, apart: bool) -> QuestionOutcome:
    question, original = answered.question, answered.original
    order, repeat = (
        agreement(question, original, others, group) if others else None
        for others in (answered.of_kind("reorder"), answered.of_kind("repeat"))
    )
    null = {
        (readout, kind): null_pair(removed, present, group)
        for removed in answered.of_kind("removed")
        for kind in recipe.compare_with
        if (readout := removed.variant.readout) and (present := answered.copy(kind, readout))
    }
    credit = hit(question, original, recipe, group) if question.correct else None
    return QuestionOutcome(question.type, order, repeat, null, credit, apart)
