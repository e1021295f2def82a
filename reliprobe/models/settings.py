"""What a provider is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass

from reliprobe.core.model import Model, RemoteModel


@dataclass(frozen=True, slots=True)
class ModelSettings:
    base_url: str | None = None
    api_key_env: str | None = None
    seed: int = 0
    expect_native_null: bool = False
    """The user asked for the native readout, and so vouches for a model that cannot declare it."""
    progress: bool = True


@dataclass(frozen=True, slots=True)
class LoadedModel:
    name: str
    model: Model | RemoteModel
    identity: Mapping[str, str]
    """Written to the run folder, so never a key."""
    tells_question_types_apart: bool = True
    thread_safe_if_asked: bool = False
    """Whether `--concurrency` may call it from several threads."""
