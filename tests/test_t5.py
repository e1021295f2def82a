"""The T5 runtime on a tiny random model, which needs no download. test_oracles.py checks its numbers."""

import json
import string
from pathlib import Path

import numpy
import pytest
from safetensors.numpy import save_file

from reliprobe import UsageError
from tests.helpers import audit_one, make_rows, values

WIDTH = 8


def write_tiny_t5(folder, seed=0):
    folder = Path(folder)
    folder.mkdir(exist_ok=True)
    words = [
        "<pad>",
        "</s>",
        "<unk>",
        "yes",
        "no",
        *string.ascii_uppercase[:6],
        "right",
        "wrong",
        *map(str, range(200)),
    ]
    tokenizer = {
        "version": "1.0",
        # A model that obeyed this would answer without seeing the options.
        "truncation": {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0},
        "added_tokens": [],
        "pre_tokenizer": {"type": "Split", "pattern": {"Regex": "\\W+"}, "behavior": "Removed", "invert": False},
        "model": {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(words)}, "unk_token": "<unk>"},
    }
    config = {"model_type": "t5", "num_heads": 2, "num_layers": 1, "feed_forward_proj": "relu"}
    shapes = {"shared": (len(words), WIDTH), "encoder.block.0.layer.0.SelfAttention.relative_attention_bias": (32, 2)}
    for stack, layers in (("encoder", ["SelfAttention"]), ("decoder", ["SelfAttention", "EncDecAttention"])):
        shapes[f"{stack}.final_layer_norm"] = (WIDTH,)
        for number, kind in enumerate([*layers, "DenseReluDense"]):
            layer = f"{stack}.block.0.layer.{number}"
            shapes[f"{layer}.layer_norm"] = (WIDTH,)
            shapes |= {f"{layer}.{kind}.{p}": (WIDTH, WIDTH) for p in ("qkvo" if kind in layers else ("wi", "wo"))}
    random = numpy.random.default_rng(seed)
    weights = {f"{name}.weight": random.normal(size=shape).astype("float32") for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return f"t5:{folder}"


def test_a_folder_is_a_model_and_its_label_mass_is_recorded():
    model = audit_one(make_rows(10), write_tiny_t5("tiny"))
    assert model["calls"]["ok"] == 90
    assert model["repeat_stability"]["value"] == 1
    assert None not in values(model)
    assert 0 < model["label_mass"]["questions"]["mean"] < 0.5
    assert any("offered labels" in warning for warning in model["warnings"])


def test_long_input_is_unsupported_and_never_cut():
    rows = make_rows(2)
    rows[0]["state"] = "right " * 2100
    model = audit_one(rows, write_tiny_t5("tiny"))
    assert (model["calls"]["unsupported"], model["calls"]["ok"]) == (9, 9)
    assert any("longer than 2048 tokens" in warning for warning in model["warnings"])


def test_a_letter_that_the_tokenizer_lacks_limits_the_options():
    model = audit_one(make_rows(1, size=8), write_tiny_t5("tiny"))
    assert model["order_stability"]["value"] is None
    assert any("at most 6 options" in warning for warning in model["warnings"])


def test_new_weights_in_the_same_folder_are_asked_afresh():
    before, after = (audit_one(make_rows(2), write_tiny_t5("tiny", seed), out="run", resume=True) for seed in (0, 1))
    assert before["label_mass"] != after["label_mass"]


@pytest.mark.parametrize(
    ("file", "content", "complaint"),
    [
        ("tokenizer.json", None, "has no tokenizer.json"),
        ("model.safetensors", "cut off", "is not a T5 model"),
        ("config.json", '{"model_type": "gpt2"}', "is not a T5 model"),
    ],
)
def test_a_faulty_folder_is_refused(file, content, complaint):
    name = write_tiny_t5("tiny")
    if content is None:
        Path("tiny", file).unlink()
    else:
        Path("tiny", file).write_text(content)
    with pytest.raises(UsageError, match=f"tiny: {complaint}"):
        audit_one(make_rows(1), name)
