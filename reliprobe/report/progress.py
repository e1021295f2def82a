"""Progress on stderr: a bar in a terminal, and a line now and then in a log or a notebook."""

import sys
import time
from typing import Self

from rich import progress as bars

from reliprobe.core.text import printable, shorten
from reliprobe.report.console import console, say

_SECONDS_BETWEEN_LINES = 15


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{max(seconds, 0):.0f} s"


class Progress:
    def __init__(self, *, shown: bool) -> None:
        self._shown = shown
        self._console = console(sys.stderr)
        self._bars = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(bar_width=24),
            bars.MofNCompleteColumn(),
            bars.TimeRemainingColumn(),
            bars.TextColumn("left{task.fields[wait]}", markup=False),
            console=self._console,
            transient=True,
            refresh_per_second=2,
            disable=not (shown and self._console.is_interactive),
        )
        self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._shown = False
        if not self._bars.disable:
            self._bars.stop()

    def say(self, message: str) -> None:
        if self._shown:
            say(self._console, message)

    def add_bar(self, name: str, total: int) -> int:
        return self._bars.add_task(printable(shorten(name, 40)), total=total, wait="")

    def advance(self, bar: int) -> None:
        self._bars.update(bars.TaskID(bar), advance=1, wait="")
        self._log(bar)

    def waiting(self, bar: int, cause: str, seconds: float) -> None:
        wait = f"; retrying in {duration(seconds)}: {printable(shorten(cause, 30))}"
        self._bars.update(bars.TaskID(bar), wait=wait)
        self._log(bar, at_once=seconds > _SECONDS_BETWEEN_LINES)

    def _log(self, bar: int, *, at_once: bool = False) -> None:
        since = time.monotonic() - self._last_line
        if not self._bars.disable or since < (1 if at_once else _SECONDS_BETWEEN_LINES):
            return
        self._last_line = time.monotonic()
        task = self._bars.tasks[bar]
        left = "" if task.time_remaining is None else f", about {duration(task.time_remaining)} left"
        self.say(f"{task.description}: {task.completed:,.0f} of {task.total:,.0f} calls{left}{task.fields['wait']}")
