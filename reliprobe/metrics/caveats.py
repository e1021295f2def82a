"""Says why a score is undefined, and warns of whatever would make one misleading."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from reliprobe.core.recipe import Readout, Recipe
from reliprobe.core.run import Population
from reliprobe.core.text import counted, listed, shorten
from reliprobe.metrics.capability import Credit
from reliprobe.metrics.null_discrimination import NullPair
from reliprobe.metrics.scorecard import NO_DOMAIN
from reliprobe.metrics.tally import LOW_LABEL_MASS, Tally

_NOTABLE_LOW_MASS_SHARE = 0.1
_NOTABLE_DOUBT_SHARE = 0.05
_LABEL_MASS_BEARS_ON = {
    "questions": ("its answers", "S and C"),
    "null_copies": ("the questions about a missing answer", "N"),
}
_HOW_CALLS_ENDED = {
    "failed": "failed",
    "refused": "refused",
    "unreadable": "answered with no option",
    "unsupported": "past the model's limits",
}


def explain_empty_scores(result: dict[str, Any], recipe: Recipe, population: Population) -> None:
    """Sharpens the reason of each overall score that no question took part in."""
    unasked = "the recipe does not ask for it"

    def why(score: str) -> str:
        if result["calls"]["pending"]:
            return "no question that takes part has had all its calls yet"
        causes = [row["description"] for row in result["exclusions"] if row["score"] == score]
        return f"every question is left out ({'; '.join(causes)})" if causes else unasked

    no_credit = "no labelled task of a hardest tier has been answered"
    reasons = {
        "order_stability": why("order_stability") if recipe.reorderings else unasked,
        "repeat_stability": why("order_stability") if recipe.repeats else unasked,
        "null_discrimination": why("null_discrimination"),
        "null_discrimination_intact": why("null_discrimination") if "intact" in recipe.compare_with else unasked,
        "capability": no_credit if population.counted_tiers else "no task has a right answer",
    }
    for name, reason in reasons.items():
        if result[name]["value"] is None and "unusable_share" not in result[name]:
            result[name]["reason"] = reason
    for name in ("null_discrimination", "order_stability"):
        if result[name]["value"] is None:
            result["reliability"]["reason"] = f"it needs {name.replace('_', ' ')}, and {result[name]['reason']}"


def call_warnings(tally: Tally, null_discrimination: float | None) -> Iterator[str]:
    calls = tally.calls()
    for status, ending in _HOW_CALLS_ENDED.items():
        if calls[status]:
            cause, _ = tally.commonest_detail(status)
            yield (
                f"{calls[status]:,} of {counted(calls['planned'], 'call')} {ending}, "
                f"each counted as the worst answer. Most often: {shorten(cause, 300) or 'no cause given'}"
            )
    doubt, count = tally.commonest_detail("ok")
    if count > _NOTABLE_DOUBT_SHARE * calls["ok"]:
        yield f"In {count:,} of {counted(calls['planned'], 'call')}: {shorten(doubt, 300)}"
    if calls["pending"]:
        yield f"{counted(calls['pending'], 'call')} not yet sent. Their questions take no part in the scores."
    if tally.missing_native_null:
        yield (
            f"The model gave no null output for {counted(tally.missing_native_null, 'call')}, "
            "each counted as the worst answer. If it has none, use another --readout."
        )
    for asked, mass in tally.label_mass().items():
        if mass["low_share"] > _NOTABLE_LOW_MASS_SHARE:
            where, scores = _LABEL_MASS_BEARS_ON[asked]
            yield (
                f"In {mass['low_share']:.0%} of {where}, under {LOW_LABEL_MASS:.0%} of the model's probability fell on "
                f"the offered labels. It wanted to say something else, so {scores} may reflect the prompt's form."
            )
    if tally.named_only and null_discrimination not in (None, 1):
        yield "The model names options without probabilities, so each p_null is 0 or 1. With them, N may be higher."
    if len(tally.served_models) > 1:
        yield f"The scores mix versions of the model: the server named {listed(sorted(tally.served_models))}."


def readout_warnings(tally: Tally, recipe: Recipe, asked: Sequence[Readout], used: Readout) -> Iterator[str]:
    if tally.has_null_output and "native" not in asked:
        yield f"The model has a null output of its own, but N was read by {used}. To score it, use --readout native."
    if used == "none_option" and recipe.compare_with[0] == "intact":
        yield (
            "This recipe compares with a longer list, where 'none of these' has a smaller share. Under the none_option "
            "readout, a model that only spreads its probability evenly scores N = 1."
        )


def dropped_warnings(recipe: Recipe, pairs: Sequence[NullPair]) -> Iterator[str]:
    if recipe.unusable_null_copy == "drop" and (dropped := sum(pair.unusable > 0 for pair in pairs)):
        yield (
            f"This recipe drops from N the {counted(dropped, 'question')} with an unusable null copy. "
            "A model that refuses the hard questions gains by that."
        )


def capability_warnings(counted_tiers: Mapping[str, Sequence[str]], credits: Sequence[Credit]) -> Iterator[str]:
    if not credits:
        return
    if not any(tier for tiers in counted_tiers.values() for tier in tiers):
        weighing = ", with domains weighed equally" if len(counted_tiers) > 1 else ""
        yield (
            f"No domain has tiers, so C is plain accuracy{weighing}. To score the hardest tasks alone, "
            "add a `tier` column: easy, medium, hard."
        )
    present = {credit.domain for credit in credits}
    if missing := [domain for domain in counted_tiers if domain not in present]:
        names = (f"{domain or NO_DOMAIN} ({'+'.join(counted_tiers[domain]) or 'all'})" for domain in missing)
        yield (
            f"C leaves out {counted(len(missing), 'domain')} whose hardest tier has no labelled, answered task "
            f"in this run: {listed(names)}. Raise --limit, or label some."
        )
