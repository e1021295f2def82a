"""Our own layout: a question and its options on each row."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reliprobe.core.errors import UsageError
from reliprobe.core.task import Question, QuestionType
from reliprobe.core.text import fold, listed, quoted
from reliprobe.datasets import answers, cells
from reliprobe.datasets.columns import LABEL_NAMES, ROW_FIELDS, STATE_NAMES, map_columns, named, split_record
from reliprobe.datasets.drafts import Draft, doubts, refuse_shifted_labels
from reliprobe.datasets.entries import DEFAULT_QUESTION_ID, Entry, read_state, task_of
from reliprobe.datasets.options import key_style, merge_twins, read_options
from reliprobe.datasets.records import Faults, Place, RecordError, Sheet
from reliprobe.datasets.yes_no import no_then_yes

_TYPES: dict[str, QuestionType] = {
    "": "choice",
    "choice": "choice",
    "yesno": "yes_no",
    "noul": "yes_no",
    "boolean": "yes_no",
    "score": "score",
}


def read_task_rows(sheet: Sheet, renamed: Mapping[str, str], faults: Faults) -> list[Entry]:
    mapping = map_columns(sheet, ROW_FIELDS, renamed)
    _check_columns(sheet, mapping)
    drafts = []
    for record in sheet.records:
        with faults.at(record.place):
            drafts.append(_draft(record.place, *split_record(record, mapping), sheet.is_text))
    refuse_shifted_labels(drafts)
    sheet.notes += doubts(drafts)

    conventions = answers.file_conventions(found for draft in drafts for found in draft.answers.values())
    entries = []
    for draft in drafts:
        with faults.at(draft.place):
            question = replace(draft.task.questions[0], correct=_label(draft, conventions))
            question = merge_twins(no_then_yes(question) if question.type == "yes_no" else question)
            task = replace(draft.task, questions=(question,))
            entries.append(Entry(draft.place, task, task.content_hash(), len(question.options) < draft.size))
    return entries


def _check_columns(sheet: Sheet, mapping: Mapping[str, str]) -> None:
    fields = set(mapping.values())
    unused = [column for column in sheet.columns() if column not in mapping]
    if sheet.records and ("question" not in fields or not fields & {"options", "type"}):
        missing = "options" if "question" in fields else "question"
        raise UsageError(
            f"{sheet.name}: has no `{missing}` column, only {listed(map(quoted, sheet.columns()))}. "
            'If it holds texts and their labels, add --question "what to ask of each text". '
            f"Otherwise add the column, or name it with --field {missing}=COLUMN."
        )
    # These would change the scores without any error.
    likely = (
        ("state", {"state"}, STATE_NAMES),
        ("answer", {"answer", "correct_indices"}, (*LABEL_NAMES, "correct", "correct_answer", "answer_key")),
        ("tier", {"tier"}, ("difficulty", "level")),
    )
    for field, holders, names in likely:
        if not fields & holders and (found := named(unused, names)):
            sheet.notes.append(
                f"{sheet.name}: the column {quoted(found[0])} is not used. "
                f"If it holds the {field}, add --field {field}={found[0]}."
            )


def _draft(place: Place, fields: Mapping[str, Any], others: Mapping[str, Any], is_text: bool) -> Draft:
    text = cells.text(fields.get("question"), "question")
    if not text:
        raise RecordError("has no `question`. Add its text.")
    kind = _TYPES.get(fold(cells.text(fields.get("type"), "type")))
    if kind is None:
        raise RecordError(f"`type` is {quoted(fields['type'])}. Make it choice, yes_no or score.")
    options, has_keys = read_options(fields, kind)
    label_set = cells.name(fields.get("label_set"), "label_set")
    if label_set and kind != "yes_no":
        raise RecordError("has a `label_set`, which only yes/no rows can join. Set `type` to yes_no.")
    meta = cells.embedded(fields.get("meta", {}))
    question = Question(
        id=cells.name(fields.get("question_id"), "question_id") or DEFAULT_QUESTION_ID,
        text=text,
        type=kind,
        options=options,
        key_style=key_style(options, fields),
        reorder=cells.flag(fields.get("reorder"), "reorder"),
        remove=cells.flag(fields.get("remove"), "remove"),
        label_set=label_set,
        meta={**(meta if isinstance(meta, dict) else {"meta": meta}), **others},
    )
    answer = fields.get("answer")
    if answer not in [option.text for option in options]:
        answer = cells.embedded(answer)
    written = [cells.text(item, "answer") for item in _one_or_many(answer)]
    return Draft(
        place,
        task_of(fields, read_state(fields, may_spell_json=is_text), question),
        [_index(item) for item in _one_or_many(cells.embedded(fields.get("correct_indices")))],
        {item: answers.readings(item, options, has_keys, kind) for item in written},
        "key_style" in fields,
    )


def _one_or_many(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _index(value: Any) -> int:
    found = cells.number(cells.text(value, "correct_indices"))
    if found is None or not found.is_integer():
        raise RecordError(f"`correct_indices` holds {quoted(value)}. Give positions from 0, such as [1].")
    return int(found)


def _label(draft: Draft, conventions: set[str]) -> tuple[int, ...]:
    options = draft.task.questions[0].options
    for index in draft.indices:
        if not 0 <= index < len(options):
            raise RecordError(
                f"`correct_indices` holds {index}, which matches no option. Give 0 to {len(options) - 1}."
            )
    if not draft.indices:
        resolved = (answers.resolve(text, found, conventions, options) for text, found in draft.answers.items())
        return tuple(sorted(set().union(*resolved)))
    for text, found in draft.answers.items():
        if found and all(indices.isdisjoint(draft.indices) for indices in found.values()):
            raise RecordError(f"the answer {quoted(text)} and `correct_indices` disagree. Keep the right one.")
    return tuple(sorted(set(draft.indices)))
