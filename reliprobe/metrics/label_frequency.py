"""What a model could earn from how often each option is right, without reading any task.

Such a model keeps its pick in every order, so S = 1. It doubts a list by how rarely its options are right, and
where some labels are common that earns N, even against the control.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

import numpy as np

from reliprobe.core.task import Task

_MOST_QUESTIONS = 2000
_NOTABLE_N = 0.1

OptionLists = list[tuple[list[str], int]]
"""Each question's options, and which is right."""


def frequency_warnings(tasks: Iterable[Task]) -> list[str]:
    """`tasks` come in the seeded order, so that their start is a fair sample."""
    questions = (q for task in tasks for q in task.questions if q.type == "choice" and len(q.correct) == 1)
    lists = [
        ([q.describe(index) for index in range(len(q.options))], q.correct[0])
        for q in islice(questions, _MOST_QUESTIONS)
    ]
    if len(lists) < 2:
        return []
    # Learnt on one half and scored on the other, or every option seen only once would give itself away.
    even, odd = lists[::2], lists[1::2]
    earned = (_blind_null_discrimination(even, odd) + _blind_null_discrimination(odd, even)) / 2
    if earned < max(_NOTABLE_N, 2.5 / len(lists) ** 0.5):
        return []
    return [
        "Some labels are right far more often than others. A model that knew only that, and read no task, "
        f"could earn about N = {earned:.2f} and R = {100 * earned**0.5:.0f}. "
        "Read the scores against those, or even out the labels."
    ]


def _blind_null_discrimination(learnt_from: OptionLists, scored: OptionLists) -> float:
    shown = Counter(name for names, _ in learnt_from for name in names)
    right = Counter(names[correct] for names, correct in learnt_from)
    removed, control = [], []
    for number, (names, correct) in enumerate(scored):
        rates = [(right[name] + 1 / len(names)) / (shown[name] + 1) for name in names]
        right_rate = rates.pop(correct)
        removed.append(sum(rates))
        control.append(sum(rates) - rates[number % len(rates)] + right_rate)
    return float(np.sign(np.subtract.outer(np.round(control, 9), np.round(removed, 9))).mean())
