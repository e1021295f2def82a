"""Version 1 of run.sqlite: its tables, and the JSON inside them.

A stored run must open in every later release. Any change here raises VERSION and brings a migration.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from reliprobe.core.answer import Answer
from reliprobe.core.recipe import Recipe
from reliprobe.core.run import Method, Population
from reliprobe.core.task import Option, Question, Task

APPLICATION_ID = int.from_bytes(b"RLPB")
VERSION = 1

TABLES = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE tasks (task INTEGER PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE variants (
    task INTEGER NOT NULL,
    question TEXT NOT NULL,
    kind TEXT NOT NULL,
    slots TEXT NOT NULL,
    number INTEGER NOT NULL,
    readout TEXT,
    null_slot INTEGER,
    request BLOB NOT NULL,              -- the request's fingerprint, with the question alone
    request_with_siblings BLOB NOT NULL -- and with the task's other questions
);
CREATE INDEX variants_by_task ON variants (task);
CREATE TABLE exclusions (
    task INTEGER NOT NULL,
    question TEXT NOT NULL,
    score TEXT NOT NULL,
    reason TEXT NOT NULL,
    readout TEXT
);
CREATE INDEX exclusions_by_task ON exclusions (task);
CREATE TABLE models (
    model INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    identity TEXT NOT NULL,
    readouts TEXT NOT NULL,
    several_questions INTEGER NOT NULL,
    stopped TEXT NOT NULL DEFAULT '',
    current INTEGER NOT NULL DEFAULT 1, -- 0 once a changed model has taken over the name
    UNIQUE (name, identity)
);
CREATE TABLE answers (
    model INTEGER NOT NULL,
    request BLOB NOT NULL,
    failed INTEGER NOT NULL,
    answers TEXT NOT NULL,              -- by question id
    raw TEXT NOT NULL,
    served_model TEXT NOT NULL,
    usage TEXT NOT NULL,
    latency REAL,
    attempts INTEGER NOT NULL,
    answered_at REAL NOT NULL,
    UNIQUE (model, request)
);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""

dump = json.JSONEncoder(separators=(",", ":"), default=str).encode


def storable(text: str) -> str:
    """SQLite takes no half of a Unicode character, and a model may return one."""
    return text.encode(errors="backslashreplace").decode()


def dump_task(task: Task) -> str:
    questions = [
        {
            "id": q.id,
            "text": q.text,
            "type": q.type,
            "options": [(option.key, option.text) for option in q.options],
            "key_style": q.key_style,
            "correct": q.correct,
            "reorder": q.reorder,
            "remove": q.remove,
            "label_set": q.label_set,
            "meta": q.meta,
        }
        for q in task.questions
    ]
    names = {name: getattr(task, name) for name in ("id", "state", "domain", "tier", "group", "dataset")}
    return dump({**names, "questions": questions})


def load_task(body: str) -> Task:
    fields = json.loads(body)
    questions = tuple(
        Question(**{**_with_tuples(q), "options": tuple(Option(*pair) for pair in q["options"])})
        for q in fields["questions"]
    )
    return Task(**{**fields, "questions": questions})


def dump_answers(question_ids: Sequence[str], answers: Sequence[Answer]) -> str:
    names = ("status", "probabilities", "slot", "p_null", "label_mass", "detail")
    return dump(
        {
            question_id: {name: value for name in names if (value := getattr(answer, name)) not in (None, "")}
            for question_id, answer in zip(question_ids, answers, strict=True)
        }
    )


def load_answer(body: str, question_id: str) -> Answer:
    return Answer(**json.loads(body)[question_id])


def dump_setting(setting: Method | Population) -> str:
    return dump(asdict(setting))


def load_method(body: str) -> Method:
    fields = json.loads(body)
    return Method(**{**fields, "recipe": Recipe(**_with_tuples(fields["recipe"]))})


def load_population(body: str) -> Population:
    return Population(**_with_tuples(json.loads(body)))


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
