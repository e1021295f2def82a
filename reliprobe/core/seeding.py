"""Hashes and random draws that are the same in every process and Python version."""

import hashlib
import json
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

# Keys are never sorted: the order of a JSON state is part of what a model sees.
_encode = json.JSONEncoder(separators=(",", ":")).encode


def digest(*parts: object) -> bytes:
    return hashlib.blake2b(_encode(parts).encode(), digest_size=16).digest()


class Dice:
    """Draws that depend only on the values given. Built on `random()`, the one method Python keeps stable."""

    def __init__(self, *parts: object) -> None:
        self.fraction = random.Random(int.from_bytes(digest(*parts))).random

    def choice(self, items: Sequence[T]) -> T:
        return items[int(self.fraction() * len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.fraction())
