"""Tasks as read from a file. An option's identity is its index in its question."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from reliprobe.core.seeding import digest

QuestionType = Literal["choice", "yes_no", "score"]
KeyStyle = Literal["counting", "meaningful"]
State = str | dict[str, Any] | list[Any]

NO, YES = 0, 1
YES_NO = ("no", "yes")


@dataclass(frozen=True, slots=True)
class Option:
    key: str
    text: str


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    text: str
    type: QuestionType
    options: tuple[Option, ...]
    key_style: KeyStyle
    correct: tuple[int, ...] = ()
    """Empty when the question has no label."""
    reorder: bool | None = None
    remove: bool | None = None
    label_set: str = ""
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def describe(self, index: int) -> str:
        option = self.options[index]
        return option_line(option.key, option.text, self.key_style)

    def find(self, name: str) -> int | None:
        """The one option with this meaningful key or else this text; letter case matters only in a tie."""
        keys = [option.key for option in self.options] if self.key_style == "meaningful" else []
        for spell in (str.strip, str.casefold):
            for names in (keys, [option.text for option in self.options]):
                found = [index for index, other in enumerate(names) if spell(other) == spell(name)]
                if len(found) == 1:
                    return found[0]
        return None


@dataclass(frozen=True, slots=True)
class Task:
    """A state and the questions asked about it. Made by `load_tasks`."""

    id: str
    state: State = field(hash=False)
    questions: tuple[Question, ...]
    domain: str = ""
    tier: str = ""
    group: str = ""
    dataset: str = ""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What reading changed or assumed. An audit repeats these among its warnings."""

    @property
    def is_labelled(self) -> bool:
        return any(question.correct for question in self.questions)

    def question(self, question_id: str) -> Question:
        return next(question for question in self.questions if question.id == question_id)

    def content_hash(self) -> str:
        """Covers all that a model can be shown, and nothing else."""
        questions = [
            (q.id, q.type, q.text, q.key_style, [(option.key, option.text) for option in q.options])
            for q in self.questions
        ]
        return digest(self.state, questions).hex()


def option_line(key: str, text: str, key_style: KeyStyle) -> str:
    """An option as one piece of text: a key that means something stays with it."""
    return f"{key}: {text}" if key_style == "meaningful" and key != text else text
