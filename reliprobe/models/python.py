"""`python:module:object`, and functions and adapters passed directly."""

import functools
import hashlib
import importlib
import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType

from reliprobe.core.errors import UsageError
from reliprobe.core.model import Model
from reliprobe.models.function import FunctionModel
from reliprobe.models.settings import LoadedModel, ModelSettings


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
    source = hashlib.sha256("\n".join(_sources(target, module)).encode(errors="replace")).hexdigest()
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


def _sources(target: object, module: ModuleType | None) -> Iterator[str]:
    """The model's code, and the plain settings bound to it, so that an edited model is asked afresh."""
    while isinstance(target, functools.partial):
        yield from _plain_settings([*target.args, *target.keywords.items()])
        target = target.func
    function = inspect.unwrap(target) if inspect.isroutine(target) else type(target)
    for holder in (module, inspect.getmodule(function)):
        with suppress(OSError, TypeError):
            yield Path(inspect.getfile(holder)).read_text(errors="replace")  # type: ignore[arg-type]
    # A notebook's function has no module file, and two closures share one.
    if inspect.isfunction(function):
        yield from _code(function.__code__)
        yield from _plain_settings(function.__defaults__ or ())
        with suppress(ValueError):
            yield from _plain_settings([cell.cell_contents for cell in function.__closure__ or ()])


def _code(code: CodeType) -> Iterator[str]:
    yield code.co_code.hex() + repr(code.co_names)
    for constant in code.co_consts:
        yield from _code(constant) if isinstance(constant, CodeType) else _plain_settings([constant])


def _plain_settings(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, tuple):
            yield from _plain_settings(value)
        elif isinstance(value, str | int | float | Path):
            yield repr(value)
