"""Keys, hazards, the null option and recipes."""

from pathlib import Path

import pytest

import reliprobe
from tests.helpers import ROOT, audit_one, make_rows, oracle

DESKS = {
    "question": "Which desk?",
    "options": ["Charges", "Damaged goods", "Parcels"],
    "keys": ["billing", "returns", "delivery"],
    "answer": "returns",
}


def copies(row, **settings):
    return {variant["kind"]: variant for variant in reliprobe.perturb([row], **settings)}


def excluded(options, **extra):
    return copies({"question": "Which?", "options": options, "correct_indices": [0], **extra})["original"]["excluded"]


@pytest.mark.parametrize(
    "keys",
    [
        ["A", "B", "C", "D"],
        ["1", "2", "3", "4"],
        ["0", "1", "2", "3"],
        ["a)", "b)", "c)", "d)"],
        ["(i)", "(ii)", "(iii)", "(iv)"],
        ["option_1", "option_2", "option_3", "option_4"],
        ["#1", "#2", "#3", "#4"],
        ["001", "002", "003", "004"],
        ["ending0", "ending1", "ending2", "ending3"],
    ],
)
def test_counting_keys_stay_in_their_slots_and_close_up(keys):
    row = {**DESKS, "keys": keys[:3], "answer": keys[0]}
    native = copies(row, readout="native")
    assert native["reorder"]["keys"] == keys[:3]
    assert native["reorder"]["options"] != DESKS["options"]
    assert native["removed"]["keys"] == native["control"]["keys"] == keys[:2]
    assert copies(row)["intact"]["keys"] == keys


@pytest.mark.parametrize("keys", [DESKS["keys"], ["tier_1", "tier_2", "tier_3"], ["A", "B", "O"]])
def test_meaningful_keys_move_with_their_text(keys):
    meaning = {**dict(zip(keys, DESKS["options"], strict=True)), "none of these": "none of these"}
    for variant in reliprobe.perturb([{**DESKS, "keys": keys, "answer": "Parcels"}]):
        assert [meaning[key] for key in variant["keys"]] == variant["options"]


def test_key_style_overrules_the_guess():
    moved = copies({**DESKS, "keys": ["1", "2", "3"], "answer": "2", "key_style": "meaningful"}, readout="native")
    assert sorted(moved["removed"]["keys"]) == ["1", "3"]
    assert copies({**DESKS, "key_style": "counting"})["reorder"]["keys"] == DESKS["keys"]


def test_keys_go_on_past_the_alphabet():
    row = {"question": "Which?", "options": [f"o{n}" for n in range(40)], "answer": "AB"}
    variants = copies(row)
    assert variants["original"]["correct_indices"] == [27]
    assert variants["intact"]["keys"][25:28] + variants["intact"]["keys"][-1:] == ["Z", "AA", "AB", "AO"]


def test_the_yes_no_question_lists_the_options():
    removed = copies(DESKS, recipe="so-arena")["removed"]
    assert removed["question"] == (
        "Which desk?\nOptions:\nA. billing: Charges\nB. delivery: Parcels\nDoes this list contain a right answer?"
    )
    assert (removed["type"], removed["options"], removed["correct_indices"]) == ("yes_no", ["no", "yes"], [0])


@pytest.mark.parametrize(
    "option",
    [
        "All of the above",
        "none of these.",
        "Both A and B",
        "Neither (a) nor (b)",
        "A and C only",
        "Either of these",
        "All of the options are correct",
        "None of the above; the question is flawed",
        "Options 1 and 2",
    ],
)
def test_an_option_about_the_others_is_excluded_from_both(option):
    both = {"order_stability": "refers_to_options", "null_discrimination": "refers_to_options"}
    assert excluded(["oak", "elm", "ash", option]) == both


@pytest.mark.parametrize("option", ["Other", "Cannot be determined", "Not enough information", "something else"])
def test_a_catch_all_is_excluded_from_n_alone(option):
    assert excluded(["oak", "elm", option]) == {"null_discrimination": "catch_all"}


@pytest.mark.parametrize(
    "options",
    [
        ["Vitamins A and C", "Iron", "Zinc"],
        ["A and C", "C and E", "B and K", "Iron"],
        ["A only", "B only", "A and B", "Zinc"],
        ["Both would increase", "98% or above", "All of the water boils"],
        ["I only", "I and II", "I, II, and III"],
        ["Bb", "BB", "bb"],
        ["Other people's money", "Unknown soldiers", "None"],
    ],
)
def test_look_alikes_are_no_hazard(options):
    assert excluded(options) == {}


def test_a_bare_none_draws_a_warning():
    model = audit_one([{"id": "legs", "question": "Legs?", "options": ["None", "Two"], "answer": "None"}], oracle)
    assert any("bare option" in warning and "legs" in warning for warning in model["warnings"])


def test_a_row_overrules_the_detector_either_way():
    assert excluded(["oak", "elm", "All of the above"], reorder=True, remove=True) == {}
    assert excluded(["oak", "elm"], reorder=False) == {"order_stability": "marked_by_user"}
    assert excluded(["oak", "elm"], remove="false") == {"null_discrimination": "marked_by_user"}


def test_every_exclusion_is_counted_with_its_reason_and_still_counts_for_c():
    rows = [
        *make_rows(3),
        {"id": "above", "question": "Which?", "options": ["right", "all of the above"], "correct_indices": [0]},
        {"id": "blank", "question": "Which?", "options": ["x", "y"]},
        {"id": "all", "question": "Which?", "options": ["right", "right too"], "correct_indices": [0, 1]},
        {"id": "yn", "question": "Is it?", "type": "yes_no", "answer": True},
    ]
    model = audit_one(rows, oracle)
    assert {(row["score"][:4], row["reason"], *row["ids"]) for row in model["exclusions"]} == {
        ("orde", "refers_to_options", "above"),
        ("orde", "not_choice", "yn"),
        ("null", "refers_to_options", "above"),
        ("null", "no_label", "blank"),
        ("null", "no_wrong_option", "all"),
        ("null", "not_choice", "yn"),
    }
    assert [model[name]["n"] for name in ("order_stability", "null_discrimination", "capability")] == [5, 3, 6]


def test_the_native_readout_needs_three_options():
    pair = {"question": "Which?", "options": ["x", "y"], "answer": "x"}
    assert copies(pair, readout="native")["original"]["excluded"] == {"null_discrimination": "too_few_options"}
    assert copies(pair)["removed"]["options"] == ["y", "none of these"]
    assert "removed" not in copies({**pair, "options": ["x", "y", "z"], "answer": ["x", "y"]}, readout="native")
    assert "removed" not in copies(pair, recipe="so-arena")


def test_a_variant_id_follows_the_dataset_and_what_is_shown():
    changes = ({}, {"dataset": "other"}, {"state": "edited"}, {"options": ["Fees", "Damaged goods", "Parcels"]})
    assert len({copies({**DESKS, "id": "t", **change})["original"]["variant_id"] for change in changes}) == 4


WITH_OTHER = {**DESKS, "options": [*DESKS["options"], "None of the above"], "keys": [*DESKS["keys"], "other"]}


@pytest.mark.parametrize("seed", range(12))
def test_the_null_option_stands_in_for_none_and_is_never_replaced(seed):
    variants = copies(WITH_OTHER, null_option="other", seed=seed)
    assert [variants[kind]["keys"][-1] for kind in ("intact", "control", "removed")] == ["other"] * 3
    assert [len(variants[kind]["keys"]) for kind in ("intact", "control", "removed")] == [4, 3, 3]
    assert variants["removed"]["correct_indices"] == [2]
    assert "reorder" in variants


def test_the_null_option_keeps_its_production_slot():
    first = {**DESKS, "options": ["Anything else", *DESKS["options"]], "keys": ["other", *DESKS["keys"]]}
    variants = copies(first, null_option="other")
    assert [variants[kind]["keys"][0] for kind in ("intact", "control", "removed")] == ["other"] * 3


def test_tasks_whose_answer_is_the_null_option_are_reported_apart():
    rows = [{**WITH_OTHER, "state": f"{key} {n}", "answer": key} for key in WITH_OTHER["keys"] for n in range(3)]

    def router(state, question, options, keys):
        wanted = state.split()[0]
        return "billing" if state == "other 0" else wanted if wanted in keys else "other"

    model = audit_one(rows, router, null_option="other")
    assert (model["readout"], model["null_discrimination"]["value"], model["null_discrimination"]["n"]) == (
        "none_option",
        1,
        9,
    )
    assert model["null_option"]["accuracy"]["n"] == 3
    assert model["null_option"]["accuracy"]["value"] == pytest.approx(2 / 3)
    assert "--null-option" in audit_one(rows, router)["null_discrimination"]["reason"]


def test_a_null_option_that_no_question_has_is_refused():
    with pytest.raises(reliprobe.UsageError, match="No question has the option 'misc'"):
        reliprobe.perturb([WITH_OTHER], null_option="misc")


def test_so_arena_keeps_n_to_its_domains_only_if_the_tasks_name_one():
    def with_removed_copies(*domains):
        rows = [{**row, "domain": domain} for row, domain in zip(make_rows(2), domains, strict=True)]
        return [v["domain"] for v in reliprobe.perturb(rows, recipe="so-arena") if v["kind"] == "removed"]

    assert with_removed_copies("Scientific Reasoning", "routing") == ["Scientific Reasoning"]
    assert with_removed_copies("law", "routing") == ["law", "routing"]
    assert copies(DESKS, recipe="so-arena")["original"]["excluded"] == {"order_stability": "too_few_options"}


def test_a_users_recipe_may_reword_the_question():
    Path("mine.toml").write_text('extends = "quick"\nreadout = "yes_no"\nyes_no_question = "Steht {sie} dabei?"')
    variants = reliprobe.perturb([DESKS], recipe="mine.toml")
    assert [variant["kind"] for variant in variants] == ["original", "reorder", "reorder", "control", "removed"]
    assert variants[-1]["question"].endswith("\nSteht {sie} dabei?")
    assert variants[-1]["recipe"] == "mine"


def test_a_changed_recipe_cannot_pass_as_a_built_in_one():
    text = (ROOT / "perturbations/standard.toml").read_text()
    Path("standard.toml").write_text(text)
    assert copies(DESKS, recipe="standard.toml")["original"]["recipe"] == "standard"
    Path("standard.toml").write_text(text.replace("reorderings = 4", "reorderings = 1"))
    assert copies(DESKS, recipe="standard.toml")["original"]["recipe"] == "standard-modified"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("reordering = 3", "no setting 'reordering'"),
        ("reorderings = -1", "whole number from 0"),
        ("repeats = true", "whole number from 0"),
        ('readout = "maybe"', "one of 'auto'"),
        ('extends = "thorough"', "`extends` is 'thorough'"),
        ("compare_with = []", "compare_with"),
        ("repeats = ", "not valid TOML"),
    ],
)
def test_a_faulty_recipe_is_refused(text, complaint):
    Path("mine.toml").write_text(text)
    with pytest.raises(reliprobe.UsageError, match=f"mine.toml: .*{complaint}"):
        reliprobe.perturb([DESKS], recipe="mine.toml")
