"""Writes reference values at the edges of the supported range.

Usage: python extremes.py SEED > extremes.json    (needs mpmath)
"""

import json
import random
import sys

from generate import case, mp

mp.dps = 400


def cases(rng):
    def spread(low, high):
        return float(f"{low * (high / low) ** rng.random():.6g}")

    for _ in range(60):
        prior = [spread(0.05, 1e7), spread(0.05, 1e7), 1]
        elapsed, total = spread(1e-12, 1e12), rng.randint(2, 12)
        quiz = rng.choice([(1, 1), (0, 1), (0.8, 1), (0.3, 1), (rng.randint(0, total), total)])
        yield case("v2.logRecall", [prior, elapsed], 1e-12)
        yield case("v2.updateRecall", [prior, *quiz, elapsed], 1e-6)
        yield case("powerLaw.updateRecall", [prior, *quiz, elapsed], 1e-6)
    for successes, total in [(0, 100), (50, 100), (950, 1000)]:
        yield case("v2.updateRecall", [[3, 3, 1], successes, total, spread(0.1, 3)], 1e-9)


if __name__ == "__main__":
    rows = (json.dumps(c) for c in cases(random.Random(int(sys.argv[1]))))
    print("[\n" + ",\n".join(rows) + "\n]")
