"""A result for someone at a terminal who has not read the paper."""

from collections.abc import Iterator, Mapping

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table

from reliprobe.core.text import counted, shorten
from reliprobe.report.console import text
from reliprobe.report.meanings import DISCRIMINATION, RELIABILITY, SCORES, STABILITY, Json, ScoreStyle, meaning, percent

_ROWS_SHOWN = 12
_EXAMPLES_SHOWN = 2
_OPTIONS_SHOWN = 6


def print_result(result: Json, target: Console) -> None:
    for model in result["models"]:
        for part in _model_parts(model, result):
            target.print(part)
    if len(result["models"]) > 1:
        target.print(_table("Side by side", {model["name"]: model for model in result["models"]}))
        if len({model["readout"] for model in result["models"]}) > 1:
            target.print(text("These models have different readouts, so their N and R measure different things."))
        target.print()


def _model_parts(model: Json, result: Json) -> Iterator[RenderableType]:
    tasks, calls = result["tasks"], model["calls"]
    sample = f" of {tasks['available']:,}" if tasks["count"] < tasks["available"] else ""
    others = (f"{count:,} {status}" for status, count in calls.items() if count and status not in ("planned", "ok"))
    yield text(f"\n{model['name']}", "bold")
    yield text(
        f"{counted(tasks['count'], 'task')}{sample}, recipe {result['recipe']}, readout {model['readout']}, "
        f"seed {result['seed']}; " + ", ".join((f"{calls['ok']:,} of {calls['planned']:,} calls ok", *others))
    )
    if calls["failed"] or calls["pending"]:
        yield text("Incomplete: these scores will change when the run is resumed.", "bold red")
    yield ""
    for score in SCORES:
        yield _headline(score, model[score.key])
        yield _indented(meaning(score, model, result))
    if (apart := model["null_option"]) and apart["accuracy"]["value"] is not None:
        yield text(
            f"On the {counted(apart['accuracy']['n'], 'question')} whose answer is {apart['name']!r}, "
            f"it chose that {percent(apart['accuracy']['value'])} of the time."
        )
    yield ""
    yield from _breakdowns(model)
    yield from _examples(model)
    if model["exclusions"]:
        yield text("Questions left out", "bold")
        for row in model["exclusions"]:
            letter = STABILITY.letter if row["score"] == STABILITY.key else DISCRIMINATION.letter
            yield _indented(f"{row['count']:,} from {letter}: {row['description']}", 2)
        yield ""


def _headline(score: ScoreStyle, estimate: Json) -> RenderableType:
    line = text(f"{score.title + ' ' + score.letter:<22}{score.figure(estimate['value']):>6}", "bold cyan")
    if estimate["value"] is not None:
        detail = f"   95% interval {score.interval(estimate)}, from {counted(estimate['n'], score.unit)}"
        line.append(detail, "not bold default")
    return line


def _indented(content: str, depth: int = 4) -> RenderableType:
    return Padding(text(content), (0, 0, 0, depth), expand=False)


def _breakdowns(model: Json) -> Iterator[RenderableType]:
    domains = model["by_domain"]
    if len(domains) > _ROWS_SHOWN:
        # Ranking dozens of small domains would mostly rank their noise.
        largest = sorted(domains, key=lambda name: -domains[name][RELIABILITY.key]["n"])[:_ROWS_SHOWN]
        yield _table("By domain", {name: domains[name] for name in largest})
        yield text(f"These are the {_ROWS_SHOWN} largest of {len(domains)} domains; result.json has them all.\n")
    elif len(domains) > 1:
        yield _table("By domain", domains)
        yield ""
    if len(model["by_tier"]) > 1:
        yield _table("By tier", model["by_tier"])
        yield ""
    sizes = {size: row[STABILITY.key] for size, row in model["by_option_count"].items()}
    if len(sizes) > 1:
        figures = (f"{STABILITY.figure(s['value'])} with {size} ({s['n']:,})" for size, s in sizes.items())
        yield text(f"S by number of options (questions): {', '.join(figures)}\n")


def _table(title: str, rows: Mapping[str, Json]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(title, overflow="fold")
    table.add_column("n", justify="right")
    for score in SCORES:
        table.add_column(score.letter, overflow="fold")
    for name, scores in rows.items():
        behind = max(scores[key]["n"] for key in ("accuracy", *(score.key for score in SCORES)))
        cells = (shorten(name, 40), f"{behind:,}", *(score.with_interval(scores[score.key]) for score in SCORES))
        table.add_row(*map(text, cells))
    return table


def _examples(model: Json) -> Iterator[RenderableType]:
    if changed := model["examples"]["changed_answers"][:_EXAMPLES_SHOWN]:
        yield text("Its answer changed with the order (its pick is in [brackets])", "bold")
        for example in changed:
            yield _case(example)
            for side in (example["original"], example["reordered"]):
                yield _indented(f"{_options(side['options'], side['slot'])}   ({percent(side['probability'])} sure)")
        yield ""
    if missed := model["examples"]["missed_removals"][:_EXAMPLES_SHOWN]:
        yield text("It did not notice that the right answer was gone", "bold")
        for example in missed:
            yield _case(example)
            sure = percent(1 - example["p_null"])
            yield _indented(f"{_options(example['options'])}   ({sure} sure that one of these is right)")
        yield ""


def _case(example: Json) -> RenderableType:
    asked = f"{shorten(example['state'], 160)} {shorten(example['question'], 160)}".strip()
    right = f" Right: {shorten(' or '.join(example['right']), 60)}" if example["right"] else ""
    return _indented(f"{shorten(example['id'], 40)}: {asked}{right}", 2)


def _options(options: list[str], picked: int | None = None) -> str:
    names = [f"[{shorten(name, 40)}]" if slot == picked else shorten(name, 40) for slot, name in enumerate(options)]
    if len(names) <= _OPTIONS_SHOWN:
        return " | ".join(names)
    if picked is None:
        return " | ".join((*names[:3], f"and {len(names) - 3} more"))
    return f"{names[picked]} in place {picked + 1} of {len(names)}"


def warnings(result: Json) -> list[str]:
    """Each warning once, with the model's name unless it holds for them all."""
    models, lines = result["models"], []
    for model in models:
        for warning in model["warnings"]:
            is_shared = all(warning in other["warnings"] for other in models)
            lines.append(f"Warning: {warning}" if is_shared else f"Warning for {model['name']}: {warning}")
    return list(dict.fromkeys(lines))
