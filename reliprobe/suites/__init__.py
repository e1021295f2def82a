"""Task suites that ship with the package, as task rows."""

from typing import Any

from reliprobe.core.errors import UsageError
from reliprobe.core.text import quoted
from reliprobe.suites import starter

_SUITES = {"starter": starter.rows}


def suite_rows(name: str) -> list[dict[str, Any]]:
    if name not in _SUITES:
        known = ", ".join(f"suite:{known}" for known in _SUITES)
        raise UsageError(f"Unknown suite {quoted(name)}. Use {known}, or a task file.")
    return _SUITES[name]()
