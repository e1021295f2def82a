"""Comparisons with independent implementations. They download models and need the oracles extra."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import httpx
import pytest

import reliprobe
from tests.helpers import ORACLE_SERVER, audit_one, audit_server, free_port, make_rows, run_command, values
from tests.test_systemone import MIXED

pytestmark = pytest.mark.slow

LONG_STATE = "The parcel left the depot on Monday and was seen again two days later. " * 45
CASES = [
    (
        {"state": "I was charged twice.", "question": "Which team?", "options": ["Billing", "Delivery", "Repairs"]},
        "I was charged twice.\nQuestion: Which team?\nOptions:\nA. Billing\nB. Delivery\nC. Repairs\nAnswer:",
        [["A"], ["B"], ["C"]],
    ),
    (
        {"question": "Is ice cold?", "type": "yes_no"},
        "Question: Is ice cold? Answer yes or no.",
        [["no", "No"], ["yes", "Yes"]],
    ),
    (
        {"state": LONG_STATE, "question": "How late?", "type": "score", "options": ["a little", "very"]},
        f"{LONG_STATE.strip()}\nQuestion: How late?\nOptions:\nA. a little\nB. very\nAnswer:",
        [["A"], ["B"]],
    ),
]


@pytest.mark.parametrize("name", ["google/flan-t5-small", "google-t5/t5-small"])
def test_the_numpy_model_matches_transformers(name):
    import torch
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    # With labels, so that each prompt shares its pass with null copies of other lengths.
    rows = [{**row, "id": str(number), "correct_indices": [0]} for number, (row, _, _) in enumerate(CASES)]
    audit_one(rows, f"t5:{name}", out="run")
    with closing(sqlite3.connect("run/run.sqlite")) as db:
        stored = dict(
            db.execute(
                "SELECT json_extract(body, '$.id'), answers FROM variants JOIN tasks USING (task) "
                "JOIN answers USING (request) WHERE kind = 'original'"
            )
        )

    tokenizer, reference = AutoTokenizer.from_pretrained(name), T5ForConditionalGeneration.from_pretrained(name)
    for number, (_, prompt, labels) in enumerate(CASES):
        with torch.no_grad():
            logits = reference(**tokenizer(prompt, return_tensors="pt"), decoder_input_ids=torch.tensor([[0]])).logits
        shares = logits[0, 0].double().softmax(-1)
        on_labels = [
            float(sum(shares[tokenizer.encode(spelling)[0]] for spelling in spellings)) for spellings in labels
        ]
        ours = json.loads(stored[str(number)])["q"]
        assert ours["probabilities"] == pytest.approx([share / sum(on_labels) for share in on_labels], abs=1e-4)
        assert ours["label_mass"] == pytest.approx(sum(on_labels), abs=1e-4)


def test_a_bare_audit_runs_the_default_model_and_then_needs_no_network():
    ended = run_command("audit", "--json", "-o", "run")
    assert ended.returncode == 0, ended.stderr
    (model,) = json.loads(ended.stdout)["models"]
    assert (model["name"], model["calls"]["ok"]) == ("t5:google/flan-t5-small", 1080)
    assert model["by_domain"]["routing"]["by_tier"]["easy"]["accuracy"]["low"] > 0.25
    assert model["label_mass"]["questions"]["mean"] > 0.9

    no_hub = {**os.environ, "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    assert run_command("audit", "--limit", "2", env=no_hub).returncode == 0


def test_requests_and_the_stand_ins_replies_fit_the_vendors_types(serve):
    from typesafe_sdk._schemas.models import SystemOneRequest, SystemOneResponse

    server = serve(ORACLE_SERVER)
    audit_server(MIXED, server)
    assert len(server.seen) == 9
    for seen in server.seen:
        assert SystemOneRequest.model_validate(seen.body).model_dump(mode="json", exclude_none=True) == seen.body
        SystemOneResponse.model_validate(ORACLE_SERVER(seen.body))


@pytest.fixture
def transformers_serve():
    name, port = "HuggingFaceTB/SmolLM2-135M-Instruct", free_port()
    flags = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    program = Path(sys.executable).with_name("transformers")
    with Path("server.log").open("w") as log, subprocess.Popen([program, "serve", name, *flags], stderr=log) as process:
        try:
            deadline = time.monotonic() + 600
            while not _is_up(f"http://127.0.0.1:{port}/health"):
                assert process.poll() is None and time.monotonic() < deadline, Path("server.log").read_text()
                time.sleep(0.5)
            yield name, f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def _is_up(url):
    try:
        return httpx.get(url).is_success
    except httpx.TransportError:
        return False


def test_a_real_systemone_server(transformers_serve):
    name, url = transformers_serve
    result = reliprobe.audit([*MIXED, *make_rows(2)], f"systemone:{name}", base_url=url, concurrency=1)
    (model,) = result.to_dict()["models"]
    assert model["calls"]["ok"] == model["calls"]["planned"] == 27
    assert None not in values(model)
    assert model["repeat_stability"]["value"] == 1
    assert model["served_models"][0].startswith(name)
