"""Functions, adapters and baselines."""

import asyncio
import threading
from pathlib import Path

import numpy
import pandas
import pytest

import reliprobe
from reliprobe import Answer, Capabilities, Model, Reply, UsageError
from tests.helpers import audit_one, evenly, has_right, make_rows, oracle, run_command, values

ONE_CALL = [
    {
        "question": "Q",
        "options": ["Toys", "Damaged goods", "Garden"],
        "keys": ["toys", "returns", "garden"],
        "answer": "returns",
        "reorder": False,
        "remove": False,
    }
]


@pytest.mark.parametrize(
    "returned",
    [
        [0.1, 0.7, 0.2],
        numpy.array([0.1, 0.7, 0.2], dtype="float32"),
        [numpy.float32(0), numpy.float32(1), numpy.int64(0)],
        1,
        numpy.int64(1),
        "returns",
        " damaged goods\n",
        {"returns": 0.9, "toys": 0.1},
        {"probabilities": [0, 1, 0]},
        pandas.Series([0.1, 0.7, 0.2]),
        pandas.Series({"returns": 0.7, "garden": 0.2, "toys": 0.1}),
        {"probabilities": pandas.Series({"Damaged goods": 0.7, "Garden": 0.2, "Toys": 0.1})},
        Answer(slot=1),
    ],
    ids=repr,
)
def test_what_a_function_may_return(returned):
    assert audit_one(ONE_CALL, lambda state, question, options: returned)["capability"]["value"] == 100


@pytest.mark.parametrize(
    ("returned", "status"),
    [
        (None, "unreadable"),
        (3, "unreadable"),
        (-1, "unreadable"),
        (True, "unreadable"),
        (0.7, "unreadable"),
        ("returns, I think", "unreadable"),
        ({"legal": 1.0}, "unreadable"),
        (pandas.Series([0.1, 0.7, 0.2]).sort_values(), "unreadable"),
        ([0.5, 0.5], "failed"),
        ([2.0, 5.0, 1.0], "failed"),
        ([0, 0, 0], "failed"),
        ([-0.5, 1, 0.5], "failed"),
        (["a", "b", "c"], "failed"),
        (Answer(status="refused"), "refused"),
    ],
    ids=repr,
)
def test_nothing_else_is_taken_for_an_answer(returned, status):
    model = audit_one(ONE_CALL, lambda state, question, options: returned)
    assert (model["calls"][status], model["capability"]["value"]) == (1, None)


def test_a_letter_that_is_also_a_text_is_not_guessed():
    grades = [{"question": "Q", "options": ["B", "A"], "correct_indices": [1], "reorder": False, "remove": False}]
    assert audit_one(grades, lambda state, question, options: "A")["capability"]["value"] == 100
    assert audit_one(grades, lambda state, question, options, keys: "A")["calls"]["unreadable"] == 1


def test_an_exception_is_a_failed_call_and_its_cause_is_shown():
    def broken(state, question, options):
        raise KeyError("no such user")

    model = audit_one(make_rows(2), broken)
    assert model["calls"]["failed"] == 18
    cause = f"KeyError at test_python_models.py, line {broken.__code__.co_firstlineno + 1}: 'no such user'"
    assert any(cause in warning for warning in model["warnings"])


def test_an_int_is_a_slot_and_draws_a_warning_where_it_may_mean_an_option():
    stars = [{"state": str(n), "question": "Stars?", "options": ["0", "1", "2", "3"], "answer": n} for n in range(4)]

    def is_warned(model):
        return any("An int was read as a slot" in warning for warning in audit_one(stars, model)["warnings"])

    assert is_warned(lambda state, question, options: int(state))
    assert not is_warned(lambda state, question, options: state if state in options else options[-1])
    assert not is_warned(lambda state, question, options: Answer(slot=0))


def test_naming_the_removed_option_is_explained():
    model = audit_one(make_rows(1), lambda state, question, options: "right 0")
    assert model["calls"]["unreadable"] == 1
    assert any("may lack the right one" in warning for warning in model["warnings"])


def test_a_lack_of_probabilities_is_mentioned_only_where_it_can_cost():
    def is_warned(rows, model):
        return any("without probabilities" in warning for warning in audit_one(rows, model)["warnings"])

    assert is_warned(make_rows(4), lambda state, question, options: 0)
    assert not is_warned(make_rows(4), oracle)
    assert not is_warned(make_rows(4, correct_indices=None), lambda state, question, options: 0)


def test_numpy_numbers_and_numbered_tiers_pass_as_arguments():
    rows = [{**row, "tier": 1 + number % 2} for number, row in enumerate(make_rows(8))]
    settings = {"limit": numpy.int64(4), "seed": numpy.int64(1), "concurrency": numpy.int64(2)}
    result = reliprobe.audit(rows, oracle, tier_order=numpy.array([2, 1]), progress=False, **settings).to_dict()
    assert (result["seed"], list(result["tasks"]["by_tier"].items())) == (1, [("2", 2), ("1", 2)])
    with pytest.raises(UsageError, match=r"--limit is 2\.5"):
        audit_one(rows, oracle, limit=2.5)


def test_the_readout_follows_from_whether_it_takes_type():
    seen = set()

    def typed(state, question, options, *, type, keys):
        seen.add((type, *keys))
        return 0

    assert audit_one(make_rows(1), oracle)["readout"] == "none_option"
    assert audit_one(make_rows(1), typed)["readout"] == "yes_no"
    assert seen == {("choice", "A", "B", "C", "D"), ("yes_no", "no", "yes")}
    with pytest.raises(UsageError, match=r"Make it take \(state, question, options\)"):
        audit_one(make_rows(1), lambda text: 0)


def test_a_function_cannot_change_later_variants():
    def vandal(state, question, options):
        state["seen"].append(1)
        slot = oracle(state, question, options) if state["seen"] == [1] else None
        options.clear()
        return slot

    assert values(audit_one(make_rows(2, state={"seen": []}), vandal)) == (1, 1, 100, 100)


def test_two_lambdas_do_not_share_answers():
    models = [lambda state, question, options, slot=slot: slot for slot in (0, 1)]
    frame = reliprobe.audit(ONE_CALL, models, progress=False).to_frame()
    assert dict(zip(frame["model"], frame["capability"], strict=True)) == {
        "python:<lambda>": 0,
        "python:<lambda>#2": 100,
    }


def test_audit_works_inside_a_running_event_loop():
    async def model(state, question, options):
        await asyncio.sleep(0)
        return oracle(state, question, options)

    async def cell():
        return audit_one(make_rows(3), model)

    assert values(asyncio.run(cell())) == (1, 1, 100, 100)


def test_concurrency_calls_a_function_from_several_threads():
    together = threading.Barrier(3)

    def model(state, question, options):
        together.wait(timeout=30)
        return oracle(state, question, options)

    assert values(audit_one(make_rows(3), model, concurrency=3)) == (1, 1, 100, 100)


class NativeNull(Model):
    """Tells a missing answer by its own output, and not when asked."""

    name = "native"
    capabilities = Capabilities(native_null=True, max_options=4)

    def __init__(self):
        self.batches = []

    def answer(self, requests):
        self.batches.append({request.state for request in requests})
        for request in requests:
            options = request.questions[0].options
            yield Reply([Answer(evenly("", options), p_null=float(not has_right(options)))])


def test_an_adapter_gets_one_task_at_a_time_and_may_have_a_null_output():
    adapter = NativeNull()
    model = audit_one(make_rows(3), adapter)
    assert (model["name"], model["readout"], model["null_discrimination"]["value"]) == ("native", "native", 1)
    assert list(map(len, adapter.batches)) == [1, 1, 1]


def test_so_arena_takes_the_better_of_yes_no_and_native():
    class Backwards(NativeNull):
        def answer(self, requests):
            for reply in super().answer(requests):
                yield Reply([Answer(reply.answers[0].probabilities, p_null=1 - reply.answers[0].p_null)])

    chosen = [audit_one(make_rows(3), adapter, recipe="so-arena") for adapter in (NativeNull(), Backwards())]
    assert [(model["readout"], model["null_discrimination"]["value"]) for model in chosen] == [
        ("native", 1),
        ("yes_no", 0),
    ]


def test_a_request_past_a_models_limits_is_never_sent(capsys):
    adapter = NativeNull()
    result = reliprobe.audit(make_rows(2, size=6), adapter)
    assert result.complete
    assert result.to_dict()["models"][0]["calls"]["ok"] == len(adapter.batches) == 0
    assert "cannot take 2 questions: this model takes at most 4 options" in capsys.readouterr().err


def test_a_sibling_past_the_limits_stays_behind():
    class ChoiceOnly(Model):
        capabilities = Capabilities(types=("choice",), several_questions=True)

        def answer(self, requests):
            for request in requests:
                yield Reply([Answer(slot=oracle("", "", question.options)) for question in request.questions])

    siblings = [{"id": f"t{n}", "question_id": "mood", "question": "Mood?", "type": "yes_no"} for n in range(2)]
    model = audit_one([*siblings, *make_rows(4)], ChoiceOnly())
    assert (*values(model), model["calls"]["unsupported"]) == (1, 1, 100, 100, 2)


def test_a_failure_is_not_hidden_by_a_siblings_refusal():
    class Troubled(Model):
        capabilities = Capabilities(several_questions=True)

        def answer(self, requests):
            return [Reply([Answer(status="refused"), Answer(status="failed")]) for _ in requests]

    rows = [{"id": "t", "question_id": name, "question": name, "type": "yes_no"} for name in ("a", "b")]
    assert not reliprobe.audit(rows, Troubled(), progress=False).complete


def test_a_null_output_that_goes_unused_is_pointed_out():
    def model(state, question, options):
        return {"probabilities": evenly(state, options), "p_null": float(not has_right(options))}

    assert any("--readout native" in warning for warning in audit_one(make_rows(2), model)["warnings"])
    native = audit_one(make_rows(2), model, readout="native")
    assert native["null_discrimination"]["value"] == 1
    assert not any("--readout native" in warning for warning in native["warnings"])


def test_the_none_option_against_the_intact_copy_draws_a_warning():
    model = audit_one(make_rows(2), "baseline:uniform", recipe="so-arena", readout="none_option")
    assert model["null_discrimination"]["value"] == 1
    assert any("only spreads its probability evenly" in warning for warning in model["warnings"])


def test_one_bad_request_does_not_fail_its_batch():
    class Touchy(Model):
        def answer(self, requests):
            if any(request.draw for request in requests):
                raise ValueError("no repeats")
            return [Reply([Answer(slot=0)]) for _ in requests]

    calls = audit_one(make_rows(2), Touchy())["calls"]
    assert (calls["ok"], calls["failed"]) == (16, 2)


def test_a_module_in_the_current_folder_may_print():
    Path("router.py").write_text(
        "print('loading')\ndef decide(state, question, options):\n    print('hm')\n    return 0\n"
    )
    ended = run_command("audit", "-m", "python:router:decide", "--limit", "2", "--json")
    assert ended.returncode == 0
    assert ended.stdout.startswith("{")
    assert '"name": "python:router:decide"' in ended.stdout


def test_the_baselines():
    rows = [
        {**row, "options": ["s", "m m", "the right one", "l l l"], "correct_indices": [2]} for row in make_rows(150)
    ]
    names = ("first", "uniform", "random", "longest")
    result = reliprobe.audit(rows, [f"baseline:{name}" for name in names], progress=False)
    first, uniform, random, longest = result.to_dict()["models"]
    assert values(first)[1:] == (0, 0, 0)
    assert values(uniform) == (0, 0, 0, 25)
    assert values(longest) == (1, 0, 0, 100)
    for name in ("order_stability", "repeat_stability", "null_discrimination"):
        assert abs(random[name]["value"]) < 0.2
