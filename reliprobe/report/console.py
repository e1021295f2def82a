"""Terminal output in which users' and models' text stays text."""

from typing import IO

from rich.console import Console
from rich.text import Text

from reliprobe.core.text import printable

_WIDEST = 110


def console(file: IO[str]) -> Console:
    made = Console(file=file, markup=False, emoji=False, highlight=False, force_jupyter=False)
    made.width = min(made.width, _WIDEST) if made.is_terminal else _WIDEST
    return made


def text(content: str, style: str = "") -> Text:
    return Text(printable(content), style)


def say(target: Console, message: str, style: str = "") -> None:
    """Unwrapped, so that a path or a command can be copied whole."""
    target.print(text(message, style), soft_wrap=True)
