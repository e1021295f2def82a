"""`reliprobe audit`."""

import shlex
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import reliprobe
from reliprobe.cli.outcome import INCOMPLETE, INTERRUPTED, clear_errors, json_option, show, tell
from reliprobe.core.errors import Interrupted, UsageError
from reliprobe.core.recipe import READOUTS

_EXAMPLES = """\b
Examples:
  reliprobe audit
  reliprobe audit tasks.jsonl -m systemone:my-model --base-url http://127.0.0.1:8000
  reliprobe audit tickets.csv --question "Which team?" -m python:router:decide
"""


@click.command(epilog=_EXAMPLES, short_help="Ask models the variants of some tasks, and score them.")
@click.argument("tasks", nargs=-1)
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="PROVIDER:NAME",
    help="t5:NAME_OR_FOLDER, systemone:NAME, python:MODULE:OBJECT or baseline:first|uniform|random|longest. "
    "Repeat for several.  [default: t5:google/flan-t5-small]",
)
@click.option("--recipe", metavar="NAME_OR_FILE", help="standard, quick, so-arena or a TOML file.  [default: standard]")
@click.option(
    "--readout",
    type=click.Choice(READOUTS),
    help="How to ask whether the right option is missing.  [default: by recipe and model]",
)
@click.option("--null-option", metavar="KEY", help="The tasks' own catch-all, used in place of 'none of these'.")
@click.option("--seed", type=int, help="Fixes the orders, the sample and the intervals.  [default: 0]")
@click.option("--limit", type=int, help="Audit a seeded sample of this many tasks.")
@click.option("--tier-order", metavar="A,B,C", help="The tiers, easiest first, if not easy, medium, hard, very hard.")
@click.option("--question", help="Read TASKS as texts with labels, and ask this of each text.")
@click.option("--labels", metavar="FILE", help="With --question: all labels and descriptions, in production order.")
@click.option("--options", type=int, metavar="K", help="With --question: show the right label and K-1 others.")
@click.option("--field", "fields", multiple=True, metavar="NAME=COLUMN", help="Read a field from another column.")
@click.option("--skip-invalid", is_flag=True, help="Leave faulty rows out, and count them.")
@click.option("-o", "--out", metavar="FOLDER", help="The run folder.  [default: a new one in reliprobe-runs/]")
@click.option("--resume", is_flag=True, help="Reuse the answers in the run folder, and ask only the rest.")
@click.option("--overwrite", is_flag=True, help="Delete the run in the run folder first.")
@click.option("--base-url", metavar="URL", help="The address of a systemone server.")
@click.option("--api-key-env", metavar="VARIABLE", help="The environment variable that holds the server's key.")
@click.option("--concurrency", type=int, help="Calls at once.  [default: 8 for a server, 1 for Python code]")
@click.option("--max-attempts", type=int, default=6, show_default=True, help="Attempts at each call to a server.")
@json_option
@click.pass_context
def audit(
    context: click.Context,
    /,
    tasks: tuple[str, ...],
    models: tuple[str, ...],
    fields: tuple[str, ...],
    as_json: bool,
    **flags: Any,
) -> None:
    """Ask models the variants of TASKS, and score them.

    TASKS are CSV or JSONL files, folders of them, or suite:starter, which is the default.
    """
    with clear_errors():
        try:
            # Whatever a user's model prints must not end up inside the JSON.
            with redirect_stdout(sys.stderr), _terminate_as_interrupt():
                result = reliprobe.audit(tasks or None, models or None, fields=_parse_fields(fields), **flags)
        except Interrupted as interrupted:
            tell(f"Interrupted. The answers so far are saved. To go on: {_resume_command(context, interrupted.folder)}")
            sys.exit(INTERRUPTED)
        show(result, as_json=as_json)
    if not result.complete:
        tell(f"The run is incomplete. To go on: {_resume_command(context, str(result.folder))}")
        sys.exit(INCOMPLETE)
    tell(f"Saved in {result.folder}")


def _parse_fields(pairs: tuple[str, ...]) -> dict[str, str]:
    fields = {}
    for pair in pairs:
        name, _, column = pair.partition("=")
        if not column:
            raise UsageError(f"--field is {pair!r}. Write NAME=COLUMN, as in --field state=body.")
        fields[name.strip()] = column
    return fields


@contextmanager
def _terminate_as_interrupt() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _resume_command(context: click.Context, folder: str) -> str:
    words = [*_program(), "audit", *context.params["tasks"]]
    for option in context.command.params:
        name = option.name or ""
        was_given = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        if was_given and name not in ("tasks", "out", "resume", "overwrite"):
            value = context.params[name]
            for each in value if option.multiple else [value]:
                words += [option.opts[0]] if each is True else [option.opts[0], str(each)]
    return shlex.join([*words, "-o", folder, "--resume"])


def _program() -> list[str]:
    """The command as it can be typed again, also from a venv that is not activated."""
    started = Path(sys.argv[0])
    if started.name == "__main__.py" and started.parent.name == "reliprobe":
        return [sys.executable, "-m", "reliprobe"]
    is_off_path = started.stem == "reliprobe" and shutil.which("reliprobe") != sys.argv[0]
    return [sys.argv[0] if is_off_path else "reliprobe"]
