"""What has been released keeps working: public names, and stored runs."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import reliprobe
from tests.helpers import ROOT

FIXTURES = ROOT / "tests/fixtures"


def test_the_public_names():
    functions = ["audit", "load_tasks", "perturb", "score"]
    classes = ["Answer", "Capabilities", "Model", "Reply", "Request", "Result", "Task", "UsageError"]
    assert reliprobe.__all__ == classes + functions
    assert all(getattr(reliprobe, name).__doc__ for name in reliprobe.__all__)


def assert_contains(now, then, path=""):
    """Keys may be added and sentences reworded. Intervals are left out: NumPy may change its random streams."""
    if isinstance(then, dict):
        for key in then.keys() - {"low", "high", "warnings", "reason", "description"}:
            assert_contains(now[key], then[key], f"{path}.{key}")
        assert then.keys() <= now.keys(), path
    elif isinstance(then, list):
        for ours, theirs in zip(now, then, strict=True):
            assert_contains(ours, theirs, path)
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), path


@pytest.fixture
def format_1_run():
    Path("run").mkdir()
    with closing(sqlite3.connect("run/run.sqlite")) as db:
        db.executescript((FIXTURES / "format-1.sql").read_text(encoding="utf-8"))
    return json.loads((FIXTURES / "format-1.json").read_text(encoding="utf-8"))


def test_a_format_1_run_opens_whole(format_1_run):
    assert_contains(reliprobe.score("run").to_dict(), format_1_run)


def test_a_format_1_run_resumes_without_paying_again(format_1_run, capsys):
    resumed = reliprobe.audit(FIXTURES / "format-1.jsonl", out="run", resume=True)
    assert "baseline:random: 0 calls to make" in capsys.readouterr().err
    assert_contains(resumed.to_dict(), format_1_run)
