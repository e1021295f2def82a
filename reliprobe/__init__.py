"""Tells whether a model's decisions can be trusted. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reliprobe.api import (
        Answer,
        Capabilities,
        Model,
        Reply,
        Request,
        Result,
        Task,
        UsageError,
        audit,
        load_tasks,
        perturb,
        score,
    )

__version__ = "0.1.0"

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

if not TYPE_CHECKING:
    # Resolved on first use, so that `reliprobe --help` does not wait for NumPy.
    def __getattr__(name: str) -> object:
        if name in __all__:
            return getattr(import_module("reliprobe.api"), name)
        raise AttributeError(f"module 'reliprobe' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
