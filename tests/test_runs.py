"""The run folder: sampling, resuming and scoring offline."""

import json
import shlex
import shutil
import signal
import sqlite3
import subprocess
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

import reliprobe
from reliprobe import UsageError
from tests.helpers import (
    ORACLE_SERVER,
    audit_one,
    audit_server,
    command,
    make_rows,
    number_of,
    oracle,
    run_command,
    values,
    write_jsonl,
)
from tests.server import Raw


def sampled(rows, **settings):
    states = []
    audit_one(rows, lambda state, question, options: states.append(state) or 0, recipe="quick", **settings)
    return {number_of(state) for state in states}


def test_a_limit_is_a_fair_nested_sample_with_labelled_tasks_first():
    rows = make_rows(120)
    for number, row in enumerate(rows):
        row.update(domain="law" if number < 60 else "maths", tier="hard" if number % 60 < 20 else "easy")
    rows += [{**row, "correct_indices": None} for row in make_rows(200)[120:]]
    small, large = sampled(rows, limit=12), sampled(rows, limit=30)
    assert small < large
    assert Counter((rows[n]["domain"], rows[n]["tier"]) for n in large) == {
        ("law", "hard"): 5,
        ("law", "easy"): 10,
        ("maths", "hard"): 5,
        ("maths", "easy"): 10,
    }
    assert sampled(rows, limit=12, seed=1) != small
    assert sampled(rows, limit=125) > set(range(120))


def test_a_moved_run_scores_the_same_offline(serve, cli):
    server = serve(ORACLE_SERVER)
    tasks = write_jsonl("tasks.jsonl", make_rows(8, domain="d", tier="hard"))
    flags = ("-m", "systemone:demo", "-m", "baseline:random", "--base-url", server.url, "-o", "run")
    audited = cli("audit", tasks, *flags)
    Path(tasks).unlink()
    shutil.move("run", "moved #1?")
    calls = len(server.seen)
    assert cli("score", "moved #1?").stdout == audited.stdout
    assert cli("score", "moved #1?", "--json").stdout == Path("moved #1?/result.json").read_text()
    assert len(server.seen) == calls
    assert not list(Path("moved #1?").glob("*-wal"))


def test_the_store_keeps_what_the_server_said(serve):
    audit_server(make_rows(1), serve(ORACLE_SERVER), out="run")
    with closing(sqlite3.connect("run/run.sqlite")) as db:
        raw, served, usage, latency = db.execute("SELECT raw, served_model, usage, latency FROM answers").fetchone()
    assert (json.loads(raw)["model"], served, json.loads(usage)["input_tokens"]) == ("stand-in-1", "stand-in-1", 9)
    assert latency > 0


def test_nothing_is_reused_unasked(serve):
    server = serve(ORACLE_SERVER)
    for _ in range(2):
        audit_server(make_rows(1), server)
    assert (len(server.seen), len(list(Path("reliprobe-runs").iterdir()))) == (18, 2)

    audit_server(make_rows(1), server, out="run")
    with pytest.raises(UsageError, match=r"already holds a run.*--resume.*--overwrite"):
        audit_server(make_rows(1), server, out="run")
    Path("run/notes.txt").write_text("mine")
    audit_server(make_rows(1), server, out="run", overwrite=True)
    assert (len(server.seen), Path("run/notes.txt").read_text()) == (36, "mine")


def test_a_mistake_in_the_command_overwrites_nothing():
    before = audit_one(make_rows(2), oracle, out="run")
    with pytest.raises(UsageError):
        audit_one(make_rows(2), "baseline:frist", out="run", overwrite=True)
    assert reliprobe.score("run").to_dict()["models"] == [before]


def test_resuming_asks_only_what_is_new(serve, cli):
    server = serve(ORACLE_SERVER)
    audit = ("audit", write_jsonl("tasks.jsonl", make_rows(10)), "--base-url", server.url, "--json")
    resume = (*audit, "-o", "run", "--resume")
    cli(*resume, "-m", "systemone:a", "--limit", 4, "--seed", 3)
    raised = cli(*resume, "-m", "systemone:a", "--limit", 6)
    assert "18 calls to make; reusing 36 answers, up to" in raised.stderr
    added = cli(*resume, "-m", "systemone:b", "--limit", 6)
    assert Counter(seen.body["model"] for seen in server.seen) == {"a": 54, "b": 54}
    assert added.stdout == cli(*audit, "-m", "systemone:a", "-m", "systemone:b", "--limit", 6, "--seed", 3).stdout

    left_behind = cli(*resume, "-m", "systemone:b", "--limit", 7)
    assert left_behind.exit_code == 3
    assert "Add -m systemone:a" in left_behind.stderr


def test_resuming_with_other_tasks_says_so_and_keeps_the_answers(capsys):
    def resume(rows):
        reliprobe.audit(rows, "baseline:first", out="run", resume=True)
        return capsys.readouterr().err

    assert "cannot be reused" not in resume(make_rows(2))
    assert "18 saved answers of baseline:first cannot be reused" in resume(make_rows(2, question="Reworded?"))
    assert "0 calls to make; reusing 18 answers" in resume(make_rows(2))


def test_a_few_large_groups_are_explained():
    rows = [{**row, "group": ("EMEA", "US")[number % 2]} for number, row in enumerate(make_rows(40))]
    printed = str(reliprobe.audit(rows, oracle, recipe="quick", progress=False))
    assert "40 tasks in 2 groups" in printed
    assert "form only 2 groups" in printed


def test_resuming_retries_failures_but_not_refusals(serve, cli):
    troubles = {"case 0": Raw(500), "case 1": {"answers": {"q": {"type": "refusal"}}}}
    server = serve(lambda body: troubles.get(body["state"]) or ORACLE_SERVER(body))
    tasks = write_jsonl("my tasks.jsonl", make_rows(4))
    first = cli("audit", tasks, "-m", "systemone:demo", "--base-url", server.url, "--max-attempts", 1)
    assert first.exit_code == 3
    assert "Incomplete" in first.stdout
    (folder,) = Path("reliprobe-runs").iterdir()
    assert cli("score", folder).exit_code == 3

    troubles.clear()
    server.seen.clear()
    _, *printed = shlex.split(first.stderr.split("To go on: ")[1])
    assert cli(*printed[printed.index("audit") :]).exit_code == 0
    assert [seen.body["state"] for seen in server.seen] == ["case 0"] * 9


def test_a_bare_resume_takes_the_runs_own_tasks_and_models(serve, cli):
    server = serve(lambda body: Raw(500))
    audit_server(make_rows(2), server, out="run", recipe="quick", max_attempts=1)
    server.model = ORACLE_SERVER
    result = json.loads(cli("audit", "-o", "run", "--resume", "--json").stdout)
    assert (result["recipe"], result["tasks"]["count"], values(result["models"][0])) == ("quick", 2, (1, 1, 100, 100))
    assert "name the tasks again" in cli("audit", "-o", "run", "--resume", "--limit", 1).stderr


def test_a_run_folder_never_chooses_code_to_import():
    audit_one(make_rows(1), oracle, out="run")
    with pytest.raises(UsageError, match="must be named again"):
        reliprobe.audit(out="run", resume=True)


@pytest.mark.parametrize("change", [{"seed": 1}, {"recipe": "quick"}, {"readout": "yes_no"}])
def test_a_runs_method_is_fixed(change):
    audit_one(make_rows(1), oracle, out="run")
    with pytest.raises(UsageError, match=f"--{next(iter(change))} is fixed"):
        audit_one(make_rows(1), oracle, out="run", resume=True, **change)


def test_an_edited_task_or_another_endpoint_is_asked_afresh(serve):
    old, new = serve(ORACLE_SERVER), serve(ORACLE_SERVER)
    rows = make_rows(3)
    audit_server(rows, old, out="run")
    rows[1]["state"] = "edited 1"
    audit_server(rows, old, out="run", resume=True)
    assert [seen.body["state"] for seen in old.seen[27:]] == ["edited 1"] * 9
    audit_server(rows, new, out="run", resume=True)
    audit_server(rows, old, out="run", resume=True)
    assert (len(old.seen), len(new.seen), len(reliprobe.score("run").to_dict()["models"])) == (36, 27, 1)


def test_an_edited_module_is_asked_afresh():
    flags = ("audit", "-m", "python:router:decide", "--limit", "2", "-o", "run", "--resume")
    for slot, said in (("0", "18 calls to make."), ("0", "0 calls to make"), ("0 + 1", "18 calls to make.")):
        Path("router.py").write_text(f"SLOT = {slot}\ndef decide(state, question, options):\n    return SLOT\n")
        ended = run_command(*flags)
        assert f": {said}" in ended.stderr
    assert "the source of python:router:decide has changed" in ended.stderr


def test_a_closure_with_other_settings_is_asked_afresh():
    def always(slot):
        return lambda state, question, options: slot

    scores = [audit_one(make_rows(1), always(slot), out="run", resume=True)["capability"]["value"] for slot in (0, 1)]
    assert scores == [100, 0]


EDITABLE = {
    "class": "class M:\n def __call__(self, state, question, options): return SLOT\nmodel = M()",
    "method": "class M:\n def f(self, *a): return self.g()\n def g(self): return SLOT\nmodel = M().f",
    "default": "def model(state, question, options, *, slot=SLOT): return slot",
    "wrapped": "def wrap(f): return lambda *a: f(*a)\nmodel = wrap(lambda *a: SLOT)",
    "partial": "import functools\nmodel = functools.partial(lambda *a, c: c['slot'], c={'slot': SLOT})",
    "other cell": "CHOSEN = SLOT\nlog = []\ndef helper(): return CHOSEN\nmodel = lambda *a: log.append(a) or helper()",
}


@pytest.mark.parametrize("cell", EDITABLE.values(), ids=EDITABLE)
def test_a_model_edited_in_a_notebook_is_asked_afresh_and_no_other(cell, capsys):
    for slot, capability in (("0", 100), ("1", 0)):
        notebook = {"__name__": "notebook"}
        exec(cell.replace("SLOT", slot), notebook)
        for calls in (9, 0):
            result = reliprobe.audit(make_rows(1), notebook["model"], out="run", resume=True)
            assert f": {calls} calls to make" in capsys.readouterr().err
            assert result.to_dict()["models"][0]["capability"]["value"] == capability


def test_score_does_not_offer_a_resume_command_that_cannot_work(cli):
    audit_one(make_rows(1), lambda state, question, options: 1 / 0, out="run")
    assert "repeat the audit with the same models, and add -o run --resume" in cli("score", "run").stderr


def test_a_label_set_with_a_call_still_unsent_takes_no_part():
    rows = [
        {"id": "t", "question_id": name, "question": name, "type": "yes_no", "answer": True, "label_set": "tags"}
        for name in ("a", "b")
    ]
    assert audit_one(rows, lambda state, question, options: True, out="run")["capability"]["value"] == 100
    with closing(sqlite3.connect("run/run.sqlite")) as db, db:
        db.execute("DELETE FROM answers WHERE rowid = 2")
    (model,) = reliprobe.score("run").to_dict()["models"]
    assert (model["calls"]["pending"], model["capability"]["value"]) == (1, None)


def test_a_run_that_spans_two_served_versions_says_so(serve):
    server = serve(ORACLE_SERVER)
    audit_server(make_rows(1), server, out="run")
    server.model = lambda body: {**ORACLE_SERVER(body), "model": "stand-in-2"}
    model = audit_server(make_rows(2), server, out="run", resume=True)
    assert any("stand-in-1, stand-in-2" in warning for warning in model["warnings"])


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_resumes_and_pays_again_only_for_calls_in_flight(serve, sent, code):
    hanging, released = threading.Event(), threading.Event()

    def model(body):
        if len(server.seen) > 20 and not released.is_set():
            hanging.set()
            released.wait(60)
        return ORACLE_SERVER(body)

    server = serve(model)
    write_jsonl("tasks.jsonl", make_rows(6))
    flags = (
        "audit",
        "tasks.jsonl",
        "-m",
        "systemone:demo",
        "--base-url",
        server.url,
        "--concurrency",
        "1",
        "-o",
        "run",
    )
    # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command(*flags), stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, inherited)
        assert hanging.wait(60)
        with pytest.raises(UsageError, match="another audit is writing here"):
            audit_server("tasks.jsonl", server, out="run", resume=True)
        process.send_signal(sent)
        errors = process.communicate(timeout=60)[1]
    released.set()
    assert process.returncode == code
    assert ("-o run --resume" in errors) == (code == 130)
    assert "Traceback" not in errors

    partial = reliprobe.score("run").to_dict()["models"][0]
    assert (partial["calls"]["ok"], partial["calls"]["pending"]) == (20, 34)
    assert [partial[name]["n"] for name in ("order_stability", "null_discrimination", "capability")] == [2, 2, 2]
    resumed = audit_server("tasks.jsonl", server, out="run", resume=True)
    assert len(server.seen) == 54 + 1
    assert resumed == audit_server("tasks.jsonl", server)


def test_a_local_models_answers_are_saved_while_it_is_still_working():
    saved = []

    def model(state, question, options):
        saved.append(None)
        if len(saved) == 5:
            for _ in range(600):
                if reliprobe.score("run").to_dict()["models"][0]["calls"]["ok"] == 4:
                    return 0
                threading.Event().wait(0.05)
            raise TimeoutError
        return 0

    assert audit_one(make_rows(1), model, out="run")["calls"]["ok"] == 9


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("PRAGMA user_version = 99", "newer reliprobe"),
        ("PRAGMA application_id = 7", "not a reliprobe run"),
        ("", "damaged"),
    ],
)
def test_a_store_that_cannot_be_read_is_refused_and_left_alone(cli, damage, complaint):
    audit_one(make_rows(1), oracle, out="run")
    store = Path("run/run.sqlite")
    if damage:
        with closing(sqlite3.connect(store)) as db:
            db.execute(damage)
    else:
        store.write_bytes(b"not a database" * 100)
    before = store.read_bytes()
    for ended in (cli("score", "run"), cli("audit", "-m", "baseline:first", "-o", "run", "--resume")):
        assert (ended.exit_code, complaint in ended.stderr) == (2, True)
    assert store.read_bytes() == before
