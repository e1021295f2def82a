"""`suite:starter`: 120 model-written tasks in three domains and three tiers, one TOML file for each domain."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from reliprobe import resources
from reliprobe.core.seeding import Dice

_TIERS = ("easy", "medium", "hard")
_OPTIONS = 4


def rows() -> list[dict[str, Any]]:
    return [row for domain in ("routing", "sentiment", "arithmetic") for row in _domain_rows(domain)]


def _domain_rows(domain: str) -> Iterator[dict[str, Any]]:
    suite = resources.read_toml(Path(__file__).with_name(f"{domain}.toml"))
    for tier in _TIERS:
        cases = suite[tier]
        # The answers are dealt evenly over the slots, so no position-picker is lucky.
        dice = Dice("starter", domain, tier)
        slots = dice.shuffled(islice(cycle(dice.shuffled(range(_OPTIONS))), len(cases)))
        for number, (case, slot) in enumerate(zip(cases, slots, strict=True), 1):
            task_id = f"{domain}-{tier}-{number:02}"
            wrong = case.get("wrong") or [label for label in suite["labels"] if label != case["answer"]]
            names = _placed(case["answer"], slot, Dice(task_id).shuffled(wrong))
            row = {"id": task_id, "domain": domain, "tier": tier, "state": case["state"], "correct_indices": [slot]}
            row["question"] = case.get("question") or suite["question"]
            if "labels" in suite:
                yield {**row, "keys": names, "options": [suite["labels"][name] for name in names]}
            else:
                yield {**row, "options": names, "working": case["working"]}


def _placed(right: object, slot: int, wrong: Sequence[object]) -> list[str]:
    return [str(name) for name in (*wrong[:slot], right, *wrong[slot:])]
