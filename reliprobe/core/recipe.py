"""A recipe: which variants are asked, and which questions take part."""

from dataclasses import dataclass
from typing import Literal

Readout = Literal["yes_no", "none_option", "native"]
READOUTS: tuple[Readout, ...] = ("yes_no", "none_option", "native")

PresentCopy = Literal["control", "intact"]


@dataclass(frozen=True, slots=True)
class Recipe:
    """perturbations/standard.toml explains each field."""

    name: str
    reorderings: int
    repeats: int
    order_min_options: int
    null_min_options: int
    null_order: Literal["random", "original"]
    compare_with: tuple[PresentCopy, ...]
    readout: Readout | Literal["auto", "best"]
    null_domains: tuple[str, ...]
    unusable_null_copy: Literal["worst", "drop"]
    credit_ties: Literal["split", "first"]
    yes_no_question: str
    none_option: str
