"""Null discrimination, from SO-Arena (Li et al. 2026, arXiv:2611.15777).

    AUC = P(a removed copy has a higher p_null than a copy that has its answer), pooled over questions,
          with ties counting one half (Mann-Whitney)
    N   = 2 AUC - 1

The paper compares with the intact copy. Our default compares with a control of the same length, since a
model that only counts the options tells removed from intact. A copy without a usable answer ranks worst.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from reliprobe.core.run import Asked
from reliprobe.core.task import NO
from reliprobe.metrics.evidence import Evidence, lacks_answers
from reliprobe.metrics.intervals import DRAWS, Floats, Resampler, Sampled, Score
from reliprobe.metrics.picks import usable

_FLOATS_AT_ONCE = 2**18


@dataclass(frozen=True, slots=True)
class NullPair(Evidence):
    removed: float
    present: float


def p_null(asked: Asked) -> float | None:
    answer, variant = usable(asked), asked.variant
    if answer is None:
        return None
    if variant.readout == "native":
        belief = answer.p_null
    else:
        belief = answer.probability(NO if variant.null_slot is None else variant.null_slot)
    # Normalising leaves dust in the last digits, which would break true ties.
    return None if belief is None else float(f"{belief:.13g}")


def null_pair(removed: Asked, present: Asked, group: str) -> NullPair:
    gone, kept = p_null(removed), p_null(present)
    return NullPair(
        group,
        calls=2,
        unusable=(gone is None) + (kept is None),
        removed=-inf if gone is None else gone,
        present=inf if kept is None else kept,
    )


def null_discrimination(items: Sequence[NullPair], resampler: Resampler) -> Score:
    if undefined := lacks_answers(items):
        return undefined
    weighting = resampler.weighting([item.group for item in items])
    removed, present = np.array([(item.removed, item.present) for item in items]).T
    by_present = np.argsort(present)
    below, up_to = (np.searchsorted(present[by_present], removed, side) for side in ("left", "right"))

    def wins(weights: Floats) -> Floats:
        """The weight of the pairs in which the removed copy is higher, for each column of weights."""
        running = np.zeros((len(items) + 1, weights.shape[1]))
        np.cumsum(weights[by_present], axis=0, out=running[1:])
        won: Floats = np.einsum("ij,ij->j", weights, running[below] + running[up_to]) / 2
        return won

    step = max(8, _FLOATS_AT_ONCE // len(items))
    columns = (weighting.by_row[weighting.rows, start : start + step] for start in range(0, DRAWS, step))
    real_wins = np.concatenate([wins(weights) for weights in columns]) / len(items) ** 2
    real, worst, best = weighting.weighted_sum(1.0), weighting.worst, weighting.best
    # The best pseudo-question wins every pair that it is in, except its two ties with the worst.
    auc = (real_wins + best * (2 * real + best + worst)) / (real + worst + best) ** 2
    value = float(wins(np.ones((len(items), 1)))[0]) / len(items) ** 2
    # One pair's worth. Without it, a true N just under 1 often lies a hair above the interval.
    return Sampled(2 * value - 1, 2 * auc - 1, len(items), margin=2 / len(items) ** 2)
