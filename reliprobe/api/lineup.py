"""Loads a run's models, and settles each one's readout."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from reliprobe.core.errors import UsageError
from reliprobe.core.model import Model
from reliprobe.core.recipe import Readout
from reliprobe.core.run import Method, ModelEntry
from reliprobe.models import python
from reliprobe.models.registry import DEFAULT_MODEL, load_model
from reliprobe.models.settings import LoadedModel, ModelSettings

OneModel: TypeAlias = str | Model | Callable[..., object]
Models: TypeAlias = OneModel | Sequence[OneModel]


@dataclass(frozen=True, slots=True)
class Contender:
    loaded: LoadedModel
    entry: ModelEntry


def line_up(
    models: Models | None, earlier: Sequence[ModelEntry], method: Method, settings: ModelSettings
) -> list[Contender]:
    """With no `models`: those of the run being resumed, or else the default."""
    settings = replace(settings, expect_native_null=(method.readout or method.recipe.readout) == "native")
    if models is None and earlier:
        loaded = [_load_again(entry, settings) for entry in earlier]
    else:
        given = DEFAULT_MODEL if models is None else models
        listed = list(given) if isinstance(given, list | tuple) else [given]
        if settings.base_url and all(isinstance(m, str) and m.startswith(("t5:", "baseline:")) for m in listed):
            raise UsageError("--base-url is for a model behind a server. Name one, as in -m systemone:NAME.")
        loaded = _load(listed, settings)
    return [
        Contender(
            each,
            ModelEntry(each.name, each.identity, _readouts(each, method), each.model.capabilities.several_questions),
        )
        for each in loaded
    ]


def _load(models: Sequence[object], settings: ModelSettings) -> list[LoadedModel]:
    if not models:
        raise UsageError("The list of models is empty. Name one, or leave the list out for the default.")
    loaded = []
    uses: Counter[str] = Counter()
    for model in models:
        name = model if isinstance(model, str) else python.default_name(model)
        uses[name] += 1
        if not isinstance(model, str):
            # Two lambdas or closures share a name, and must not share answers.
            loaded.append(python.wrap(model, name if uses[name] == 1 else f"{name}#{uses[name]}", settings))
        elif uses[name] == 1:
            loaded.append(load_model(model, settings))
        else:
            raise UsageError(f"The model {name} is named twice. Name it once.")
    return loaded


def _load_again(entry: ModelEntry, settings: ModelSettings) -> LoadedModel:
    # A run folder is data, and may come from anyone: it never chooses code to import.
    if "source" in entry.identity or entry.name.startswith("python:"):
        raise UsageError(f"This run's model {entry.name} is Python code, so it must be named again. Add it with -m.")
    return load_model(entry.name, replace(settings, base_url=settings.base_url or entry.identity.get("endpoint")))


def _readouts(loaded: LoadedModel, method: Method) -> tuple[Readout, ...]:
    can = loaded.model.capabilities
    wanted = method.readout or method.recipe.readout
    if wanted == "auto" or wanted == "best":
        usual: Readout = "yes_no" if "yes_no" in can.types and loaded.tells_question_types_apart else "none_option"
        if not can.native_null:
            return (usual,)
        return ("native",) if wanted == "auto" else (usual, "native")
    if wanted == "native" and not can.native_null:
        raise UsageError(f"{loaded.name} has no null output of its own. Use --readout yes_no or none_option.")
    if wanted == "yes_no" and "yes_no" not in can.types:
        raise UsageError(f"{loaded.name} takes no yes/no questions. Use --readout none_option.")
    return (wanted,)
