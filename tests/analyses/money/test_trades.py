"""Trades, against the same sums in pandas."""

import numpy as np
import pandas as pd
import pytest

import oddsaudit as oa
from oddsaudit.analyses.money.trades import trade_study
from oddsaudit.analyses.settings import Settings
from oddsaudit.inputs.history import fills as summing

MADE = oa.simulate.trades(150, days=(5, 15), per_event=2, half_spread=0.02, tick=0.005)
TABLE, FILLS = pd.DataFrame(dict(MADE.table)), pd.DataFrame(MADE.prices)


def study(history=FILLS, table=TABLE, settings=None, **options):
    markets = oa.read(table, history=history, **options)
    return trade_study(markets, settings or Settings())[0]


def purchases():
    """Both buyers of each trade."""
    fills = FILLS.merge(TABLE, on="market")
    yes = fills.assign(side="yes", paid=fills.price, won=fills.outcome == "Yes")
    no = fills.assign(side="no", paid=(1 - fills.price).round(9), won=fills.outcome == "No")
    both = pd.concat([yes, no])
    role = np.where(both.side == both.taker_side, "takers", "makers")
    return both.assign(role=role, band=(both.paid * 10 + 1e-9) // 1, cost=both.paid * both["size"])


def assert_sums(position, rows):
    paid_out = rows["size"][rows.won].sum()
    assert (position.trades, position.contracts) == (len(rows), rows["size"].sum())
    assert position.return_.value == pytest.approx(paid_out / rows.cost.sum() - 1)
    assert position.frequency.value == pytest.approx(paid_out / rows["size"].sum())
    assert position.return_.low <= position.return_.value <= position.return_.high


def assert_same(found, expected):
    for kind, position in expected.buyers.items():
        assert found.buyers[kind].trades == position.trades
        assert found.buyers[kind].profit == pytest.approx(position.profit)


@pytest.fixture(scope="module")
def plain():
    return study(cluster="cluster")


def test_every_figure_is_the_plain_sum(plain):
    bought = purchases()
    assert (plain.trades, plain.clusters) == (len(FILLS), bought.cluster.nunique())
    for kind, bands in plain.bands.items():
        words = set(kind.split("_")) - {"all"}
        rows = bought[bought.role.isin(words) * 1 + bought.side.isin(words) == len(words)]
        if words:
            assert_sums(plain.buyers[kind], rows)
        assert len(bands) == 10
        for band in bands:
            assert_sums(band, rows[rows.band == round(band.from_ * 10)])
    assert plain.buyers["takers"].profit == pytest.approx(-plain.buyers["makers"].profit)


def test_markets_of_one_event_are_one_cluster(plain):
    def width(found):
        return found.buyers["yes"].return_.high - found.buyers["yes"].return_.low

    apart = study(table=TABLE.drop(columns="cluster"), cluster="none")
    assert width(plain) > 1.05 * width(apart)


def test_fees_fall_on_takers_and_groups_add_up():
    found = study(table=TABLE.assign(topic=TABLE.index % 3), by="topic", settings=Settings(fee="kalshi"))
    taken = purchases().query("role == 'takers'")
    cost = (taken["size"] * (taken.paid + 0.07 * taken.paid * (1 - taken.paid))).sum()
    assert found.buyers["takers"].return_after_fees.value == pytest.approx(
        taken["size"][taken.won].sum() / cost - 1, abs=1e-4
    )
    assert found.buyers["makers"].return_after_fees is None
    assert sum(group.takers.profit for group in found.groups) == pytest.approx(found.buyers["takers"].profit)


def in_both_tokens(fills):
    no = fills.index % 3 == 0
    buys = (fills.taker_side == "yes") != no
    price = np.where(no, 1 - fills.price, fills.price).round(9)
    return fills.assign(
        outcome=np.where(no, "No", "Yes"), price=price, taker_side=np.where(buys, "BUY", "SELL")
    )


FORMS = {
    "overlapping exports": lambda fills: pd.concat([fills, fills[100:103]]),
    "each row twice, with no id": lambda fills: pd.concat([fills, fills]).drop(columns="trade_id"),
    "no id": lambda fills: fills.drop(columns="trade_id"),
    "no time": lambda fills: fills.drop(columns="time"),
    "buy and sell": lambda fills: fills.replace({"taker_side": {"yes": " Buy", "no": "SELL"}}),
    "trades in both tokens": in_both_tokens,
    "the result on each row": lambda fills: fills.merge(TABLE[["market", "outcome"]]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("saved", [False, True])
def test_the_same_trades_in_another_form(plain, form, saved, tmp_path):
    history = FORMS[form](FILLS)
    if saved:
        history.to_csv(history := tmp_path / "trades.csv", index=False, sep=";")
    assert_same(study(history), plain)


def test_repeats_are_found_in_a_sample_of_a_long_history(plain, monkeypatch):
    monkeypatch.setattr(summing, "CHECKED_ROWS", len(FILLS) // 2)
    assert_same(study(pd.concat([FILLS, FILLS[:500]])), plain)


@pytest.mark.parametrize(
    ("history", "message"),
    [
        (pd.concat([FILLS.assign(taker_side=side) for side in ("yes", "no")]), "once for each side"),
        (FILLS.assign(price=FILLS.price.where(FILLS.taker_side == "yes", 1 - FILLS.price)), "price of Yes"),
        (FILLS.assign(taker_side="bid"), "yes and no, or buy and sell"),
        (FILLS.assign(size=-FILLS["size"]), "not a volume"),
    ],
)
def test_trades_that_would_give_wrong_figures_are_refused(history, message):
    with pytest.raises(oa.InputError, match=message):
        study(history)


def test_unusable_trades_are_counted():
    history = FILLS.copy()
    history.loc[:2, "taker_side"], history.loc[3:4, "price"], history.loc[5, "price"] = "", np.nan, 1.0
    found = study(history)
    assert found.left_out == {"with no price": 2, "at a price of 0 or 1": 1, "with no taker's side": 3}
    assert found.trades == len(FILLS) - 6


def test_markets_too_short_for_any_horizon_keep_their_trades():
    history = FILLS.assign(time=FILLS.merge(TABLE, on="market").closed - pd.Timedelta("1h"))
    result = oa.audit(oa.read(TABLE, history=history), n_resamples=100)
    assert (result.trades.trades, result.verdict.inefficient) == (len(FILLS), None)


def test_the_spread_is_found_and_sets_no_verdict():
    made = oa.simulate.trades(1000, days=10, half_spread=0.03, optimism=0.5, skew=0.3)
    result = oa.audit(oa.read(made.table, history=made.prices), n_resamples=100)
    (finding,) = (finding for finding in result.findings if finding.kind == "takers")
    assert finding.text.startswith("Takers lose to makers")
    assert finding.verdict_test is None
    assert "Who wins, takers or makers?" in result.to_html()
    assert result.to_dict()["trades"]["bands"]["takers"][0]["from"] == 0
