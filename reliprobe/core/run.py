"""What a run holds: all that scoring needs, and so all that the store keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reliprobe.core.answer import Answer
from reliprobe.core.recipe import Readout, Recipe
from reliprobe.core.task import Task
from reliprobe.core.variant import Exclusion, Variant


@dataclass(frozen=True, slots=True)
class Method:
    """How a run asks. Fixed once the run exists."""

    recipe: Recipe
    seed: int
    readout: Readout | None
    """As the user asked; None leaves it to the recipe and the model."""
    null_option: str | None


@dataclass(frozen=True, slots=True)
class Population:
    """Facts about all the tasks that were read, settled before `--limit` draws its sample."""

    sources: tuple[str, ...]
    size: int
    tier_order: tuple[str, ...]
    counted_tiers: Mapping[str, Sequence[str]]
    """For each domain that has labels, the tiers that count for capability; ("",) if it has no tiers."""
    null_domains: tuple[str, ...] | None
    """The domains that take part in null discrimination; None for all."""
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ModelEntry:
    """A model as a run remembers it."""

    name: str
    identity: Mapping[str, str]
    """Endpoint, weights or source hash: whatever, if it changed, would make old answers stale."""
    readouts: tuple[Readout, ...]
    several_questions: bool
    stopped: str = ""
    """Why the runner gave up on it, if it did."""


@dataclass(frozen=True, slots=True)
class Asked:
    variant: Variant
    call: bytes
    """The request's fingerprint. Variants that make the same request share one call."""
    answer: Answer | None
    """None while the call is pending."""
    served_model: str = ""


@dataclass(frozen=True, slots=True)
class TaskRecord:
    """One task with one model's answers."""

    task: Task
    asked: tuple[Asked, ...]
    exclusions: tuple[Exclusion, ...]
