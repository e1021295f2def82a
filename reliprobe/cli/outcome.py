"""How every command ends: the result on stdout, warnings on stderr, and an exit code."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from reliprobe.core.errors import UsageError
from reliprobe.core.text import printable

if TYPE_CHECKING:
    from reliprobe.api import Result

BAD_USAGE = 2
INCOMPLETE = 3
INTERRUPTED = 130

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def tell(message: str) -> None:
    click.echo(printable(message), err=True)


@contextmanager
def clear_errors() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        tell(f"Error: {error}")
        sys.exit(BAD_USAGE)
    except KeyboardInterrupt:
        tell("Interrupted.")
        sys.exit(INTERRUPTED)


def show(result: "Result", *, as_json: bool) -> None:
    from reliprobe.report.console import console
    from reliprobe.report.terminal import print_result, warnings

    data = result.to_dict()
    # Where every model was given up on unheard, the cause is the whole story.
    is_worth_reading = any(model["calls"]["ok"] or not model["stopped"] for model in data["models"])
    if as_json:
        click.echo(result.to_json())
    elif is_worth_reading:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        print_result(data, console(sys.stdout))
    for warning in warnings(data) if is_worth_reading else ():
        tell(warning)
    for model in data["models"]:
        if model["stopped"]:
            tell(f"Error: {model['name']}: {model['stopped']}")
