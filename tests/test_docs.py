"""The docs' examples run, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

import reliprobe
from reliprobe.cli import main
from tests.helpers import ROOT, make_rows, oracle

PAGES = {page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


@pytest.mark.parametrize(
    "code", [code for code in blocks("python") if "reliprobe.audit" in code], ids=lambda code: "example"
)
def test_a_python_example_completes_an_audit(code):
    exec(code, {})
    (folder,) = Path("reliprobe-runs").iterdir()
    assert reliprobe.score(folder).complete


def test_the_example_row_and_recipe():
    Path("task.jsonl").write_text(*blocks("json"))
    Path("recipe.toml").write_text(*blocks("toml"))
    assert len(reliprobe.perturb("task.jsonl", recipe="recipe.toml")) == 4


def test_every_flag_named_exists():
    real = {flag for command in main.commands.values() for option in command.params for flag in option.opts}
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", "".join(PAGES.values()))) <= real | {"--help"}


def test_every_key_of_the_result_is_described():
    result = reliprobe.audit(make_rows(2), oracle, progress=False).to_dict()
    keys = {*result, *result["tasks"], *result["models"][0]}
    assert {key for key in keys if f"`{key}`" not in PAGES[ROOT / "docs/runs.md"]} == set()


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), (page, path)
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)], (page, anchor)
