"""The errors that cross a layer.

UsageError          bad input or settings; the message names the remedy (exit 2)
  ModelRejected     a server turned down the key or the model's name
CallFailed          one attempt at one call went wrong; only the runner sees it
Interrupted         Ctrl-C during an audit (exit 130)
"""

import traceback


class UsageError(ValueError):
    """Bad input or settings. The message says where, and what to do."""


class ModelRejected(UsageError):
    """No call to this model can succeed until the user changes something."""


class CallFailed(Exception):
    """A transport fault or a malformed reply."""

    def __init__(
        self, message: str, *, retry: bool = True, retry_after: float = 0.0, unreachable: bool = False
    ) -> None:
        super().__init__(message)
        self.retry = retry
        self.retry_after = retry_after
        self.unreachable = unreachable


class Interrupted(KeyboardInterrupt):
    """An audit was interrupted. Its answers so far are in `folder`."""

    def __init__(self, folder: str) -> None:
        super().__init__(f"interrupted; the answers so far are saved in {folder}")
        self.folder = folder


def describe(error: BaseException) -> str:
    """An exception from a user's model, with the last line of their own code that it passed."""
    places = [
        (frame.f_code.co_filename.replace("\\", "/"), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in ("reliprobe", "asyncio")
    ]
    # The first file is the model's. Deeper frames in other files are the libraries that it called.
    own = [f" at {file.rpartition('/')[2]}, line {line}" for file, line in places if file == places[0][0]]
    return f"{type(error).__name__}{own[-1] if own else ''}: {error}"
