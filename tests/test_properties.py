"""What must hold for any tasks and any seed."""

import json
import math
import os
import subprocess
import sys
import zlib
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

import reliprobe
from tests.helpers import audit_one, make_rows, values, write_jsonl

seeds = st.integers(-5, 10**6)
recipes = st.sampled_from(["standard", "quick", "so-arena"])
readouts = st.sampled_from(["yes_no", "none_option", "native"])
# A small alphabet, so that twins and options that differ only in case are common.
texts = st.text("xXy7 é", min_size=1, max_size=2).filter(str.strip)


@st.composite
def rows(draw, most_right=3):
    options = draw(st.lists(texts, min_size=2, max_size=8).filter(lambda o: len({t.strip() for t in o}) > 1))
    right = draw(st.lists(st.integers(0, len(options) - 1), min_size=1, max_size=most_right, unique=True))
    row = {"id": draw(st.text("abc123", min_size=1, max_size=4)), "question": "Which?", "options": options}
    return {**row, "correct_indices": right, "state": draw(st.sampled_from(["", "text", {"b": 1, "a": [2]}]))}


def shown_options(variant):
    if variant["type"] == "choice":
        return variant["options"]
    return [line.split(". ", 1)[1] for line in variant["question"].split("\n")[2:-1]]


def by_kind(variants):
    return {variant["kind"]: variant for variant in variants}


@given(rows(), seeds, recipes, readouts)
def test_a_variant_maps_back_to_its_task(row, seed, recipe, readout):
    options = list(dict.fromkeys(text.strip() for text in row["options"]))
    right = {row["options"][index].strip() for index in row["correct_indices"]}
    variants = reliprobe.perturb([row], seed=seed, recipe=recipe, readout=readout)
    assert len({variant["variant_id"] for variant in variants}) == len(variants)
    for variant in variants:
        assert (variant["id"], variant["state"]) == (row["id"], row["state"])
        assert shown_options(variant) == ["none of these" if i is None else options[i] for i in variant["order"]]
        assert len(set(variant["order"])) == len(variant["order"])
        answers = {variant["options"][slot] for slot in variant["correct_indices"]}
        if variant["type"] == "yes_no":
            assert answers == {"yes" if right & set(shown_options(variant)) else "no"}
        else:
            assert answers == (right & set(variant["options"]) or {"none of these"} & set(variant["options"]))
            assert variant["keys"] == list("ABCDEFGHI"[: len(variant["options"])])


@given(rows(), seeds, recipes, readouts)
def test_no_removed_copy_holds_the_right_answer_or_its_twin(row, seed, recipe, readout):
    right = {row["options"][index].strip() for index in row["correct_indices"]}
    variants = by_kind(reliprobe.perturb([row], seed=seed, recipe=recipe, readout=readout))
    if "removed" in variants:
        left = set(shown_options(variants["removed"])) - {"none of these"}
        assert left == {text.strip() for text in row["options"]} - right != set()
    else:
        assert variants["original"]["excluded"]["null_discrimination"] in ("too_few_options", "no_wrong_option")


@given(st.integers(3, 9), st.integers(1, 2), seeds, readouts)
def test_control_and_removed_differ_in_one_slot(size, right, seed, readout):
    row = {"question": "Which?", "options": [f"o{n}" for n in range(size + 1)], "correct_indices": list(range(right))}
    copies = by_kind(reliprobe.perturb([row], seed=seed, readout=readout))
    control, removed = (copies[kind]["order"] for kind in ("control", "removed"))
    (restored,) = (ours for ours, theirs in zip(control, removed, strict=True) if ours != theirs)
    assert restored in row["correct_indices"]
    assert removed == [index for index in copies["intact"]["order"] if index not in row["correct_indices"]]


@given(st.integers(2, 14), st.data(), seeds, st.sampled_from([("quick", 2), ("standard", 4), ("so-arena", 12)]))
def test_reorderings_are_distinct_and_spread_the_answer(size, data, seed, recipe):
    name, wanted = recipe
    size = max(size, 4) if name == "so-arena" else size
    right = data.draw(st.integers(0, size - 1))
    row = {"question": "Which?", "options": [f"o{n}" for n in range(size)], "correct_indices": [right]}
    orders = [tuple(v["order"]) for v in reliprobe.perturb([row], seed=seed, recipe=name) if v["kind"] == "reorder"]
    assert len(set(orders) - {tuple(range(size))}) == len(orders) == min(wanted, math.factorial(size) - 1)
    slots = Counter(order.index(right) for order in orders)
    assert max(slots.values()) - min(slots[slot] for slot in range(size)) <= 1


@given(st.lists(rows(), min_size=2, max_size=5, unique_by=lambda row: row["id"]), seeds, recipes, st.randoms())
def test_other_tasks_change_nothing(many, seed, recipe, random):
    def asked(tasks):
        variants = reliprobe.perturb(tasks, seed=seed, recipe=recipe)
        return [(v["variant_id"], v["order"], v["options"]) for v in variants if v["id"] == many[0]["id"]]

    assert asked(random.sample(many, len(many))) == asked(many[:1])


@settings(max_examples=4)
@given(st.lists(rows(), min_size=3, max_size=6, unique_by=lambda row: row["id"]), seeds)
def test_another_process_makes_the_same_variants(many, seed):
    write_jsonl("tasks.jsonl", many)
    script = f"import json, reliprobe; print(json.dumps(reliprobe.perturb('tasks.jsonl', seed={seed})))"
    printed = subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": "77"})
    assert json.loads(printed) == reliprobe.perturb(many, seed=seed)


def test_each_task_and_seed_has_its_own_orders():
    same = [{**row, "options": list("wxyz"), "correct_indices": [0]} for row in make_rows(200)]
    first, second = (
        [tuple(v["order"]) for v in reliprobe.perturb(same, seed=seed, recipe="quick") if v["kind"] == "reorder"]
        for seed in (0, 1)
    )
    assert first != second
    assert len(set(first)) == 23
    assert all(75 < count < 125 for count in Counter(order.index(0) for order in first).values())


@settings(max_examples=25)
@given(st.lists(rows(), min_size=2, max_size=6, unique_by=lambda row: row["id"]), seeds, st.integers(1, 9), readouts)
def test_turning_answers_into_failures_never_raises_a_score(many, salt, tenths_failing, readout):
    def chance(*shown):
        return zlib.crc32(repr((salt, shown)).encode())

    def model(state, question, options, type):
        weights = [1 + chance(state, question, options, slot) % 3 for slot in range(len(options))]
        return {"probabilities": [w / sum(weights) for w in weights], "p_null": chance(state, options) % 4 / 4}

    def failing(state, question, options, type):
        if chance("fails", state, question, options) % 10 < tenths_failing:
            raise RuntimeError("down")
        return model(state, question, options, type)

    before, after = (values(audit_one(many, each, readout=readout)) for each in (model, failing))
    for clean, broken in zip(before, after, strict=True):
        assert broken is None or broken <= clean + 1e-9
