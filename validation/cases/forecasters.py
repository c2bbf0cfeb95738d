"""Leaderboards, crowds and corrections, on simulated forecasters whose skill is known."""

from functools import partial

import numpy as np
from scipy.special import expit, logit
from scipy.stats import rankdata, spearmanr

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.analyses.ranking.contest import Contest
from oddsaudit.report.words.recalibration import is_worthwhile
from validation.harness import COVERAGE, FALSE_ALARMS, POWER, Case, Target

TOURNAMENTS = {
    "200 with noise of their own": {"answers": 190, "questions": 500},
    "200 with private signals": {"answers": 150, "questions": 500, "skill": "insight"},
    "200 with short records": {"answers": 25},
    "200 with 60 answers each": {"spread": 0},
    "100, questions in clusters of 5": {"forecasters": 100, "answers": 120, "questions": 500, "related": 5},
    "100 who all answer 50 questions": {"forecasters": 100, "questions": 50, "answers": 50, "spread": 0},
    "6 forecasters": {"forecasters": 6, "answers": 150},
}


def _read(table, *, clustered=False) -> oa.Markets:
    cluster = "topic" if clustered else "none"
    return oa.read(table, forecaster="forecaster", on="question", cluster=cluster, trust=True)


def leaderboard(design: dict, rng: np.random.Generator) -> dict:
    """The rank correlations are means. Coverage is of the whole field."""
    made = simulate.tournament(**design, rng=rng)
    markets = _read(made.table, clustered="related" in design)
    board = [entry for entry in oa.rank(markets, rng=rng).leaderboard if entry.group == 1]
    truth = np.array([made.expected[entry.name] for entry in board])
    contest = Contest.of(markets)
    plain = dict(zip(contest.answers.names, contest.design.effects(contest.scores), strict=True))
    orders = ([e.score for e in board], [plain[e.name] for e in board], [e.adjusted.value for e in board])
    raw, two_way, ours = (spearmanr(order, truth).statistic for order in orders)
    level = truth - truth.mean() + np.mean(orders[2])  # the luck of the whole field is not in the intervals
    return {
        "Raw scores": raw,
        "Two-way fit": two_way,
        "Adjusted": ours,
        "Adjusted beats the fit": bool(ours > two_way),
        "Rank held": np.mean(
            [e.rank.low <= r <= e.rank.high for e, r in zip(board, rankdata(truth), strict=True)]
        ),
        "Score held": np.mean(
            [e.adjusted.low <= t <= e.adjusted.high for e, t in zip(board, level, strict=True)]
        ),
        "Width of ranks": np.mean([entry.rank.high - entry.rank.low for entry in board]) / len(board),
    }


def equals(design: dict, rng: np.random.Generator) -> dict:
    made = simulate.tournament(**design, skill="equal", rng=rng)
    found = oa.rank(
        _read(made.table, clustered="related" in design), baseline=made.table["forecaster"][0], rng=rng
    )
    return {
        "Someone clearly beats the baseline": bool(found.baselines[0].better),
        "The first is clearly the best": found.leaderboard[0].rank.high == 1,
    }


def bold_and_timid(rng: np.random.Generator) -> dict:
    """On longshots, twenty who err one way tie with a baseline that errs as far the other way."""
    chance = rng.uniform(0.04, 0.12, 150)
    happened, asked = rng.random(150) < chance, rng.random((21, 150)) < 0.6
    who, question = np.nonzero(asked)
    forecast = chance[question] + np.where(who == 0, 0.035, -0.035)
    table = {
        "forecaster": who.astype(str),
        "question": question,
        "forecast": forecast,
        "outcome": happened[question],
    }
    return {
        "Someone clearly beats the baseline": bool(oa.rank(_read(table), baseline="0").baselines[0].better)
    }


def correction(n: int, slope: float, rng: np.random.Generator) -> dict:
    p = np.clip(np.rint(20 * rng.random(n)), 1, 19) / 20
    fix = oa.recalibrate(p, rng.random(n) < expit(slope * logit(p)), rng=rng)
    return {
        "A clear gain": is_worthwhile(fix),
        "Left as they are": fix.method == "none",
        "90% read within 5 points": abs(fix(0.9) - expit(slope * logit(0.9))) < 0.05,
    }


_HELD = {"Rank held": COVERAGE, "Score held": COVERAGE}
_BEATS = {"Adjusted beats the fit": Target(low=0.9)}
_LUCK = {"Someone clearly beats the baseline": FALSE_ALARMS}
_EQUALS = {
    "2 equals, 100 answers each": {"forecasters": 2, "questions": 100, "answers": 100, "spread": 0},
    "100 equals": {"forecasters": 100},
    "50 equals, clusters of 5": {"forecasters": 50, "related": 5},
}
CASES = [
    *(
        Case(
            "Leaderboards",
            name,
            partial(leaderboard, design),
            _HELD | (_BEATS if name[:3] == "200" else {}),
            100,
        )
        for name, design in TOURNAMENTS.items()
    ),
    *(
        Case(
            "Leaderboards without skill",
            name,
            partial(equals, design),
            _LUCK | {"The first is clearly the best": FALSE_ALARMS},
            300,
        )
        for name, design in _EQUALS.items()
    ),
    Case("Leaderboards without skill", "20 bold against one timid, on longshots", bold_and_timid, _LUCK, 400),
    *(
        Case(
            "Recalibration",
            f"{n:,} calibrated forecasts",
            partial(correction, n, 1.0),
            {"A clear gain": FALSE_ALARMS},
            500,
        )
        for n in (100, 2000)
    ),
    Case(
        "Recalibration",
        "4,000 overconfident: 90% is 78%",
        partial(correction, 4000, 0.576),
        {"A clear gain": POWER},
        300,
    ),
]
