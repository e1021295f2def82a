"""The label-only layout: a text and its label on each row, with one question for them all."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log

from reliprobe.core.errors import UsageError
from reliprobe.core.keys import only_count
from reliprobe.core.seeding import Dice, digest
from reliprobe.core.task import KeyStyle, Option, Question, Task
from reliprobe.core.text import listed, quoted
from reliprobe.datasets import cells
from reliprobe.datasets.columns import LABEL_NAMES, STATE_NAMES, TASK_FIELDS, map_columns, named, split_record
from reliprobe.datasets.entries import DEFAULT_QUESTION_ID, Entry, read_state, task_of
from reliprobe.datasets.options import declared_key_style, kept_options
from reliprobe.datasets.records import MAX_OPTIONS, Faults, Place, RecordError, Sheet
from reliprobe.datasets.settings import ReadSettings

_FIELDS = (*TASK_FIELDS, "answer", "key_style", "reorder", "remove", "images")
_WAYS_TO_WRITE_NOTHING = ("na", "n/a", "#n/a", "nan", "null", "-", "?", "unlabelled", "unlabeled")


@dataclass(frozen=True, slots=True)
class _Draft:
    """A row whose options wait for the list of all labels."""

    place: Place
    task: Task
    label: str
    key_style: KeyStyle | None


def read_label_only(sheets: Sequence[Sheet], settings: ReadSettings, faults: Faults) -> list[Entry]:
    """The sheets share one label list."""
    drafts = [draft for sheet in sheets for draft in _drafts(sheet, settings, faults)]
    if not drafts:
        return []
    template = _question_with_all_labels(settings.labels or _labels_seen(drafts), settings)
    declared = {draft.key_style for draft in drafts} - {None}
    if "meaningful" in declared:
        template = replace(template, key_style="meaningful")
    keys = {option.key: index for index, option in enumerate(template.options)}
    labelled: list[tuple[_Draft, int | None]] = []
    for draft in drafts:
        with faults.at(draft.place):
            labelled.append((draft, _find_label(draft.label, keys, template)))

    frequency = Counter(label for _, label in labelled)
    sheets[0].notes += _doubts(template, frequency, settings, declares_key_style=bool(declared))
    catch_all = template.find(settings.null_option) if settings.null_option else None
    entries = []
    for draft, label in labelled:
        content = digest(draft.task.state, template.text).hex()
        shown: Sequence[int] = range(len(keys))
        options = template.options
        if settings.options is not None:
            key = "" if label is None else options[label].key
            dice = Dice(settings.seed, "options", draft.task.id or content, key)
            shown = _draw(settings.options, {label, catch_all}, [frequency[index] for index in shown], dice)
            options = kept_options(template, shown)
        question = replace(
            draft.task.questions[0],
            options=options,
            key_style=template.key_style,
            correct=() if label is None else (shown.index(label),),
        )
        entries.append(Entry(draft.place, replace(draft.task, questions=(question,)), content))
    return entries


def _doubts(
    template: Question, frequency: Counter[int | None], settings: ReadSettings, *, declares_key_style: bool
) -> Iterator[str]:
    """Readings of the label list that follow the rules, but may not be what was meant."""
    keys = [option.key for option in template.options]
    if template.key_style == "counting" and not declares_key_style:
        yield (
            "The labels' keys only count, so they stay in their slots while the descriptions move. If the model "
            "answers with a fixed id for each label, give the rows a `key_style` column that says meaningful."
        )
    if not settings.labels and (doubtful := [key for key in keys if key.casefold() in _WAYS_TO_WRITE_NOTHING]):
        yield f"{quoted(doubtful[0])} was read as a label. If it means no label, leave it blank."
    if settings.label_file and not frequency[0] and set(frequency) - {None}:
        yield (
            f"{settings.label_file}: its first label, {quoted(keys[0])}, is no row's label. "
            "If that line is a header or a title, remove it: the model is shown it as an option."
        )


def _drafts(sheet: Sheet, settings: ReadSettings, faults: Faults) -> list[_Draft]:
    if not sheet.records:
        return []
    mapping = _map_text_and_label(sheet, settings)
    may_spell_json = sheet.is_text and any(mapping.get(c) == "state" for c in named(mapping, ["state"]))
    drafts = []
    for record in sheet.records:
        with faults.at(record.place):
            fields, others = split_record(record, mapping)
            state = read_state(fields, may_spell_json=may_spell_json)
            if not state:
                raise RecordError("has no text. Fill it in or remove the row.")
            question = Question(
                DEFAULT_QUESTION_ID,
                settings.question or "",
                "choice",
                (),
                "meaningful",
                reorder=cells.flag(fields.get("reorder"), "reorder"),
                remove=cells.flag(fields.get("remove"), "remove"),
                meta=others,
            )
            label = cells.name(fields.get("answer"), "label")
            style = declared_key_style(fields)
            drafts.append(_Draft(record.place, task_of(fields, state, question), label, style))
    return drafts


def _map_text_and_label(sheet: Sheet, settings: ReadSettings) -> dict[str, str]:
    columns = sheet.columns()
    if named(columns, ["options"]):
        raise UsageError(f"{sheet.name}: has its own `options`, so it needs no --question. Leave that out.")
    mapping = map_columns(sheet, _FIELDS, settings.fields)
    for field, what, names in (("state", "text", (*STATE_NAMES, "question")), ("answer", "label", LABEL_NAMES)):
        if field in mapping.values():
            continue
        unused = [column for column in columns if column not in mapping]
        found = named(unused, [what]) or named(unused, names)
        if field == "answer" and not found:
            found = [column for column in unused if _holds_labels(sheet, column, settings.labels)]
        if len(found) == 1:
            mapping[found[0]] = field
        elif found or field == "state" or not settings.labels:
            other_way = ", or add a header row" if field == "state" else ", or list the labels in --labels FILE"
            raise UsageError(
                f"{sheet.name}: cannot tell which column holds the {what}, among "
                f"{listed(map(quoted, found or columns))}. "
                f"Name it with --field {field}=COLUMN{'' if found else other_way}."
            )
    if unused := named((column for column in columns if column not in mapping), (*STATE_NAMES, "subject", "title")):
        state_column = next(column for column, field in mapping.items() if field == "state")
        sheet.notes.append(
            f"{sheet.name}: the model sees the column {quoted(state_column)}, not {listed(map(quoted, unused))}."
        )
    return mapping


def _holds_labels(sheet: Sheet, column: str, labels: Mapping[str, str] | None) -> bool:
    """Whether a column of an unfamiliar name is evidently the label."""
    values = [str(r.cells[column]).casefold() for r in sheet.records if not cells.is_blank(r.cells.get(column))]
    if labels:
        keys = {key.casefold() for key in labels}
        return 2 * sum(value in keys for value in values) > len(values)
    return len(sheet.columns()) == 2 and len(set(values)) < len(values)


def _labels_seen(drafts: Sequence[_Draft]) -> dict[str, str]:
    first_seen: dict[object, _Draft] = {}
    for draft in drafts:
        if draft.label:
            twin = first_seen.setdefault(_likeness(draft.label), draft)
            if twin.label != draft.label:
                raise UsageError(
                    f"{draft.place}: the label {quoted(draft.label)} is {quoted(twin.label)} in row "
                    f"{twin.place.row}. Spell it one way, or list the labels in --labels FILE."
                )
    if len(first_seen) < 2:
        raise UsageError(f"{drafts[0].place.source}: has fewer than two labels. List them all in --labels FILE.")
    return dict.fromkeys(sorted(draft.label for draft in first_seen.values()), "")


def _likeness(label: str) -> object:
    """Equal for two spellings of one label. As two options, each would be the other's twin."""
    value = cells.number(label)
    plain = unicodedata.normalize("NFKC", label).casefold().replace("_", " ").rstrip(".")
    return tuple(plain.split()) if value is None else value


def _question_with_all_labels(labels: Mapping[str, str], settings: ReadSettings) -> Question:
    if settings.options is not None and not 2 <= settings.options <= min(len(labels), MAX_OPTIONS):
        raise UsageError(
            f"--options is {settings.options}, and there are {len(labels):,} labels. "
            f"Give 2 to {min(len(labels), MAX_OPTIONS):,}."
        )
    if settings.options is None and len(labels) > MAX_OPTIONS:
        raise UsageError(
            f"There are {len(labels):,} labels, and a question can show {MAX_OPTIONS:,}. "
            "Check the label column (--field answer=COLUMN), or show a few with --options."
        )
    counting = all(labels.values()) and only_count(list(labels))
    if counting and len(set(labels.values())) < len(labels):
        raise UsageError("--labels gives two numbered labels the same description. Make them differ.")
    options = tuple(Option(key, description or key) for key, description in labels.items())
    text = settings.question or ""
    return Question(DEFAULT_QUESTION_ID, text, "choice", options, "counting" if counting else "meaningful")


def _find_label(label: str, keys: Mapping[str, int], template: Question) -> int | None:
    if not label:
        return None
    if label in keys:
        return keys[label]
    found = template.find(label)
    if found is None and (value := cells.number(label)) is not None:
        found = next((index for key, index in keys.items() if cells.number(key) == value), None)
    if found is None:
        raise RecordError(
            f"the label {quoted(label)} matches no option ({listed(map(quoted, keys), 6)}). "
            "Add it to --labels, correct it or leave it blank."
        )
    return found


def _draw(count: int, always: set[int | None], frequency: Sequence[int], dice: Dice) -> list[int]:
    """Wrong labels come in proportion to their frequency, or the most frequent label would give itself away."""

    def waiting_time(index: int) -> tuple[bool, bool, float]:
        # Sorting by Exp(1) / weight samples without replacement (Efraimidis and Spirakis 2006).
        return index not in always, not frequency[index], -log(1 - dice.fraction()) / (frequency[index] or 1)

    return dice.shuffled(sorted(range(len(frequency)), key=waiting_time)[:count])
