"""The value of one cell, whether it came as JSON or as CSV text."""

import ast
import json
import math
import unicodedata
from collections.abc import Mapping
from typing import Any

from reliprobe.core.text import quoted
from reliprobe.datasets.records import MAX_NESTING, RecordError

_TRUTH = {
    **dict.fromkeys(("true", "yes", "y", "t", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "0.0"), False),
}
_TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep. Flatten it."


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def plain(value: Any, depth: int = 0) -> Any:
    """`value` in strict JSON's types, with None for NaN."""
    if isinstance(value, str):
        if not value.isascii() and value != value.encode(errors="replace").decode():
            raise RecordError(f"{quoted(value)} holds half of a Unicode character. Remove it.")
        return str(value)
    if depth > MAX_NESTING:
        raise RecordError(_TOO_DEEP)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, bool | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {plain(str(key)): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    return str(value)


def parse_json(source: str) -> Any:
    """Raises json.JSONDecodeError for bad syntax, and RecordError for what is valid but unusable."""
    try:
        return plain(json.loads(source, object_pairs_hook=_without_repeats, strict=False))
    except RecursionError:
        raise RecordError(_TOO_DEEP) from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise RecordError("holds a number too long to read. Put it in quotes.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if members.setdefault(key, value) != value:
            raise RecordError(f"has the key {quoted(key)} twice, with different values. Keep one.")
    return members


def embedded(cell: Any) -> Any:
    """The list or object that a text cell spells, or else the cell as it is."""
    source = cell.strip() if isinstance(cell, str) else ""
    if not source.startswith(("[", "{")):
        return cell
    try:
        return parse_json(source)
    except json.JSONDecodeError:
        pass
    # pandas writes Python's spelling. Only an exact match will do: NumPy's ['a' 'b'] would read as ['ab'].
    try:
        value = ast.literal_eval(source)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return cell
    return plain(value) if isinstance(value, list | dict) and repr(value) == source else cell


def text(value: Any, field: str) -> str:
    if isinstance(value, list | dict):
        raise RecordError(f"`{field}` holds {quoted(value)}. Make it a single text or number.")
    if isinstance(value, bool):
        return "true" if value else "false"
    # An accent can be saved as one character or as two, and must not make two options of one.
    return "" if value is None else unicodedata.normalize("NFC", str(value).strip())


def with_plain_spaces(value: str) -> str:
    """For comparing texts: a no-break space looks just like a space."""
    return value.replace("\u00a0", " ").replace("\u202f", " ")


def name(value: Any, field: str) -> str:
    """Like `text`, but 2.0 is "2": DataFrames turn a column of whole numbers with gaps into floats."""
    return text(int(value) if isinstance(value, float) and value.is_integer() else value, field)


def number(value: str) -> float | None:
    try:
        found = float(value)
    except ValueError:
        return None
    return found if math.isfinite(found) and "_" not in value else None


def truth(value: str) -> bool | None:
    return _TRUTH.get(value.casefold())


def flag(value: Any, field: str) -> bool | None:
    if is_blank(value):
        return None
    found = truth(text(value, field))
    if found is None:
        raise RecordError(f"`{field}` is {quoted(value)}. Make it true or false, or leave it empty.")
    return found
