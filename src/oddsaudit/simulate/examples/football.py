"""Football in the layout of Football-Data: match odds, totals and Asian handicaps that agree with the goals."""

import math
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.simulate.examples.example import Example
from oddsaudit.stats.arrays import Floats

_LEAGUES = {"E0": 0.28, "SP1": 0.26, "E2": 0.14, "SC1": 0.16}
"""How far each league's teams differ in strength."""
_TOWNS = ("Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple")
_ENDINGS = ("ford", "ton", "bury", "field", "port", "ham", "wick", "dale")
_TEAMS, _FIRST_SEASON = 16, 2016
_NEWS = 0.07
"""How far the news before the close moves the home side's advantage."""
_GOALS = np.arange(13)
_MARGINS = np.arange(-12, 13)
_LINES = np.arange(-12, 13) / 4

type Table = dict[str, NDArray[Any]]


def football(seasons: int = 8) -> Example:
    rng = np.random.default_rng(0)
    table, advantage = _fixtures(seasons, rng)
    pace = rng.normal(1.3, 0.12, len(advantage))
    informed = advantage + rng.normal(0, _NEWS, len(advantage))
    home, away = rng.poisson(pace * np.exp([informed, -informed]))
    table |= {"FTHG": home, "FTAG": away, "FTR": np.array(["A", "D", "H"])[np.sign(home - away) + 1]}

    news, chances = np.polynomial.hermite_e.hermegauss(3)
    early = np.average([_scores(advantage + _NEWS * each, pace) for each in news], axis=0, weights=chances)
    close = _scores(informed, pace)
    soft, *others = (_scores(advantage + rng.normal(0, 0.05, len(pace)), pace) for _ in range(3))
    books = [_odds(_match(scores), 0.055) for scores in (soft, *others)]
    sharp = _odds(_match(early), 0.025)
    for prefix, odds in {
        "B365": books[0],
        "PS": sharp,
        "Max": np.max([sharp, *books], axis=0),
        "Avg": np.mean([sharp, *books], axis=0).round(2),
        "PSC": _odds(_match(close), 0.025),
    }.items():
        table |= zip((prefix + side for side in "HDA"), odds, strict=True)
    for prefix, line_name, scores in (("P", "AHh", early), ("PC", "AHCh", close)):
        table |= zip((f"{prefix}>2.5", f"{prefix}<2.5"), _odds(_total(scores), 0.03), strict=True)
        table[line_name], covers = _handicap(scores)
        table |= zip((f"{prefix}AHH", f"{prefix}AHA"), _odds(covers, 0.02), strict=True)
    return Example(
        "The odds in Pinnacle's columns are fair but for a margin that falls most on longshots, and the closing "
        "ones know a little more. Those in Bet365's columns have a larger margin, and random errors.",
        {"simulated-football.csv": table},
    )


def _fixtures(seasons: int, rng: np.random.Generator) -> tuple[Table, Floats]:
    """Each team plays each other at home once a season. With them, the home side's advantage in log goals."""
    pairs = np.array(list(permutations(range(_TEAMS), 2)))
    season, league, match = np.indices((seasons, len(_LEAGUES), len(pairs))).reshape(3, -1)
    home, away = pairs[match].T
    strength = rng.normal(0, np.array([*_LEAGUES.values()])[:, None], (seasons, len(_LEAGUES), _TEAMS))
    advantage = 0.13 + (strength[season, league, home] - strength[season, league, away]) / 2
    teams = np.array([town + ending for ending in _ENDINGS for town in _TOWNS]).reshape(-1, _TEAMS)
    start = np.array([f"{_FIRST_SEASON + each}-08-10" for each in range(seasons)], "datetime64[D]")
    week = 2 * ((away - home) % _TEAMS - 1) + home % 2
    date = start[season] + (8 * week + rng.integers(3, size=len(week))).astype("timedelta64[D]")
    table = {
        "Div": np.array([*_LEAGUES])[league],
        "Date": np.array([f"{day:%d/%m/%Y}" for day in date.tolist()]),
        "HomeTeam": teams[league, home],
        "AwayTeam": teams[league, away],
    }
    order = np.argsort(date, kind="stable")
    return {name: column[order] for name, column in table.items()}, advantage[order]


def _scores(advantage: Floats, pace: Floats) -> Floats:
    """(matches, home goals, away goals): the chance of each score, with Poisson goals."""
    rates = (pace * np.exp([advantage, -advantage]))[..., None]
    home, away = np.exp(-rates) * rates**_GOALS / [float(math.factorial(goals)) for goals in _GOALS]
    scores: Floats = home[:, :, None] * away[:, None, :]
    return scores


def _margins(scores: Floats) -> Floats:
    return np.column_stack([np.trace(scores, -margin, 1, 2) for margin in _MARGINS])


def _match(scores: Floats) -> Floats:
    chances: Floats = (np.sign(_MARGINS) == [[1], [0], [-1]]) @ _margins(scores).T
    return chances


def _total(scores: Floats) -> Floats:
    under = scores[:, _GOALS[:, None] + _GOALS < 2.5].sum(axis=1)
    return np.array([1 - under, under])


def _handicap(scores: Floats) -> tuple[Floats, Floats]:
    """The most even line, and each side's share of the stake that is settled on it."""
    settled = np.clip(2 * (_MARGINS[:, None] + _LINES), -1, 1)
    margins = _margins(scores)
    share = margins @ np.maximum(settled, 0) / (margins @ abs(settled))
    line = abs(share - 0.5).argmin(axis=1)
    home = share[np.arange(len(line)), line]
    return _LINES[line], np.array([home, 1 - home])


def _odds(chances: Floats, overround: float) -> Floats:
    """(outcomes, matches) decimal odds, with the margin that the power method removes."""
    power = np.ones(chances.shape[1])
    for _ in range(4):
        quoted = chances**power
        power -= (quoted.sum(axis=0) - 1 - overround) / (quoted * np.log(chances)).sum(axis=0)
    odds: Floats = np.maximum(chances**-power, 1.01).round(2)
    return odds
