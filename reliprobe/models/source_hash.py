"""A hash of a Python model's code and the plain settings bound to it, so that an edited model is asked afresh."""

import functools
import hashlib
import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

_PLAIN = str | bytes | int | float | Path | None


def source_hash(target: object, module: ModuleType | None) -> str:
    parts = [*_file(module), *_parts(target if callable(target) else type(target), {})]
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()


def _file(module: ModuleType | None) -> list[str]:
    with suppress(OSError, TypeError):
        return [Path(inspect.getfile(module)).read_text(errors="replace")]  # type: ignore[arg-type]
    return []


def _parts(value: object, seen: dict[int, object]) -> Iterator[str]:
    if isinstance(value, _PLAIN):
        yield repr(value)
    elif id(value) not in seen:
        seen[id(value)] = value  # Kept, so that no id is reused during the walk.
        for inner in _contents(value):
            yield from _parts(inner, seen)


def _contents(value: object) -> list[object]:
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return [sorted(repr(item) for item in value if isinstance(item, _PLAIN))]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, FunctionType):
        return _of_function(value)
    if inspect.ismethod(value):
        return [value.__func__, type(value.__self__)]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, type):
        return _of_class(value)
    return [type(value), inspect.getattr_static(value, "__wrapped__", None)] if callable(value) else []


def _of_function(function: FunctionType) -> list[object]:
    bound = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):
            bound.append(cell.cell_contents)
    source = _file(inspect.getmodule(function))
    if not source:
        # A notebook has no file, so the helpers and constants of its other cells are followed one by one.
        bound += [function.__globals__.get(name) for name in _names(function.__code__)]
    return [*source, function.__code__, function.__defaults__, function.__kwdefaults__, *filter(_is_fixed, bound)]


def _of_class(kind: type) -> list[object]:
    # Our own base class is left out: upgrading reliprobe does not change a user's model.
    if kind.__module__.partition(".")[0] in ("builtins", "reliprobe"):
        return []
    if source := _file(inspect.getmodule(kind)):
        return [kind.__qualname__, source, kind.__bases__]
    members = [value for name, value in vars(kind).items() if name == "__call__" or not name.startswith("__")]
    return [kind.__qualname__, vars(kind).get("__init__"), *filter(_is_fixed, members), kind.__bases__]


def _names(code: CodeType) -> list[str]:
    inner = (name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names(constant))
    return [*code.co_names, *inner]


def _is_fixed(value: object) -> bool:
    """A list or dict that a model can reach may be its log or cache, which grows as it answers."""
    return not isinstance(value, Mapping | list | set)
