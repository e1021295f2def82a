"""Tasks and models that many tests share."""

import csv
import json
import socket
import subprocess
import sys
from pathlib import Path

import reliprobe
from tests.server import answering

ROOT = Path(__file__).parent.parent
SCORES = ("order_stability", "null_discrimination", "reliability", "capability")


def make_rows(count, size=4, **extra):
    """Labelled tasks whose right option starts with "right", in each slot in turn."""
    rows = []
    for number in range(count):
        options = [f"wrong {letter} {number}" for letter in "abcdefghijklmnopqrstuvwxyz"[: size - 1]]
        options.insert(number % size, f"right {number}")
        row = {"id": f"t{number}", "state": f"case {number}", "question": "Which?", "options": options}
        rows.append({**row, "correct_indices": [number % size], **extra})
    return rows


def number_of(state):
    return int(state.split()[-1])


def has_right(options):
    return any("right" in option for option in options)


def evenly(state, options):
    return [1 / len(options)] * len(options)


def knowing(state, options):
    if not has_right(options):
        return evenly(state, options)
    slot = next(slot for slot, option in enumerate(options) if "right" in option)
    return [float(index == slot) for index in range(len(options))]


def oracle(state, question, options):
    """Knows every answer, and takes the last option when the right one is gone."""
    return next((slot for slot, option in enumerate(options) if "right" in option), len(options) - 1)


ORACLE_SERVER = answering(knowing, lambda state, options: float(has_right(options)))


def audit_one(tasks, model, **settings):
    """The result of one model."""
    return reliprobe.audit(tasks, model, progress=False, **settings).to_dict()["models"][0]


def audit_server(tasks, server, **settings):
    return audit_one(tasks, "systemone:demo", base_url=server.url, **settings)


def values(model):
    return tuple(model[name]["value"] for name in SCORES)


def write_jsonl(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return name


def write_csv(name, rows, encoding="utf-8", **dialect):
    with Path(name).open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return name


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def command(*arguments):
    return [sys.executable, "-m", "reliprobe", *arguments]


def run_command(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, timeout=600, **options)
