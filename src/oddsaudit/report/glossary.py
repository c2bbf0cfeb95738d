"""What the report's terms mean. `python -m oddsaudit.report.glossary` prints docs/glossary.md.

A meaning speaks of prices only if its term does, as a report on forecasts shows the same entries.
"""

import re
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Term:
    name: str
    spellings: str
    """A regular expression for the ways in which the report writes it."""
    meaning: str

    @property
    def anchor(self) -> str:
        return "term-" + "-".join(re.findall(r"\w+", self.name.lower()))


# fmt: off
TERMS = (
    Term("95% interval", "95% intervals?",
         "The range that the true value plausibly lies in. Among many such ranges, one in twenty misses it."),
    Term("Adjusted p", "adjusted p|Holm p",
         "The p-value once the number of tests is allowed for. At 0.05 or less, luck is a poor explanation."),
    Term("Arbitrage", "arbitrage",
         "Odds on all the outcomes that add up to less than 100%. They may never have been on offer together."),
    Term("Autocorrelation", "autocorrelations?",
         "How far one move of a price predicts the next. Fair prices give 0."),
    Term("Backtest", "(?<!oddsaudit )backtests?",
         "What a rule for betting would have made on past events, at the odds that were then on offer."),
    Term("Base rate", "base rates?",
         "How often an outcome happened over all the events. Always saying that takes no skill."),
    Term("Bid-ask bounce", "bid-ask bounce|bounce",
         "Trades alternate between the buyers' and the sellers' price, so a still market seems to move."),
    Term("Brier score", "Brier scores?|Brier",
         "The mean squared gap between the probability and what happened. Lower is better: on yes/no questions, "
         "0 is perfect and always saying 50% gives 0.25."),
    Term("Calibration", "calibration|calibrated",
         "Whether things given 30% happen 30% of the time, and so on at every level."),
    Term("Closing line value", "closing line value",
         "The odds that you took, set against the fair closing odds. It shows an edge far sooner than profit does."),
    Term("Cluster", "(?:independent )?clusters?",
         "Events that may share their luck, such as one question asked on many days. A cluster counts once."),
    Term("CORP", "CORP",
         "A way to split a score into uncertainty, discrimination and miscalibration that needs no bands."),
    Term("Discrimination", "discrimination",
         "How well the probabilities tell what happens from what does not. More is better."),
    Term("E-value", "e-values?",
         "A measure of evidence that starts at 1 and may be read as often as you like. 20 or more is significant."),
    Term("Excess", "excess(?! movement)",
         "The real score less the one that the probabilities expect of themselves. Above 0 they were too "
         "confident, and below 0 not confident enough."),
    Term("Expected score", "expected score",
         "The score that the probabilities would get on average if they were exactly right."),
    Term("Fair price", "fair (?:prices?|odds)",
         "A price with the margin taken out, so that the chances of an event's outcomes add up to 100%."),
    Term("Horizon", "horizons?", "How long before the end of an event a probability was taken."),
    Term("Inefficient", "inefficien(?:t|cy)",
         "The prices are wrong by more than luck explains, in a way that could have been known at the time. "
         "It need not mean that a bet pays after the margin and fees."),
    Term("Kelly stake", "Kelly",
         "The share of a bankroll to bet for the fastest growth, if your probabilities are right. Most people "
         "stake a fraction of it."),
    Term("KL divergence", "KL divergence",
         "How far two sets of probabilities differ: the log loss that believing one adds if the other is true."),
    Term("Lead", "lead by lead|leads", "How long before the event a forecast was made. Longer leads are harder."),
    Term("Like for like", "like for like", "On the events that both sources cover, so that neither had easier ones."),
    Term("Log loss", "log loss(?:es)?",
         "A score that punishes confident mistakes hard: giving 0% to something that happens makes it infinite. "
         "Lower is better."),
    Term("Logit", "logit(?! slope)",
         "The logarithm of p / (1 - p). On this scale, the step from 1% to 2% is as wide as that from 33% to 50%."),
    Term("Logit slope", "logit slope",
         "How the true chances rise with the stated ones. 1 is right. Above 1, unlikely things happen even less "
         "than stated; below 1, the probabilities are too extreme."),
    Term("Longshot bias", "longshot bias",
         "Unlikely outcomes win even less often than their fair prices say, and favourites more often."),
    Term("Margin", "margin(?! method)|overround",
         "The bookmaker's cut: the amount by which the chances that the odds imply add up to more than 100%."),
    Term("Margin method", "margin methods?",
         "A rule for sharing the margin among the outcomes, to get fair prices. Nobody knows the true one."),
    Term("Miscalibration", "miscalibration",
         "The part of a score that correcting the probabilities would have saved. Luck alone makes a little."),
    Term("Misclassification", "misclassification",
         "The share of events called wrongly by taking the likelier side. A probability of 50% is half wrong."),
    Term("Momentum", "momentum", "A price that has risen tends to go on rising."),
    Term("Murphy diagram", "Murphy diagrams?",
         "The loss of someone who acts whenever the probability passes their own threshold, for every threshold. "
         "Lower is better, and the area under it is the Brier score."),
    Term("Overconfident", "overconfiden(?:t|ce)",
         "The probabilities are too near 0% and 100%: things given 90% happen less often than that."),
    Term("Overreaction", "overreaction", "A price moves too far, and then tends to come back."),
    Term("p-value", "p-values?|raw p",
         "How often luck alone would give a result this striking. A raw one ignores how many tests were made."),
    Term("Percentage point", r"(?<=\d )points",
         "The plain difference between two percentages: from 10% to 12% is 2 points."),
    Term("Prelec's curve", "Prelec's",
         "A curve from psychology for how people overweight small chances. An alpha of 1 means that they do not."),
    Term("Push", "push(?:es|ed)?", "A result exactly on the line of a handicap or total. The stake comes back."),
    Term("Reliability diagram", "reliability diagram",
         "How often things happened, against the probability given to them. Right probabilities follow the diagonal."),
    Term("Return", "return on (?:equal )?stakes|yield",
         "Profit divided by the amount staked. -5% means that 100 staked came back as 95."),
    Term("ROC curve", "ROC curves?|AUC",
         "Hits against false alarms, for every threshold. The area under it (AUC) is the chance that something "
         "which happened was given more than something which did not: 0.5 is no skill, and 1 is perfect."),
    Term("RPS", "RPS",
         "The ranked probability score, for outcomes in order, such as home, draw and away. A near miss costs "
         "less than a far one. Lower is better."),
    Term("Sharpness", "sharpness",
         "How far the probabilities stand from even chances. It comes from lopsided events or from knowing more."),
    Term("Skill score", "skill scores?",
         "The share of a know-nothing forecaster's score that was saved: 0% is no skill, and 100% is perfect."),
    Term("Snapshots", "snapshots",
         "The price of every open market on a few fixed dates. Unlike a price counted back from the close, it is "
         "picked with no knowledge of how the market ended."),
    Term("Spherical score", "spherical scores?",
         "A score from 0 to 1 that, like the Brier score, rewards honest probabilities. Lower is better."),
    Term("Spiegelhalter's z", "Spiegelhalter's z",
         "How far the Brier score is from the one that the probabilities expect, in standard deviations."),
    Term("Spread", "(?:beyond|within|crossing|before(?: any)?)(?: the)? spread",
         "The gap between the best price to buy at and the best price to sell at."),
    Term("Standard deviation", r"standard deviations?|(?<=\()sd",
         "The usual size of the swings that luck makes. Two of them are rare, and four all but unknown."),
    Term("Taker", "takers?|makers?",
         "A taker accepts an offer that is waiting in the order book. A maker put it there."),
    Term("Uncertainty", "uncertainty", "The score of always saying the base rate: how hard the events were."),
    Term("Underconfident", "underconfiden(?:t|ce)",
         "The probabilities are too timid: things given 80% happen more often than that."),
    Term("Variance ratio", "variance ratios?",
         "The size of long moves over that of the short moves within them. Fair prices give 1."),
    Term("Within noise", "within noise", "No larger than luck explains. That is not proof that there is no effect."),
)
# fmt: on


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(f'({term.spellings})' for term in TERMS)})(?![\w-])", re.IGNORECASE)


class Glossary:
    """The terms that one page uses.

    >>> [(text, term and term.name) for text, term in Glossary().marked("The RPS fell; the RPS rose")]
    [('The ', None), ('RPS', 'RPS'), (' fell; the RPS rose', None)]
    """

    def __init__(self) -> None:
        self._used: set[Term] = set()

    def marked(self, text: str) -> list[tuple[str, Term | None]]:
        """The text in pieces, of which the first mention of each term is one."""
        pieces: list[tuple[str, Term | None]] = []
        done, seen = 0, set()
        for found in _pattern().finditer(text):
            term = TERMS[(found.lastindex or 0) - 1]
            if term not in seen:
                seen.add(term)
                pieces += [(text[done : found.start()], None), (found[0], term)]
                done = found.end()
        self._used |= seen
        return [*pieces, (text[done:], None)]

    @property
    def used(self) -> list[Term]:
        return [term for term in TERMS if term in self._used]


def markdown() -> str:
    rows = "".join(f"| {term.name} | {term.meaning} |\n" for term in TERMS)
    return (
        "<!-- Written by `python -m oddsaudit.report.glossary`. Edit src/oddsaudit/report/glossary.py. -->\n"
        "# Glossary\n\nIn a report, tap or click a term with a dotted line under it to see its meaning. "
        f"The [methods](methods.md) have the formulas.\n\n| Term | Meaning |\n|---|---|\n{rows}"
    )


if __name__ == "__main__":
    print(markdown(), end="")
