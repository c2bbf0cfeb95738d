"""Are longshots overpriced, and did any band pay?"""

from oddsaudit.analyses.accuracy.longshots import Longshots
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.report.exhibit import Exhibit
from oddsaudit.report.formats import FACTOR, RETURN, SHARE, SLOPE
from oddsaudit.report.outline import Panel, Question, Sentence
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.calibration import band_columns
from oddsaudit.report.sections.common import (
    UNADJUSTED,
    band_rows,
    by_source,
    excuses,
    found,
    size_column,
    statement,
)
from oddsaudit.report.summary.prices import on_longshots
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.sides import AT, both_ends
from oddsaudit.report.words.terms import FORECASTS, PRICES, terms_of

_AXIS = "Return on equal stakes"
_BANDS = band_columns(PRICES)
_COLUMNS = [
    *_BANDS[:4],
    Column("return_", "At the quoted prices", RETURN),
    Column("return_after_fees", "After fees", RETURN),
    Column("return_without_largest_win", "Without the largest win", RETURN),
    _BANDS[-1],
]
_AGAINST = [
    *_BANDS[:2],
    Column("return_no", "At the quoted prices", RETURN),
    Column("return_no_after_fees", "After fees", RETURN),
]


def question(study: Study) -> Question:
    market = terms_of(study).market
    text = "Are longshots overpriced, and did any band pay?" if market else "Are the forecasts overconfident?"
    return Question("longshots", text, by_source(study, _panel))


def _panel(study: Study, source: SourceResult) -> Panel:
    return _of_prices(study, source) if terms_of(source).market else _of_forecasts(study, source)


def _of_forecasts(study: Study, source: SourceResult) -> Panel:
    table = Table(
        name="tails",
        title="Band by band, finer near 0% and 100%",
        columns=band_columns(FORECASTS),
        rows=band_rows(source.longshots.bands, FORECASTS),
    )
    note = f"Overconfident forecasts lie above 0 on the left, and below it on the right. {UNADJUSTED}"
    chart = intervals(table, "band", ["gap"], axis="Happened less forecast", note=note, layout="across")
    denial = "No overconfidence or underconfidence stands out from luck"
    answer: list[Sentence] = [statement(f, denial) for f in found(study, "slope", source=source.name)]
    return Panel(answer or ["These forecasts could not be tested."], [chart], [_chosen(source), table])


def _of_prices(study: Study, source: SourceResult) -> Panel:
    tails, rows = source.longshots, band_rows(source.longshots.bands)
    floor = f"Bets quoted under {SHARE(tails.price_floor)} are in the counts, but not in the returns. "
    fees = f"Fees: {tails.fee or 'none'}. A reading is of Won against Priced, not of the return."
    note = floor * bool(tails.price_floor) + fees
    backing = Table(name="returns", title="Backing each outcome", columns=_COLUMNS, rows=rows, note=note)
    against = Table(
        name="returns-against",
        title="Betting against each outcome",
        columns=_AGAINST,
        rows=rows,
        note=floor * bool(tails.price_floor),
    )
    chart = intervals(
        backing,
        "band",
        ["return_", "return_after_fees"],
        axis=_AXIS,
        title="Returns by price band",
        note=f"Bands are finer in the tails. {UNADJUSTED}",
        layout="across",
        stretched=True,
    )
    denials = {
        "slope": f"In the {'fair ' * bool(source.margins)}prices, no longshot bias stands out from {excuses(source)}",
        "profit": "No band paid more than luck explains",
    }
    answer = [
        statement(f, no) for kind, no in denials.items() for f in found(study, kind, source=source.name)
    ]
    both_facts = "" if source.no_verdict else f"Do longshots lose more? {on_longshots(study, source)}"
    return Panel(
        [
            both_facts,
            both_ends(source) + _under_floor(tails),
            *answer,
            "These prices could not be tested." * (not answer),
            AT[source.offered_at],
        ],
        charts=[chart],
        tables=[_chosen(source), backing],
        folded={
            "Betting against": [against] * any(band.return_no is not None for band in tails.bands),
            "The linear slope and Prelec's weighting curve": [_curve(tails)],
            "Contracts that stand alone, and those that do not": _kinds(source),
        },
    )


def _under_floor(tails: Longshots) -> str:
    cheap = sum(band.n for band in tails.bands if band.to <= tails.price_floor)
    text = f" The longshots include {cheap:,} under {SHARE(tails.price_floor)}, which have no return below."
    return text * bool(cheap and tails.ends)


def _chosen(source: SourceResult) -> Table:
    terms = terms_of(source)
    rows = [
        {"contracts": each.contracts, **row}
        for each in source.longshots.chosen
        for row in band_rows([each.band], terms)
    ]
    band, *figures, _ = _COLUMNS if terms.market else band_columns(terms)
    columns = [band, Column("contracts", "Of"), *figures]
    return Table(name="chosen-bands", title="The bands that you asked for", columns=columns, rows=rows)


def _curve(tails: Longshots) -> Table:
    terms = [
        ("Slope of result less price, on price", tails.slope, "0; above it, longshots are overpriced"),
        ("Prelec's alpha", tails.prelec_alpha, "1; under it, small chances are overweighted"),
        ("Prelec's beta", tails.prelec_beta, "1"),
    ]
    return Table(
        name="weighting",
        title="The shape of the bias",
        columns=[
            Column("term", "Term"),
            Column("estimate", "Estimate", FACTOR),
            Column("if_right", "If right"),
        ],
        rows=[{"term": term, "estimate": value, "if_right": right} for term, value, right in terms],
        note=f"Prelec's curve is price = exp(-beta (-ln chance)^alpha). {UNADJUSTED}",
    )


def _kinds(source: SourceResult) -> list[Exhibit]:
    tails = source.longshots
    if not tails.kinds:
        return []
    kind = Column("kind", "Contracts")
    slopes = Table(
        name="contract-kinds",
        title="The slope of result less price, on price",
        columns=[kind, size_column(source), Column("slope", "Slope", SLOPE)],
        rows=[{"kind": part.name, "n": part.n, "slope": part.slope} for part in tails.kinds],
    )
    rows = [{"kind": part.name, **row} for part in tails.kinds for row in band_rows(part.bands)]
    bands = Table(
        name="returns-by-kind",
        title="Returns by kind of contract",
        columns=[_COLUMNS[0], kind, *_COLUMNS[1:]],
        rows=sorted(rows, key=lambda row: row["from_"]),
    )
    chart = intervals(
        bands, "band", ["return_"], split="kind", axis=_AXIS, note=UNADJUSTED, layout="across", stretched=True
    )
    return [chart, slopes, bands]
