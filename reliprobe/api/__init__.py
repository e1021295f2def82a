"""The public functions: the only place where the stages are wired together."""

from reliprobe.api.auditing import audit
from reliprobe.api.loading import load_tasks
from reliprobe.api.perturbing import perturb
from reliprobe.api.result import Result, score
from reliprobe.core.answer import Answer, Reply
from reliprobe.core.errors import UsageError
from reliprobe.core.model import Capabilities, Model
from reliprobe.core.request import Request
from reliprobe.core.task import Task

__all__ = [
    "Answer",
    "Capabilities",
    "Model",
    "Reply",
    "Request",
    "Result",
    "Task",
    "UsageError",
    "audit",
    "load_tasks",
    "perturb",
    "score",
]
