"""95% intervals by a Bayesian bootstrap over groups (Rubin 1981), with two pseudo-groups.

In each draw every group has an Exp(1) weight. A worst-case and a best-case pseudo-group are added, each
with weight Gamma(1/2) x the sum of the squared group shares. Without them, a model that was right on all
of 30 tasks would get an interval of zero width.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reliprobe.core.estimate import Estimate
from reliprobe.core.seeding import digest

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

DRAWS = 2000
# Past this many groups, groups share weights at random. That is still a valid resampling of
# independent units, and it keeps the memory fixed.
_MOST_WEIGHTS = 2000
# Enough to keep float dust from turning a true 0 into a tiny positive score.
_DECIMALS = 12


@dataclass(frozen=True, slots=True)
class Sampled:
    """A score, with its value in each draw."""

    value: float
    draws: Floats
    n: int
    margin: float = 0.0
    """For a score from -1 to 1 that moves in steps: how far to widen each end of its interval."""


@dataclass(frozen=True, slots=True)
class Undefined:
    reason: str


Score = Sampled | Undefined


def estimate(score: Score) -> Estimate:
    if isinstance(score, Undefined):
        return Estimate(None, None, None, 0, score.reason)
    low, high = np.quantile(score.draws, [0.025, 0.975])
    if score.margin:
        low, high = max(low - score.margin, -1), min(high + score.margin, 1)
    value, low, high = (tidy(x) for x in (score.value, min(low, score.value), max(high, score.value)))
    return Estimate(value, low, high, score.n)


def tidy(figure: float) -> float:
    return round(float(figure), _DECIMALS) + 0.0


@dataclass(frozen=True, slots=True)
class Weighting:
    """The weights of one score's items in every draw."""

    by_row: Floats
    """(rows, draws): the run's group weights."""
    rows: Ints
    """Each item's row."""
    shares: Floats
    """Each item's share of the estimate. They sum to 1."""
    worst: Floats
    best: Floats

    def weighted_sum(self, values: Floats | float) -> Floats:
        """Over the real items, in each draw."""
        rows, places = np.unique(self.rows, return_inverse=True)
        return np.bincount(places, self.shares * values) @ self.by_row[rows]

    def mean(self, values: Floats, *, worst: float = 0.0, best: float = 1.0) -> Sampled:
        total = self.weighted_sum(values) + self.worst * worst + self.best * best
        draws = total / (self.weighted_sum(1.0) + self.worst + self.best)
        return Sampled(float(self.shares @ values), draws, len(values))


class Resampler:
    """One set of draws for a whole run, so that scores and models are paired."""

    def __init__(self, groups: Iterable[str], seed: int) -> None:
        ordered = sorted(set(groups), key=lambda group: digest(seed, "group", group))
        self._number = {group: number for number, group in enumerate(ordered)}
        generator = np.random.default_rng(int.from_bytes(digest(seed, "intervals")))
        # Shared by all scores, as a real group's weight is. Drawn apart for S and N, they pull R's interval down.
        self._pseudo_weights = generator.gamma(0.5, size=(2, DRAWS))
        self._weights = generator.exponential(size=(min(len(ordered), _MOST_WEIGHTS), DRAWS))

    def weighting(self, groups: Sequence[str], importance: Floats | None = None) -> Weighting:
        numbers = np.array([self._number[group] for group in groups], dtype=np.intp)
        shares = np.ones(len(groups)) if importance is None else importance
        shares = shares / shares.sum()
        worst, best = self._pseudo_weights * np.square(np.bincount(numbers, shares)).sum()
        return Weighting(self._weights, numbers % _MOST_WEIGHTS, shares, worst, best)
