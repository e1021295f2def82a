"""`python:module:object`, and functions and adapters passed directly."""

import functools
import importlib
import sys
from pathlib import Path
from types import ModuleType

from reliprobe.core.errors import UsageError
from reliprobe.core.model import Model
from reliprobe.models.function import FunctionModel
from reliprobe.models.settings import LoadedModel, ModelSettings
from reliprobe.models.source_hash import source_hash


def load(name: str, settings: ModelSettings) -> LoadedModel:
    module_name, _, attribute = name.rpartition(":")
    if not module_name or not attribute:
        raise UsageError(f"Unknown model python:{name}. Write python:MODULE:OBJECT, as in python:my_model:decide.")
    try:
        module = _import(module_name)
        target = functools.reduce(getattr, attribute.split("."), module)
    except (Exception, SystemExit) as error:
        raise UsageError(
            f"Cannot load python:{name}: {type(error).__name__}: {error}. "
            "Check the names, and that the module is installed or in the current folder."
        ) from error
    return wrap(target, f"python:{name}", settings, module)


def _import(name: str) -> ModuleType:
    if name.endswith(".py"):
        folder, name = Path(name).resolve().parent, Path(name).stem
    else:
        folder = Path.cwd()
    # A console script, unlike `python -m`, does not look in the current folder.
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    return importlib.import_module(name)


def default_name(target: object) -> str:
    if isinstance(target, Model) and target.name:
        return target.name
    inner = target.func if isinstance(target, functools.partial) else target
    return "python:" + getattr(inner, "__name__", type(inner).__name__)


def wrap(target: object, name: str, settings: ModelSettings, module: ModuleType | None = None) -> LoadedModel:
    if isinstance(target, type) and issubclass(target, Model):
        try:
            target = target()
        except Exception as error:
            raise UsageError(f"Cannot make {name}: {error}. Name an instance, not its class.") from error
    source = source_hash(target, module)
    if isinstance(target, Model):
        identity = {"source": source, "version": str(target.version)}
        return LoadedModel(name, target, identity, thread_safe_if_asked=True)
    if not callable(target):
        raise UsageError(
            f"{name} is a {type(target).__name__}. A model is a name such as baseline:first, "
            "a function (state, question, options) or a reliprobe.Model."
        )
    model = FunctionModel(target, name, native_null=settings.expect_native_null)
    return LoadedModel(
        name, model, {"source": source}, tells_question_types_apart="type" in model.extras, thread_safe_if_asked=True
    )
