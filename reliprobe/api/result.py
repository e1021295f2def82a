"""`Result`, and `score`, which makes one from a run folder."""

import io
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reliprobe.api.loading import PathLike
from reliprobe.metrics.result import run_result
from reliprobe.report.console import console, say
from reliprobe.report.table import result_frame
from reliprobe.report.terminal import print_result, warnings
from reliprobe.runner.folder import STORE, reading
from reliprobe.runner.store import RunStore

if TYPE_CHECKING:
    import pandas


class Result:
    """The scores of a run. Printing it gives the terminal's account. Made by `audit` and `score`."""

    def __init__(self, data: dict[str, Any], folder: Path) -> None:
        self._json = json.dumps(data, indent=2, allow_nan=False)
        self.folder = folder
        self.complete: bool = data["complete"]
        """False while any call is failed or pending."""

    def to_json(self) -> str:
        """The text of result.json."""
        return self._json

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(self._json)
        return data

    def to_frame(self) -> "pandas.DataFrame":
        """One row for each model, with each score's value, `_low`, `_high` and `_n`."""
        return result_frame(self.to_dict())

    def __repr__(self) -> str:
        data, target = self.to_dict(), console(page := io.StringIO())
        print_result(data, target)
        for warning in warnings(data):
            say(target, warning)
        return page.getvalue()


def score(run: PathLike) -> Result:
    """Scores a run folder again, offline. It needs neither the task files nor the models."""
    path = Path(run).expanduser()
    folder = path.parent if path.name == STORE else path
    with reading(folder) as store:
        return score_store(store, folder)


def score_store(store: RunStore, folder: Path) -> Result:
    models = ((model, store.records(model)) for model in store.models())
    return Result(run_result(store.method(), store.population(), store.tasks(), models), folder)
