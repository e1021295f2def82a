"""Settles how a run asks, from the user's arguments and the files that they name."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from reliprobe import resources
from reliprobe.api.loading import PathLike, whole_number
from reliprobe.core.errors import UsageError
from reliprobe.core.recipe import READOUTS, Recipe
from reliprobe.core.run import Method
from reliprobe.core.task import Task
from reliprobe.core.text import listed, quoted
from reliprobe.variants.hazards import HazardDetector
from reliprobe.variants.recipes import parse_recipe

_DEFAULT_RECIPE = "standard"


def settle_method(
    recipe: PathLike | None, seed: int | None, readout: str | None, null_option: str | None, fixed: Method | None
) -> Method:
    """With `fixed`, an existing run's method, arguments may be left out but not changed."""
    seed = None if seed is None else whole_number(seed, "seed")
    if null_option and readout not in (None, "none_option"):
        raise UsageError(f"--null-option is read as an option's probability, so leave out --readout {readout}.")
    chosen = next((name for name in READOUTS if name == ("none_option" if null_option else readout)), None)
    if readout is not None and chosen is None:
        raise UsageError(f"Unknown readout {quoted(readout)}. Use one of: {', '.join(READOUTS)}.")
    asked = Method(load_recipe(recipe or _DEFAULT_RECIPE), seed or 0, chosen, null_option or None)
    if fixed is None:
        return asked

    for flag, given, ours, theirs, shown in (
        ("--recipe", recipe, asked.recipe, fixed.recipe, f"{fixed.recipe.name}, as it was then"),
        ("--seed", seed, asked.seed, fixed.seed, fixed.seed),
        ("--null-option", null_option, asked.null_option, fixed.null_option, fixed.null_option or "unset"),
        ("--readout", readout, asked.readout, fixed.readout, fixed.readout or "the recipe's"),
    ):
        if given is not None and ours != theirs:
            raise UsageError(f"This run's {flag} is fixed: {shown}. Leave {flag} out, or give -o a new folder.")
    return fixed


def load_recipe(name_or_file: PathLike) -> Recipe:
    built_in = resources.built_in("perturbations")
    path = built_in.get(os.fspath(name_or_file)) or Path(name_or_file)
    if not path.is_file():
        raise UsageError(f"Unknown recipe {quoted(str(path))}. Use {', '.join(built_in)} or the path of a TOML file.")
    settings: dict[str, Any] = {"name": path.stem, **resources.read_toml(path)}
    base = settings.pop("extends", _DEFAULT_RECIPE)
    if not isinstance(base, str) or base not in built_in:
        raise UsageError(f"{path}: `extends` is {quoted(base)}. Make it one of: {', '.join(built_in)}.")
    inherited = {**resources.read_toml(built_in[_DEFAULT_RECIPE]), **resources.read_toml(built_in[base])}
    recipe = parse_recipe({**inherited, **settings}, str(path))
    # A result must not pass a changed recipe off as a built-in one.
    if built_in.get(recipe.name, path) != path and recipe != load_recipe(recipe.name):
        return replace(recipe, name=f"{recipe.name}-modified")
    return recipe


@cache
def hazard_detector() -> HazardDetector:
    return HazardDetector(map(resources.read_toml, resources.built_in("perturbations/hazards").values()))


def check_null_option(null_option: str | None, tasks: Sequence[Task]) -> None:
    if not null_option:
        return
    choices = [question for task in tasks for question in task.questions if question.type == "choice"]
    if all(question.find(null_option) is None for question in choices):
        names = (quoted(choices[0].describe(index)) for index in range(len(choices[0].options))) if choices else ()
        raise UsageError(
            f"No question has the option {quoted(null_option)} that --null-option names. "
            f"Give an option's text, or a key that does more than count, such as: {listed(names, 6)}."
        )
