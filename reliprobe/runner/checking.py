"""Checks every model's replies by the same rules, before anything is stored."""

from dataclasses import replace
from math import fsum
from numbers import Integral, Real
from typing import Any

from reliprobe.core.answer import STATUSES, Answer, Reply
from reliprobe.core.errors import CallFailed
from reliprobe.core.model import Capabilities
from reliprobe.core.request import Request
from reliprobe.core.text import quoted

# Servers round to two decimals. The cap keeps a long list of zeros from passing as rounding.
_ROUNDING_PER_OPTION = 0.005
_MOST_ROUNDING = 0.25
_FLOAT_DUST = 1e-6


def failed(request: Request, detail: str) -> Reply:
    return Reply([Answer(status="failed", detail=detail)] * len(request.questions))


def within_limits(request: Request, capabilities: Capabilities) -> Request:
    """What is sent. A question that the model cannot take stays behind, and does not spoil its siblings."""
    return replace(request, questions=tuple(q for q in request.questions if not capabilities.objection(q)))


def beyond_limits(request: Request, capabilities: Capabilities) -> Reply | None:
    """The reply to a request of which nothing can be sent."""
    return checked(Reply([]), request, capabilities) if all(map(capabilities.objection, request.questions)) else None


def checked(reply: object, request: Request, capabilities: Capabilities) -> Reply:
    """An answer for every question, sent or not, with probabilities that sum to 1. Raises CallFailed if malformed."""
    if not isinstance(reply, Reply) or not isinstance(reply.answers, list | tuple):
        raise CallFailed(f"the model gave {quoted(reply)}, not a Reply with a list of answers")
    objections = [capabilities.objection(question) for question in request.questions]
    if len(reply.answers) != objections.count("") or not all(isinstance(a, Answer) for a in reply.answers):
        raise CallFailed("the reply does not hold one Answer for each question")
    given = iter(reply.answers)
    answers = [
        Answer(status="unsupported", detail=objection) if objection else _checked_answer(next(given), len(q.options))
        for q, objection in zip(request.questions, objections, strict=True)
    ]
    return replace(reply, answers=tuple(answers))


def _checked_answer(answer: Answer, size: int) -> Answer:
    if answer.status not in STATUSES:
        raise CallFailed(f"the status {quoted(answer.status)} is not one of {', '.join(STATUSES)}")
    if answer.status != "ok":
        return Answer(status=answer.status, detail=str(answer.detail))
    p_null, label_mass = (None if share is None else _share(share) for share in (answer.p_null, answer.label_mass))
    usable = Answer(p_null=p_null, label_mass=label_mass, detail=str(answer.detail))
    if answer.probabilities is not None:
        return replace(usable, probabilities=_distribution(answer.probabilities, size, p_null))
    slot: object = answer.slot
    if not isinstance(slot, Integral) or not 0 <= int(slot) < size:
        return Answer(status="unreadable", detail=f"named slot {quoted(slot)}, and the slots are 0 to {size - 1}")
    return replace(usable, slot=int(slot))


def _distribution(given: Any, size: int, p_null: float | None) -> tuple[float, ...]:
    if not hasattr(given, "__len__") or len(given) != size:
        raise CallFailed(f"the probabilities {quoted(given)} are not one for each of {size} options")
    shares = [_share(share) for share in given]
    total = fsum(shares)
    slack = min(_ROUNDING_PER_OPTION * size, _MOST_ROUNDING) + _FLOAT_DUST
    # A null output may hold its share of the total, or stand apart.
    if total == 0 and p_null is not None and p_null >= 1 - slack:
        return (1 / size,) * size
    if total == 0 or min(abs(total - 1), abs(total + (p_null or 0) - 1)) > slack:
        raise CallFailed(f"the probabilities sum to {total:.3g}, not 1")
    return tuple(share / total for share in shares)


def _share(value: object) -> float:
    if not isinstance(value, float | int | Real) or not -_FLOAT_DUST <= value <= 1 + _FLOAT_DUST:  # type: ignore[operator]
        raise CallFailed(f"{quoted(value)} is not a probability")
    return min(max(float(value), 0.0), 1.0)
