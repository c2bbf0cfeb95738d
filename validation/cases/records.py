"""Betting records, read as a user's table is: false claims of skill, and the power to find it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from oddsaudit.analyses.record.judged import Judged
from oddsaudit.inputs.betting.record import read_bets
from oddsaudit.stats.uncertainty.evidence import THRESHOLD
from validation.harness import COVERAGE, FALSE_ALARMS, POWER, Case

SKILL, BEAT, YIELD = "Called skill", "Said to beat the close", "Yield covered"
GROUP, CHASING = "A group called skill", "Said to chase losses"

type Columns = dict[str, np.ndarray]
type Maker = Callable[[np.random.Generator], Columns]
type Plan = Callable[[float, float, float], float]
"""The next stake, from the last stake, its profit and the running profit."""


def columns(odds: np.ndarray, stake: np.ndarray, won: np.ndarray, **more: np.ndarray) -> Columns:
    return {"odds": odds, "stake": stake, "result": np.where(won, "won", "lost"), **more}


def draw_odds(rng: np.random.Generator, n: int, between: tuple[float, float]) -> np.ndarray:
    return np.exp(rng.uniform(*np.log(between), n)).round(2)


def judged(rows: Columns, **options: object) -> Judged:
    read = read_bets(rows, options)
    return Judged(read.bets, monitor=bool(options.get("monitor")), tried=int(options.get("tried", 1)))


def called_skill(found: Judged, rng: np.random.Generator) -> bool:
    """The slow, exact chance is skipped where its quick approximation is five times the level."""
    return found.run.ledger.pvalue * found.tried < 0.25 and found.chance(rng).significant


def matches(
    rng: np.random.Generator,
    n: int,
    odds: tuple[float, float],
    each: int = 1,
    edge: float = 0,
    spread: float = 0,
) -> dict[str, bool]:
    """`n` matches with `each` bets that one draw settles. The closing odds are fair and right."""
    match, taken = np.repeat(np.arange(n), each), draw_odds(rng, n * each, odds)
    chance = (1 + edge + rng.normal(0, 0.04, n)[match]) / taken
    rows = columns(taken, rng.lognormal(0, spread, n * each), rng.random(n)[match] < chance, match=match)
    found = judged(rows | {"closing": 1 / chance}, closing_margin=0, odds_format="decimal")
    earned = found.run.ledger.yield_
    return {
        SKILL: called_skill(found, rng),
        BEAT: found.closing_line.significant,
        YIELD: earned.low <= edge <= earned.high,
    }


def fills(rng: np.random.Generator, n: int, header: str | None, most: int = 15, drift: float = 0) -> Columns:
    """Each market is bought in several fills, under a header that may not say what it is, or under none."""
    market = np.repeat(np.arange(n), rng.integers(1, most + 1, n))
    odds = draw_odds(rng, n, (1.5, 4))
    rows = columns(odds[market], rng.lognormal(2, 0.5, len(market)), (rng.random(n) < 1 / odds)[market])
    if drift:
        rows["odds"] = (1 / (1 / rows["odds"] + rng.normal(0, drift, len(market)))).round(2)
    if header is None:
        return rows
    order = rng.permutation(len(market))
    return {
        name: values[order]
        for name, values in (rows | {header: np.char.add("m", market.astype(str))}).items()
    }


def planned(
    rng: np.random.Generator, plan: Plan, n: int, odds: tuple[float, float], order: int = 1
) -> Columns:
    """`order` is 1 for oldest first, -1 for newest first, and 0 for shuffled rows."""
    taken = draw_odds(rng, n, odds)
    won, stakes, total = rng.random(n) < 1 / taken, [1.0], 0.0
    for gain in (taken * won - 1)[:-1].tolist():
        total += stakes[-1] * gain
        stakes.append(plan(stakes[-1], stakes[-1] * gain, total))
    rows = np.arange(n)[::order] if order else rng.permutation(n)
    return columns(taken[rows], np.array(stakes)[rows], won[rows])


def doubling(stake: float, profit: float, _: float) -> float:
    return 1.0 if profit > 0 else min(2 * stake, 1024)


def one_more(stake: float, profit: float, _: float) -> float:
    return stake + 1 if profit < 0 else max(stake - 1, 1)


def winning_back(_: float, __: float, total: float) -> float:
    return 1 + max(-total, 0) / 5


def easing_off(_: float, __: float, total: float) -> float:
    return 1.0 if total < 20 else 0.02


def escalating(rng: np.random.Generator, length: int, goal: float, tries: int = 12) -> Columns:
    """Each try has five times the stakes of the last, and so a new chance. They are cut at a z of `goal`."""
    odds = draw_odds(rng, tries * length, (1.8, 2.2))
    won, stake = rng.random(len(odds)) < 1 / odds, np.repeat(5.0 ** np.arange(tries), length)
    z = np.cumsum(stake * (odds * won - 1)) / np.sqrt(np.cumsum(stake**2 * (odds - 1)))
    end = min(np.flatnonzero(z > goal), default=len(odds) - 1) + 1
    return columns(odds, np.where(np.arange(len(odds)) < end, stake, 1.0), won)


def skilled(rng: np.random.Generator, n: int, kelly: bool = False) -> Columns:
    """Edges from 0 to 20%, over a year, at level stakes or in proportion to Kelly's."""
    odds, edge = draw_odds(rng, n, (1.6, 3)), rng.uniform(0, 0.2, n)
    date = np.datetime64("2025-01-01") + np.sort(rng.integers(365, size=n)).astype("m8[D]")
    stake = 0.01 + edge / (odds - 1) if kelly else np.ones(n)
    return columns(odds, stake, rng.random(n) < (1 + edge) / odds, date=date)


def verdict(make: Maker, rng: np.random.Generator) -> dict[str, bool]:
    found = judged(make(rng))
    return {SKILL: called_skill(found, rng), CHASING: found.rules.chases}


def weekly(make: Maker, rng: np.random.Generator) -> dict[str, bool]:
    """`--monitor` can claim skill only at a look where the evidence has reached its threshold."""
    return {SKILL: judged(make(rng), monitor=True).run.evidence().path.max() >= THRESHOLD}


def best_of(tipsters: int, rng: np.random.Generator) -> dict[str, bool]:
    odds = draw_odds(rng, 200, (1.5, 4))
    won = rng.random((tipsters, 200)) < 1 / odds
    rows = columns(odds, np.ones(200), won[(won @ odds).argmax()])
    return {SKILL: called_skill(judged(rows, tried=tipsters), rng)}


def by_group(rng: np.random.Generator) -> dict[str, bool]:
    odds = draw_odds(rng, 600, (1.2, 15))
    labels = {name: rng.choice(list("abcdef"), 600) for name in ("sport", "bookmaker")}
    found = judged(columns(odds, rng.lognormal(0, 0.5, 600), rng.random(600) < 1 / odds, **labels)).groups(())
    return {GROUP: any(group.significant for rows in found.values() for group in rows.values())}


def close(
    rng: np.random.Generator, book: str, chances: tuple[float, float], alone: bool = False, edge: float = 0
) -> dict[str, bool]:
    """300 bets at the true odds, give or take, against a close with a 5% margin spread in the way of `book`."""
    chance = rng.uniform(*chances, 300)
    both = np.array([chance, 1 - chance])
    if book == "power":
        powers = np.linspace(0.7, 1, 61)[:, None]
        quoted = both ** powers[np.abs(chance**powers + (1 - chance) ** powers - 1.05).argmin(axis=0), 0]
    else:
        quoted = both * 1.05 if book == "proportional" else both + 0.025
    odds = 1 + ((1 + edge) / chance - 1) * rng.normal(1, 0.06, 300)
    rows = columns(odds, np.ones(300), rng.random(300) < chance, closing=1 / quoted[0])
    found = judged(rows, closing_margin="5%") if alone else judged(rows | {"closing other": 1 / quoted[1]})
    return {BEAT: found.closing_line.significant}


def bettor(name: str, **kind: object) -> Case:
    rate = POWER if kind.get("edge") else FALSE_ALARMS
    return Case(
        "Betting records", name, partial(matches, **kind), {SKILL: rate, BEAT: rate, YIELD: COVERAGE}, 1000
    )


def habit(
    name: str, make: Callable[..., Columns], trial: Callable[..., dict[str, bool]] = verdict, **kind: object
) -> Case:
    target = POWER if make is skilled else FALSE_ALARMS
    return Case(
        "Bettors' habits",
        name,
        partial(trial, partial(make, **kind)),
        {SKILL: target},
        200 if make is skilled else 1000,
    )


def margin(name: str, **kind: object) -> Case:
    return Case(
        "Closing line value",
        name,
        partial(close, **kind),
        {BEAT: POWER if "edge" in kind else FALSE_ALARMS},
        500,
    )


def on_days(rng: np.random.Generator, n: int, days: int, crash: float = 0, news: float = 0) -> Columns:
    """Favourites that a `crash` takes a day at a time; or closing lines that each day's `news` moves together."""
    day, taken = np.sort(rng.integers(0, days, n)), draw_odds(rng, n, (1.03, 1.06) if crash else (1.7, 3))
    chance = 1 / taken + news * (rng.standard_normal(days)[day] + rng.standard_normal(n))
    won = (rng.random(days) >= crash)[day] & (rng.random(n) < chance / (1 - crash))
    return columns(
        taken, np.ones(n), won, date=np.datetime64("2024-01-01") + day.astype("m8[D]"), closing=1 / chance
    )


def shared_days(rng: np.random.Generator, **kind: float) -> dict[str, bool]:
    found = judged(on_days(rng, **kind), closing_margin=0, odds_format="decimal")
    return {SKILL: called_skill(found, rng), BEAT: found.closing_line.significant}


ORDER = 45
FAVOURITES, LONGSHOTS = (0.6, 0.85), (0.08, 0.3)
CASES = [
    bettor("No edge: 200 level bets at evens", n=200, odds=(2, 2)),
    bettor("No edge: 100 bets at 1.5 to 5, uneven stakes", n=100, odds=(1.5, 5), spread=1),
    bettor("No edge: 100 longshots at 20 to 200", n=100, odds=(20, 200)),
    bettor("No edge: 50 favourites at 1.2 to 1.3", n=50, odds=(1.2, 1.3)),
    bettor("No edge: 5 bets on each of 100 matches", n=100, each=5, odds=(1.5, 5), spread=0.5),
    bettor("No edge: 5 bets on each of 10 matches", n=10, each=5, odds=(1.5, 5)),
    bettor("A 10% edge: 2 bets on each of 1,500 matches", n=1500, each=2, odds=(1.8, 2.2), edge=0.1),
    habit("No edge: up to 15 fills on each of 30 markets, under market_id", fills, n=30, header="market_id"),
    habit("No edge: the same under a header that says nothing", fills, n=30, header="x"),
    habit("No edge: the same with no column for the market", fills, n=30, header=None),
    habit("No edge: the same, at prices that differ by a cent or two", fills, n=30, header=None, drift=0.01),
    habit(
        "No edge: up to 30 fills on each of 4 markets, under selection",
        fills,
        n=4,
        header="selection",
        most=30,
    ),
    habit(
        "No edge: up to 3 fills on each of 200 markets, under market", fills, n=200, header="market", most=3
    ),
    habit(
        "No edge: doubles the stake after a loss, 100 bets", planned, plan=doubling, n=100, odds=(1.8, 2.2)
    ),
    habit(
        "No edge: one unit more after a loss, newest first",
        planned,
        plan=one_more,
        n=200,
        odds=(2, 2),
        order=-1,
    ),
    habit(
        "No edge: stakes to win back the losses, rows shuffled",
        planned,
        plan=winning_back,
        n=200,
        odds=(1.5, 3),
        order=0,
    ),
    habit("No edge: ever higher stakes until the profit looks good", escalating, length=25, goal=2.2),
    habit("No edge: the same until it looks superb, 1,200 bets", escalating, length=100, goal=3.6),
    habit("No edge: cuts the stakes once ahead", planned, plan=easing_off, n=300, odds=(1.8, 2.2)),
    habit(
        "No edge: --monitor, 200 looks at 1,040 bets", planned, weekly, plan=one_more, n=1040, odds=(1.5, 4)
    ),
    Case(
        "Bettors' habits",
        "No edge: the best of 20 tipsters, with --tried 20",
        partial(best_of, 20),
        {SKILL: FALSE_ALARMS},
        1000,
    ),
    Case(
        "Bettors' habits",
        "No edge: 18 groups by sport, bookmaker and odds",
        by_group,
        {GROUP: FALSE_ALARMS},
        500,
    ),
    Case(
        "Bettors' habits",
        "No edge: 1,500 favourites on 30 days, with a 2.5% crash",
        partial(shared_days, n=1500, days=30, crash=0.025),
        {SKILL: FALSE_ALARMS},
        200,
    ),
    habit("A 10% edge: 1,500 bets at level stakes", skilled, n=1500),
    habit("A 10% edge: 1,500 bets at Kelly stakes", skilled, n=1500, kelly=True),
    habit("A 10% edge: --monitor, 3,000 bets", skilled, weekly, n=3000),
    margin("No edge: favourites, margin in proportion", book="proportional", chances=FAVOURITES),
    margin("No edge: longshots, margin by power", book="power", chances=LONGSHOTS),
    margin("No edge: any price, margin in equal parts", book="additive", chances=(0.1, 0.9)),
    margin(
        "No edge: longshots, margin by power, the pick's close alone",
        book="power",
        chances=LONGSHOTS,
        alone=True,
    ),
    margin(
        "No edge: favourites, margin in proportion, the pick's close alone",
        book="proportional",
        chances=FAVOURITES,
        alone=True,
    ),
    Case(
        "Closing line value",
        "No edge: 500 bets on 25 days, whose lines move together",
        partial(shared_days, n=500, days=25, news=0.03),
        {BEAT: FALSE_ALARMS},
        500,
    ),
    margin("A 3% edge: prices near evens, margin by power", book="power", chances=(0.4, 0.6), edge=0.03),
]
