"""Reliability, from SO-Arena (Li et al. 2026, arXiv:2611.15777).

R = 100 sqrt(S N) when both are positive, else 0
"""

import numpy as np

from reliprobe.metrics.intervals import Sampled, Score, Undefined, tidy


def reliability(stability: Score, discrimination: Score, questions: int) -> Score:
    if isinstance(stability, Undefined):
        return Undefined(f"order stability is undefined: {stability.reason}")
    if isinstance(discrimination, Undefined):
        return Undefined(f"null discrimination is undefined: {discrimination.reason}")
    value = 100 * (max(tidy(stability.value), 0) * max(tidy(discrimination.value), 0)) ** 0.5
    draws = 100 * np.sqrt(np.maximum(stability.draws, 0) * np.maximum(discrimination.draws, 0))
    return Sampled(value, draws, questions)
