"""The run store. Its plan (tasks and variants) is replaced on resume; its answers are only ever added to."""

import json
import sqlite3
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from reliprobe.core.answer import Reply
from reliprobe.core.run import Asked, Method, ModelEntry, Population, TaskRecord
from reliprobe.core.task import Task
from reliprobe.core.variant import Exclusion, Variant
from reliprobe.runner import schema
from reliprobe.runner.calls import Call

_VARIANT = "v.question, v.kind, v.slots, v.number, v.readout, v.null_slot"


@dataclass(frozen=True, slots=True)
class PlannedTask:
    task: Task
    variants: Sequence[tuple[Variant, bytes, bytes]]
    """Each with its request's fingerprint: alone, and with its siblings."""
    exclusions: Sequence[Exclusion]


@dataclass(frozen=True, slots=True)
class Backlog:
    to_ask: int
    reused: int
    unused: int
    """Saved answers that fit no call of the present plan."""
    oldest: float | None
    """When the oldest reused answer came, in seconds since the epoch."""


class RunStore:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._unsaved: deque[tuple[Any, ...]] = deque()

    def has_plan(self) -> bool:
        return self._db.execute("SELECT 1 FROM settings").fetchone() is not None

    def method(self) -> Method:
        return schema.load_method(self._setting("method"))

    def population(self) -> Population:
        return schema.load_population(self._setting("population"))

    def tasks(self) -> Iterator[Task]:
        return (schema.load_task(body) for (body,) in self._db.execute("SELECT body FROM tasks ORDER BY task"))

    def models(self) -> list[ModelEntry]:
        rows = self._db.execute(
            "SELECT name, identity, readouts, several_questions, stopped FROM models WHERE current "
            "ORDER BY (SELECT min(model) FROM models AS namesake WHERE namesake.name = models.name)"
        )
        return [
            ModelEntry(name, json.loads(identity), tuple(json.loads(readouts)), bool(several), stopped)
            for name, identity, readouts, several, stopped in rows
        ]

    def write_plan(
        self, method: Method, population: Population, models: Sequence[ModelEntry], tasks: Iterable[PlannedTask]
    ) -> None:
        """All or nothing. `models` join those already in the run, each displacing any of its name."""
        with self._db as db:
            for table in ("settings", "tasks", "variants", "exclusions"):
                db.execute(f"DELETE FROM {table}")
            settings = {"method": schema.dump_setting(method), "population": schema.dump_setting(population)}
            db.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())
            for model in models:
                db.execute("UPDATE models SET current = 0 WHERE name = ?", (model.name,))
                db.execute(
                    "INSERT INTO models (name, identity, readouts, several_questions) VALUES (?1, ?2, ?3, ?4) "
                    "ON CONFLICT DO UPDATE SET readouts = ?3, several_questions = ?4, stopped = '', current = 1",
                    (model.name, schema.dump(model.identity), schema.dump(model.readouts), model.several_questions),
                )
            for number, planned in enumerate(tasks):
                self._insert_task(number, planned)

    def _insert_task(self, number: int, planned: PlannedTask) -> None:
        self._db.execute("INSERT INTO tasks VALUES (?, ?)", (number, schema.dump_task(planned.task)))
        self._db.executemany(
            "INSERT INTO variants VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (number, v.question_id, v.kind, schema.dump(v.order), v.number, v.readout, v.null_slot, *keys)
                for v, *keys in planned.variants
            ],
        )
        self._db.executemany(
            "INSERT INTO exclusions VALUES (?, ?, ?, ?, ?)",
            [(number, e.question_id, e.score, e.reason, e.readout) for e in planned.exclusions],
        )

    def backlog(self, model: ModelEntry) -> Backlog:
        calls, values = self._calls(model)
        total, reused, oldest = self._db.execute(
            "SELECT count(*), count(answered_at), min(answered_at) FROM "
            f"(SELECT iif(a.failed, NULL, a.answered_at) AS answered_at {calls} GROUP BY {_request(model)})",
            values,
        ).fetchone()
        (saved,) = self._db.execute(
            "SELECT count(*) FROM answers WHERE model = ? AND NOT failed", values[:1]
        ).fetchone()
        return Backlog(total - reused, reused, saved - reused, oldest)

    def unanswered(self, model: ModelEntry) -> Iterator[tuple[Task, list[tuple[Variant, bytes]]]]:
        """A variant for each call still to make, by task. Failed calls come last: they may well fail again."""
        calls, values = self._calls(model)
        queue = f"temp.queue_{values[0]}"
        with self._db as db:
            db.execute(f"DROP TABLE IF EXISTS {queue}")
            db.execute(
                f"CREATE TABLE {queue} AS SELECT min(v.rowid) AS variant {calls} AND a.failed IS NOT 0 "
                f"GROUP BY {_request(model)} ORDER BY a.failed IS NOT NULL, 1",
                values,
            )
        rows = self._db.execute(
            f"SELECT v.task, {_request(model)}, {_VARIANT} FROM {queue} AS q "
            "JOIN variants AS v ON v.rowid = q.variant ORDER BY q.rowid"
        )
        return (
            (self._task(number), [(_variant(*row[2:]), row[1]) for row in group])
            for number, group in groupby(rows, key=lambda row: row[0])
        )

    def records(self, model: ModelEntry) -> Iterator[TaskRecord]:
        calls, values = self._calls(model)
        rows = self._db.execute(
            f"SELECT v.task, {_request(model)}, a.answers, a.served_model, {_VARIANT} {calls} ORDER BY v.rowid", values
        )
        for number, group in groupby(rows, key=lambda row: row[0]):
            asked = tuple(
                Asked(_variant(*variant), key, body and schema.load_answer(body, variant[0]), served or "")
                for _, key, body, served, *variant in group
            )
            excluded = self._db.execute(
                "SELECT question, score, reason, readout FROM exclusions WHERE task = ? ORDER BY rowid", (number,)
            )
            yield TaskRecord(self._task(number), asked, tuple(Exclusion(*row) for row in excluded))

    def model_number(self, model: ModelEntry) -> int:
        query = "SELECT model FROM models WHERE name = ? AND current"
        number: int = self._db.execute(query, (model.name,)).fetchone()[0]
        return number

    def add_reply(self, model_number: int, call: Call, reply: Reply, attempts: int) -> None:
        """Safe from any thread. Nothing reaches the disk before `commit`."""
        self._unsaved.append(
            (
                model_number,
                call.key,
                any(answer.status == "failed" for answer in reply.answers),
                schema.dump_answers([question.id for question in call.request.questions], reply.answers),
                schema.storable(str(reply.raw)),
                schema.storable(str(reply.served_model)),
                schema.dump(reply.usage),
                reply.latency and float(reply.latency),
                attempts,
                time.time(),
            )
        )

    def commit(self) -> None:
        rows = [self._unsaved.popleft() for _ in range(len(self._unsaved))]
        if rows:
            with self._db as db:
                db.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def note_stop(self, model: ModelEntry, reason: str) -> None:
        with self._db as db:
            db.execute("UPDATE models SET stopped = ? WHERE model = ?", (reason, self.model_number(model)))

    def _calls(self, model: ModelEntry) -> tuple[str, tuple[object, ...]]:
        """FROM and WHERE clauses for a model's variants `v`, each with its answer `a` if there is one."""
        marks = ", ".join("?" * len(model.readouts))
        clauses = (
            f"FROM variants AS v LEFT JOIN answers AS a ON a.model = ? AND a.request = {_request(model)} "
            f"WHERE (v.readout IS NULL OR v.readout IN ({marks}))"
        )
        return clauses, (self.model_number(model), *model.readouts)

    def _setting(self, name: str) -> str:
        value: str = self._db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()[0]
        return value

    def _task(self, number: int) -> Task:
        return schema.load_task(self._db.execute("SELECT body FROM tasks WHERE task = ?", (number,)).fetchone()[0])


def _request(model: ModelEntry) -> str:
    return "v.request_with_siblings" if model.several_questions else "v.request"


def _variant(question_id: str, kind: Any, slots: str, *rest: Any) -> Variant:
    return Variant(question_id, kind, tuple(json.loads(slots)), *rest)
