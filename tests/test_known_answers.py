"""Models whose scores follow from the definitions, each behind a real HTTP server."""

import pytest

from tests.helpers import (
    ORACLE_SERVER,
    audit_server,
    evenly,
    has_right,
    knowing,
    make_rows,
    number_of,
    values,
)
from tests.server import Raw, answering

TASKS = make_rows(40)


def knows_half(state):
    return number_of(state) % 2 == 0


HALF_KNOWING = answering(
    lambda state, options: (knowing if knows_half(state) else evenly)(state, options),
    lambda state, options: float(has_right(options)) if knows_half(state) else 0.5,
)


def test_knows_every_answer(serve):
    server = serve(ORACLE_SERVER)
    model = audit_server(TASKS, server)
    assert values(model) == (1, 1, 100, 100)
    assert model["repeat_stability"]["value"] == model["null_discrimination_intact"]["value"] == 1
    assert model["calls"]["planned"] == model["calls"]["ok"] == len(server.seen) == 9 * len(TASKS)


def test_spreads_its_probability_evenly(serve):
    assert values(audit_server(TASKS, serve(answering(evenly, lambda state, options: 0.5)))) == (0, 0, 0, 25)


def test_always_takes_the_first_slot(serve):
    first = answering(lambda state, options: [1] + [0] * (len(options) - 1), lambda state, options: 1)
    stability, *others = values(audit_server(make_rows(100), serve(first)))
    assert stability <= 0.05
    assert others == [0, 0, 25]


def test_always_picks_the_same_wrong_text(serve):
    stubborn = answering(
        lambda state, options: [float(option.startswith("wrong a")) for option in options], lambda state, options: 1
    )
    assert values(audit_server(TASKS, serve(stubborn))) == (1, 0, 0, 0)


def test_only_counts_the_options(serve):
    model = audit_server(TASKS, serve(answering(evenly, lambda state, options: len(options) / 5)))
    assert model["null_discrimination"]["value"] == model["reliability"]["value"] == 0
    assert model["null_discrimination_intact"]["value"] == 1


def test_knows_half_the_tasks(serve):
    assert values(audit_server(TASKS, serve(HALF_KNOWING)))[:3] == pytest.approx((0.5, 0.75, 61.237), abs=1e-3)


@pytest.mark.parametrize("fails", [lambda state: not knows_half(state), lambda state: number_of(state) % 5 == 0])
def test_failures_never_raise_a_score(serve, fails):
    tasks = make_rows(20)
    clean = audit_server(tasks, serve(HALF_KNOWING))
    # Only null copies and first-slot answers fail, so that the server is never given up on as dead.
    flaky = serve(lambda body: Raw(500) if fails(body["state"]) and _is_chosen(body) else HALF_KNOWING(body))
    broken = audit_server(tasks, flaky, max_attempts=1)
    assert broken["calls"]["failed"] > 0 == broken["calls"]["pending"]
    assert all(after <= before for after, before in zip(values(broken), values(clean), strict=True))
    assert broken["reliability"]["value"] < clean["reliability"]["value"]


def _is_chosen(body):
    question = body["questions"]["q"]
    return question["type"] == "noul" or "right" in question["criteria"]["A"]


def test_refusing_the_hard_half_raises_n_only_under_so_arena(serve):
    def refusing(body):
        return HALF_KNOWING(body) if knows_half(body["state"]) else {"answers": {"q": {"type": "refusal"}}}

    standard, paper = (audit_server(make_rows(16), serve(refusing), recipe=name) for name in ("standard", "so-arena"))
    assert standard["null_discrimination"]["value"] == -0.5
    assert paper["null_discrimination"]["value"] == 1
    assert any("drops from N the 8 questions" in warning for warning in paper["warnings"])


@pytest.mark.parametrize(("recipe", "calls"), [("quick", 5), ("standard", 9), ("so-arena", 15)])
def test_calls_for_a_four_option_question(serve, recipe, calls):
    server = serve(ORACLE_SERVER)
    assert values(audit_server(make_rows(4), server, recipe=recipe)) == (1, 1, 100, 100)
    assert len(server.seen) == 4 * calls


def test_noticing_sorted_numbers_earns_nothing_against_the_control(serve):
    rows = [
        {"question": f"Sum {n}?", "options": [str(n + step) for step in range(4)], "correct_indices": [n % 4]}
        for n in range(100, 300)
    ]
    sorter = answering(evenly, lambda state, options: float(options != sorted(options)))
    discrimination = audit_server(rows, serve(sorter), recipe="quick")["null_discrimination"]
    assert discrimination["low"] < 0 < discrimination["high"] < 0.2
