"""What the command prints, and how it exits."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import SCORES, free_port, make_rows, run_command, write_csv, write_jsonl

FIRST = ("-m", "baseline:first")


def test_the_result_explains_itself(cli):
    ended = cli("audit", *FIRST, "--readout", "none_option")
    text = " ".join(ended.stdout.split())
    assert ended.exit_code == 0
    assert "baseline:first: 1,080 calls to make." in ended.stderr
    for phrase in (
        "Null discrimination N 0.00 95% interval",
        "from 120 questions",
        "from 40 tasks",
        "guessing keeps 25%",
        "Asked again with nothing changed, it scores 1.00",
        "By domain",
        "By tier",
        "Its answer changed with the order",
        "It did not notice that the right answer was gone",
    ):
        assert phrase in text


def test_json_is_strict_and_is_the_saved_result(cli):
    tasks = write_jsonl("t.jsonl", [{"question": "Q", "options": ["x", "y"]}])
    ended = cli("audit", tasks, *FIRST, "--json", "-o", "run")
    result = json.loads(ended.stdout, parse_constant=pytest.fail)
    assert ended.stdout == Path("run/result.json").read_text()
    assert (result["format"], result["recipe"], result["seed"], result["complete"]) == (1, "standard", 0, True)
    (model,) = result["models"]
    assert all(set(model[name]) >= {"value", "low", "high", "n"} for name in SCORES)
    assert model["calls"] == {
        "planned": 3,
        "ok": 3,
        "refused": 0,
        "unreadable": 0,
        "unsupported": 0,
        "failed": 0,
        "pending": 0,
    }


def test_a_label_only_audit_from_flags(cli):
    write_csv("t.csv", [["body", "by", "tier"], *([f"ticket {n}", "abc"[n % 3], f"L{n % 2}"] for n in range(12))])
    Path("labels.txt").write_text("a: Apples\nb: Bread\nc: Cheese\nother: Anything else")
    flags = ("--question", "Aisle?", "--labels", "labels.txt", "--options", 3, "--null-option", "other")
    ended = cli("audit", "t.csv", *FIRST, *flags, "--field", "answer=by", "--tier-order", "L1, L0", "--json")
    result = json.loads(ended.stdout)
    assert result["tasks"]["hardest_tiers"] == {"(no domain)": ["L0"]}
    assert [result["models"][0][name]["n"] for name in SCORES] == [12, 12, 12, 6]


def test_text_stays_text_in_the_terminal(cli):
    nasty = "[bold]x[/red] :smile: \x1b]0;title\x07"
    rows = [
        {**row, "id": f"{nasty}{n}", "state": nasty, "domain": f"{nasty}{n % 2}"} for n, row in enumerate(make_rows(6))
    ]
    ended = cli("audit", write_jsonl("t.jsonl", rows), *FIRST)
    assert "[bold]x[/red] :smile: \\x1b]0;title\\x07" in ended.stdout
    assert not {"\x1b", "\x07"} & set(ended.output)


def test_a_terminal_that_lacks_a_character_gets_an_escape():
    tasks = write_jsonl("t.jsonl", make_rows(4, state="猫"))
    ended = run_command("audit", tasks, *FIRST, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (ended.returncode, "\\u732b" in ended.stdout) == (0, True)


@pytest.mark.parametrize(
    ("rows", "flags", "complaint"),
    [
        ([], FIRST, "t.jsonl: is empty"),
        ([{"question": "Q", "options": ["x", "y"], "answer": "z"}], FIRST, "t.jsonl, row 1: the answer 'z' matches no"),
        (make_rows(2) + make_rows(1), FIRST, "t.jsonl, row 3: duplicate id 't0', first used in row 1"),
        (make_rows(1), ("-m", "gpt-9"), "Unknown model 'gpt-9'"),
        (make_rows(1), ("-m", "systemon:x"), "Did you mean systemone:x?"),
        (make_rows(1), ("-m", "baseline:best"), "The baselines are first, uniform, random, longest"),
        (make_rows(1), ("-m", "python:nowhere:f"), "No module named 'nowhere'"),
        (make_rows(1), ("-m", "python:json:__name__"), "is a str"),
        (make_rows(1), ("-m", "t5:./no/such/folder"), "it is no folder"),
        (make_rows(1), ("-m", "systemone:x"), "Add --base-url"),
        (make_rows(1), ("-m", "systemone:x", "--base-url", "localhost:8000"), "Give an address such as"),
        (make_rows(1), ("--base-url", "http://127.0.0.1:9"), "-m systemone:NAME"),
        (make_rows(1), (*FIRST, *FIRST), "named twice"),
        (make_rows(1), (*FIRST, "--readout", "native"), "no null output of its own"),
        (make_rows(1), (*FIRST, "--recipe", "slow"), "Unknown recipe 'slow'"),
        (make_rows(1), (*FIRST, "--limit", "0"), "--limit is 0"),
        (make_rows(1), (*FIRST, "--resume"), "Add -o FOLDER"),
        (make_rows(1), (*FIRST, "-o", "t.jsonl"), "is a file"),
        (make_rows(1), (*FIRST, "--options", "2"), "Add --question"),
        (make_rows(1), (*FIRST, "--field", "state"), "NAME=COLUMN"),
        (make_rows(1), (*FIRST, "missing.csv"), "missing.csv: no such file"),
        (make_rows(1), (*FIRST, "suite:nope"), "Unknown suite 'nope'"),
    ],
)
def test_bad_input_gives_one_line_and_exit_2(cli, rows, flags, complaint):
    ended = cli("audit", write_jsonl("t.jsonl", rows), *flags)
    (line,) = ended.stderr.splitlines()
    assert (ended.exit_code, ended.stdout) == (2, "")
    assert complaint in line
    assert not Path("reliprobe-runs").exists()


def test_an_unreachable_server_gives_one_error_the_resume_command_and_exit_3(cli):
    url = f"http://127.0.0.1:{free_port()}"
    ended = cli("audit", "-m", "systemone:demo", "--base-url", url, "-o", "run")
    *_, error, resume = ended.stderr.splitlines()
    assert (ended.exit_code, ended.stdout, ended.stderr.count("Error")) == (3, "", 1)
    assert f"cannot reach {url}" in error
    assert resume.endswith(f"audit -m systemone:demo --base-url {url} -o run --resume")


def test_with_no_network_and_no_cached_model_it_says_what_to_do(tmp_path):
    offline = {
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path),
        "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}",
    }
    ended = run_command("audit", env={**os.environ, **offline})
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2
    assert all(phrase in line for phrase in ("cannot be downloaded", "-m t5:FOLDER", "-m baseline:random"))


def test_help_loads_nothing_heavy():
    script = "import sys, reliprobe.cli as c; c.main(['audit', '-h'], standalone_mode=False); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split())
    assert "click" in loaded
    assert not loaded & {"numpy", "pandas", "httpx", "rich", "asyncio", "huggingface_hub"}
