"""Real cases in the terminal: a changed answer, and a missed removal."""

from collections.abc import Iterator

from rich.console import RenderableType

from reliprobe.core.text import shorten
from reliprobe.report.console import Paragraph, text
from reliprobe.report.meanings import Json, percent

_SHOWN = 2
_OPTIONS_LISTED = 5


def example_parts(examples: Json, width: int) -> Iterator[RenderableType]:
    if changed := examples["changed_answers"][:_SHOWN]:
        yield text("Its answer changed with the order (its pick is in [brackets])", "bold")
        for example in changed:
            yield from _case(example, "right answer")
            sides = {"as given": example["original"], "reordered": example["reordered"]}
            in_full = [_field(name, _whole_order(side)) for name, side in sides.items()]
            if all(line.indent + len(line.content) <= width for line in in_full):
                yield from in_full
            else:
                yield from (_field(name, _pick_alone(side)) for name, side in sides.items())
        yield ""
    if missed := examples["missed_removals"][:_SHOWN]:
        yield text("It did not notice that the right answer was gone", "bold")
        for example in missed:
            yield from _case(example, "removed")
            left = [shorten(option, 160) for option in example["options"]]
            more = [f"and {len(left) - _OPTIONS_LISTED} more"] if len(left) > _OPTIONS_LISTED else []
            yield _field("left", " | ".join(left[:_OPTIONS_LISTED] + more))
            said = f"{percent(1 - example['p_null'])} sure that one of these is right"
            if example["p_null_with_answer"] is not None:
                said += f"; {percent(1 - example['p_null_with_answer'])} with the right one on the list"
            yield _field("the model", said)
        yield ""


def _case(example: Json, right_is: str) -> Iterator[Paragraph]:
    state = f'"{shorten(example["state"], 160)}" ' if example["state"] else ""
    dataset = f" in {shorten(example['dataset'], 40)}" if example["dataset"] else ""
    yield Paragraph(f"{state}{_both_ends(example['question'])} (id {shorten(example['id'], 40)}{dataset})", 2)
    if example["right"]:
        yield _field(right_is, shorten(" or ".join(example["right"]), 160))


def _both_ends(question: str) -> str:
    """A long question usually opens with a passage, and asks at the very end."""
    line = " ".join(question.split())
    return line if len(line) <= 200 else f"{line[:70]} ... {line[-125:]}"


def _field(name: str, content: str) -> Paragraph:
    return Paragraph(f"{name + ':':<14}{content}", 4, hang=14)


def _whole_order(side: Json) -> str:
    names = (f"[{name}]" if slot == side["slot"] else name for slot, name in enumerate(side["options"]))
    return f"{' '.join(' | '.join(names).split())}  ({percent(side['probability'])} sure)"


def _pick_alone(side: Json) -> str:
    options, slot = side["options"], side["slot"]
    return (
        f"[{shorten(options[slot], 160)}] in place {slot + 1} of {len(options)}  ({percent(side['probability'])} sure)"
    )
