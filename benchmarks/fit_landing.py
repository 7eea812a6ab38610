"""Fit the weights and thresholds in src/planfile/judge/landing/weighing.py, and print them.

They are fitted on labels/signs.jsonl, which has the signs of the likeliest run of commits for each
plan of labels/tuned.jsonl, in each situation that landing.py judges. With --clones, that file is
first written again. Do so when a sign is added or measured differently.
"""

import argparse
import json
import math
from pathlib import Path
from unittest import mock

from landing import find_clone, measure, read_labels

from planfile.judge.landing import verdict
from planfile.judge.landing.growth import best_run

LABELS = Path(__file__).parent / "labels"
SIGNS = LABELS / "signs.jsonl"
NOT_STARTED = ("pending", "rewound")
PENALTY = 1  # On the squares of the weights.
FALSE_ALARMS = 0.02  # The share of others' runs that may reach `SURE`.
STEPS, STEP_SIZE = 500, 3


def extract(clones: Path) -> None:
    lines = []
    with mock.patch.object(verdict, "best_run", wraps=best_run) as spy:
        for label in read_labels(LABELS / "tuned.jsonl"):
            for result in measure(find_clone(clones, label.repo), label):
                run = spy.called and best_run(*spy.call_args.args)
                spy.reset_mock()
                if run:
                    signs = {name: round(value, 3) for name, value in run.signs.items()}
                    row = {"repo": label.repo, "path": label.path, "label": result.situation}
                    lines.append(json.dumps(row | {"signs": signs}) + "\n")
    SIGNS.write_text("".join(lines), encoding="utf-8")


def weighed(weights: dict[str, float], run: dict[str, float]) -> float:
    return sum(weights[sign] * run[sign] for sign in weights)


def regression(runs: list[dict[str, float]], is_own: list[bool]) -> tuple[dict[str, float], float]:
    """Logistic, by gradient descent: the weights, and the score at which the odds are even."""
    weights, even = dict.fromkeys(runs[0], 0.0), 0.0
    step = STEP_SIZE / len(runs)
    for _ in range(STEPS):
        chances = [1 / (1 + math.exp(even - weighed(weights, run))) for run in runs]
        errors = [truth - chance for truth, chance in zip(is_own, chances, strict=True)]
        even -= step * sum(errors)
        for sign, weight in weights.items():
            slope = sum(error * run[sign] for error, run in zip(errors, runs, strict=True))
            weights[sign] = weight + step * (slope - PENALTY * weight)
    return weights, even


def fit() -> dict[str, object]:
    rows = list(map(json.loads, SIGNS.read_text(encoding="utf-8").splitlines()))
    runs = [row["signs"] for row in rows]
    is_own = [row["label"] not in NOT_STARTED for row in rows]
    weights, even = regression(runs, is_own)
    weights = {sign: round(weight, 2) for sign, weight in weights.items()}
    others = [weighed(weights, run) for run, own in zip(runs, is_own, strict=True) if not own]
    highest_refused = sorted(others, reverse=True)[int(FALSE_ALARMS * len(others))]
    sure = math.floor(100 * highest_refused + 1) / 100
    return {"WEIGHTS": weights, "POSSIBLE": round(even, 2), "SURE": sure}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, metavar="DIR", help="as for landing.py")
    clones = parser.parse_args().clones
    if clones:
        extract(clones)
    print(json.dumps(fit(), indent=4))


if __name__ == "__main__":
    main()
