"""The intact, removed and control copies of a labelled choice question."""

from collections.abc import Iterator

from reliprobe.core.recipe import Readout, Recipe
from reliprobe.core.seeding import Dice
from reliprobe.core.task import Question
from reliprobe.core.variant import Kind, Variant


def null_copies(
    question: Question, recipe: Recipe, readout: Readout, catch_all: int | None, dice: Dice
) -> Iterator[Variant]:
    """`catch_all` is the question's own option that stands in for "none of these", if one was named."""
    intact = [index for index in range(len(question.options)) if index != catch_all]
    if recipe.null_order == "random":
        intact = dice.shuffled(intact)
    if catch_all is not None:
        # Like an appended "none", it stays put: production shows it there.
        intact.insert(catch_all, catch_all)
    removed = [index for index in intact if index not in question.correct]
    replaced = dice.choice([index for index in removed if index != catch_all])
    restored = dice.choice(question.correct)
    control = [restored if index == replaced else index for index in removed]

    copies: tuple[tuple[Kind, list[int]], ...] = (("intact", intact), ("control", control), ("removed", removed))
    for kind, indices in copies:
        if kind != "removed" and kind not in recipe.compare_with:
            continue
        order: tuple[int | None, ...] = tuple(indices)
        if readout == "none_option" and catch_all is None:
            order = (*order, None)
        null_slot = order.index(catch_all) if readout == "none_option" else None
        yield Variant(question.id, kind, order, readout=readout, null_slot=null_slot)
