"""What the user says about how to read the tasks."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class ReadSettings:
    question: str | None = None
    labels: Mapping[str, str] | None = None
    """Each label's description, which may be empty, in production order."""
    options: int | None = None
    null_option: str | None = None
    fields: Mapping[str, str] = field(default_factory=dict)
    """For a field of ours, the column that holds it."""
    seed: int = 0
    skip_invalid: bool = False
    label_file: str = ""
    """Where `labels` came from, if from a file."""
