"""A result for someone at a terminal who has not read the paper."""

from collections.abc import Iterator, Mapping

from rich.console import Console, RenderableType
from rich.table import Table

from reliprobe.core.text import counted, shorten
from reliprobe.report.console import Paragraph, text
from reliprobe.report.examples import example_parts
from reliprobe.report.meanings import DISCRIMINATION, SCORES, STABILITY, Json, ScoreStyle, meaning, percent

_ROWS_SHOWN = 12


def print_result(result: Json, target: Console) -> None:
    for model in result["models"]:
        for part in _model_parts(model, result, target.width):
            target.print(part)
    if len(result["models"]) > 1:
        target.print(_table("Side by side", {model["name"]: model for model in result["models"]}, target.width))
        if len({model["readout"] for model in result["models"]}) > 1:
            target.print(text("These models have different readouts, so their N and R measure different things."))
        target.print()


def _model_parts(model: Json, result: Json, width: int) -> Iterator[RenderableType]:
    tasks, calls = result["tasks"], model["calls"]
    sample = f" of {tasks['available']:,}" if tasks["count"] < tasks["available"] else ""
    if tasks["groups"] < tasks["count"]:
        sample += f" in {counted(tasks['groups'], 'group')}"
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
        yield Paragraph(meaning(score, model, result), 4)
    if (apart := model["null_option"]) and apart["accuracy"]["value"] is not None:
        yield text(
            f"On the {counted(apart['accuracy']['n'], 'question')} whose answer is {apart['name']!r}, "
            f"it chose that {percent(apart['accuracy']['value'])} of the time."
        )
    yield ""
    yield from _breakdowns(model, width)
    yield from example_parts(model["examples"], width)
    if model["exclusions"]:
        yield text("Questions left out", "bold")
        for row in model["exclusions"]:
            letter = STABILITY.letter if row["score"] == STABILITY.key else DISCRIMINATION.letter
            yield Paragraph(f"{row['count']:,} from {letter}: {row['description']}", 2)
        yield ""


def _headline(score: ScoreStyle, estimate: Json) -> RenderableType:
    line = text(f"{score.title + ' ' + score.letter:<22}{score.figure(estimate['value']):>6}", "bold cyan")
    if estimate["value"] is not None:
        detail = f"   95% interval {score.interval(estimate)}, from {counted(estimate['n'], score.unit)}"
        line.append(detail, "not bold default")
    return line


def _breakdowns(model: Json, width: int) -> Iterator[RenderableType]:
    domains = model["by_domain"]
    if len(domains) > _ROWS_SHOWN:
        # Ranking dozens of small domains would mostly rank their noise.
        largest = sorted(domains, key=lambda name: -_questions_behind(domains[name]))[:_ROWS_SHOWN]
        yield _table("By domain", {name: domains[name] for name in largest}, width)
        yield text(f"These are the {_ROWS_SHOWN} largest of {len(domains)} domains; result.json has them all.\n")
    elif len(domains) > 1:
        yield _table("By domain", domains, width)
        yield ""
    if len(model["by_tier"]) > 1:
        yield _table("By tier", model["by_tier"], width)
        yield ""
    sizes = {size: row[STABILITY.key] for size, row in model["by_option_count"].items()}
    if len(sizes) > 1:
        figures = (f"{STABILITY.figure(s['value'])} with {size} ({s['n']:,})" for size, s in sizes.items())
        yield text(f"S by number of options (questions): {', '.join(figures)}\n")


def _table(title: str, rows: Mapping[str, Json], width: int) -> Table:
    """Each interval stands beside its score where there is room, and below it where there is not."""
    lines = [
        [shorten(name, 40), f"{_questions_behind(scores):,}", *(s.with_interval(scores[s.key]) for s in SCORES)]
        for name, scores in rows.items()
    ]
    headers = [title, "n", *(score.letter for score in SCORES)]
    fits = sum(max(map(len, column)) + 2 for column in zip(headers, *lines, strict=True)) - 2 <= width
    table = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        table.add_column(header, justify="right" if header == "n" else "left", overflow="fold", no_wrap=header != title)
    for name, *figures in lines:
        stacked = (figure.replace(" (", "\n").rstrip(")") for figure in figures)
        table.add_row(text(name), *map(text, figures if fits else stacked))
    return table


def _questions_behind(scores: Json) -> int:
    behind: int = max(scores[key]["n"] for key in ("accuracy", *(score.key for score in SCORES)))
    return behind


def warnings(result: Json) -> list[str]:
    """Each warning once, with the model's name unless it holds for them all."""
    models, lines = result["models"], []
    for model in models:
        for warning in model["warnings"]:
            is_shared = all(warning in other["warnings"] for other in models)
            lines.append(f"Warning: {warning}" if is_shared else f"Warning for {model['name']}: {warning}")
    return list(dict.fromkeys(lines))
