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
        names = [model["name"] for model in result.to_dict()["models"]]
        tell(f"The run is incomplete. To go on: {_way_to_resume(names, str(result.folder))}")
        sys.exit(INCOMPLETE)


def _way_to_resume(names: list[str], folder: str) -> str:
    flags = shlex.join(["-o", folder, "--resume"])
    # A run folder never chooses code to import. An adapter may have a name without a provider.
    if any(name.startswith("python:") or ":" not in name for name in names):
        return f"repeat the audit with the same models, and add {flags} (in Python, `out` and `resume=True`)"
    return f"reliprobe audit {flags}"
