"""Scores a run: format 1 of the result. Keys may be added to it, never changed."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from math import inf
from typing import Any

from reliprobe.core.run import Method, ModelEntry, Population, TaskRecord
from reliprobe.core.seeding import digest
from reliprobe.core.task import Task
from reliprobe.metrics import caveats
from reliprobe.metrics.examples import Examples
from reliprobe.metrics.intervals import Resampler, Sampled
from reliprobe.metrics.outcomes import QuestionOutcome, answered_questions, group_of, task_outcome
from reliprobe.metrics.scorecard import NO_DOMAIN, Scorecard
from reliprobe.metrics.tally import Tally

FORMAT = 1


def run_result(
    method: Method,
    population: Population,
    tasks: Iterable[Task],
    models: Iterable[tuple[ModelEntry, Iterable[TaskRecord]]],
) -> dict[str, Any]:
    description, groups = _describe(tasks, population)
    resampler = Resampler(groups, method.seed)
    results = [_model_result(model, records, method, population, resampler) for model, records in models]
    return {
        "format": FORMAT,
        "recipe": method.recipe.name,
        "seed": method.seed,
        "complete": not any(result["calls"]["failed"] or result["calls"]["pending"] for result in results),
        "tasks": description,
        "models": results,
        "recipe_settings": asdict(method.recipe),
    }


def _describe(tasks: Iterable[Task], population: Population) -> tuple[dict[str, Any], set[str]]:
    hashes, groups, questions = [], set(), 0
    domains: Counter[str] = Counter()
    tiers: Counter[str] = Counter()
    for task in tasks:
        labels = [(q.correct, q.reorder, q.remove, q.label_set) for q in task.questions]
        hashes.append(digest(task.id, task.content_hash(), labels, task.domain, task.tier, task.group))
        groups.add(group_of(task))
        questions += len(task.questions)
        domains[task.domain] += 1
        tiers[task.tier] += 1
    description = {
        "count": len(hashes),
        "fingerprint": hashlib.sha256(b"".join(sorted(hashes))).hexdigest(),
        "available": population.size,
        "questions": questions,
        "groups": len(groups),
        "by_domain": {domain or NO_DOMAIN: domains[domain] for domain in sorted(domains) if any(domains)},
        "by_tier": {tier: tiers[tier] for tier in population.tier_order if tiers[tier]},
        "hardest_tiers": {d or NO_DOMAIN: list(names) for d, names in population.counted_tiers.items() if any(names)},
    }
    return description, groups


def _model_result(
    model: ModelEntry, records: Iterable[TaskRecord], method: Method, population: Population, resampler: Resampler
) -> dict[str, Any]:
    recipe, tally, examples, tasks = method.recipe, Tally(), Examples(), []
    for record in records:
        tally.add(record)
        answered = list(answered_questions(record))
        tasks.append(task_outcome(record, answered, recipe))
        for each in answered:
            examples.add(record.task, each)
    questions = [question for task in tasks for question in task.questions]
    card = _best([Scorecard(recipe, population, resampler, readout) for readout in model.readouts], questions)

    scores = card.overall(tasks)
    result = {
        "name": model.name,
        "readout": card.readout,
        **scores,
        "null_option": None,
        "calls": tally.calls(),
        "stopped": model.stopped or None,
        "served_models": sorted(tally.served_models),
        "label_mass": tally.label_mass(),
        "exclusions": tally.exclusions(card.readout),
        "examples": examples.to_dict(card.readout),
        "warnings": [
            *population.warnings,
            *caveats.capability_warnings(population.counted_tiers, card.hardest(tasks)),
            *caveats.call_warnings(tally, scores["null_discrimination"]["value"]),
            *caveats.readout_warnings(tally, recipe, model.readouts, card.readout),
            *caveats.dropped_warnings(recipe, card.null_pairs(questions, recipe.compare_with[0])),
        ],
    }
    if method.null_option:
        apart = (question for question in questions if question.answer_is_null_option)
        result["null_option"] = {"name": method.null_option, "accuracy": card.accuracy(apart)}
    caveats.explain_empty_scores(result, recipe, population)
    return result


def _best(cards: Sequence[Scorecard], questions: Sequence[QuestionOutcome]) -> Scorecard:
    """Where the recipe asked by several readouts, the one with the highest N; the first wins a tie."""

    def null_discrimination(card: Scorecard) -> float:
        score = card.null_score(questions, card.recipe.compare_with[0]).score
        return score.value if isinstance(score, Sampled) else -inf

    return cards[0] if len(cards) == 1 else max(cards, key=null_discrimination)
