"""Task rows and MMLU's layout, as people really save them."""

import json
from pathlib import Path

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reliprobe
from reliprobe import UsageError, load_tasks
from tests.helpers import audit_one, make_rows, oracle, write_csv, write_jsonl

ROWS = [
    {"id": "1", "state": "Café; crème, “brûlée”", "question": "Legs?", "options": ["None", "NA", "2"], "answer": "NA"},
    {"id": "2", "state": "two\nlines", "question": "Which?", "options": ["oak", "elm"], "answer": "B"},
    {"id": "3", "state": {"b": 1, "a": [2]}, "question": "=1+1", "options": ["x", "y"], "answer": None},
]
HEADER = list(ROWS[0])
CELLS = [[json.dumps(v) if isinstance(v, list | dict) else v for v in row.values()] for row in ROWS]


def labels(source, **settings):
    return [question.correct for task in load_tasks(source, **settings) for question in task.questions]


def test_rows_are_read():
    first, second, third = load_tasks(write_jsonl("tasks.jsonl", ROWS))
    assert [option.text for option in first.questions[0].options] == ["None", "NA", "2"]
    assert (second.state, third.state) == ("two\nlines", {"b": 1, "a": [2]})
    assert labels("tasks.jsonl") == [(1,), (1,), ()]


@pytest.mark.parametrize(
    ("table", "saved_as"),
    [
        ([HEADER, *CELLS], {}),
        ([HEADER, *CELLS], {"delimiter": ";"}),
        ([HEADER, *CELLS], {"delimiter": "\t", "encoding": "utf-16"}),
        ([HEADER, *CELLS], {"encoding": "utf-16-le"}),
        ([HEADER, *CELLS], {"encoding": "utf-8-sig"}),
        ([HEADER, *CELLS], {"encoding": "cp1252"}),
        ([["sep=;"], HEADER, *CELLS], {"delimiter": ";"}),
        ([["Audit cases", "", "", "", ""], ["Exported", "today"], [], HEADER, *CELLS], {}),
        ([HEADER, [], CELLS[0], [""] * 5, *CELLS[1:], []], {}),
        ([[f" {name.upper()} " for name in HEADER], *CELLS], {}),
        ([HEADER, CELLS[0], HEADER, *CELLS[1:]], {}),
        ([HEADER, *([*cells, ""] for cells in CELLS)], {}),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(table, saved_as):
    assert load_tasks(write_csv("tasks.csv", table, **saved_as)) == load_tasks(ROWS)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ROWS, indent=2),
        "```json\n" + "\n".join(map(json.dumps, ROWS)) + "\n```\n",
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        "\ufeff" + "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS),
    ],
)
def test_jsonl_reads_the_same_however_it_was_saved(text):
    Path("tasks.jsonl").write_bytes(text.encode())
    assert load_tasks("tasks.jsonl") == load_tasks(ROWS)


def test_a_dataframe_and_the_csv_that_pandas_writes():
    frame = pandas.DataFrame(ROWS).assign(id=[1.0, 2.0, 3.0])
    assert load_tasks(frame) == load_tasks(ROWS)
    pandas.DataFrame(ROWS).to_csv("tasks.csv", index=False)
    assert load_tasks("tasks.csv") == load_tasks(ROWS)


def test_a_guessed_encoding_is_named_and_a_damaged_one_is_refused():
    russian = [["question", "options"], ["Какой город является столицей этой страны?", '["Москва", "Париж"]']]
    (task,) = load_tasks(write_csv("old.csv", russian, encoding="cp1251"))
    assert task.questions[0].options[0].text == "Москва"
    assert "read as cp1251" in task.notes[0]
    Path("bad.csv").write_bytes(Path(write_csv("good.csv", russian)).read_bytes() + b"caf\xe9,x\n")
    with pytest.raises(UsageError, match=r"bad\.csv, line 3: is not valid utf-8"):
        load_tasks("bad.csv")


@pytest.mark.parametrize(
    ("row", "correct"),
    [
        ({"answer": "elm"}, (1,)),
        ({"answer": " Elm "}, (1,)),
        ({"answer": "(b)"}, (1,)),
        ({"answer": "t2", "keys": ["t1", "t2", "t3"]}, (1,)),
        ({"answer": 2, "keys": [1, 2, 3]}, (1,)),
        ({"answer": ["oak", "ash"]}, (0, 2)),
        ({"correct_indices": "2.0"}, (2,)),
        ({"options": [10, 20.5, 30], "answer": "30.0"}, (2,)),
        ({"options": ["Bb", "BB", "cc"], "answer": "BB"}, (1,)),
        ({"options": {"x": "oak", "y": "elm"}, "answer": "y"}, (1,)),
        ({"options": ["oak", "elm", None], "answer": "elm"}, (1,)),
        ({"type": "Yes/No", "options": None, "answer": False}, (0,)),
        ({"type": "yes_no", "options": ["Yes", "No"], "correct_indices": [0]}, (1,)),
        ({"type": "yes_no", "options": ["Yes", "No"], "answer": True}, (1,)),
        ({"type": "yes_no", "options": {"true": "Damaged", "false": "Intact"}, "answer": "yes"}, (1,)),
        ({"type": "yes_no", "options": ["Intact", "Damaged"], "answer": "yes"}, (1,)),
        ({"type": "yes_no", "options": ["Yes, it is spam", "No, it is not"], "correct_indices": [0]}, (1,)),
        ({"type": "yes_no", "options": ["Yes.", "No."], "answer": "Yes."}, (1,)),
        ({"type": "yes_no", "options": ["Ja", "Nein"], "answer": "A"}, (1,)),
        ({"type": "yes_no", "options": ["Damaged", "No damage"], "answer": "No damage"}, (1,)),
        ({"type": "yes_no", "options": ["Agree", "Disagree"], "keys": ["yes", "no"], "answer": "Agree"}, (1,)),
    ],
)
def test_an_answer_may_be_a_text_a_key_or_a_letter(row, correct):
    assert labels([{"question": "Which?", "options": ["oak", "elm", "ash"], **row}]) == [correct]


@pytest.mark.parametrize("options", [["Agree", "Disagree"], ["Spam", "Not spam"], ["Pass", "Fail"]])
def test_a_yes_no_question_that_may_be_backwards_is_pointed_out(options):
    def notes(**fields):
        return load_tasks([{"question": "Q", "type": "yes_no", **fields}])[0].notes

    assert f"row 1: {options[0]!r} was read as no" in notes(options=options)[0]
    assert notes(options=options[::-1]) == notes(options=options, keys=["no", "yes"]) == ()


def test_the_other_rows_settle_an_answer_that_fits_two_ways():
    twofold = {"question": "Grade?", "options": ["B", "A"], "answer": "A"}
    other = {"question": "Tree?", "options": ["oak", "elm"]}
    assert labels([twofold, {**other, "answer": "B"}]) == [(0,), (1,)]
    assert labels([twofold, {**other, "answer": "elm"}]) == [(1,), (1,)]
    with pytest.raises(UsageError, match=r"row 1: the answer 'A' means .* do not settle"):
        load_tasks([twofold])


def test_a_lone_letter_among_text_answers_is_pointed_out():
    def notes(*answers):
        rows = [{"question": f"Q{n}", "options": ["Java", "Go", "Rust"], "answer": a} for n, a in enumerate(answers)]
        return load_tasks(rows)[0].notes

    assert "row 3: the answer 'C' is no option's text" in notes("Java", "Go", "C")[0]
    assert notes("A", "B", "C") == ()


def test_keys_that_may_only_count_are_pointed_out():
    def notes(**fields):
        return load_tasks([{"question": "Q", "options": ["x", "y"], **fields}])[0].notes

    assert "Set `key_style`" in notes(keys=["pick_1", "pick_2"])[0]
    assert notes(keys=["pick_1", "pick_2"], key_style="meaningful") == notes(keys=["billing", "bills"]) == ()


def test_twins_are_merged_with_a_note():
    (task,) = load_tasks([{"question": "Q", "options": ["4", "5", " 4", "6"], "answer": "C"}])
    assert [(option.key, option.text) for option in task.questions[0].options] == [("A", "4"), ("B", "5"), ("C", "6")]
    assert task.questions[0].correct == (0,)
    assert any("Merged identical options in 1 question" in warning for warning in audit_one([task], oracle)["warnings"])


def test_options_that_only_look_alike_are_twins_too():
    options = ["caf\u00e9 noir", "tea", "cafe\u0301 noir", "caf\u00e9\u00a0noir"]
    (task,) = load_tasks([{"question": "Q", "options": options, "answer": "D"}])
    assert (len(task.questions[0].options), task.questions[0].correct) == (2, (0,))


def test_rows_that_share_an_id_are_one_task():
    rows = [
        {"id": "t", "question_id": "desk", "state": "Cracked.", "question": "Desk?", "options": ["x", "y"]},
        {"id": "t", "question_id": "upset", "question": "Upset?", "type": "yes_no"},
    ]
    (task,) = load_tasks(rows)
    assert (task.state, [question.id for question in task.questions]) == ("Cracked.", ["desk", "upset"])
    with pytest.raises(UsageError, match=r"row 2: shares the id 't' with row 1, but has another `state`"):
        load_tasks([rows[0], {**rows[1], "state": "Late."}])


def test_ids_need_differ_only_within_a_dataset():
    write_jsonl("a.jsonl", make_rows(2))
    write_jsonl("b.jsonl", make_rows(2, size=3))
    tasks = load_tasks(["a.jsonl", "b.jsonl", "./a.jsonl"])
    assert [(task.dataset, task.id) for task in tasks] == [("a", "t0"), ("a", "t1"), ("b", "t0"), ("b", "t1")]


def test_no_model_sees_an_unknown_column_and_a_likely_one_is_pointed_out():
    rows = [{"question": "Q", "options": ["x", "y"], "passage": "the text", "rationale": "because"}]
    seen = set()

    def model(state, question, options):
        seen.add(repr((state, question, options)))
        return 0

    assert any("--field state=passage" in warning for warning in audit_one(rows, model)["warnings"])
    assert not any("the text" in each or "because" in each for each in seen)
    (task,) = load_tasks(rows, fields={"state": "Passage"})
    assert (task.state, task.questions[0].meta) == ("the text", {"rationale": "because"})


MMLU = [["Legs on a snake?", "None", "Two", "NA", "4", "A"], ["A, B or C?", "B", "A", "C", "question", "B"]]


def test_mmlu_as_a_file_or_a_folder():
    Path("test").mkdir()
    write_csv("test/zoology_test.csv", MMLU)
    write_csv("test/formal_logic_test.csv", [["My title"], ["True?", "p", "q", "r", "s", "d"]], delimiter=";")
    Path("test/.hidden.csv").write_text("junk")
    assert labels("test/zoology_test.csv") == [(0,), (1,)]
    assert [(task.domain, task.questions[0].correct) for task in load_tasks("test")] == [
        ("formal_logic", (3,)),
        ("zoology", (0,)),
        ("zoology", (1,)),
    ]


GOOD = json.dumps({"question": "Q", "options": ["x", "y"]})


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("t.csv", "question,options\n", "has a header and no tasks"),
        ("t.csv", "text,team\nhello,billing\n", "has no `question` column.*--question"),
        ("t.csv", "question,A,B,answer\nQ,x,y,A\n", "has no `options` column"),
        ("t.csv", "question,options,options\nQ,a,b\n", "row 1: two columns are named"),
        ("t.csv", 'question,options\nQ,"[""x"", ""y""]"\nQ,"[unclosed\nQ,z\n', "row 3: a quoted cell does not end"),
        ("t.csv", 'question,options\nQ,"[1, 2]"\nQ, or not,"[1, 2]"\n', "row 3: has 3 cells, but the header has 2"),
        ("t.csv", "question,options\nQ,['x' 'y']\n", "row 2: `options` is .* Make it a JSON list"),
        ("t.csv", "question,options\nQ,[__import__('os').getcwd()]\n", "row 2: `options` is"),
        ("t.csv", "Q,w,x,y,z,A\nQ2,w,x,y,z,E\nQ3,w,x,y,z,B\n", "row 2: the answer 'E' matches no option"),
        ("t.csv", "Q,w,x,y,z,A\nQ, then,w,x,y,z,B\nQ3,w,x,y,z,B\n", "row 2: has 7 cells where the other rows have 6"),
        ("t.csv", "PK\x03\x04", "is an Excel workbook"),
        ("t.jsonl", f"{GOOD}\n\n{GOOD[:-3]}\n", "row 3: is not valid JSON"),
        ("t.jsonl", f"{GOOD}\n7\n", "row 2: is not an object"),
        ("t.jsonl", GOOD[:-1] + ', "question": "R"}', "row 1: has the key 'question' twice"),
        ("t.jsonl", GOOD[:-1] + ', "state": "\\ud83d"}', "row 1: .*half of a Unicode character"),
        pytest.param("t.jsonl", GOOD[:-1] + ', "state": ' + "[" * 99_999 + "}", "row 1: is nested more", id="deep"),
        pytest.param("t.jsonl", GOOD[:-1] + ', "state": "' + "x" * 5_000_000 + '"}', "row 1: is longer", id="long"),
    ],
)
def test_a_faulty_file_is_named_with_its_row(name, text, complaint):
    Path(name).write_text(text)
    with pytest.raises(UsageError, match=f"^{name}.*{complaint}"):
        load_tasks(name)


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ({"question": ""}, "has no `question`"),
        ({"options": ["x"]}, "the number of options is 1"),
        ({"options": list(map(str, range(1001)))}, "the number of options is 1,001"),
        ({"options": ["x", "", "y"]}, "option 2 is empty"),
        ({"options": ["x", "x"]}, "repeat each other"),
        ({"keys": ["k"]}, "has 1 keys for 2 options"),
        ({"keys": ["k", "k"]}, "a key of its own"),
        ({"answer": 1}, "matches no option.*`correct_indices`"),
        ({"correct_indices": [-1]}, "holds -1, which matches no option"),
        ({"correct_indices": [True]}, "Give positions from 0"),
        ({"correct_indices": [0], "answer": "y"}, "disagree"),
        ({"type": "yes_no", "options": ["yes", "no"], "answer": 1}, "matches no option"),
        ({"type": "box"}, "Make it choice, yes_no or score"),
        ({"images": ["a.png"]}, "only text tasks"),
        ({"reorder": "perhaps"}, "true or false"),
        ({"label_set": "tags"}, "only yes/no rows"),
    ],
)
def test_a_faulty_row_is_refused_or_skipped_and_counted(row, complaint):
    rows = [*make_rows(1), {"question": "Q", "options": ["x", "y"], **row}]
    with pytest.raises(UsageError, match=f"row 2: .*{complaint}"):
        load_tasks(rows)
    (kept,) = load_tasks(rows, skip_invalid=True)
    assert kept.notes[0].startswith("Skipped 1 faulty record. the data, row 2")


@pytest.mark.parametrize(
    "shifted",
    [
        [{"options": ["x", "y"], "correct_indices": [1]}, {"options": ["v", "w"], "correct_indices": [2]}],
        [{"options": ["1", "0"], "answer": 1}, {"options": ["7", "9"], "answer": 0}],
    ],
)
def test_labels_in_another_convention_cannot_be_skipped_past(shifted):
    with pytest.raises(UsageError, match=r"row 2: .* from 0"):
        load_tasks([{"question": "Q", **row} for row in shifted], skip_invalid=True)


@given(st.data(), st.sampled_from(["csv", "jsonl"]))
def test_a_damaged_file_gives_tasks_or_a_clear_error(data, suffix):
    name = write_csv("t.csv", [HEADER, *CELLS]) if suffix == "csv" else write_jsonl("t.jsonl", ROWS)
    content = bytearray(Path(name).read_bytes())
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content)))
        content[start : start + data.draw(st.integers(0, 9))] = data.draw(st.binary(max_size=3) | st.just(b'",\n['))
    Path(name).write_bytes(content)
    try:
        assert reliprobe.perturb(name)
    except UsageError as error:
        assert str(error).startswith(name)
