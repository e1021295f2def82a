"""Files of texts and labels."""

import re
from collections import Counter
from pathlib import Path

import pytest

from reliprobe import UsageError, load_tasks
from tests.helpers import audit_one, write_csv

ASK = {"question": "Which team?"}
TICKETS = [["Text", "Team"], ["Charged twice", "billing"], ["[urgent] Where is it?", "delivery"], ["Hello", ""]]
DESCRIBED = {"returns": "Damaged, or wrong", "delivery": "Parcels", "billing": "Charges"}


def shown(task):
    return {option.key: option.text for option in task.questions[0].options}


def label(task):
    (question,) = task.questions
    return [question.options[index].key for index in question.correct]


def test_all_labels_are_shown_and_a_blank_one_counts_for_s_only():
    tasks = load_tasks(write_csv("t.csv", TICKETS), **ASK)
    assert [task.state for task in tasks] == [row[0] for row in TICKETS[1:]]
    assert [list(shown(task)) for task in tasks] == [["billing", "delivery"]] * 3
    assert list(map(label, tasks)) == [["billing"], ["delivery"], []]
    model = audit_one(tasks, "baseline:first")
    assert (model["order_stability"]["n"], model["null_discrimination"]["n"]) == (3, 2)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("l.json", '{"returns": "Damaged, or wrong", "delivery": "Parcels", "billing": "Charges"}'),
        ("l.csv", 'key,description\nreturns,"Damaged, or wrong"\ndelivery,Parcels\nbilling,Charges'),
        ("l.csv", "Description;Label\nDamaged, or wrong;returns\nParcels;delivery\nCharges;billing"),
        ("l.csv", 'returns,"Damaged, or wrong"\ndelivery,Parcels\nbilling,Charges'),
        ("l.csv", 'Queue,What it handles\nreturns,"Damaged, or wrong"\ndelivery,Parcels\nbilling,Charges'),
        ("l.txt", "# Our teams\nreturns: Damaged, or wrong\n\ndelivery: Parcels\nbilling\tCharges\n"),
        ("l.toml", '[labels]\nreturns = "Damaged, or wrong"\ndelivery = "Parcels"\nbilling = "Charges"'),
        ("l.jsonl", "\n".join(f'{{"key": "{key}", "description": "{text}"}}' for key, text in DESCRIBED.items())),
    ],
)
def test_the_label_file_gives_descriptions_and_the_production_order(name, text):
    Path(name).write_text(text)
    tasks = load_tasks(write_csv("t.csv", TICKETS), labels=name, **ASK)
    assert list(shown(tasks[0]).items()) == list(DESCRIBED.items())
    assert list(map(label, tasks)) == [["billing"], ["delivery"], []]


def test_a_first_label_that_may_be_a_header_is_pointed_out():
    def notes(text):
        Path("l.csv").write_text(text)
        return load_tasks(write_csv("t.csv", TICKETS), labels="l.csv", **ASK)[0].notes

    assert notes('"x"\n"billing"\n"delivery"\n')[0].startswith("l.csv: its first label, 'x', is no row's label")
    assert notes("billing\ndelivery\nlegal\n") == ()


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_rows_swallowed_by_stray_quotes_are_pointed_out(delimiter):
    lines = ["text|team", "Charged twice|billing", '"Late again|delivery', "Refund|billing", 'It is 27"|delivery']
    Path("t.csv").write_text("\n".join([*lines, "Lost|delivery"]).replace("|", delimiter))
    assert load_tasks("t.csv", **ASK)[0].notes[0].startswith("t.csv, row 3: a quoted cell spans lines")
    letter = ["Dear team,\nI paid, twice\nThanks", "billing"]
    assert load_tasks(write_csv("t.csv", [*TICKETS, letter], delimiter=delimiter), **ASK)[0].notes == ()


def test_texts_with_no_label_column_need_only_the_list():
    Path("t.csv").write_text('message\n"Hello, you"\nGoodbye\n')
    assert [(task.state, label(task)) for task in load_tasks("t.csv", labels=["b", "a"], **ASK)] == [
        ("Hello, you", []),
        ("Goodbye", []),
    ]


def test_numbered_labels_count_if_they_are_described():
    rows = [{"text": f"m{n}", "label": float(n)} for n in range(3)]
    tasks = load_tasks(rows, labels={"0": "Charges", "1": "Parcels", "2": "Repairs"}, options=2, **ASK)
    assert [list(shown(task)) for task in tasks] == [["0", "1"]] * 3
    assert [shown(task)[label(task)[0]] for task in tasks] == ["Charges", "Parcels", "Repairs"]


def test_numbered_labels_can_be_declared_fixed_ids():
    described = {"0": "Charges", "1": "Parcels", "2": "Repairs"}
    rows = [{"text": str(n), "label": n} for n in range(3)]
    assert "`key_style` column" in load_tasks(rows, labels=described, **ASK)[0].notes[0]
    tasks = load_tasks([{**row, "key_style": "meaningful"} for row in rows], labels=described, **ASK)
    assert tasks[0].notes == ()
    assert audit_one(tasks, lambda state, question, options: state)["order_stability"]["value"] == 1


@pytest.mark.parametrize("options", [None, 4])
def test_what_label_frequencies_alone_can_earn_is_stated(options):
    def blind(state, question, options):
        return "l0" if "l0" in options else "none of these" if "none of these" in options else min(options)

    def audited(label_of):
        rows = [{"text": f"m{n}", "label": f"l{label_of(n)}"} for n in range(400)]
        model = audit_one(rows, blind, options=options, recipe="quick", **ASK)
        return model["null_discrimination"]["value"], re.findall(r"about N = ([\d.]+)", " ".join(model["warnings"]))

    earned, (stated,) = audited(lambda n: 0 if n % 5 < 3 else n % 9)
    assert float(stated) == pytest.approx(earned, abs=0.1)
    assert audited(lambda n: n % 9)[1] == []


SKEWED = [
    {"text": f"{name} {number}", "label": name}
    for name, count in {"a": 300, "b": 300, "c": 100, "d": 100, "e": 10}.items()
    for number in range(count)
]


def test_wrong_labels_are_drawn_by_frequency_and_shown_in_random_order():
    tasks = load_tasks(SKEWED, options=2, **ASK)
    assert all(label(task) == [task.state[0]] and len(shown(task)) == 2 for task in tasks)
    beside_a = Counter(key for task in tasks[:300] for key in shown(task) if key != "a")
    assert [beside_a[key] for key in "bcde"] == pytest.approx([176, 59, 59, 6], abs=22)
    assert 350 < sum(task.questions[0].correct == (0,) for task in tasks) < 460


def test_the_draw_follows_the_seed_and_not_the_row_order():
    first = load_tasks(SKEWED, options=3, **ASK)
    assert load_tasks(SKEWED[::-1], options=3, **ASK) == first[::-1]
    assert load_tasks(SKEWED, options=3, seed=1, **ASK) != first


def test_the_null_option_is_in_every_draw():
    model = audit_one(SKEWED[::10], "baseline:first", labels=[*"abcde", "other"], options=3, null_option="other", **ASK)
    assert model["null_discrimination"]["n"] == 81


def test_a_label_that_may_mean_no_label_is_pointed_out():
    assert "'NA' was read as a label" in load_tasks(write_csv("t.csv", [*TICKETS, ["More", "NA"]]), **ASK)[0].notes[0]


def test_columns_can_be_named():
    rows = [["id", "subject", "body", "message", "handled_by"], ["7", "s", "b", "m", "x"], ["8", "s", "c", "n", "y"]]
    write_csv("t.csv", rows)
    with pytest.raises(UsageError, match=r"which column holds the text, among 'body', 'message'.*--field state="):
        load_tasks("t.csv", **ASK)
    with pytest.raises(UsageError, match=r"which column holds the label.*--field answer="):
        load_tasks("t.csv", fields={"state": "body"}, **ASK)
    task, _ = load_tasks("t.csv", fields={"state": "body", "answer": "handled_by"}, **ASK)
    assert (task.id, task.state, label(task)) == ("7", "b", ["x"])
    assert "sees the column 'body', not 'subject', 'message'" in task.notes[0]


@pytest.mark.parametrize(
    ("extra_row", "settings", "complaint"),
    [
        (["More", "Billing"], {}, "row 5: the label 'Billing' is 'billing' in row 2"),
        (["More", "delivery."], {}, "row 5: the label 'delivery.' is 'delivery' in row 3"),
        (["More", "legal"], {"labels": DESCRIBED}, "row 5: the label 'legal' matches no option"),
        (["", "billing"], {}, "row 5: has no text"),
        (["Hello", " you", ""], {}, "row 5: has 3 cells"),
        ([], {"options": 3}, "--options is 3, and there are 2 labels"),
        ([], {"labels": ["billing", "billing"]}, "row 2: the label 'billing' is empty or listed twice"),
    ],
)
def test_faults_are_named(extra_row, settings, complaint):
    with pytest.raises(UsageError, match=complaint):
        load_tasks(write_csv("t.csv", [*TICKETS, extra_row]), **ASK, **settings)
