"""Real datasets and published figures. These tests skip where the data is absent."""

import csv
from collections import Counter

import numpy
import pytest

import reliprobe
from reliprobe.metrics.capability import Credit, capability
from reliprobe.metrics.intervals import Resampler, Sampled
from reliprobe.metrics.reliability import reliability


@pytest.fixture
def leaderboard(outside_data):
    with (outside_data / "reference/so_arena_leaderboard.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


# The leaderboard gives scores and not answers, so these two go in below the public API.
def test_r_recomputes_for_every_published_model(leaderboard):
    rows = [row for row in leaderboard if row["R_pct"]]
    assert len(rows) == 18
    for row in rows:
        stability, discrimination = (Sampled(float(row[name]), numpy.zeros(1), 1) for name in "SN")
        assert reliability(stability, discrimination, 1).value == pytest.approx(float(row["R_pct"]), abs=0.006)


def test_c_recomputes_for_every_published_model(leaderboard):
    domains = list(leaderboard[0])[6:]
    assert (len(leaderboard), len(domains)) == (22, 11)
    for row in leaderboard:
        # Domains of different sizes, which must not matter.
        credits = [
            Credit(f"{domain} {task}", calls=1, unusable=0, value=float(row[domain]) / 100, domain=domain)
            for size, domain in enumerate(domains, 1)
            for task in range(size)
        ]
        measured = capability(credits, Resampler([credit.group for credit in credits], seed=0))
        assert measured.value == pytest.approx(float(row["capability"]), abs=0.0001)


def test_mmlu_loads_whole_and_its_hazards_are_found(outside_data):
    tasks = reliprobe.load_tasks(outside_data / "public/mmlu/test")
    assert (len(tasks), len({task.domain for task in tasks})) == (12_595, 56)
    assert sum(len(task.questions[0].options) < 4 for task in tasks) == 9
    originals = (row for row in reliprobe.perturb(tasks, recipe="quick") if row["kind"] == "original")
    reasons = Counter(row["excluded"].get("order_stability") for row in originals)
    assert reasons["refers_to_options"] == pytest.approx(667, abs=13)


def test_banking77_loads_whole(outside_data):
    folder = outside_data / "public/banking77"
    tasks = reliprobe.load_tasks(folder / "test.csv", question="What for?", labels=folder / "categories.json")
    assert len(tasks) == 3080
    assert Counter(task.questions[0].correct for task in tasks) == {(index,): 40 for index in range(77)}
