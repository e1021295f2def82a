"""The formulas, on cases small enough to work out by hand or with SciPy."""

import zlib

import numpy
import pytest
from scipy.stats import beta, mannwhitneyu

import reliprobe
from tests.helpers import SCORES, audit_one, evenly, has_right, knowing, make_rows, number_of, oracle, values


def stating(answers):
    """A model that gives each question, by its text, a fixed answer."""
    return lambda state, question, options, type: answers[question]


def test_n_is_the_mann_whitney_auc():
    beliefs = {True: [], False: []}

    def model(state, question, options, type):
        if type == "choice":
            return 0
        present = "right " in question.split("Options:")[1].rsplit("\n", 1)[0]
        p_yes = (zlib.crc32(question.encode()) % 7 + 3 * present) / 10
        beliefs[present].append(-p_yes)
        return p_yes

    measured = audit_one(make_rows(80), model, recipe="quick")["null_discrimination"]["value"]
    assert measured == pytest.approx(2 * mannwhitneyu(beliefs[False], beliefs[True]).statistic / 80**2 - 1)


def test_s_is_given_by_option_count_and_falls_to_minus_one():
    rows = make_rows(6, size=2) + [{**row, "id": f"k{row['id']}"} for row in make_rows(4, size=5)]
    model = audit_one(rows, lambda state, question, options: 0 if len(options) == 2 else oracle(state, "", options))
    assert {size: row["order_stability"]["value"] for size, row in model["by_option_count"].items()} == {
        "2": -1,
        "5": 1,
    }
    assert model["order_stability"]["value"] == pytest.approx((0.4 - 0.38) / (1 - 0.38))


def test_several_right_options_are_one_class():
    rows = [{"question": f"Q{n}", "options": ["right a", "right b", "x", "y"], "answer": ["A", "B"]} for n in range(9)]
    assert values(audit_one(rows, oracle)) == (1, 1, 100, 100)
    spread = audit_one(rows, "baseline:uniform")
    assert (spread["agreement"]["chance"], *values(spread)) == (6 / 16, 0, 0, 0, 50)


def test_the_noise_floor_sees_a_model_that_changes_with_nothing_changed():
    asked = set()

    def fickle(state, question, options):
        is_again = (state, *options) in asked
        asked.add((state, *options))
        return (oracle(state, question, options) + is_again) % len(options)

    model = audit_one(make_rows(8), fickle)
    assert (model["order_stability"]["value"], model["repeat_stability"]["value"]) == (1, pytest.approx(-1 / 3))


def test_a_tie_splits_credit_except_under_so_arena():
    rows = [{"question": "Q", "options": list("wxyz"), "answer": "w"}]
    tied = lambda state, question, options: [0.5, 0.5] + [0] * (len(options) - 2)  # noqa: E731
    assert audit_one(rows, tied)["capability"]["value"] == 50
    assert audit_one(rows, tied, recipe="so-arena")["capability"]["value"] == 100


@pytest.mark.parametrize(("pick", "credit"), [(1, 100), (2, 50), (3, 0), (4, 0), ([0, 0.5, 0.5, 0, 0], 75)])
def test_a_score_question_earns_half_one_level_off(pick, credit):
    row = {"question": "Q", "type": "score", "options": list("vwxyz"), "correct_indices": [1]}
    model = audit_one([row], stating({"Q": pick}))
    assert model["capability"]["value"] == credit
    assert model["by_type"]["score"]["accuracy"]["value"] == {100: 1, 75: 0.5}.get(credit, 0)


@pytest.mark.parametrize(
    ("truth", "said", "credit"),
    [("110", "011", 1 / 3), ("000", "000", 1), ("100", "100", 1), ("100", "000", 0), ("110", "11?", 0)],
)
def test_a_label_set_earns_one_jaccard_credit(truth, said, credit):
    rows = [
        {"id": "t", "question_id": f"l{n}", "question": f"L{n}", "type": "yes_no", "answer": bit, "label_set": "tags"}
        for n, bit in enumerate(truth)
    ]
    rows.append({"id": "t", "question_id": "more", "question": "More", "type": "yes_no", "answer": "yes"})
    answers = {"More": True, **{f"L{n}": {"1": True, "0": False}.get(bit) for n, bit in enumerate(said)}}
    assert audit_one(rows, stating(answers))["capability"]["value"] == pytest.approx(100 * (credit + 1) / 2)


def tiered(*cells):
    """Tasks from (domain, tier, known, unknown) counts. The model below misses those marked unknown."""
    plan = [(domain, tier, n < known) for domain, tier, known, unknown in cells for n in range(known + unknown)]
    return [
        {**row, "domain": domain, "tier": tier, "question": "known" if is_known else "unknown"}
        for row, (domain, tier, is_known) in zip(make_rows(len(plan)), plan, strict=True)
    ]


def knows_what_is_known(state, question, options):
    return (oracle(state, question, options) + (question == "unknown")) % len(options)


def test_c_weighs_each_domains_hardest_tier_equally():
    rows = tiered(
        ("math", "Easy", 5, 0),
        ("math", "HARD", 3, 0),
        ("math", "Very_Hard", 1, 1),
        ("Math", "very-hard", 0, 2),
        ("law", "easy", 0, 3),
        ("law", "Medium", 9, 1),
        ("art", "", 1, 1),
    )
    model = audit_one(rows, knows_what_is_known)
    assert model["capability"]["value"] == pytest.approx(100 * (0.25 + 0.9 + 0.5) / 3)
    assert model["capability"]["n"] == 16
    assert model["accuracy"]["value"] == pytest.approx(19 / 27)
    assert {name: row["capability"]["value"] for name, row in model["by_domain"].items()} == {
        "art": 50,
        "law": 90,
        "math": 25,
    }
    assert [(name, row["capability"]["value"]) for name, row in model["by_tier"].items()] == [
        ("easy", 50),
        ("medium", 90),
        ("hard", 100),
        ("very hard", 25),
    ]
    assert model["by_domain"]["law"]["by_tier"]["easy"]["order_stability"]["n"] == 3


def test_other_tiers_need_their_order():
    rows = tiered(("d", "bronze", 2, 0), ("d", "silver", 1, 1), ("d", "gold", 0, 2))
    with pytest.raises(reliprobe.UsageError, match=r"no known order.*--tier-order"):
        audit_one(rows, oracle)
    with pytest.raises(reliprobe.UsageError, match="leaves out 'gold'"):
        audit_one(rows, oracle, tier_order=["bronze", "silver"])
    assert audit_one(rows, knows_what_is_known, tier_order=["Bronze", "silver", "GOLD"])["capability"]["value"] == 0


def test_the_hardest_tier_is_fixed_before_sampling():
    rows = tiered(("big", "hard", 30, 0), ("rare", "easy", 30, 0), ("rare", "hard", 0, 1))
    model = audit_one(rows, knows_what_is_known, limit=2)
    assert model["by_domain"]["rare"]["capability"]["value"] is None
    assert model["capability"]["n"] == 1
    assert any("C leaves out 1 domain" in warning and "rare (hard)" in warning for warning in model["warnings"])


def test_without_tiers_the_result_says_that_c_is_plain_accuracy():
    assert any(
        "plain accuracy" in warning and "`tier`" in warning for warning in audit_one(make_rows(2), oracle)["warnings"]
    )


def test_without_labels_only_s_is_defined():
    model = audit_one([{**row, "correct_indices": None} for row in make_rows(5)], oracle)
    assert values(model) == (1, None, None, None)
    assert model["capability"] == {
        "value": None,
        "low": None,
        "high": None,
        "n": 0,
        "reason": "no task has a right answer",
    }
    assert "no right answer is given" in model["reliability"]["reason"]


def test_a_model_that_never_answers_scores_null_and_not_zero():
    model = audit_one(make_rows(5), lambda state, question, options: "Apologies, no idea")
    assert values(model) == (None,) * 4
    assert all("usable answer" in model[name]["reason"] for name in SCORES)
    assert model["calls"]["unreadable"] == 45


@pytest.mark.parametrize(("silent_tasks", "is_notable"), [(1, False), (2, True)])
def test_above_five_percent_unusable_the_answered_score_is_given_too(silent_tasks, is_notable):
    def model(state, question, options):
        return None if number_of(state) < silent_tasks else oracle(state, question, options)

    result = reliprobe.audit(make_rows(20), model, progress=False)
    scores = result.to_dict()["models"][0]
    assert scores["capability"]["value"] == 100 - 5 * silent_tasks
    assert [scores[name]["unusable_share"] for name in SCORES] == [silent_tasks / 20] * 4
    answered = [scores[name].get("answered_only", {}).get("value") for name in SCORES]
    assert answered == ([1, 1, 100, 100] if is_notable else [None] * 4)
    assert ("10% of its calls had no usable answer" in " ".join(str(result).split())) == is_notable


@pytest.mark.parametrize(("count", "known"), [(30, 30), (30, 0), (50, 35), (2600, 2000)])
def test_the_interval_of_a_proportion_is_jeffreys(count, known):
    """On all-or-nothing credits the bootstrap is Beta(k + 1/2, n - k + 1/2), also where groups share weights."""
    rows = [{"question": f"{n}", "type": "yes_no", "answer": n < known} for n in range(count)]
    accuracy = audit_one(rows, lambda state, question, options: "yes")["accuracy"]
    posterior = beta(known + 0.5, count - known + 0.5)
    assert [accuracy["low"], accuracy["high"]] == pytest.approx(posterior.ppf([0.025, 0.975]), abs=posterior.std() / 3)
    assert accuracy["low"] <= accuracy["value"] == pytest.approx(known / count)


def plain_bootstrap(groups, shares):
    """The weight of each item, then of the worst and the best pseudo-item, in 40,000 draws of another generator."""
    dice = numpy.random.default_rng(1)
    real = dice.exponential(size=(40_000, max(groups) + 1))[:, groups] * shares
    weights = numpy.hstack([real, dice.gamma(0.5, size=(40_000, 2)) * (numpy.bincount(groups, shares) ** 2).sum()])
    return weights / weights.sum(axis=1, keepdims=True)


def test_the_intervals_match_a_plain_bootstrap_on_uneven_groups_and_domains():
    groups = [0] * 12 + [1] * 6 + list(range(2, 8))
    known = numpy.array([number in (18, 19, 23) for number in range(24)])
    rows = [
        {**row, "group": f"g{group}", "domain": "small" if number >= 22 else "large"}
        for number, (row, group) in enumerate(zip(make_rows(24), groups, strict=True))
    ]

    def model(state, question, options, type):
        if type == "yes_no":
            return float(". right" in question) if known[number_of(state)] else 0.5
        return (knowing if known[number_of(state)] else evenly)(state, options)

    credit = numpy.append(numpy.where(known, 1, 0.25), [0, 1])
    removed = numpy.append(numpy.where(known, 1, 0.5), [-9, 9])
    control = numpy.append(numpy.where(known, 0, 0.5), [9, -9])
    even = plain_bootstrap(groups, numpy.full(24, 1 / 24))
    draws = {
        "order_stability": (even @ credit - 0.25) / 0.75,
        "null_discrimination": (even @ numpy.sign(numpy.subtract.outer(removed, control)) * even).sum(axis=1),
        "capability": 100 * plain_bootstrap(groups, numpy.array([1 / 44] * 22 + [1 / 4] * 2)) @ credit,
    }
    scores = audit_one(rows, model)
    for name, drawn in draws.items():
        expected = numpy.quantile(drawn, [0.025, 0.975])
        assert [scores[name]["low"], scores[name]["high"]] == pytest.approx(expected, abs=drawn.std() / 4), name


def test_a_perfect_score_on_few_tasks_has_an_interval():
    model = audit_one(make_rows(30), oracle)
    for name, top in zip(SCORES, (1, 1, 100, 100), strict=True):
        assert 0.6 * top < model[name]["low"] < 0.95 * top
        assert model[name]["high"] == top


def half_knowing(state, question, options):
    if number_of(state) // 10 % 2:
        return evenly(state, options)
    return knowing(state, options) if has_right(options) else len(options) - 1


def test_tasks_of_one_group_are_resampled_together():
    alone = make_rows(100)
    grouped = [{**row, "group": f"passage {number // 10}"} for number, row in enumerate(alone)]
    narrow, wide = (audit_one(rows, half_knowing) for rows in (alone, grouped))
    for name in SCORES:
        assert wide[name]["high"] - wide[name]["low"] > 2 * (narrow[name]["high"] - narrow[name]["low"])


def test_copies_of_a_task_do_not_narrow_its_interval():
    rows = [{**row, "id": None} for row in make_rows(20)]
    once, tenfold = (reliprobe.audit(each, half_knowing, progress=False).to_dict() for each in (rows, rows * 10))
    assert (tenfold["tasks"]["count"], tenfold["tasks"]["groups"]) == (200, 20)
    assert tenfold["models"][0]["capability"]["low"] == pytest.approx(once["models"][0]["capability"]["low"], abs=2)


def test_neither_row_order_nor_another_model_changes_a_result():
    rows = make_rows(30)
    alone = reliprobe.audit(rows, half_knowing, progress=False).to_dict()
    paired = reliprobe.audit(rows[::-1], ["baseline:random", half_knowing], progress=False).to_dict()
    assert (paired["tasks"], paired["models"][1]) == (alone["tasks"], alone["models"][0])


def test_the_examples_are_real():
    rows = make_rows(10)
    examples = audit_one(rows, "baseline:first", readout="none_option")["examples"]
    assert len(examples["changed_answers"]) == len(examples["missed_removals"]) == 3
    for example in examples["changed_answers"]:
        assert example["original"]["options"] == rows[number_of(example["state"])]["options"]
        assert example["original"]["options"][0] != example["reordered"]["options"][0]
    assert not any(has_right(example["options"]) for example in examples["missed_removals"])
    assert audit_one(rows, oracle)["examples"] == {"changed_answers": [], "missed_removals": []}


def test_a_model_that_doubts_every_list_has_missed_removals_too():
    def doubter(state, question, options, type):
        if type != "yes_no":
            return 0
        return 0.1 if ("right" in question.split("Does")[0]) == (state == "case 0") else 0.3

    result = reliprobe.audit(make_rows(3), doubter, progress=False)
    (missed,) = result.to_dict()["models"][0]["examples"]["missed_removals"]
    assert (missed["id"], missed["p_null"], missed["p_null_with_answer"]) == ("t0", 0.7, 0.9)
    assert "30% sure that one of these is right; 10% with the right one on the list" in str(result)
