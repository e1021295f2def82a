"""The seeded order of tasks. Any start of it is a fair sample, so `--limit` and a stopped run both are."""

from collections import defaultdict
from collections.abc import Iterable

from reliprobe.core.seeding import Dice, digest
from reliprobe.core.task import Task


def seeded_order(tasks: Iterable[Task], seed: int) -> list[Task]:
    """Labelled tasks first, with each domain and tier spread evenly through the order."""
    strata = defaultdict(list)
    for task in tasks:
        strata[not task.is_labelled, task.domain, task.tier].append(task)
    placed = []
    for stratum, members in strata.items():
        # A random start gives even a one-task stratum its fair chance in a small sample.
        start = Dice(seed, "sample", stratum).fraction()
        members.sort(key=lambda task: (digest(seed, "sample", task.id), task.dataset))
        placed += [((stratum[0], (start + rank) / len(members)), task) for rank, task in enumerate(members)]
    return [task for _, task in sorted(placed, key=lambda pair: pair[0])]
