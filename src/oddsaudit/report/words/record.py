"""A betting record in words."""

import math
from collections.abc import Iterator
from dataclasses import replace

from oddsaudit.analyses.record.course import Course, Curve
from oddsaudit.analyses.record.groups import Group
from oddsaudit.analyses.record.judge import BettingRecord
from oddsaudit.analyses.record.judged import ClosingPoints
from oddsaudit.records import Answer
from oddsaudit.report.formats import clipped
from oddsaudit.report.words.numbers import counted, listed, percent
from oddsaudit.stats.uncertainty.evidence import THRESHOLD

_NULL = "each bet breaks even on average at the odds taken, after any fee given"
_SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DOUBTS = {
    "staking": "with the same risk on every bet, the picks do not do as well",
    "shared luck": "it rests on too few matches or days",
    "monitoring": "a record that is checked again and again needs more evidence",
    "tried": "it is the best of {tried:,} records",
}


def worded_record(record: BettingRecord) -> BettingRecord:
    text = " ".join(filter(None, [headline(record), skill(record), closing(record)]))
    return replace(record, text=text, chance=replace(record.chance, null=_NULL))


def answers(record: BettingRecord) -> Iterator[Answer]:
    pairs = {
        "Did I make money?": " ".join(filter(None, [headline(record), free_bets(record)])),
        "Is it skill?": skill(record),
        "Did I beat the closing line?": closing(record) or "The record has no closing odds that can tell.",
        "Were my bad spells normal?": record.course and bad_spells(record.course, sure=not record.undecided),
        "Where did I do best?": best_groups(record),
        "Do my stakes fit my edge?": stakes(record),
    }
    return (Answer(question, answer) for question, answer in pairs.items() if answer)


def money(amount: float) -> str:
    """
    >>> money(412.3), money(-15.5), money(20.0)
    ('412', '15.50', '20')
    """
    return f"{abs(amount):,.{0 if abs(amount) >= 200 else 2}f}".removesuffix(".00")


def how_often(chance: float) -> str:
    """
    >>> how_often(0.26), how_often(0.0012), how_often(0.82), how_often(1e-9)
    ('one time in four', 'one time in 830', 'eight times in ten', 'less than one time in 10,000')
    """
    if chance <= 1e-4:
        return "less than one time in 10,000"
    if chance >= 0.95:
        return "nearly always"
    if chance >= 0.37:
        return "half the time" if round(10 * chance) == 5 else f"{_SMALL[round(10 * chance)]} times in ten"
    times = round(float(f"{1 / chance:.2g}"))
    return f"one time in {_SMALL[times] if times <= 10 else f'{times:,}'}"


def headline(record: BettingRecord) -> str:
    return " ".join(filter(None, [outcome(record), luck(record)]))


def outcome(record: BettingRecord) -> str:
    noun = "market" if math.isnan(record.mean_odds) else "bet"
    if not (undecided := record.undecided):
        return f"You {_made(record.profit)} on {counted(record.n, noun)}."
    worst, best = _made(record.profit), _made(record.profit + undecided.most)
    return (
        f"On {counted(record.n, noun)} you {worst} at worst, and {best} at best: the history does not say whether "
        f"{undecided.n:,} of them lost, or may still pay. What follows takes the worst."
    )


def _made(profit: float) -> str:
    return "broke even" if abs(profit) < 0.005 else f"{'won' if profit > 0 else 'lost'} {money(profit)}"


def _own_profit(record: BettingRecord) -> float:
    return record.profit - (record.free_bets.profit if record.free_bets else 0)


def luck(record: BettingRecord) -> str:
    chance, own = record.chance, _own_profit(record)
    if math.isnan(chance.pvalue):
        return ""
    start = f"With your own money you {_made(own)}. " if record.free_bets else ""
    if abs(own) < 0.005 or (own < 0 and record.undecided):
        return start.strip()
    if own < 0:
        return f"{start}A bettor who breaks even loses that much {how_often(chance.as_bad)}."
    if record.monitor:  # then the verdict is no frequency
        return f"{start}On one look at one record, luck alone does that {how_often(chance.raw_pvalue)}."
    best = f" for the best of {record.tried:,}" * (record.tried > 1)
    return f"{start}Luck alone does that{best} {how_often(chance.pvalue)}."


def free_bets(record: BettingRecord) -> str:
    if not (free := record.free_bets):
        return ""
    return f"{counted(free.n, 'free bet')} made {money(free.profit)}. Free bets cannot lose, so they show no skill."


def skill(record: BettingRecord) -> str:
    chance, earned = record.chance, record.yield_
    if math.isnan(chance.pvalue):
        return "Skill cannot be told from luck, as the record has no bet with odds and a stake of your own."
    rate = f"Your yield is {'at least ' * bool(record.undecided)}{percent(earned.value, signed=True)}"
    if math.isfinite(earned.high) and not record.undecided:
        low, high = (percent(end, signed=True) for end in (earned.low, earned.high))
        rate += f", and the true one may be from {low} to {high}"
    if chance.significant:
        return f"That is more profit than luck explains. {rate}."
    if earned.value <= 0:
        lead = (
            "That is more loss than luck explains."
            if chance.as_bad <= 0.025 and not record.undecided
            else "There is no sign of skill."
        )
        return f"{lead} {rate}."
    if chance.raised_by and chance.raw_pvalue <= 0.05:
        doubts = listed([_DOUBTS[each].format(tried=record.tried) for each in chance.raised_by])
        return f"The profit looks like skill, but {doubts}. {rate}."
    if (
        2 * record.cashed_out > record.n
        and record.evidence >= THRESHOLD * record.tried
        and not record.monitor
    ):
        return (
            f"Luck could explain this profit if your bets had been left to run. {rate}. As you close most of them "
            "early, add --monitor, which goes by what they really made."
        )
    needed = [row.bets for row in record.bets_needed if row.basis == "yield so far" and row.bets > record.n]
    more = "".join(
        f" At this rate it would take about {float(f'{bets:.2g}'):,.0f} bets to know." for bets in needed
    )
    return f"Luck can explain this profit. {rate}.{more}"


def evidence(record: BettingRecord) -> str:
    return (
        f"The evidence of skill stands at {record.evidence:,.3g}. It counts from {THRESHOLD * record.tried:,.0f}, "
        "however often you check."
    )


def closing(record: BettingRecord) -> str:
    points = _points(record.closing_points) if record.closing_points else ""
    if not (line := record.closing_line):
        return points
    if math.isnan(line.pvalue):
        reading = "too few bets to judge"
    elif line.significant:
        reading = "evidence of an edge, however the margin is spread"
    elif line.value.low > 0 >= line.least.low:
        least = percent(line.least.value, signed=True)
        reading = f"no evidence of an edge, as it is {least} if the margin is spread otherwise"
    elif line.value.high < 0:
        reading = "you took worse odds than the fair close"
    else:
        reading = "no evidence of an edge"
    value = percent(line.value.value, signed=True)
    text = (
        f"With the margin removed, the closing line value on {counted(line.n, 'bet')} is {value}: {reading}."
    )
    return f"{text} {points}".strip()


def _points(points: ClosingPoints) -> str:
    if not points.better + points.worse:
        return f"The line did not move on any of {counted(points.n, 'spread or total')}."
    mean, way = abs(points.mean.value), "better" if points.mean.value >= 0 else "worse"
    return (
        f"The line moved your way on {points.better:,} of {counted(points.n, 'bet')} and against you on "
        f"{points.worse:,}: on average you took {mean:.2f} points {way} than the close."
    )


def path(curve: Curve) -> str:
    end, low, high = curve.profit[-1], curve.low[-1], curve.high[-1]
    place = "above" if end > high else "below" if end < low else "within"
    text = f"You ended {place} the band that luck gives, which reaches from {low:+,.0f} to {high:+,.0f}."
    if curve.closing is None:
        return text
    return f"{text} The closing odds expected {curve.closing[-1]:+,.0f} of the bets that have them."


def bad_spells(course: Course, *, sure: bool) -> str:
    fall, run = course.largest_fall, course.losing_run
    if not fall.observed:
        return "You have had none."
    worse = [name for name, each in (("fall", fall), ("run", run)) if each.as_bad <= 0.025]
    lead = (
        f"The {listed(worse)} {'is' if len(worse) == 1 else 'are'} worse than luck explains."
        if worse
        else "Yes."
    )
    lead = "That depends on how the undecided bets end." if worse and not sure else lead
    return (
        f"{lead} Your largest fall was {money(fall.observed)} and your longest losing run {run.observed:,.0f}. With no "
        f"edge, these bets would typically bring {money(fall.typical)} and {run.typical:,.0f}."
    )


def best_groups(record: BettingRecord) -> str:
    named = [
        (f"{clipped(name, 40)} ({clipped(column, 40)})", group)
        for column, rows in record.groups.items()
        for name, group in rows.items()
    ]
    if len(named) < 2:
        return ""
    named.sort(key=lambda pair: (pair[1].pvalue, -pair[1].profit))
    tried = f"allowing for the {len(named):,} groups looked at"
    if found := [f"{name} at {_rate(group)}" for name, group in named if group.significant]:
        return f"More profit than luck explains, {tried}: {listed(found)}."
    if not (paid := [pair for pair in named if pair[1].profit > 0]):
        return "No group made a profit."
    return f"The best was {paid[0][0]}, at {_rate(paid[0][1])}. Luck can explain that, {tried}."


def _rate(group: Group) -> str:
    return f"{percent(group.yield_.value, signed=True)} on {counted(group.n, 'bet')}"


def stakes(record: BettingRecord) -> str:
    if not (staking := record.staking):
        return ""
    chasing = "You raise your stakes after losses, which adds risk and no edge. " * staking.chases_losses
    if staking.edge is None or staking.kelly_bankroll is None:
        return f"{chasing}The record has shown no edge to size them by. Without one, the best stake is none."
    edge = f"At an edge of {percent(staking.edge)}, the low end of your {staking.basis},"
    if (multiple := staking.kelly_multiple) is None:
        return (
            f"{chasing}{edge} they need a bankroll of at least {money(staking.kelly_bankroll)}. With less, they are "
            "above the Kelly stake, and smaller ones would grow it faster."
        )
    reading = (
        "so large that the bankroll would shrink"
        if multiple > 2
        else "too large"
        if multiple > 1
        else "not too large"
    )
    return f"{chasing}{edge} they are {multiple:,.2g} times the Kelly stake for your bankroll: {reading}."


def settlement(record: BettingRecord) -> str:
    if not (settled := record.settlement) or not settled.differ:
        return ""
    return (
        f"The profit is the file's own. On {counted(settled.differ, 'bet')} it is not what the odds give, as after "
        f"commission, deductions, dead heats or boosts: {money(settled.paid_less)} less and {money(settled.paid_more)} "
        f"more. By the odds alone you would have {_made(settled.profit_by_odds).replace('broke', 'broken')}."
    )


def scope(record: BettingRecord) -> str:
    """What the chance takes for granted."""
    if math.isnan(record.chance.pvalue):
        return ""
    advice = ["--monitor if you check this record again and again"] * (not record.monitor)
    advice += ["--tried N if it is the best of N tipsters or systems"] * (record.tried == 1)
    return f"No edge means that {_NULL}." + f" Add {', and '.join(advice)}." * bool(advice)
