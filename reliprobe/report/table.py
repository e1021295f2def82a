"""A result as a table with one row for each model."""

from typing import TYPE_CHECKING, Any

from reliprobe.report.meanings import SCORES, Json

if TYPE_CHECKING:
    import pandas

_ESTIMATES = (*(score.key for score in SCORES), "accuracy", "null_discrimination_intact", "repeat_stability")
_SUFFIXES = {"value": "", "low": "_low", "high": "_high", "n": "_n"}


def result_frame(result: Json) -> "pandas.DataFrame":
    import pandas

    return pandas.DataFrame([_row(model, result) for model in result["models"]])


def _row(model: Json, result: Json) -> dict[str, Any]:
    figures = {
        key + suffix: float("nan") if model[key][part] is None else model[key][part]
        for key in _ESTIMATES
        for part, suffix in _SUFFIXES.items()
    }
    calls = {f"calls_{status}": count for status, count in model["calls"].items()}
    return {"model": model["name"], "recipe": result["recipe"], "readout": model["readout"], **figures, **calls}
