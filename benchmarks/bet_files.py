"""A simulated betting record, in the layouts that bettors bring. Each takes the record and a generator."""

from functools import partial

import numpy as np
import pandas as pd

PLAIN = ["odds", "stake", "result"]
_TEAMS = np.array([f"{town}{end}" for town in ("North", "South", "East", "West", "New") for end in range(80)])


def _moments(record, rng):
    """A different second for nearly every bet."""
    return pd.to_datetime(record.date) + pd.to_timedelta(np.sort(rng.integers(86_400, size=len(record))), "s")


def _written(moments, layout):
    """Far quicker than `strftime` of each."""
    day, clock = layout.split("|")
    days, clocks = moments.dt.floor("D"), moments - moments.dt.floor("D") + pd.Timestamp(0)
    halves = ((*pd.factorize(each), form) for each, form in ((days, day), (clocks, clock)))
    first, second = (pd.Series(values.strftime(form).take(codes)) for codes, values, form in halves)
    return first + second


def _matches(record, rng):
    """About three bets on each, and its teams."""
    match = np.cumsum(rng.random(len(record)) < 1 / 3)
    home, away = (pd.Series(rng.choice(_TEAMS, match[-1] + 1)[match]) for _ in range(2))
    return pd.Series(match), home, away


def _tokens(count, digits, rng):
    text = rng.bytes(count * digits // 2).hex()
    return pd.Series([text[start : start + digits] for start in range(0, len(text), digits)])


def plain(record, rng):
    return record[PLAIN]


def numbered(record, rng):
    rows = np.arange(len(record))
    return record[["date", *PLAIN]].assign(bet_id=rows + 10**8, market_id=rows // 2)


def with_close(record, rng):
    return record


def with_text(record, rng):
    _, home, away = _matches(record, rng)
    return record[["sport", "bookmaker", *PLAIN, "profit"]].assign(
        bet_id=_tokens(len(record), 24, rng),
        placed=_written(_moments(record, rng), "%d/%m/%Y| %H:%M"),
        match=home + " v " + away,
        pick=home,
    )


def pikkit(record, rng, parlays=0.0):
    _, home, away = _matches(record, rng)
    placed = _moments(record, rng)
    leg, is_parlay = home + " Moneyline " + away + " @ " + home, rng.random(len(record)) < parlays
    others = [leg.shift(back, fill_value=leg[0]) for back in (3, 7, 11)]
    times = {"time_placed": placed, "time_settled": placed + pd.Timedelta(hours=5)}
    return pd.DataFrame(
        {
            "bet_id": _tokens(len(record), 24, rng),
            "sportsbook": record.bookmaker,
            "type": np.where(is_parlay, "parlay", "straight"),
            "status": np.where(record.result == "won", "SETTLED_WIN", "SETTLED_LOSS"),
            "odds": record.odds,
            "closing_line": record["closing odds"],
            "ev": (record.odds / record["closing odds"] - 1).round(4),
            "amount": record.stake,
            "profit": record.profit,
            **{name: _written(each, "%m/%d/%Y| %H:%M:%S") for name, each in times.items()},
            **{f"{name}_iso": _written(each, "%Y-%m-%d|T%H:%M:%S.000Z") for name, each in times.items()},
            "bet_info": leg.where(~is_parlay, leg.str.cat(others, " | ")),
            "tags": "",
            "sports": record.sport,
            "leagues": record.sport + " league",
        }
    )


def betfair(record, rng):
    _, home, away = _matches(record, rng)
    placed, won, lay = _moments(record, rng), record.result == "won", rng.random(len(record)) < 0.3
    ids, liability = (record.index + 10**11).astype(str), (record.stake * (record.odds - 1)).round(2)
    return pd.DataFrame(
        {
            "Placed": _written(placed, "%d-%b-%y| %H:%M:%S"),
            "Settled": _written(placed.dt.ceil("5min") + pd.Timedelta(hours=2), "%d-%b-%y| %H:%M:%S"),
            "Description": home + " v " + away + " " + home + "-Match Odds | Betfair Bet ID 1:" + ids,
            "Type": np.where(lay, "Lay", "Back"),
            "Odds": record.odds,
            "Stake (£)": record.stake,
            "Liability (£)": np.where(lay, " " + liability.astype(str) + " ", "--"),
            "Profit/Loss": " " + record.profit.where(~lay, -record.profit).astype(str) + " ",
            "Status": np.where(won != lay, "Won", "Lost"),
        }
    )


def action_network(record, rng):
    match, home, away = _matches(record, rng)
    start, gain = _moments(record, rng).dt.ceil("5min").groupby(match).transform("last"), record.odds - 1
    return pd.DataFrame(
        {
            "League": record.sport,
            "Start Time": _written(start, "%Y-%m-%d|T%H:%M:%S.000Z"),
            "Game": away + " @ " + home,
            "Pick Desc": home + " ML",
            "Type": "ml_home",
            "Period": "game",
            "Odds": np.where(gain >= 1, 100 * gain, -100 / gain).round().astype(int),
            "Odds/Spread/Total": 0,
            "Result": np.where(record.result == "won", "win", "loss"),
            "Units Wagered": record.stake / 10,
            "Units Net": (record.profit / 10).round(2),
            "Money Wagered": record.stake,
            "Money Net": record.profit,
            "Tag": "",
        }
    )


def kalshi(record, rng):
    match, home, _ = _matches(record, rng)
    opened, price = _moments(record, rng), (100 / record.odds).round().clip(1, 99).astype(int)
    count, end = (100 * record.stake // price).astype(int), 100 * (record.result == "won")
    fee = np.ceil(0.07 * count * price * (1 - price / 100)).astype(int)
    return pd.DataFrame(
        {
            "type": "trade",
            "quantity": count,
            "market_ticker": "KXGAME-25X" + match.astype(str) + "-" + home.str.upper(),
            "side": "yes",
            "entry_price_cents": price,
            "exit_price_cents": end,
            "open_fees_cents": fee,
            "close_fees_cents": 0,
            "realized_pnl_without_fees_cents": count * (end - price),
            "realized_pnl_with_fees_cents": count * (end - price) - fee,
            "close_timestamp": _written(opened + pd.Timedelta(hours=5), "%Y-%m-%d|T%H:%M:%S-05:00"),
            "open_timestamp": _written(opened, "%Y-%m-%d|T%H:%M:%S-05:00"),
        }
    )


def polymarket(record, rng):
    """Half as many markets, each bought and then redeemed."""
    record = record[::2].reset_index(drop=True)
    _, home, away = _matches(record, rng)
    tokens = (record.stake * record.odds).round(6)
    buys = pd.DataFrame(
        {
            "marketName": "Will " + home + " beat " + away + " in game " + record.index.astype(str) + "?",
            "action": "Buy",
            "usdcAmount": record.stake,
            "tokenAmount": tokens,
            "tokenName": "Yes",
            "timestamp": (_moments(record, rng) - pd.Timestamp(0)) // pd.Timedelta(seconds=1),
        }
    )
    paid = tokens * (record.result == "won")
    ends = buys.assign(action="Redeem", usdcAmount=paid, tokenAmount=paid, timestamp=buys.timestamp + 20_000)
    both = pd.concat([buys, ends.assign(tokenName="")]).sort_values("timestamp", ascending=False)
    return both.reset_index(drop=True).assign(hash="0x" + _tokens(len(both), 64, rng))


LAYOUTS = {
    "Odds, stake and result": plain,
    "With a bet id, a market id and a date": numbered,
    "With date, sport, bookmaker, profit and closing odds": with_close,
    "With ids in letters, times, matches and picks": with_text,
    "Pikkit": pikkit,
    "Pikkit, a fifth of it parlays of four legs": partial(pikkit, parlays=0.2),
    "Betfair": betfair,
    "Action Network": action_network,
    "Kalshi": kalshi,
    "Polymarket": polymarket,
}
