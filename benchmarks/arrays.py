"""Time the array functions against their peers on simulated data, and print a Markdown table.

    python benchmarks/arrays.py [WORD]    # only the work whose name holds WORD

Our side goes through the public functions, with validation on. The run stops if the answers differ.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import penaltyblog
import scoringrules
from model_diagnostics import scoring
from numpy.testing import assert_allclose
from scipy.optimize import isotonic_regression
from sklearn import metrics
from timing import best_times, duration, environment, table_head, table_row

import oddsaudit as oa

PACKAGES = ("numpy", "scipy", "scikit-learn", "scoringrules", "penaltyblog", "model-diagnostics")
SMALL = 1000
RESAMPLES = 1000
# shin has no build for Python 3.14 or later, so it runs in an older one, and solves the books again on request.
SHIN_PYTHON = os.environ.get("SHIN_PYTHON", ".venv-shin/bin/python")
SHIN = """
import json, shin, sys
books = json.loads(input())
solve = lambda: [shin.calculate_implied_probabilities(book) for book in books]
print(json.dumps(solve()))
for _ in sys.stdin:
    print(len(solve()))
"""


def same_numbers(ours, theirs):
    assert_allclose(ours, theirs, rtol=0, atol=1e-9)


@dataclass
class Contest:
    ours: Callable
    peers: dict[str, Callable]
    check: Callable = same_numbers
    turns: int = 5


def contracts(n):
    rng = np.random.default_rng(0)
    p = rng.uniform(0.001, 0.999, n)
    return p, (rng.random(n) < p).astype(int)


def matches(n):
    rng = np.random.default_rng(0)
    p = rng.dirichlet([6, 4, 4], n) * 0.94 + 0.02
    return p, (rng.random((n, 1)) > p.cumsum(axis=1)[:, :-1]).sum(axis=1)


def books(n):
    """Three-way odds to two decimals, with margins of 2% to 8%."""
    margin = np.random.default_rng(1).uniform(1.02, 1.08, (n, 1))
    return np.maximum(1 / (matches(n)[0] * margin), 1.01).round(2)


def brier(n):
    p, y = contracts(n)
    peers = {
        "scoringrules": lambda: scoringrules.brier_score(y, p).mean(),
        "scikit-learn": lambda: metrics.brier_score_loss(y, p),
    }
    return Contest(lambda: oa.brier(p, y), peers)


def log_loss(n):
    p, y = contracts(n)
    peers = {
        "scoringrules": lambda: scoringrules.log_score(y, p).mean(),
        "scikit-learn": lambda: metrics.log_loss(y, p),
    }
    return Contest(lambda: oa.log_loss(p, y), peers)


def rps(n):
    p, y = matches(n)
    from_one = y + 1
    peers = {
        "scoringrules": lambda: scoringrules.rps_score(from_one, p).mean() / 2,
        "penaltyblog": lambda: penaltyblog.metrics.rps_average(p, y),
    }
    return Contest(lambda: oa.rps(p, y), peers)


def corp(n):
    p, y = contracts(n)
    parts = ("score", "miscalibration", "discrimination", "uncertainty")

    def check(ours, theirs):
        assert_allclose([getattr(ours, part) for part in parts], theirs.select(parts).row(0), atol=1e-9)

    peer = partial(scoring.decompose, y, p, scoring_function=scoring.SquaredError())
    return Contest(lambda: oa.decompose(p, y), {"model-diagnostics": peer}, check)


def shin_method(n):
    odds = books(n)
    peer = subprocess.Popen(
        [SHIN_PYTHON, "-uc", SHIN], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )

    def ask(line):
        print(line, file=peer.stdin, flush=True)
        return peer.stdout.readline()

    def check(ours, _):
        same_numbers(ours, answer)

    answer = json.loads(ask(json.dumps(odds.tolist())))
    return Contest(lambda: oa.remove_margin(odds, "shin"), {"shin": partial(ask, "again")}, check, turns=2)


def power_method(n):
    odds = books(n)
    rows, implied = odds.tolist(), penaltyblog.implied.calculate_implied
    peers = {"penaltyblog": lambda: [implied(row, method="power").probabilities for row in rows]}
    return Contest(lambda: oa.remove_margin(odds, "power"), peers, turns=2)


def plain_loop(p):
    """Draw each match's winner, and score the history."""
    rng, below, means = np.random.default_rng(1), p.cumsum(axis=1)[:, :-1], np.empty(RESAMPLES)
    for history in range(RESAMPLES):
        winner = (rng.random((len(p), 1)) > below).sum(axis=1)
        means[history] = np.mean((below - (winner[:, None] <= [0, 1])) ** 2)
    return means


def tuned_loop(p):
    """The same with contiguous thresholds, and without finding the winners."""
    rng, below, means = np.random.default_rng(1), p[:, :-1].cumsum(axis=1).T.copy(), np.empty(RESAMPLES)
    for history in range(RESAMPLES):
        means[history] = np.mean((below - (rng.random(len(p)) < below)) ** 2)
    return means


def histories(loop, n):
    p = matches(n)[0]

    def check(ours, theirs):  # to four standard errors of the difference between two simulations
        assert_allclose(ours.mean(), theirs.mean(), atol=4 * theirs.std() * np.sqrt(2 / RESAMPLES))
        assert_allclose(ours.std(), theirs.std(), rtol=4 / np.sqrt(RESAMPLES))

    peers = {"a numpy loop": partial(loop, p)}
    return Contest(lambda: oa.simulate_scores(p, "rps", RESAMPLES), peers, check, turns=2)


def bands(n):
    p = contracts(n)[0]
    grid = oa.consistency_bands(p).price

    def loop():
        rng, prices = np.random.default_rng(1), np.sort(p)
        places = np.searchsorted(prices, grid)
        curves = [isotonic_regression(rng.random(n) < prices).x[places] for _ in range(RESAMPLES)]
        return np.quantile(curves, [0.025, 0.975], axis=0)

    def check(ours, theirs):  # on average, the edges lie within 5% of the width from each other
        gap = np.abs([ours.low, ours.high] - theirs).mean()
        assert_allclose(gap, 0, atol=0.05 * np.diff(theirs, axis=0).mean())

    return Contest(lambda: oa.consistency_bands(p, RESAMPLES), {"a scipy loop": loop}, check, turns=2)


WORK = (
    ("Brier score", brier, 2_000_000, 3),
    ("Log loss", log_loss, 2_000_000, 3.5),
    ("RPS, three outcomes", rps, 2_000_000, 8),
    ("CORP decomposition", corp, 2_000_000, 12),
    ("Shin's method", shin_method, 160_000, 120),
    ("Power method", power_method, 160_000, 900),
    ("1,000 histories, against a plain loop", partial(histories, plain_loop), 162_282, 13),
    ("1,000 histories, against a tuned loop", partial(histories, tuned_loop), 162_282, 2),
    ("1,000-sample consistency bands", bands, 162_282, 148),
)


def run(name, contest, rows, target):
    answer = contest.ours()
    for peer in contest.peers.values():
        contest.check(answer, peer())
    ours, *theirs = best_times(contest.ours, *contest.peers.values(), turns=contest.turns)
    fastest, peer = min(zip(theirs, contest.peers, strict=True))
    ratio = fastest / ours
    cells = (f"{rows:,}", duration(ours), peer, duration(fastest), f"{ratio:.3g}", str(target))
    return table_row(name, *cells, "yes" if ratio >= target else "**no**")


def main(word=""):
    print(
        table_head("Work", "Rows", "oddsaudit", "Fastest peer", "Its time", "Times faster", "Target", "Met")
    )
    for name, build, rows, target in WORK:
        if word.lower() in name.lower():
            print(run(name, build(rows), rows, target), flush=True)
            print(run(name, build(SMALL), SMALL, 1), flush=True)
    print("\n" + environment(PACKAGES))


if __name__ == "__main__":
    main(*sys.argv[1:2])
