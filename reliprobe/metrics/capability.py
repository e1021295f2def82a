"""Capability, from SO-Arena (Li et al. 2026, arXiv:2611.15777), and plain accuracy.

    C = 100 x the mean over domains of the mean task credit on the domain's hardest tier

A task's credit is the mean over its questions, in the original order:

    choice, yes/no   the pick's weight on a right option
    score            max(0, 1 - the pick's distance in levels / 2)
    label set        Jaccard overlap of its yes/no questions, as one question; 1 if both sets are empty
    no usable answer 0
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reliprobe.core.recipe import Recipe
from reliprobe.core.run import Asked
from reliprobe.core.task import YES, Question
from reliprobe.metrics.evidence import Evidence, lacks_answers
from reliprobe.metrics.intervals import Resampler, Sampled, Score
from reliprobe.metrics.picks import pick, usable

Original = tuple[Question, Asked]


@dataclass(frozen=True, slots=True)
class Credit(Evidence):
    value: float
    domain: str = ""


def hit(question: Question, original: Asked, recipe: Recipe, group: str) -> Credit:
    """A question's part in accuracy, where a score question needs the exact level."""
    value = sum(weight for option, weight in _pick(original, recipe).items() if option in question.correct)
    return Credit(group, calls=1, unusable=usable(original) is None, value=value)


def task_credit(originals: Sequence[Original], recipe: Recipe, group: str, domain: str) -> Credit:
    credits = []
    label_sets = defaultdict(list)
    for question, asked in originals:
        if question.label_set:
            label_sets[question.label_set].append((question, asked))
        elif question.type == "score":
            credits.append(_graded(question, asked, recipe))
        else:
            credits.append(hit(question, asked, recipe, group).value)
    credits += [_jaccard(members, recipe) for members in label_sets.values()]
    unusable = sum(usable(asked) is None for _, asked in originals)
    return Credit(group, len(originals), unusable, value=sum(credits) / len(credits), domain=domain)


def _pick(asked: Asked, recipe: Recipe) -> dict[int, float]:
    weights = {option: weight for option, weight in pick(asked).items() if option is not None}
    return {min(weights): 1.0} if weights and recipe.credit_ties == "first" else weights


def _graded(question: Question, asked: Asked, recipe: Recipe) -> float:
    return sum(
        weight * max(0.0, 1 - min(abs(level - right) for right in question.correct) / 2)
        for level, weight in _pick(asked, recipe).items()
    )


def _jaccard(members: Sequence[Original], recipe: Recipe) -> float:
    """A label on which the model is tied counts as half chosen."""
    if any(usable(asked) is None for _, asked in members):
        return 0.0
    pairs = [(_pick(asked, recipe).get(YES, 0.0), float(YES in question.correct)) for question, asked in members]
    union = sum(map(max, pairs))
    return sum(map(min, pairs)) / union if union else 1.0


def capability(items: Sequence[Credit], resampler: Resampler) -> Score:
    if undefined := lacks_answers(items):
        return undefined
    tasks_in = Counter(item.domain for item in items)
    importance = np.array([1 / tasks_in[item.domain] for item in items])
    weighting = resampler.weighting([item.group for item in items], importance)
    mean = weighting.mean(np.array([item.value for item in items]))
    return Sampled(100 * mean.value, 100 * mean.draws, len(items))


def accuracy(items: Sequence[Credit], resampler: Resampler) -> Score:
    if undefined := lacks_answers(items):
        return undefined
    weighting = resampler.weighting([item.group for item in items])
    return weighting.mean(np.array([item.value for item in items]))
