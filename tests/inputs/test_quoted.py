"""Markets as they are quoted: on lines, with several winners, and with two prices."""

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.simulate.examples.quoted import book_table, line_table, place_table

SCORES = {"scores": "home_score,away_score"}
RACES = {"odds": "place_odds", "outcome": "position", "event": "race"}


def audited(data, **options):
    return next(iter(oa.audit(oa.read(data, **options), n_resamples=100).sources.values()))


def refusal(data, **options):
    with pytest.raises(oa.InputError) as caught:
        oa.read(data, **options)
    return caught.value


def matches(lines, home, away, **more):
    odds = {"home_odds": [2.0] * len(lines), "away_odds": [1.8] * len(lines)}
    return {"home_score": home, "away_score": away, "line": lines, **odds, **more}


def returns(source):
    return [(side.bets, round(side.return_.value, 6)) for side in source.sides.values()]


def test_each_kind_of_line_is_settled_as_a_bookmaker_would():
    lines = ["-0.5", "0/-0.5", "+0.25", "-1", "-0.5/1", "PK", "-1½"]
    found = audited(matches(lines, [1, 0, 2, 1, 1, 0, 1], [0, 0, 2, 0, 0, 1, 0]), handicap="line")
    assert found.sides["home"].profit == pytest.approx(1 - 0.5 + 0.5 + 0 + 0.5 - 1 - 1)
    assert found.sides["away"].profit == pytest.approx(-1 + 0.4 - 0.5 + 0 - 0.5 + 0.8 + 0.8)
    whole = found.settlement
    assert (whole.won, whole.half_won, whole.pushed, whole.half_lost, whole.lost) == (1, 2, 1, 1, 2)
    assert (found.n, found.sides["home"].bets) == (6, 7)
    assert [line.line for line in found.lines] == [-1.5, -1, -0.75, -0.5, -0.25, 0, 0.25]
    # The first side is priced at p, wins 2 of the 4.5 stakes that were settled, and loses the rest.
    p = oa.remove_margin([2.0, 1.8])[0]
    assert found.scores["brier"].value == pytest.approx((2 * (1 - p) ** 2 + 2.5 * p**2) / 4.5)


def test_nothing_but_pushes_is_refused():
    assert "every bet was a push" in str(refusal(matches([0, -1], [1, 3], [1, 2]), handicap="line"))


def test_a_total_may_be_a_number_and_needs_over_first():
    table = matches([0] * 3, [1, 2, 3], [1, 1, 1], over=[2.0] * 3, under=[1.8] * 3)
    found = audited(table, odds="over,under", total=2.75, **SCORES)
    assert (found.sides["Over"].profit, found.sides["Under"].profit) == pytest.approx((0.5, -0.7))
    assert "over and then under" in str(refusal(table, odds="under,over", total=2.5, **SCORES))


def test_with_three_prices_a_tie_on_the_line_is_an_outcome():
    table = matches([-1, -1, 1], [2, 1, 0], [0, 0, 2], draw_odds=[9.0] * 3)
    markets = oa.read(table, handicap="line")
    assert (markets.winner.tolist(), markets.settled) == ([0, 1, 2], None)
    assert "whole number" in str(refusal(table | {"line": [-1, -0.5, 1]}, handicap="line"))


@pytest.mark.parametrize("name", ["line", "spread", "Home Handicap"])
@pytest.mark.parametrize("sign", [1, -1])
def test_odds_on_a_line_are_not_settled_on_who_won(name, sign):
    table = line_table(400)
    table[name] = sign * table.pop("line")
    right = {"handicap": "-" * (sign < 0) + name}
    assert refusal(table).readings[0].options == right
    assert refusal(table, handicap="-" * (sign > 0) + name).readings[0].options == right
    assert oa.read(table, **right).line == pytest.approx(sign * table[name])


def test_odds_on_a_total_are_not_settled_on_who_won():
    error = refusal(line_table(30, total=True), odds="over_odds,under_odds", **SCORES)
    assert error.readings[0].options == {"total": "line"}


def test_odds_to_win_are_read_beside_a_spread():
    rng = np.random.default_rng(0)
    spread = np.round(rng.normal(0, 6, 3000)) + 0.5
    lead, p = np.round(rng.logistic(-spread, 7)), 1 / (1 + np.exp(spread / 7))
    table = {"home_score": 90 + lead, "away_score": [90] * 3000, "spread": spread}
    assert oa.read(table | {"home_odds": 0.96 / p + 0.04, "away_odds": 0.96 / (1 - p) + 0.04}).line is None


def test_a_real_bias_by_line_is_found_and_not_taken_for_a_wrong_sign():
    markets = oa.read(line_table(4000, bias=0.3), handicap="line")
    assert oa.audit(markets, n_resamples=100).verdict.inefficient


def test_prices_on_different_lines_are_different_bets():
    table = matches([-0.5, -0.5, 0], [1, 1, 0], [0, 0, 2], late_h=[1.9] * 3, late_a=[1.9] * 3)
    table |= {"line_close": [-0.5, -1.5, 0]}
    odds = {"open": "home_odds,away_odds", "close": "late_h,late_a"}
    markets = oa.read(table, odds=odds, handicap={"open": "line", "close": "line_close"}, **SCORES)
    result = oa.audit(markets, n_resamples=100)
    assert [source.sides["home"].profit for source in result.sources.values()] == pytest.approx([1, -1.1])
    assert (len(markets), result.comparisons[0].n) == (4, 2)
    assert "another bet" in str(refusal(table, odds=odds, handicap="line", **SCORES))


def test_each_bookmaker_of_a_long_table_is_settled_on_its_own_line():
    table = matches([-0.5, -1.5, 0, 0], [1, 1, 0, 0], [0, 0, 2, 2], book=[*"abab"], game=[1, 1, 2, 2])
    result = oa.audit(oa.read(table, handicap="line", forecaster="book", on="game"), n_resamples=100)
    assert [result.sources[name].sides["home"].profit for name in "ab"] == [0, -2]


def test_a_dead_heat_divides_the_stake_among_those_who_tied():
    table = {"race": [1] * 4, "place_odds": [1.25, 2, 2, 2.5], "position": ["1", "T2", "T2", "DNF"]}
    markets = oa.read(table, winners=2, margin="additive", **RACES)
    assert np.unique(markets.sources[0].p[::2]) == pytest.approx([0.35, 0.45, 0.75])
    found = audited(table, winners=2, **RACES)
    assert (found.sides["Yes"].bets, found.sides["Yes"].profit) == (4, pytest.approx(0.25 + 0 + 0 - 1))
    assert found.margins.overround.value == pytest.approx(0.1)
    assert "No" not in found.sides


def test_one_winner_keeps_the_field_whole_and_settles_its_dead_heats():
    table = {"race": [1] * 3 + [2] * 3, "place_odds": [2, 4, 4] * 2, "position": [1, 1, 3, 3, 2, 1]}
    found = audited(table, winners=1, **RACES)
    assert found.scores["log_loss"].value == pytest.approx((np.log(2) / 2 + np.log(4) * 1.5) / 2)


@pytest.mark.parametrize("margin", [0.0, 0.12, 0.22])
def test_the_number_of_places_follows_from_the_book(margin):
    table = place_table(200, margin=margin)
    flags = table | {"position": table["position"] > 0}
    stated = oa.read(flags, winners="places", **RACES)
    assert oa.read(flags, winners="auto", **RACES).places.tolist() == stated.places.tolist()
    fair = np.bincount(stated.cluster, stated.sources[0].p[::2] * stated.settled)
    assert fair == pytest.approx(table["places"][np.unique(table["race"], return_index=True)[1]])


def test_places_get_a_verdict_and_a_wrong_number_is_refused():
    table = place_table(700, slope=1.5)
    table = {name: values[np.lexsort((-table["position"], table["race"]))] for name, values in table.items()}
    assert oa.audit(oa.read(table, winners="places", **RACES), n_resamples=100).verdict.inefficient
    flags = table | {"position": table["position"] > 0}
    assert "--winners" in str(refusal(flags, **RACES))
    assert "fewer winners than places" in str(refusal(flags, winners=4, **RACES))
    assert "whole number" in str(refusal(flags, winners=0, **RACES))
    assert "one winner" in str(refusal(table, winners="places", margin="shin", **RACES))


BOOKS = {
    "bid": [0.29, 0.58, 0, 0.1, 0.5, None],
    "ask": [0.31, 0.62, 1, 0.9, 0.4, 0.5],
    "result": ["yes", "no", "no", "yes", "no", "no"],
}


def test_the_middle_is_scored_and_bets_cross_the_spread():
    markets = oa.read(BOOKS)
    assert markets.provenance.dropped == {
        "an empty book": 2,
        "a bid above the ask": 1,
        "a spread over 0.2": 1,
    }
    found = audited(BOOKS, bid="bid", ask="ask")
    assert found.scores["brier"].value == pytest.approx((0.7**2 + 0.6**2) / 2)
    assert (found.sides["Yes"].profit, found.sides["No"].profit) == pytest.approx(
        (1 / 0.31 - 2, 1 / 0.42 - 2)
    )
    assert (found.bands[3].n, found.bands[6].return_no.value) == (1, pytest.approx(1 / 0.42 - 1))
    assert len(oa.read(BOOKS, max_spread=0.8)) == 3
    assert "swapped" in str(refusal(BOOKS, bid="ask", ask="bid"))
    assert "0.05" in str(refusal(BOOKS, max_spread=5))


@pytest.mark.parametrize(
    ("yes", "no"), [("yes_price", "no_price"), ("price", "price_no"), ("Yes Ask", "No Ask")]
)
def test_no_is_bought_at_its_own_price(yes, no):
    books = book_table(3000)
    table = {yes: books["ask"], no: 1 - books["bid"], "result": books["result"]}
    result, as_book = oa.audit(oa.read(table, prob=yes), n_resamples=100), audited(books)
    assert result.verdict.inefficient is False
    assert returns(result.sources[yes]) == returns(as_book)
    band = (books["ask"] >= 0.7) & (books["ask"] < 0.8)
    paid = (books["result"] == "no")[band] / table[no][band]
    assert result.sources[yes].bands[7].return_no.value == pytest.approx(paid.mean() - 1)


def test_a_price_that_is_written_for_both_sides_is_one_price():
    found = audited({"yes_price": [0.3, 0.8], "no_price": [0.7, 0.2], "result": [1, 0]})
    assert (found.offered_at, found.sides["No"].profit) == ("one_price", pytest.approx(3))


def test_lays_are_at_the_lay_odds_and_only_where_someone_offered_them():
    table = {"race": [1] * 3, "back": [1.25, 5, 50], "lay": [1.3, 5.5, None], "won": [1, 0, 0]}
    bands = audited(table, odds="back", lay="lay", event="race").bands
    assert (bands[7].return_.value, bands[1].return_no.value) == pytest.approx((0.25, 1 / 4.5))
    assert bands[0].return_no is None


def test_nobody_lays_a_bookmaker_or_bets_at_a_model():
    table = {"odds": [4.0, 1.6], "model": [0.3, 0.5], "won": [1, 0]}
    result = oa.audit(oa.read(table, odds="odds", prob="model", model="model"), n_resamples=100).to_dict()
    odds, model = result["sources"]["odds"], result["sources"]["model"]
    assert (odds["bands"][2]["return"]["value"], list(odds["sides"])) == (3, ["Yes"])
    assert {band["return_no"] for band in odds["bands"]} == {None}
    assert {band[key] for band in model["bands"] for key in ("return", "return_no")} == {None}
    assert model["sides"] == {}


def test_one_price_is_said_to_be_before_any_spread():
    result = oa.audit(oa.simulate.contracts([0.3, 0.6] * 100), n_resamples=100)
    assert "before any spread" in " ".join(str(result).split())


def test_a_finding_quotes_what_was_won_and_not_the_fitted_figure():
    markets = oa.simulate.contracts(np.linspace(0.05, 0.95, 3000), slope=1.4)
    (finding,) = (f for f in oa.audit(markets, n_resamples=100).findings if f.kind == "slope")
    p = markets.sources[0].p
    assert finding.money == pytest.approx(
        markets.fields.won(markets.winner)[p < 0.5].sum() / p[p < 0.5].sum() - 1
    )


def test_the_report_has_the_results_by_line():
    result = oa.audit(oa.read(line_table(300), handicap="line"), n_resamples=100)
    assert "How the first side fared on each line" in result.to_html()
    assert "Return on home" in str(result)


def test_pinnacle_closing_asian_handicaps(data):
    found = audited(data / "football-data", bet="asian_handicap", source="pinnacle_close")
    assert returns(found) == [(37_506, -0.030731), (37_506, -0.013548)]
    assert (found.settlement.pushed, found.settlement.half_won, found.settlement.half_lost) == (
        2579,
        2456,
        3172,
    )


def test_nfl_spreads_and_totals(data):
    games, odds = data / "nfl/games.csv", "home_spread_odds,away_spread_odds"
    spread = audited(games, odds=odds, handicap="-spread_line", **SCORES)
    assert returns(spread) == [(5203, -0.046348), (5203, -0.00153)]
    assert (spread.settlement.pushed, spread.settlement.won) == (133, 2476)
    total = audited(games, odds="over_odds,under_odds", total="total_line", **SCORES)
    assert returns(total) == [(5200, -0.037067), (5200, -0.01644)]
    assert (total.settlement.pushed, total.settlement.won) == (76, 2539)
    assert "wrong sign" in str(refusal(games, odds=odds, handicap="spread_line", **SCORES))


def test_betfair_place_markets(data):
    options = {"odds": "PLACE_BSP", "outcome": "PLACE_RESULT", "event": "PLACE_MARKET_ID", "winners": "auto"}
    markets = oa.read(data / "horse-racing/ANZ_Thoroughbreds_2026_02.csv", **options)
    placed = np.bincount(markets.cluster, markets.winner == 0).astype(int)
    assert np.bincount(placed).tolist() == [0, 0, 152, 1349, 6]
    assert np.median(markets.sources[0].place_margin.book_sum) == pytest.approx(1, abs=0.02)


def test_odds_that_are_always_even_are_on_a_line_whatever_its_name():
    table = line_table(200) | {"home_odds": [1.91] * 200, "away_odds": [1.91] * 200}
    table["vegas"] = table.pop("line")
    assert "--handicap" in str(refusal(table))
    assert oa.read(table, handicap="vegas").line == pytest.approx(table["vegas"])


def test_the_favourites_line_is_not_given_to_the_home_side():
    table = line_table(200)
    table["favorite"] = np.where(table["line"] < 0, "home", "away")
    assert oa.read(table, handicap="line").line == pytest.approx(table["line"])
    assert "keeps one sign" in str(refusal(table | {"line": -abs(table["line"])}, handicap="line"))


def test_over_and_under_are_plain_headers():
    table = line_table(200, total=True)
    table["O/U"] = table.pop("line")
    assert refusal(table).readings[0].options == {"total": "O/U"}
    named = oa.read(table, odds="over_odds,under_odds", total="O/U", **SCORES)
    assert oa.read(table, total="O/U").winner.tolist() == named.winner.tolist()
