"""Flan-T5, read at the first token of its answer."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from reliprobe.core.answer import Answer, Reply
from reliprobe.core.errors import UsageError
from reliprobe.core.keys import letters
from reliprobe.core.model import Capabilities, Model
from reliprobe.core.request import Request
from reliprobe.core.task import YES_NO
from reliprobe.core.text import as_text, shorten
from reliprobe.models.hub import model_files
from reliprobe.models.settings import LoadedModel, ModelSettings
from reliprobe.models.t5_network import Array, T5Network

# Raise this when `prompt` changes, so that resumed runs do not mix the two.
_PROMPT_VERSION = "1"
# T5's positions are relative, so its window is set by memory. Its authors trained on up to this many.
MAX_TOKENS = 2048
_TOKENS_PER_PASS = 1024
_CONTROL_TOKEN = re.compile(r"<(?=(?:/s|pad|unk|extra_id_\d+)>)")


def load(name: str, settings: ModelSettings) -> LoadedModel:
    files = model_files(name, ("config.json", "tokenizer.json", "model.safetensors"), progress=settings.progress)
    try:
        model = T5(files.folder)
    except Exception as error:  # Three file formats, whose readers raise bare Exceptions among others.
        raise UsageError(
            f"{files.folder}: is not a T5 model with fp32 or fp16 weights ({shorten(str(error), 120)}). "
            "Name one such as google/flan-t5-base, or delete the folder if its download was damaged."
        ) from error
    return LoadedModel(f"t5:{name}", model, {"revision": files.revision, "prompt": _PROMPT_VERSION})


def prompt(request: Request) -> str:
    (question,) = request.questions
    lines = [as_text(request.state)] if request.state else []
    if question.type != "yes_no":
        lines += [f"Question: {question.text}", question.lettered_options(), "Answer:"]
    elif question.options == YES_NO:
        lines += [f"Question: {question.text} Answer yes or no."]
    else:
        no, yes = question.options
        lines += [f"Question: {question.text}", f"Yes means: {yes}", f"No means: {no}", "Answer yes or no."]
    # In a task's text, "</s>" is text and not the end of the input.
    return _CONTROL_TOKEN.sub("< ", "\n".join(lines))


class T5(Model):
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._network = T5Network(config, _read_weights(folder / "model.safetensors"))
        self._tokenizer = _read_tokenizer(folder / "tokenizer.json")
        self._yes_no = [self._single_tokens(word, word.title()) for word in YES_NO]
        self._letters: list[list[int]] = []
        for label in letters(26):
            if not (tokens := self._single_tokens(label)):
                break  # Flan-T5 spells X with two tokens, so it cannot be read in one step.
            self._letters.append(tokens)
        if len(self._letters) < 2 or not all(self._yes_no):
            raise ValueError("its tokenizer has no single tokens for A, B, yes and no")
        self.capabilities = Capabilities(max_options=len(self._letters))
        # Finds missing weights now, and not in every call.
        self._network.first_token_logits([self._letters[0]])

    def answer(self, requests: Sequence[Request]) -> Iterator[Reply]:
        waiting: list[tuple[Request, list[int]]] = []
        for request in requests:
            tokens = list(self._tokenizer.encode(prompt(request)).ids)
            if len(tokens) + sum(len(other) for _, other in waiting) > _TOKENS_PER_PASS:
                yield from self._answer_together(waiting)
                waiting = []
            if len(tokens) > MAX_TOKENS:
                yield Reply([Answer(status="unsupported", detail=f"the prompt is longer than {MAX_TOKENS} tokens")])
            else:
                waiting.append((request, tokens))
        yield from self._answer_together(waiting)

    def _answer_together(self, batch: Sequence[tuple[Request, list[int]]]) -> Iterator[Reply]:
        if not batch:
            return
        started = time.perf_counter()
        logits = self._network.first_token_logits([tokens for _, tokens in batch])
        latency = (time.perf_counter() - started) / len(batch)
        for (request, tokens), row in zip(batch, logits, strict=True):
            (question,) = request.questions
            labels = self._yes_no if question.type == "yes_no" else self._letters[: len(question.options)]
            shares = np.exp(row.astype(np.float64) - row.max())
            on_labels = np.array([shares[spellings].sum() for spellings in labels])
            answer = Answer((on_labels / on_labels.sum()).tolist(), label_mass=float(on_labels.sum() / shares.sum()))
            yield Reply([answer], usage={"input_tokens": len(tokens)}, latency=latency)

    def _single_tokens(self, *spellings: str) -> list[int]:
        encoded = (self._tokenizer.encode(spelling, add_special_tokens=False).ids for spelling in spellings)
        return sorted({ids[0] for ids in encoded if len(ids) == 1} - {self._tokenizer.token_to_id("<unk>")})


def _read_tokenizer(path: Path) -> Any:
    definition = json.loads(path.read_text(encoding="utf-8"))
    # A saved tokenizer may be set to cut long input in silence.
    tokenizer: Any = Tokenizer.from_str(json.dumps({**definition, "truncation": None, "padding": None}))
    # tokenizers 1.0 encodes only once compiled; transformers still holds it at 0.23, which has no such step.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _read_weights(path: Path) -> dict[str, Array]:
    open_weights: Any = safe_open
    with open_weights(path, framework="np") as file:
        names = [name for name in file.keys() if "embed_tokens" not in name]  # noqa: SIM118
    weights = {}
    for name in names:
        # Mapped afresh for each tensor, or the file and its copy would both be resident.
        with open_weights(path, framework="np") as file:
            weights[name] = file.get_tensor(name).astype(np.float32, copy=False)
    return weights
