"""Puts the tiers that tasks name in order, and finds each domain's hardest."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reliprobe import resources
from reliprobe.core.errors import UsageError
from reliprobe.core.task import Task
from reliprobe.core.text import counted, fold, listed, quoted


@dataclass(frozen=True, slots=True)
class TieredTasks:
    tasks: list[Task]
    """With one spelling for each tier."""
    order: tuple[str, ...]
    counted_tiers: dict[str, tuple[str, ...]]
    warnings: list[str]


def order_tiers(tasks: Sequence[Task], tier_order: Sequence[str] | None) -> TieredTasks:
    names = _own_order(tier_order) if tier_order else _standard_order()
    given = sorted({task.tier for task in tasks} - {""})
    unknown = [tier for tier in given if _tier_key(tier) not in names]
    if unknown and tier_order:
        raise UsageError(f"--tier-order leaves out {listed(map(quoted, unknown))}. List every tier, easiest first.")
    if unknown and len({_tier_key(tier) for tier in given}) > 1:
        raise UsageError(
            f"The tasks' tiers ({listed(map(quoted, given))}) have no known order, so the hardest is unknown. "
            "List them, easiest first and with commas between, in --tier-order."
        )
    names.update({_tier_key(tier): tier for tier in unknown})

    spelling = {"": "", **{tier: names[_tier_key(tier)] for tier in given}}
    tasks = [replace(task, tier=spelling[task.tier]) for task in tasks]
    order = tuple(name for name in dict.fromkeys(names.values()) if name in spelling.values())
    tiers_in: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for task in tasks:
        tiers_in[task.domain][task.tier] += 1
    labelled_domains = sorted({task.domain for task in tasks if task.is_labelled})
    rank = ("", *order).index
    hardest: dict[str, tuple[str, ...]] = {name: (max(tiers_in[name], key=rank),) for name in labelled_domains}

    warnings = []
    if untiered := sum(tiers_in[name][""] for name in labelled_domains if hardest[name] != ("",)):
        warnings.append(f"Capability leaves out {counted(untiered, 'task')} with no tier in domains that have tiers.")
    return TieredTasks(tasks, order, hardest, warnings)


def _tier_key(tier: str) -> str:
    # Folding would make "1.5" and "15" one tier.
    try:
        return repr(float(tier))
    except ValueError:
        return fold(tier)


def _own_order(tier_order: Sequence[str]) -> dict[str, str]:
    names = {_tier_key(name): name.strip() for name in tier_order}
    if len(names) < len(tier_order) or "" in names:
        raise UsageError("--tier-order has an empty or repeated name. List each tier once, easiest first.")
    return names


def _standard_order() -> dict[str, str]:
    rules = resources.read_toml(resources.built_in("tiers")["standard"])
    return {
        _tier_key(spelling): name for name in rules["order"] for spelling in (name, *rules["spellings"].get(name, ()))
    }
