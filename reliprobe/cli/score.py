"""`reliprobe score`."""

import shlex
import sys

import click

import reliprobe
from reliprobe.cli.outcome import INCOMPLETE, clear_errors, json_option, show, tell


@click.command()
@click.argument("run")
@json_option
def score(run: str, as_json: bool) -> None:
    """Score the run folder RUN again, offline."""
    with clear_errors():
        result = reliprobe.score(run)
        show(result, as_json=as_json)
    if not result.complete:
        tell(f"The run is incomplete. To go on: reliprobe audit -o {shlex.quote(str(result.folder))} --resume")
        sys.exit(INCOMPLETE)
