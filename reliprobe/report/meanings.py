"""The four scores' names and figures, and a plain sentence on what each means for one model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from reliprobe.core.text import counted

Json = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ScoreStyle:
    key: str
    letter: str
    title: str
    decimals: int
    unit: str = "question"

    def figure(self, value: float | None) -> str:
        return "n/a" if value is None else f"{round(value, self.decimals) + 0.0:.{self.decimals}f}"

    def interval(self, estimate: Json) -> str:
        return f"{self.figure(estimate['low'])} to {self.figure(estimate['high'])}"

    def with_interval(self, estimate: Json) -> str:
        return "n/a" if estimate["value"] is None else f"{self.figure(estimate['value'])} ({self.interval(estimate)})"


STABILITY = ScoreStyle("order_stability", "S", "Order stability", 2)
DISCRIMINATION = ScoreStyle("null_discrimination", "N", "Null discrimination", 2)
RELIABILITY = ScoreStyle("reliability", "R", "Reliability", 1)
CAPABILITY = ScoreStyle("capability", "C", "Capability", 1, unit="task")
SCORES = (STABILITY, DISCRIMINATION, RELIABILITY, CAPABILITY)


def percent(share: float) -> str:
    """Never rounds a rare event to 0%, or a common one to 100%."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def meaning(score: ScoreStyle, model: Json, result: Json) -> str:
    estimate = model[score.key]
    if estimate["value"] is None:
        return f"Undefined: {estimate['reason']}."
    sentences = {"S": _stability, "N": _discrimination, "R": _reliability, "C": _capability}
    said = sentences[score.letter](model, result)
    if answered := estimate.get("answered_only"):
        said += f" {percent(estimate['unusable_share'])} of its calls had no usable answer"
        if answered["value"] is not None:
            said += (
                f"; on the {counted(answered['n'], score.unit)} fully answered it is {score.with_interval(answered)}"
            )
        said += "."
    return said


def _stability(model: Json, result: Json) -> str:
    agreement, floor = model["agreement"], model["repeat_stability"]
    said = (
        f"With only the options reordered, it kept its answer {percent(agreement['observed'])} of the time; "
        f"guessing keeps {percent(agreement['chance'])}. S is 1 for always and 0 for guessing."
    )
    if floor["value"] is not None:
        said += f" Asked again with nothing changed, it scores {STABILITY.figure(floor['value'])}"
        said += "." if floor["value"] == 1 else "; what that lacks of 1 is randomness or ties, not order."
    return said


def _discrimination(model: Json, result: Json) -> str:
    estimate, intact = model[DISCRIMINATION.key], model["null_discrimination_intact"]
    said = (
        "It doubted a list whose right answer was removed more than a list that had it "
        f"{percent((estimate['value'] + 1) / 2)} of the time; a coin gets 50%. N is 1 for always and 0 for a coin."
    )
    if estimate["low"] <= 0 <= estimate["high"]:
        said += " These questions cannot tell it from the coin."
    if intact["value"] is not None and result["recipe_settings"]["compare_with"][0] == "control":
        said += f" Against the full list, which is longer, it scores {DISCRIMINATION.with_interval(intact)}."
    return said


def _reliability(model: Json, result: Json) -> str:
    stability, discrimination = (model[score.key]["value"] for score in (STABILITY, DISCRIMINATION))
    said = "S and N in one figure from 0 to 100, high only if both are."
    if max(stability, discrimination) <= 0:
        return f"{said} It is 0 because neither is above chance."
    if min(stability, discrimination) <= 0:
        return f"{said} It is 0 because {'S' if stability <= 0 else 'N'} is not above chance."
    if abs(stability - discrimination) < 0.05:
        return f"{said} Here the two are about level."
    weaker = "keeping its answer in another order" if stability < discrimination else "noticing a missing answer"
    return f"{said} Its weaker side is {weaker}."


def _capability(model: Json, result: Json) -> str:
    earned = f"It earned {percent(model[CAPABILITY.key]['value'] / 100)} of full marks"
    domains = sum(scores[CAPABILITY.key]["value"] is not None for scores in model["by_domain"].values())
    averaged = f", averaged over {domains} domains" if domains > 1 else ""
    if not result["tasks"]["hardest_tiers"]:
        return f"{earned}{averaged}. The tasks have no tiers, so this is plain accuracy."
    accuracy = percent(model["accuracy"]["value"])
    return f"{earned} on the hardest tier{averaged}. Over all tiers it got {accuracy} of the questions right."
