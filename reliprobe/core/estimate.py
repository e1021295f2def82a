"""A score with its 95% interval."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float | None
    low: float | None
    high: float | None
    n: int
    """How many questions stand behind it; for capability, how many tasks."""
    reason: str = ""
    """Why there is no value."""

    def to_dict(self) -> dict[str, Any]:
        figures = {"value": self.value, "low": self.low, "high": self.high, "n": self.n}
        return {**figures, "reason": self.reason} if self.value is None else figures
