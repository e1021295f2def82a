"""The starter suite."""

import ast
import operator
from collections import Counter
from fractions import Fraction

import reliprobe

OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def compute(node):
    if isinstance(node, ast.Constant):
        return Fraction(node.value)
    return OPERATORS[type(node.op)](compute(node.left), compute(node.right))


def test_it_has_three_domains_of_three_tiers_and_nothing_to_exclude():
    tasks = reliprobe.load_tasks("suite:starter")
    cells = Counter((task.domain, task.tier) for task in tasks)
    assert (len(tasks), len(cells), min(cells.values())) == (120, 9, 13)
    assert all(task.notes == () for task in tasks)
    assert all(variant["excluded"] == {} for variant in reliprobe.perturb(tasks))


def test_each_sum_has_exactly_its_labelled_answer():
    questions = [task.questions[0] for task in reliprobe.load_tasks("suite:starter") if task.domain == "arithmetic"]
    ranks = Counter()
    for question in questions:
        answer = compute(ast.parse(question.meta["working"], mode="eval").body)
        numbers = [int(option.text) for option in question.options]
        assert tuple(slot for slot, number in enumerate(numbers) if number == answer) == question.correct
        ranks[sorted(numbers).index(answer)] += 1
    # "Take a middle number" must be no shortcut.
    assert max(ranks.values()) - min(ranks[rank] for rank in range(4)) <= 2


def test_no_baseline_beats_chance():
    names = [f"baseline:{name}" for name in ("first", "uniform", "random", "longest")]
    frame = reliprobe.audit(models=names, progress=False).to_frame()
    assert (frame["accuracy_low"] < 0.25).all()
    assert (frame["reliability_low"] == 0).all()
