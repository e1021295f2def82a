"""The wheel, installed away from the checkout."""

import json
import shutil
import subprocess
import venv
from pathlib import Path

import pytest

from tests.helpers import ROOT


@pytest.mark.slow
def test_a_plain_install_has_its_data_and_no_torch():
    shutil.copytree(ROOT, "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "reliprobe-runs"))
    venv.create("env", with_pip=True)
    subprocess.run(["env/bin/pip", "install", "--quiet", "./source"], check=True)
    shutil.rmtree("source")

    (packages,) = Path("env/lib").glob("*/site-packages")
    assert (packages / "reliprobe/py.typed").exists()
    assert not {"torch", "tests", "tiers", "perturbations"} & {path.name for path in packages.iterdir()}
    printed = subprocess.check_output(["env/bin/reliprobe", "audit", "--recipe", "quick", "--limit", "9", "--json"])
    assert json.loads(printed)["models"][0]["calls"]["ok"] == 45
