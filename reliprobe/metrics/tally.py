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
        self.served_models: set[str] = set()
        self.named_only = 0
        """Usable answers to null copies that held no degree of belief."""
        self.missing_native_null = 0
        self.has_null_output = False
        self._endings: dict[bytes, tuple[str, str]] = {}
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
        # A call that answers several questions is `ok` only if all that are scored are, and `failed` if any is.
        ending = ("pending", "") if answer is None else (answer.status, answer.detail)
        if self._endings.get(asked.call, ("ok", ""))[0] == "ok" or ending[0] == "failed":
            self._endings[asked.call] = ending

    def _add_usable(self, answer: Answer, readout: Readout | None) -> None:
        self.named_only += readout in ("yes_no", "none_option") and answer.probabilities is None
        self.has_null_output |= answer.p_null is not None
        self.missing_native_null += readout == "native" and answer.p_null is None
        if answer.label_mass is not None:
            self._label_masses["null_copies" if readout else "questions"].append(answer.label_mass)

    def calls(self) -> dict[str, int]:
        counts = Counter(status for status, _ in self._endings.values())
        return {"planned": len(self._endings), **{status: counts[status] for status in (*STATUSES, "pending")}}

    def commonest_detail(self, status: str) -> tuple[str, int]:
        """The cause given most often for a status, or for `ok` the doubt, and how often."""
        details = Counter(detail for ended, detail in self._endings.values() if ended == status and detail)
        return details.most_common(1)[0] if details else ("", 0)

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
