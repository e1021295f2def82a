"""Checks a recipe file's settings."""

from collections.abc import Mapping
from typing import Any

from reliprobe.core.errors import UsageError
from reliprobe.core.recipe import READOUTS, Recipe
from reliprobe.core.text import quoted

_RANGES = {"reorderings": (0, 1000), "repeats": (0, 100), "order_min_options": (2, 1000), "null_min_options": (2, 1000)}
_CHOICES = {
    "null_order": ("random", "original"),
    "readout": ("auto", "best", *READOUTS),
    "unusable_null_copy": ("worst", "drop"),
    "credit_ties": ("split", "first"),
}
_COMPARISONS = (["control", "intact"], ["control"], ["intact"])
_TEXTS = ("name", "yes_no_question", "none_option")
_SETTINGS = (*_TEXTS, *_RANGES, *_CHOICES, "compare_with", "null_domains")


def parse_recipe(settings: Mapping[str, Any], source: str) -> Recipe:
    for name, value in settings.items():
        if name not in _SETTINGS:
            known = ", ".join(("extends", *_SETTINGS))
            raise UsageError(f"{source}: a recipe has no setting {quoted(name)}. Use one of: {known}.")
        if wanted := _unmet_need(name, value):
            raise UsageError(f"{source}: `{name}` is {quoted(value)}. Make it {wanted}.")
    lists = {name: tuple(settings[name]) for name in ("compare_with", "null_domains")}
    return Recipe(**{**settings, **lists})


def _unmet_need(name: str, value: object) -> str:
    if name in _RANGES:
        low, high = _RANGES[name]
        return "" if type(value) is int and low <= value <= high else f"a whole number from {low} to {high}"
    if name in _CHOICES:
        return "" if value in _CHOICES[name] else "one of " + ", ".join(map(repr, _CHOICES[name]))
    if name == "compare_with":
        return "" if value in _COMPARISONS else "one of " + ", ".join(map(str, _COMPARISONS))
    if name == "null_domains":
        is_names = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return "" if is_names else "a list of domain names"
    return "" if isinstance(value, str) and value.strip() else "a text that is not empty"
