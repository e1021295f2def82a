"""Distinct other orders of a question's options, with one option's slot spread evenly over them."""

import math

from reliprobe.core.seeding import Dice


def reorderings(size: int, wanted: int, anchor: int, dice: Dice) -> list[tuple[int, ...]]:
    """Up to `wanted` orders, none the original, that take the option `anchor` through the slots in rounds."""
    # How many unused orders put the anchor in each slot. Past 8 options they cannot run out.
    left = [math.factorial(min(size - 1, 8))] * size
    left[anchor] -= 1
    others = [index for index in range(size) if index != anchor]
    seen = {tuple(range(size))}
    orders: list[tuple[int, ...]] = []
    while len(orders) < wanted and any(left):
        open_slots = dice.shuffled(slot for slot in range(size) if left[slot])
        for slot in open_slots[: wanted - len(orders)]:
            while (order := _around(anchor, slot, dice.shuffled(others))) in seen:
                pass
            seen.add(order)
            orders.append(order)
            left[slot] -= 1
    return orders


def _around(anchor: int, slot: int, others: list[int]) -> tuple[int, ...]:
    return (*others[:slot], anchor, *others[slot:])
