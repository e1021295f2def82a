"""T5's encoder and one decoder step in NumPy, in fp32 (Raffel et al. 2020, arXiv:1910.10683).

Quantising would be faster, but it flips answers, and so would manufacture the instability being audited.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float32]


class T5Network:
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Array]) -> None:
        self._weights = weights
        self._heads: int = config["num_heads"]
        self._encoder_layers: int = config["num_layers"]
        self._decoder_layers: int = config.get("num_decoder_layers") or config["num_layers"]
        self._epsilon: float = config.get("layer_norm_epsilon", 1e-6)
        self._buckets: int = config.get("relative_attention_num_buckets", 32)
        self._max_distance: int = config.get("relative_attention_max_distance", 128)
        self._start_token: int = config.get("decoder_start_token_id", 0)
        activation = config.get("feed_forward_proj", "relu")
        if config.get("model_type") != "t5" or activation not in ("gated-gelu", "relu"):
            raise ValueError(f"its type is {config.get('model_type')} with {activation}")
        self._is_gated = activation == "gated-gelu"
        self._scales_output: bool = config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True))

    def first_token_logits(self, prompts: Sequence[Sequence[int]]) -> Array:
        """The prompts go through each dense layer as one matrix, end to end, so nothing is padded."""
        spans = [slice(*ends) for ends in pairwise([0, *accumulate(map(len, prompts))])]
        encoded = self._encode(np.concatenate(prompts), spans)

        x = self._weights["shared.weight"][[self._start_token] * len(prompts)]
        for layer in range(self._decoder_layers):
            block = f"decoder.block.{layer}.layer"
            # A lone token attends only to itself.
            values = self._dense(self._norm(x, f"{block}.0.layer_norm"), f"{block}.0.SelfAttention.v")
            x += self._dense(values, f"{block}.0.SelfAttention.o")
            x += self._cross_attention(x, encoded, spans, f"{block}.1")
            x += self._feed_forward(x, f"{block}.2")
        x = self._norm(x, "decoder.final_layer_norm")
        if self._scales_output:
            x *= x.shape[1] ** -0.5
        return self._dense(x, "lm_head" if "lm_head.weight" in self._weights else "shared")

    def _encode(self, tokens: NDArray[np.int64], spans: Sequence[slice]) -> Array:
        x = self._weights["shared.weight"][tokens]
        bias = self._position_bias(max(span.stop - span.start for span in spans))
        for layer in range(self._encoder_layers):
            block = f"encoder.block.{layer}.layer"
            x += self._self_attention(x, spans, bias, f"{block}.0")
            x += self._feed_forward(x, f"{block}.1")
        return self._norm(x, "encoder.final_layer_norm")

    def _position_bias(self, length: int) -> Array:
        """A view of shape (heads, query, key) on one row of biases by distance."""
        offset = np.arange(1 - length, length)
        distance, half = np.abs(offset), self._buckets // 2
        exact = half // 2
        growth = np.log2(np.maximum(distance, exact) / exact) / np.log2(self._max_distance / exact)
        far = np.minimum(exact + (growth * (half - exact)).astype(int), half - 1)
        bucket = np.where(distance < exact, distance, far) + half * (offset > 0)
        table = self._weights["encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        return sliding_window_view(np.ascontiguousarray(table[bucket].T), length, axis=1)[:, ::-1]

    def _self_attention(self, x: Array, spans: Sequence[slice], bias: Array, layer: str) -> Array:
        normed = self._norm(x, f"{layer}.layer_norm")
        queries, keys, values = (self._by_head(self._dense(normed, f"{layer}.SelfAttention.{p}")) for p in "qkv")
        for span in spans:
            length = span.stop - span.start
            scores = queries[:, span] @ keys[:, span].swapaxes(1, 2)
            scores += bias[:, :length, :length]
            queries[:, span] = softmax(scores) @ values[:, span]
        return self._dense(queries.swapaxes(0, 1).reshape(len(x), -1), f"{layer}.SelfAttention.o")

    def _cross_attention(self, x: Array, encoded: Array, spans: Sequence[slice], layer: str) -> Array:
        """With one query a prompt, it is cheaper to project the query than every encoded token."""
        name = f"{layer}.EncDecAttention"
        to_keys, to_values = (self._weights[f"{name}.{p}.weight"].reshape(self._heads, -1, x.shape[1]) for p in "kv")
        probes = self._by_head(self._dense(self._norm(x, f"{layer}.layer_norm"), f"{name}.q")) @ to_keys
        for row, span in enumerate(spans):
            probes[:, row] = softmax(probes[:, row] @ encoded[span].T) @ encoded[span]
        mixed = probes @ to_values.swapaxes(1, 2)
        return self._dense(mixed.swapaxes(0, 1).reshape(len(x), -1), f"{name}.o")

    def _feed_forward(self, x: Array, layer: str) -> Array:
        normed, name = self._norm(x, f"{layer}.layer_norm"), f"{layer}.DenseReluDense"
        if self._is_gated:
            hidden = _gelu(self._dense(normed, f"{name}.wi_0"))
            hidden *= self._dense(normed, f"{name}.wi_1")
        else:
            hidden = np.maximum(self._dense(normed, f"{name}.wi"), 0)
        return self._dense(hidden, f"{name}.wo")

    def _by_head(self, x: Array) -> Array:
        return x.reshape(len(x), self._heads, -1).swapaxes(0, 1)

    def _dense(self, x: Array, name: str) -> Array:
        return x @ self._weights[f"{name}.weight"].T

    def _norm(self, x: Array, name: str) -> Array:
        mean_square = np.einsum("ij,ij->i", x, x)[:, None] / x.shape[1]
        normed: Array = x / np.sqrt(mean_square + self._epsilon)
        normed *= self._weights[f"{name}.weight"]
        return normed


def softmax(scores: Array) -> Array:
    """Overwrites `scores`."""
    scores -= scores.max(axis=-1, keepdims=True)
    # Far enough down to be nothing, but short of the subnormal numbers that slow a processor.
    np.exp(np.maximum(scores, -60, out=scores), out=scores)
    scores /= scores.sum(axis=-1, keepdims=True)
    return scores


def _gelu(x: Array) -> Array:
    """0.5 x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))), with one temporary array."""
    y: Array = x * x
    y *= 0.044715 * 0.7978845608028654
    y += 0.7978845608028654
    y *= x
    np.tanh(y, out=y)
    y += 1
    y *= x
    y *= 0.5
    return y
