"""The pick of an answer: its most probable option, or an even split over a tie."""

from reliprobe.core.answer import Answer
from reliprobe.core.run import Asked

# Far below any model's precision, but above the dust left by adding floats in another order.
_TIE = 1e-12


def usable(asked: Asked) -> Answer | None:
    return asked.answer if asked.answer is not None and asked.answer.status == "ok" else None


def pick(asked: Asked) -> dict[int | None, float]:
    """Weights by the options' original index, in the order shown. Empty without a usable answer."""
    answer = usable(asked)
    if answer is None:
        return {}
    order = asked.variant.order
    shares = [answer.probability(slot) for slot in range(len(order))]
    top = max(shares) - _TIE
    tied = [option for option, share in zip(order, shares, strict=True) if share >= top]
    return dict.fromkeys(tied, 1 / len(tied))
