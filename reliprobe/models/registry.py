"""Finds the provider for `PROVIDER:NAME`."""

from collections.abc import Callable
from difflib import get_close_matches
from importlib import import_module

from reliprobe.core.errors import UsageError
from reliprobe.core.text import quoted
from reliprobe.models.settings import LoadedModel, ModelSettings

DEFAULT_MODEL = "t5:google/flan-t5-small"

# Each module has `load(name, settings)`, and is imported only when used.
_PROVIDERS = {
    "t5": "reliprobe.models.t5",
    "systemone": "reliprobe.models.systemone",
    "python": "reliprobe.models.python",
    "baseline": "reliprobe.models.baseline",
}


def load_model(spec: str, settings: ModelSettings) -> LoadedModel:
    provider, _, name = spec.partition(":")
    if provider not in _PROVIDERS or not name:
        near = get_close_matches(provider, _PROVIDERS, n=1) if name else []
        raise UsageError(
            f"Unknown model {quoted(spec)}. Write PROVIDER:NAME, as in {DEFAULT_MODEL} or baseline:first. "
            f"The providers are {', '.join(_PROVIDERS)}." + (f" Did you mean {near[0]}:{name}?" if near else "")
        )
    load: Callable[[str, ModelSettings], LoadedModel] = import_module(_PROVIDERS[provider]).load
    return load(name, settings)
