"""Turns a variant into what a model is shown."""

from reliprobe.core.keys import resize, unused_key
from reliprobe.core.recipe import Recipe
from reliprobe.core.request import Request, ShownQuestion
from reliprobe.core.task import YES_NO, Question, Task
from reliprobe.core.variant import Variant


def render(task: Task, variant: Variant, recipe: Recipe, *, with_siblings: bool) -> Request:
    questions = tuple(
        show(question, variant, recipe) if question.id == variant.question_id else as_given(question, recipe)
        for question in task.questions
        if with_siblings or question.id == variant.question_id
    )
    return Request(task.state, questions, draw=variant.number if variant.kind == "repeat" else 0)


def show(question: Question, variant: Variant, recipe: Recipe) -> ShownQuestion:
    shown = _in_order(question, variant.order, recipe)
    if variant.readout != "yes_no":
        return shown
    text = f"{question.text}\n{shown.lettered_options()}\n{recipe.yes_no_question}"
    return ShownQuestion(question.id, "yes_no", text, YES_NO, YES_NO, "meaningful")


def as_given(question: Question, recipe: Recipe) -> ShownQuestion:
    return _in_order(question, tuple(range(len(question.options))), recipe)


def _in_order(question: Question, order: tuple[int | None, ...], recipe: Recipe) -> ShownQuestion:
    options = question.options
    texts = tuple(recipe.none_option if index is None else options[index].text for index in order)
    keys = tuple(option.key for option in options)
    if question.key_style == "counting":
        keys = resize(keys, len(order))
    else:
        none_key = unused_key(recipe.none_option, keys)
        keys = tuple(none_key if index is None else keys[index] for index in order)
    return ShownQuestion(question.id, question.type, question.text, texts, keys, question.key_style)
