"""What passes in and out of the runner."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from reliprobe.core.answer import Reply
from reliprobe.core.request import Request


@dataclass(frozen=True, slots=True)
class Call:
    key: bytes
    request: Request


Source = AsyncIterator[Sequence[Call]]
"""Yields one task's calls at a time. It is pulled only as workers fall free, and may wait for replies."""


class Sink(Protocol):
    def add(self, call: Call, reply: Reply, attempts: int) -> None:
        """May be called from any thread."""

    def commit(self) -> None: ...

    def retrying(self, cause: str, seconds: float) -> None: ...


@dataclass(frozen=True, slots=True)
class Limits:
    concurrency: int
    max_attempts: int


@dataclass(frozen=True, slots=True)
class Stop:
    """Why the runner gave up on a model. Its other calls stay pending."""

    reason: str
    rejected: bool = False
    """The user must change something first; otherwise a later resume may simply work."""
