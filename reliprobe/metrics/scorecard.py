"""One model's scores, overall and broken down, in the shape that the result gives them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, TypeVar

from reliprobe.core.recipe import PresentCopy, Readout, Recipe
from reliprobe.core.run import Population
from reliprobe.metrics.capability import Credit, accuracy, capability
from reliprobe.metrics.evidence import Evidence, unusable_share
from reliprobe.metrics.intervals import Resampler, Sampled, Score, Undefined, estimate, tidy
from reliprobe.metrics.null_discrimination import NullPair, null_discrimination
from reliprobe.metrics.order_stability import order_stability
from reliprobe.metrics.outcomes import QuestionOutcome, TaskOutcome
from reliprobe.metrics.reliability import reliability

NO_DOMAIN = "(no domain)"
NOTABLE_UNUSABLE_SHARE = 0.05

E = TypeVar("E", bound=Evidence)
K = TypeVar("K")
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Measured:
    score: Score
    answered_only: Score
    """The same on the questions whose calls were all usable."""
    calls: Sequence[Evidence]

    def to_dict(self) -> dict[str, Any]:
        figures = estimate(self.score).to_dict()
        if share := unusable_share(self.calls):
            figures["unusable_share"] = tidy(share)
        if share > NOTABLE_UNUSABLE_SHARE:
            figures["answered_only"] = estimate(self.answered_only).to_dict()
        return figures


@dataclass(frozen=True, slots=True)
class Scorecard:
    recipe: Recipe
    population: Population
    resampler: Resampler
    readout: Readout

    def overall(self, tasks: Sequence[TaskOutcome]) -> dict[str, Any]:
        questions = _questions(tasks)
        orders = [q.order for q in questions if q.order]
        by_size = _grouped(orders, lambda item: item.options)
        by_type = _grouped(questions, lambda question: question.type)
        by_domain = _grouped(tasks, lambda task: task.domain)
        return {
            **self._four_scores(tasks, self.hardest(tasks)),
            "null_discrimination_intact": self.null_score(questions, "intact").to_dict(),
            "repeat_stability": self._measure(order_stability, [q.repeat for q in questions if q.repeat]).to_dict(),
            "agreement": {
                "observed": tidy(fmean(item.observed for item in orders)) if orders else None,
                "chance": tidy(fmean(item.chance for item in orders)) if orders else None,
            },
            "by_domain": {
                domain or NO_DOMAIN: {
                    **self._four_scores(members, self.hardest(members)),
                    "by_tier": self._by_tier(members),
                }
                for domain, members in sorted(by_domain.items())
                if any(by_domain)
            },
            "by_tier": self._by_tier(tasks),
            "by_option_count": {
                str(size): {"order_stability": self._measure(order_stability, by_size[size]).to_dict()}
                for size in sorted(by_size)
            },
            "by_type": {kind: {"accuracy": self.accuracy(by_type[kind])} for kind in sorted(by_type)},
        }

    def accuracy(self, questions: Iterable[QuestionOutcome]) -> dict[str, Any]:
        return self._measure(accuracy, [q.hit for q in questions if q.hit]).to_dict()

    def hardest(self, tasks: Iterable[TaskOutcome]) -> list[Credit]:
        counted = self.population.counted_tiers
        return [task.credit for task in tasks if task.credit and task.tier in counted[task.domain]]

    def null_pairs(self, questions: Iterable[QuestionOutcome], kind: PresentCopy) -> list[NullPair]:
        return [pair for question in questions if (pair := question.null.get((self.readout, kind)))]

    def null_score(self, questions: Iterable[QuestionOutcome], kind: PresentCopy) -> Measured:
        pairs = self.null_pairs(questions, kind)
        measured = self._measure(null_discrimination, pairs)
        if self.recipe.unusable_null_copy == "drop":
            return Measured(measured.answered_only, measured.answered_only, pairs)
        return measured

    def _by_tier(self, tasks: Sequence[TaskOutcome]) -> dict[str, Any]:
        by_tier = _grouped(tasks, lambda task: task.tier)
        return {
            tier: self._four_scores(by_tier[tier], [task.credit for task in by_tier[tier] if task.credit])
            for tier in self.population.tier_order
            if tier in by_tier
        }

    def _four_scores(self, tasks: Sequence[TaskOutcome], credits: Sequence[Credit]) -> dict[str, Any]:
        questions = _questions(tasks)
        compared = self.recipe.compare_with[0]
        order = self._measure(order_stability, [q.order for q in questions if q.order])
        null = self.null_score(questions, compared)
        behind = [[item for item in (q.order, q.null.get((self.readout, compared))) if item] for q in questions]
        both = Measured(
            reliability(order.score, null.score, sum(map(bool, behind))),
            reliability(
                order.answered_only,
                null.answered_only,
                sum(any(not item.unusable for item in items) for items in behind),
            ),
            [*order.calls, *null.calls],
        )
        return {
            "order_stability": order.to_dict(),
            "null_discrimination": null.to_dict(),
            "reliability": both.to_dict(),
            "capability": self._measure(capability, credits).to_dict(),
            "accuracy": self.accuracy(questions),
        }

    def _measure(self, formula: Callable[[Sequence[E], Resampler], Score], items: Sequence[E]) -> Measured:
        score = formula(items, self.resampler)
        answered = [item for item in items if not item.unusable]
        if len(answered) == len(items) or not isinstance(score, Sampled):
            return Measured(score, score, items)
        if not answered:
            return Measured(score, Undefined("every question has a call without a usable answer"), items)
        return Measured(score, formula(answered, self.resampler), items)


def _questions(tasks: Iterable[TaskOutcome]) -> list[QuestionOutcome]:
    return [question for task in tasks for question in task.questions]


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)
