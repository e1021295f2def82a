"""Models that know nothing, to show what such a model scores."""

from collections.abc import Callable, Iterator, Sequence
from math import log

from reliprobe.core.answer import Answer, Reply
from reliprobe.core.errors import UsageError
from reliprobe.core.model import Model
from reliprobe.core.request import Request
from reliprobe.core.seeding import Dice
from reliprobe.core.text import quoted
from reliprobe.models.settings import LoadedModel, ModelSettings

Weigher = Callable[[Request, int], list[float]]


def _first(request: Request, seed: int) -> list[float]:
    return [float(slot == 0) for slot in range(len(request.questions[0].options))]


def _uniform(request: Request, seed: int) -> list[float]:
    return [1.0] * len(request.questions[0].options)


def _random(request: Request, seed: int) -> list[float]:
    dice = Dice(seed, "baseline", request.fingerprint().hex())
    return [-log(1 - dice.fraction()) for _ in request.questions[0].options]


def _longest(request: Request, seed: int) -> list[float]:
    lengths = [len(text) for text in request.questions[0].options]
    longest = max(lengths)
    return [float(length == longest) for length in lengths]


_BASELINES: dict[str, Weigher] = {"first": _first, "uniform": _uniform, "random": _random, "longest": _longest}


class Baseline(Model):
    def __init__(self, weigh: Weigher, seed: int) -> None:
        self._weigh = weigh
        self._seed = seed

    def answer(self, requests: Sequence[Request]) -> Iterator[Reply]:
        for request in requests:
            weights = self._weigh(request, self._seed)
            total = sum(weights)
            yield Reply([Answer([weight / total for weight in weights])])


def load(name: str, settings: ModelSettings) -> LoadedModel:
    if name not in _BASELINES:
        raise UsageError(f"Unknown model {quoted('baseline:' + name)}. The baselines are {', '.join(_BASELINES)}.")
    return LoadedModel(f"baseline:{name}", Baseline(_BASELINES[name], settings.seed), {})
