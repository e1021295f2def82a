"""Counts a model's calls and exclusions."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import Any

from reliprobe.core.answer import STATUSES, Answer
from reliprobe.core.recipe import Readout
from reliprobe.core.run import Asked, TaskRecord
from reliprobe.core.variant import EXCLUSION_REASONS, Exclusion
from reliprobe.metrics.intervals import tidy

LOW_LABEL_MASS = 0.5
_IDS_LISTED = 20


class Tally:
    def __init__(self) -> None:
        self.causes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """For each status but `ok`, how often each cause was given."""
        self.doubts: dict[bytes, str] = {}
        """For each call whose answer is usable but in doubt, why."""
        self.served_models: set[str] = set()
        self.named_only = 0
        """Usable answers to null copies that held no degree of belief."""
        self.missing_native_null = 0
        self._status: dict[bytes, str] = {}
        self._label_masses: defaultdict[str, list[float]] = defaultdict(list)
        self._excluded: defaultdict[tuple[str, str, Readout | None], list[str]] = defaultdict(list)

    def add(self, record: TaskRecord) -> None:
        for asked in record.asked:
            self._add_call(asked)
        for exclusion in record.exclusions:
            self._excluded[exclusion.score, exclusion.reason, exclusion.readout].append(_name(record, exclusion))

    def _add_call(self, asked: Asked) -> None:
        answer = asked.answer
        if asked.served_model:
            self.served_models.add(asked.served_model)
        if answer is not None and answer.status == "ok":
            self._add_usable(answer, asked.variant.readout)
            if answer.detail:
                self.doubts[asked.call] = answer.detail
        # A call that answers several questions is `ok` only if all that are scored are.
        if self._status.get(asked.call, "ok") == "ok":
            self._status[asked.call] = "pending" if answer is None else answer.status
            if answer is not None and answer.status != "ok":
                self.causes[answer.status][answer.detail] += 1

    def _add_usable(self, answer: Answer, readout: Readout | None) -> None:
        self.named_only += readout in ("yes_no", "none_option") and answer.probabilities is None
        self.missing_native_null += readout == "native" and answer.p_null is None
        if answer.label_mass is not None:
            self._label_masses["null_copies" if readout else "questions"].append(answer.label_mass)

    def calls(self) -> dict[str, int]:
        counts = Counter(self._status.values())
        return {"planned": len(self._status), **{status: counts[status] for status in (*STATUSES, "pending")}}

    def label_mass(self) -> dict[str, dict[str, float]]:
        """Apart for null copies, since a model may follow one form of prompt and not the other."""
        return {
            asked: {"mean": tidy(fmean(masses)), "low_share": tidy(fmean(mass < LOW_LABEL_MASS for mass in masses))}
            for asked, masses in self._label_masses.items()
        }

    def exclusions(self, readout: Readout) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = [
            {
                "score": score,
                "reason": reason,
                "description": EXCLUSION_REASONS[reason],
                "count": len(names),
                "ids": names[:_IDS_LISTED],
            }
            for (score, reason, under), names in self._excluded.items()
            if under in (None, readout)
        ]
        return sorted(rows, key=lambda row: (row["score"] != "order_stability", -row["count"], row["reason"]))


def _name(record: TaskRecord, exclusion: Exclusion) -> str:
    task = record.task
    return task.id if len(task.questions) == 1 else f"{task.id}:{exclusion.question_id}"
