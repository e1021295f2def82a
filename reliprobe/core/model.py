"""What the runner needs of a model. An adapter only translates: retries and storage are the runner's."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reliprobe.core.answer import Reply
from reliprobe.core.request import Request, ShownQuestion
from reliprobe.core.task import QuestionType


@dataclass(frozen=True, slots=True, kw_only=True)
class Capabilities:
    """What a model can take. A question beyond this is recorded as `unsupported` and never sent."""

    types: tuple[QuestionType, ...] = ("choice", "yes_no", "score")
    max_options: int | None = None
    several_questions: bool = False
    """Whether a task's other questions go along in each request."""
    native_null: bool = False
    """Whether its answers to choice questions carry `p_null`."""

    def objection(self, question: ShownQuestion) -> str:
        """Why the model cannot take this question; empty if it can."""
        if question.type not in self.types:
            return f"this model takes no {question.type} questions"
        if self.max_options is not None and len(question.options) > self.max_options:
            return f"this model takes at most {self.max_options} options (for a label list, see --options)"
        return ""


class Model(ABC):
    """A model that runs in this process. Subclass it where a plain function is not enough."""

    name: str = ""
    version: str = ""
    """Change it when the model changes: a resumed run reuses only answers of the same version."""
    capabilities: Capabilities = Capabilities()

    @abstractmethod
    def answer(self, requests: Sequence[Request]) -> Iterable[Reply]:
        """One reply for each request, in order. The requests are all variants of one task."""


class RemoteModel(ABC):
    """A model behind a server, asked many requests at once."""

    capabilities: Capabilities = Capabilities()

    @abstractmethod
    async def ask(self, request: Request) -> Reply:
        """Makes one attempt. Raises CallFailed or ModelRejected."""

    @abstractmethod
    async def close(self) -> None: ...
