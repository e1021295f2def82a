"""Order stability, from SO-Arena (Li et al. 2026, arXiv:2611.15777).

    a = the mean, over a question's reorderings, of (that pick) . (the original order's pick)
    S = (A - p) / (1 - p),  with A the mean of a, and p the mean chance agreement, 1/K

A call without a usable answer agrees with nothing. Several right options count as one class, and chance is
then the sum of (class size / K)^2. The same formula on repeated requests gives the noise floor.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reliprobe.core.run import Asked
from reliprobe.core.task import Question
from reliprobe.metrics.evidence import Evidence, lacks_answers
from reliprobe.metrics.intervals import Resampler, Sampled, Score, Undefined
from reliprobe.metrics.picks import pick, usable

_RIGHT = -1


@dataclass(frozen=True, slots=True)
class Agreement(Evidence):
    observed: float
    chance: float
    options: int


def agreement(question: Question, original: Asked, others: Sequence[Asked], group: str) -> Agreement:
    size, right = len(question.options), len(question.correct)
    return Agreement(
        group,
        calls=1 + len(others),
        unusable=sum(usable(asked) is None for asked in (original, *others)),
        observed=sum(overlap(question, original, other) for other in others) / len(others),
        chance=(right**2 + size - right) / size**2,
        options=size,
    )


def overlap(question: Question, one: Asked, other: Asked) -> float:
    ours, theirs = _by_class(question, pick(one)), _by_class(question, pick(other))
    return sum(weight * theirs.get(option, 0.0) for option, weight in ours.items())


def _by_class(question: Question, weights: Mapping[int | None, float]) -> Mapping[int | None, float]:
    if len(question.correct) < 2:
        return weights
    classes: dict[int | None, float] = {}
    for option, weight in weights.items():
        name = _RIGHT if option in question.correct else option
        classes[name] = classes.get(name, 0.0) + weight
    return classes


def order_stability(items: Sequence[Agreement], resampler: Resampler) -> Score:
    if undefined := lacks_answers(items):
        return undefined
    chances = np.array([item.chance for item in items])
    if chances.min() == 1:
        return Undefined("every option is right, so every pick agrees")
    weighting = resampler.weighting([item.group for item in items])
    observed = weighting.mean(np.array([item.observed for item in items]))
    chance = weighting.mean(chances, worst=float(chances.mean()), best=float(chances.mean()))
    return Sampled(
        (observed.value - chance.value) / (1 - chance.value),
        (observed.draws - chance.draws) / (1 - chance.draws),
        len(items),
    )
