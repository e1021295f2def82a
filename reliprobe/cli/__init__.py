"""The `reliprobe` command: a thin front on the API. Heavy imports wait until a command runs."""

import click

from reliprobe import __version__
from reliprobe.cli.audit import audit
from reliprobe.cli.score import score


@click.group(commands=[audit, score], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="reliprobe")
def main() -> None:
    """Tell whether a model's decisions can be trusted.

    Does its answer survive a shuffle of the options? Does it notice when the right one is missing?
    Start with a bare `reliprobe audit`.
    """
