"""A file's task rows taken together: what one row cannot show about how the file is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reliprobe.core.errors import UsageError
from reliprobe.core.keys import may_only_count
from reliprobe.core.task import Task
from reliprobe.core.text import listed, quoted
from reliprobe.datasets import answers, cells
from reliprobe.datasets.records import Place
from reliprobe.datasets.yes_no import may_list_yes_first


@dataclass(frozen=True, slots=True)
class Draft:
    """A row whose label waits for the rest of the file to show how answers are written."""

    place: Place
    task: Task
    indices: list[int]
    answers: dict[str, answers.Readings]
    declares_key_style: bool

    @property
    def size(self) -> int:
        return len(self.task.questions[0].options)


def refuse_shifted_labels(drafts: Sequence[Draft]) -> None:
    """Stops a file whose numbers follow another convention: skipping its misfits would keep wrong labels."""
    indexed = [draft for draft in drafts if draft.indices]
    if len(indexed) > 1 and all(1 <= index <= draft.size for draft in indexed for index in draft.indices):
        for draft in indexed:
            if draft.size in draft.indices:
                raise UsageError(
                    f"{draft.place}: `correct_indices` holds {draft.size}, past the last option, and no row "
                    "holds 0. The file seems to count from 1. Count from 0."
                )
    written = [(draft, answer, found) for draft in drafts for answer, found in draft.answers.items()]
    if len(written) > 1 and all(cells.number(answer) in range(draft.size + 1) for draft, answer, _ in written):
        for draft, answer, found in written:
            if not found:
                raise UsageError(
                    f"{draft.place}: the answer {quoted(answer)} matches no option, and every answer in the "
                    "file could be a position. Give positions as `correct_indices`, counted from 0."
                )


def doubts(drafts: Sequence[Draft]) -> list[str]:
    """The first case of each reading that follows the rules, but may not be what was meant."""
    return [note for find in (_backward_sides, _unsure_keys, _stray_letters) if (note := next(find(drafts), ""))]


def _backward_sides(drafts: Sequence[Draft]) -> Iterator[str]:
    for draft in drafts:
        (question,) = draft.task.questions
        if question.type == "yes_no" and may_list_yes_first(question.options):
            no, yes = (quoted(option.text) for option in question.options)
            yield (
                f"{draft.place}: {no} was read as no and {yes} as yes, since a yes/no question lists no first. "
                'Say which is which in `keys`: ["no", "yes"] or ["yes", "no"].'
            )


def _unsure_keys(drafts: Sequence[Draft]) -> Iterator[str]:
    for draft in drafts:
        (question,) = draft.task.questions
        keys = [option.key for option in question.options]
        is_guessed = question.type == "choice" and question.key_style == "meaningful" and not draft.declares_key_style
        if is_guessed and may_only_count(keys):
            yield (
                f"{draft.place}: the keys {listed(map(quoted, keys), 3)} were taken to mean something, so they move "
                "with their texts. If they only count, that inflates S. Set `key_style` to counting or meaningful."
            )


def _stray_letters(drafts: Sequence[Draft]) -> Iterator[str]:
    written = [(draft, *pair) for draft in drafts if not draft.indices for pair in draft.answers.items()]
    letters = [(draft, answer) for draft, answer, found in written if "letter" in found and "text" not in found]
    if len(letters) < sum(set(found) == {"text"} for _, _, found in written):
        for draft, answer in letters:
            yield (
                f"{draft.place}: the answer {quoted(answer)} is no option's text and was read as a letter, though "
                "most rows give a text. Check that no option is missing."
            )
