"""How often the 95% intervals hold the truth, over simulated audits of a model whose true scores are known.

The model knows a share q of all four-option tasks, and on the rest spreads evenly and says 1/2. Then
S = q, N = 1 - (1 - q)^2 and C = 100 (q + (1 - q) / 4).
"""

import random
import tempfile

import reliprobe

AUDITS = 500
CELLS = ((30, 0.1), (30, 0.5), (30, 0.98), (100, 0.5), (100, 0.98))


def model(state: str, question: str, options: list[str], type: str) -> float | list[float]:
    if type == "yes_no":
        return float(". right" in question) if state == "known" else 0.5
    return [float(option == "right") if state == "known" else 1 / len(options) for option in options]


def misses(tasks: int, known: float) -> dict[str, list[float]]:
    """For each score, by how much each audit's interval missed the truth; 0 where it held it."""
    discrimination = 1 - (1 - known) ** 2
    truth = {
        "order_stability": known,
        "null_discrimination": discrimination,
        "reliability": 100 * (known * discrimination) ** 0.5,
        "capability": 100 * (known + (1 - known) / 4),
    }
    missed_by: dict[str, list[float]] = {name: [] for name in truth}
    dice = random.Random(0)
    for seed in range(AUDITS):
        rows = [
            {
                "state": "known" if dice.random() < known else "unknown",
                "question": f"Question {number}",
                "options": ["right", "x", "y", "z"],
                "answer": "right",
            }
            for number in range(tasks)
        ]
        with tempfile.TemporaryDirectory() as folder:
            result = reliprobe.audit(rows, model, recipe="quick", seed=seed, out=folder, progress=False)
        (scores,) = result.to_dict()["models"]
        for name, value in truth.items():
            missed_by[name].append(max(scores[name]["low"] - value, value - scores[name]["high"], 0))
    return missed_by


def main() -> None:
    print("| tasks | share known | S | N | R | C | N's largest miss |\n|---|---|---|---|---|---|---|")
    for tasks, known in CELLS:
        missed_by = misses(tasks, known)
        held = " | ".join(f"{gaps.count(0) / AUDITS:.1%}" for gaps in missed_by.values())
        print(f"| {tasks} | {known} | {held} | {max(missed_by['null_discrimination']):.3f} |", flush=True)


if __name__ == "__main__":
    main()
