"""`perturb`: the variants of some tasks, as rows."""

from typing import Any

from reliprobe.api.loading import PathLike, Tasks, load_tasks
from reliprobe.api.method import check_null_option, hazard_detector, settle_method
from reliprobe.core.recipe import Readout
from reliprobe.variants.planning import Planner, null_domains
from reliprobe.variants.rows import variant_rows


def perturb(
    tasks: Tasks,
    *,
    recipe: PathLike = "standard",
    readout: str | None = None,
    null_option: str | None = None,
    seed: int = 0,
) -> list[dict[str, Any]]:
    """The variants that an audit would ask, less its repeats, as flat dicts. No model is asked.

    Unless `readout` or the recipe names one, as `so-arena` does, the readout is `none_option`, so that every row of a
    labelled question has a right answer. A question that cannot be perturbed keeps its `original` row,
    whose `excluded` says why.
    """
    method = settle_method(recipe, seed, readout, null_option, fixed=None)
    loaded = load_tasks(tasks)
    check_null_option(method.null_option, loaded)
    wanted = method.readout or method.recipe.readout
    chosen: Readout = "none_option" if wanted == "auto" else "yes_no" if wanted == "best" else wanted
    planner = Planner(method, [chosen], null_domains(method.recipe, loaded), hazard_detector())
    return [row for task in loaded for row in variant_rows(task, planner.plan(task), method, chosen)]
