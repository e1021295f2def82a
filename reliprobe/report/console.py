"""Terminal output in which users' and models' text stays text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from rich.console import Console, ConsoleOptions
from rich.text import Text

from reliprobe.core.text import printable

_WIDEST = 110


def console(file: IO[str]) -> Console:
    made = Console(file=file, markup=False, emoji=False, highlight=False, force_jupyter=False)
    made.width = min(made.width, _WIDEST) if made.is_terminal else _WIDEST
    return made


def text(content: str, style: str = "") -> Text:
    return Text(printable(content), style)


def say(target: Console, message: str) -> None:
    """Unwrapped, so that a path or a command can be copied whole."""
    target.print(text(message), soft_wrap=True)


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Wrapped text that keeps its indent on every line."""

    content: str
    indent: int = 0
    hang: int = 0
    """How many of the first characters are a label, past which the further lines are indented too."""

    def __rich_console__(self, target: Console, options: ConsoleOptions) -> Iterator[Text]:
        margin = " " * self.indent + self.content[: self.hang]
        for line in text(self.content[self.hang :]).wrap(target, max(options.max_width - len(margin), 10)):
            line.rstrip()
            yield text(margin) + line
            margin = " " * len(margin)
