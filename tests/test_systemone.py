"""The wire protocol, and a server's faults."""

import json
import threading
from pathlib import Path

import pytest

import reliprobe
from tests.helpers import ORACLE_SERVER, audit_one, audit_server, free_port, has_right, make_rows, values
from tests.server import Raw

MIXED = [
    {
        "id": "t",
        "question_id": "desk",
        "state": {"z": "Cracked.", "a": 1},
        "question": "Desk?",
        "options": ["Toys", "right one", "Garden"],
        "keys": ["toys", "returns", "garden"],
        "answer": "returns",
        "secret": "never sent",
    },
    {"id": "t", "question_id": "hurt", "question": "Hurt?", "type": "yes_no", "options": ["Intact", "Damaged"]},
    {"id": "t", "question_id": "mood", "question": "Mood?", "type": "score", "options": ["calm", "right", "mad"]},
]
ONE_CALL = [{"question": "Q", "options": ["x", "y", "z"], "answer": "x", "reorder": False, "remove": False}]


def test_the_request_keeps_every_order_and_brings_the_siblings(serve):
    server = serve(ORACLE_SERVER)
    model = audit_server(MIXED, server, concurrency=1)
    assert json.dumps(server.seen[0].body) == json.dumps(
        {
            "model": "demo",
            "state": {"z": "Cracked.", "a": 1},
            "questions": {
                "desk": {
                    "type": "choice",
                    "instructions": "Desk?",
                    "criteria": {"toys": "Toys", "returns": "right one", "garden": "Garden"},
                },
                "hurt": {"type": "noul", "instructions": "Hurt?", "criteria": {"true": "Damaged", "false": "Intact"}},
                "mood": {"type": "score", "instructions": "Mood?", "criteria": ["calm", "right", "mad"]},
            },
        }
    )
    # The three originals are one request.
    assert len(server.seen) == model["calls"]["planned"] == 9
    assert len({tuple(seen.body["questions"]["desk"].get("criteria", ())) for seen in server.seen}) == 1 + 4 + 1
    assert all(seen.body["questions"]["mood"] == server.seen[0].body["questions"]["mood"] for seen in server.seen)
    assert "authorization" not in server.seen[0].headers


def test_a_siblings_refusal_does_not_spoil_the_scored_question(serve):
    def model(body):
        reply = ORACLE_SERVER(body)
        reply["answers"]["hurt"] = {"type": "refusal"}
        return reply

    result = audit_server(MIXED, serve(model))
    assert values(result) == (1, 1, 100, 100)
    assert (result["calls"]["ok"], result["calls"]["refused"]) == (8, 1)


@pytest.mark.parametrize("path", ["/", "/v1", "/v1/systemone"])
def test_the_base_url_may_include_the_route(serve, path):
    assert audit_one(ONE_CALL, "systemone:demo", base_url=serve(ORACLE_SERVER).url + path)["calls"]["ok"] == 1


def choice(**fields):
    return {"answers": {"q": {"type": "choice", **fields}}}


@pytest.mark.parametrize(
    ("reply", "status", "attempts"),
    [
        (choice(probabilities={"A": 0.33, "B": 0.33, "C": 0.33}), "ok", 1),
        (choice(choice="A"), "ok", 1),
        (choice(choice="D"), "unreadable", 1),
        (choice(probabilities={"A": 0, "B": 0, "C": 0}), "failed", 2),
        (choice(probabilities={"A": 0.5, "B": 0.2}), "failed", 2),
        (choice(probabilities={"A": 0.5, "D": 0.5}), "failed", 2),
        (choice(probabilities={"A": "1"}), "failed", 2),
        (choice(probabilities={"A": float("nan"), "B": 1}), "failed", 2),
        ({**choice(choice="A"), "usage": {"truncated": True}}, "unsupported", 1),
        ({"error": {"message": "overloaded"}}, "failed", 2),
        (Raw(400, '{"detail": {"error_type": "max_tokens_exceeded"}}'), "unsupported", 1),
        (Raw(413), "unsupported", 1),
        (Raw(400, '{"error": {"type": "exceed_context_size_error"}}'), "unsupported", 1),
        (Raw(422, '{"detail": [{"msg": "Dictionary should have at most 2 items"}]}'), "unsupported", 1),
        (Raw(400, "Rate limit exceeded: too many tokens per minute"), "failed", 2),
        (Raw(400, "Monthly token quota exceeded"), "failed", 1),
        (Raw(400, "Deadline exceeded"), "failed", 1),
        (Raw(422, '{"detail": [{"msg": "Field required", "input": "too many cooks, unknown model"}]}'), "failed", 1),
        (Raw(200, "x" * (9 * 2**20)), "failed", 1),
    ],
    ids=lambda value: str(value)[:60],
)
def test_how_a_call_ends(serve, reply, status, attempts):
    server = serve(lambda body: reply)
    assert audit_server(ONE_CALL, server, max_attempts=2)["calls"][status] == 1
    assert len(server.seen) == attempts


def test_the_pick_comes_from_the_probabilities(serve):
    reply = choice(choice="B", confidence=0.9, probabilities={"C": 0.1, "B": 0.44, "A": 0.45})
    assert audit_server(ONE_CALL, serve(lambda body: reply))["capability"]["value"] == 100


def test_passing_faults_leave_the_scores_as_they_were(serve):
    faults = [Raw(429), Raw(500), Raw(503), Raw(0), Raw(200, '{"answers": {"q'), Raw(200, '{"error": "busy"}')]
    lock = threading.Lock()

    def flaky(body):
        with lock:
            return faults.pop() if faults else ORACLE_SERVER(body)

    server = serve(flaky)
    assert audit_server(make_rows(4), server) == audit_server(make_rows(4), serve(ORACLE_SERVER))
    assert len(server.seen) == 36 + 6


@pytest.mark.parametrize("header", [{"Retry-After": "1"}, {"retry-after-ms": "1000", "Retry-After": "0"}])
def test_no_retry_comes_before_the_server_allows_it(serve, header):
    faults = [Raw(429, headers=header)]
    server = serve(lambda body: faults.pop() if faults else ORACLE_SERVER(body))
    assert audit_server(ONE_CALL, server)["calls"]["ok"] == 1
    assert server.seen[1].at - server.seen[0].at >= 1


@pytest.mark.parametrize(
    ("reply", "cause", "most_calls"),
    [(Raw(500), "calls in a row failed", 40), (Raw(429, headers={"Retry-After": "3600"}), "a wait of 3600 s", 8)],
)
def test_a_dead_server_is_given_up_on(serve, reply, cause, most_calls):
    server = serve(lambda body: reply)
    model = audit_server(make_rows(50), server, max_attempts=1)
    assert cause in model["stopped"]
    assert model["calls"]["failed"] == len(server.seen) <= most_calls
    assert values(model) == (None,) * 4


def test_an_unreachable_server_does_not_hold_up_the_other_models():
    url = f"http://127.0.0.1:{free_port()}"
    result = reliprobe.audit(make_rows(5), ["systemone:demo", "baseline:first"], base_url=url, max_attempts=1)
    dead, alive = result.to_dict()["models"]
    assert not result.complete
    assert "cannot reach" in dead["stopped"]
    assert alive["calls"]["ok"] == 45


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (Raw(401, "bad key"), "refused access"),
        (Raw(404), "no such route or model"),
        (Raw(501), "cannot decide with this model"),
        (Raw(400, '{"detail": "Unknown model: demo"}'), "does not know this model"),
    ],
)
def test_a_rejection_stops_the_model_at_once(serve, cli, reply, complaint):
    server = serve(lambda body: reply)
    ended = cli("audit", "-m", "systemone:demo", "--base-url", server.url)
    assert (ended.exit_code, ended.stderr.count("Error:")) == (2, 1)
    assert complaint in ended.stderr
    assert len(server.seen) <= 8


KEY = "sk-not/a-real-key-0123456789"


@pytest.mark.parametrize("status", [200, 400, 401])
def test_the_key_is_sent_and_never_kept_or_printed(serve, cli, monkeypatch, status):
    monkeypatch.setenv("MY_KEY", KEY + "\n")
    server = serve(lambda body: Raw(status, json.dumps({**ORACLE_SERVER(body), "model": f"echo {KEY}"})))
    flags = ("--base-url", server.url, "--api-key-env", "MY_KEY", "--limit", 1, "-o", "run")
    ended = cli("audit", "-m", "systemone:demo", *flags)
    assert server.seen[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in ended.output
    assert not any(KEY.encode() in file.read_bytes() for file in Path("run").iterdir())


@pytest.mark.parametrize(
    "flags",
    [("--base-url", "http://127.0.0.1:9", "--api-key-env", KEY), ("--base-url", "http://me:0123456789@127.0.0.1:9")],
)
def test_a_key_in_the_wrong_place_is_refused_unprinted(cli, flags):
    ended = cli("audit", "-m", "systemone:demo", *flags)
    assert ended.exit_code == 2
    assert "--api-key-env" in ended.stderr
    assert "0123456789" not in ended.output


def test_a_redirect_is_not_followed(serve):
    elsewhere = serve(ORACLE_SERVER)
    server = serve(lambda body: Raw(307, headers={"Location": elsewhere.url + "/v1/systemone"}))
    with pytest.raises(reliprobe.UsageError, match="HTTP 307"):
        audit_server(ONE_CALL, server)
    assert elsewhere.seen == []


def test_the_native_readout_reads_null_probability(serve):
    def model(body):
        reply = ORACLE_SERVER(body)
        reply["answers"]["q"]["null_probability"] = (
            0.1 if has_right(body["questions"]["q"]["criteria"].values()) else 0.9
        )
        return reply

    native = audit_server(make_rows(6), serve(model), readout="native")
    assert (native["readout"], *values(native)) == ("native", 1, 1, 100, 100)
    lacking = audit_server(make_rows(6), serve(ORACLE_SERVER), readout="native")
    assert lacking["null_discrimination"]["value"] is None
    assert any("no null output" in warning for warning in lacking["warnings"])


@pytest.mark.parametrize("mass", [0.15, 0.99])
def test_a_low_label_mass_draws_a_warning(serve, mass):
    model = audit_server(ONE_CALL, serve(lambda body: choice(probabilities={"A": 1}, x_label_mass=mass)))
    assert model["label_mass"]["questions"]["mean"] == mass
    assert any("offered labels" in warning for warning in model["warnings"]) == (mass < 0.5)
