"""How accurate were the prices?"""

from itertools import accumulate

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.records import Estimate
from oddsaudit.report import theme
from oddsaudit.report.chart import Chart
from oddsaudit.report.formats import GAP, RATIO, SCORE, SHARE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.sections.common import by_source, estimate
from oddsaudit.report.table import Column, Table
from oddsaudit.report.vega_layers import X_TICKS, category, data, layer, number
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, counted, listed
from oddsaudit.report.words.terms import terms_of

_BENCHMARKS = {
    "base_rate": "always giving the base rates",
    "uniform": "even chances",
    "random_guess": "random guesses",
}
_KIND = Column("kind", "Score")


def question(study: Study) -> Question:
    return Question("accuracy", f"How accurate were the {terms_of(study).prices}?", by_source(study, _panel))


def _panel(study: Study, source: SourceResult) -> Panel:
    return Panel(
        _answer(source),
        charts=[_waterfall(source)],
        tables=[_decomposition(source)],
        folded={
            "Skill against forecasters who know nothing": [_benchmarks(source)],
            "Murphy's decomposition, by bands": [_murphy(source)],
        },
    )


def _answer(source: SourceResult) -> list[str]:
    name, score, terms = source.main_score, source.scores[source.main_score], terms_of(source)
    value = SCORE(estimate(score))
    text = f"The {SCORE_NAMES[name]} was {value} on {counted(source.n, terms.unit)}; lower is better."
    rivals = [rival for rival in source.benchmarks if rival.score == name]
    if rival := min(rivals, key=lambda rival: rival.value, default=None):
        text += f" That is against {SCORE(rival.value)} for {_BENCHMARKS[rival.benchmark]}."
    if guess := next((rival for rival in rivals if rival.distance and rival.distance > 0), None):
        text += f" Random guesses give {SCORE(guess.value)}, which is {guess.distance:,.1f} standard deviations worse."
    extremes = (
        f"{SHARE(source.extreme_share)} of the {terms.prices} were under 10% or from 90%. Those lower a score "
        "at equal skill, so scores on different events say little about who knew more."
    )
    impossible = f"It gave no chance to {counted(source.impossible, 'winner')}, so its log loss is infinite."
    return [text, impossible * bool(source.impossible), extremes]


def _waterfall(source: SourceResult) -> Chart:
    corp = source.calibration.corp
    name = source.main_score if source.main_score in corp else "brier"
    parts = corp[name]
    moves = [parts.uncertainty, -parts.discrimination, parts.miscalibration]
    levels = list(accumulate(moves))
    steps = zip(
        ["Uncertainty", "Discrimination", "Miscalibration", capital(SCORE_NAMES[name])],
        [0.0, *levels[:2], 0.0],
        [*levels, parts.score],
        [SCORE(moves[0]), GAP(moves[1]), GAP(moves[2]), SCORE(parts.score)],
        strict=True,
    )
    rows = [
        {"part": part, "start": a, "end": b, "right": max(a, b), "text": text} for part, a, b, text in steps
    ]
    room = {"range": [0, {"expr": "width - 60"}], "nice": False}  # for the labels
    x = number("start", capital(SCORE_NAMES[name]), axis={"tickCount": X_TICKS}, scale=room)
    y = category("part", axis={"labelColor": theme.INK}, scale={"paddingInner": 0.3, "paddingOuter": 0.15})
    colour = category("part", scale={"range": [theme.SHADE, theme.GREEN, theme.RED, theme.BLUE]}, legend=None)
    tips = [category("part", "Part"), category("text", "Size")]
    layers = [
        layer("bar", {"x": x, "x2": {"field": "end"}, "y": y, "color": colour, "tooltip": tips}),
        layer("text", {"x": {**x, "field": "right"}, "y": y, "text": category("text")}, align="left", dx=6),
    ]
    return Chart(
        name="decomposition",
        title="Where the score comes from",
        note="Uncertainty is the score of the base rate. Telling winners from losers (discrimination) lowers it, "
        "and wrong probabilities (miscalibration) raise it. Chance alone makes some miscalibration.",
        plot={"data": data(rows), "height": 140, "layer": layers},
    )


def _decomposition(source: SourceResult) -> Table:
    parts = [Column(key, capital(key), SCORE) for key in ("uncertainty", "discrimination", "miscalibration")]
    corp = {name: vars(parts) for name, parts in source.calibration.corp.items()}
    rows = [
        {**corp.get(name, {}), "kind": capital(SCORE_NAMES[name]), "score": estimate(s)}
        for name, s in source.scores.items()
    ]
    rows += [{**corp[name], "kind": capital(name)} for name in corp.keys() - source.scores.keys()]
    columns = [_KIND, Column("score", "Mean", SCORE), *parts]
    kinds = listed([SCORE_NAMES.get(name, name) for name in dict.fromkeys([*source.scores, *corp])], 5)
    note = f"Lower is better for each of the {kinds}."
    return Table(name="scores", title="Scores and their parts (CORP)", columns=columns, rows=rows, note=note)


def _benchmarks(source: SourceResult) -> Table:
    return Table(
        name="skill",
        title="Skill scores",
        columns=[
            _KIND,
            Column("benchmark", "Against"),
            Column("value", "Their score", SCORE),
            Column("skill", "Skill", SHARE),
            Column("distance", "Better by, standard deviations", RATIO),
        ],
        rows=[
            {
                "kind": capital(SCORE_NAMES[rival.score]),
                "benchmark": _BENCHMARKS[rival.benchmark],
                "value": rival.value,
                "distance": rival.distance,
                "skill": Estimate(rival.skill, rival.skill_low, rival.skill_high),
            }
            for rival in source.benchmarks
        ],
        note=f"Skill is the share of their score that these {terms_of(source).prices} save.",
    )


def _murphy(source: SourceResult) -> Table:
    parts = vars(source.calibration.murphy)
    return Table(
        name="murphy",
        title="Murphy's decomposition of the Brier score",
        columns=[Column(key, capital(key.replace("_", " ")), SCORE) for key in parts],
        rows=[parts],
        note="Score = reliability - resolution + uncertainty + within variance - within covariance.",
    )
