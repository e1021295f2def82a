"""What a model said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["ok", "refused", "unreadable", "unsupported", "failed"]
STATUSES: tuple[Status, ...] = ("ok", "refused", "unreadable", "unsupported", "failed")


@dataclass(frozen=True, slots=True)
class Answer:
    """The answer to one question: `probabilities` by slot, or the one `slot` named, or another `status`."""

    probabilities: Sequence[float] | None = None
    slot: int | None = None
    p_null: float | None = None
    """The model's own belief that no option is right, if it has such an output."""
    label_mass: float | None = None
    """For a model read at a label token: the share of its probability that fell on the labels."""
    status: Status = "ok"
    detail: str = ""
    """Why the status is not `ok`; or, if it is, a doubt about the answer, which becomes a warning if it is common."""

    def probability(self, slot: int) -> float:
        return float(slot == self.slot) if self.probabilities is None else self.probabilities[slot]


@dataclass(frozen=True, slots=True)
class Reply:
    """The outcome of one request: an answer for each of its questions, in their order."""

    answers: Sequence[Answer]
    raw: str = ""
    served_model: str = ""
    """The model version that the server named."""
    usage: Mapping[str, Any] = field(default_factory=dict, hash=False)
    latency: float | None = None
    """Seconds. The runner measures it where the model does not."""
