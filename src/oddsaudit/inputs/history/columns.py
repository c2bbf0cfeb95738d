"""Which column of a history is which, and what its times mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.history.durations import in_words, parse_duration
from oddsaudit.inputs.names import did_you_mean, flag, listed, name_key, shown
from oddsaudit.stats.arrays import Floats, Ints

_USUAL_NAMES = {
    "market": ("market", "marketid", "conditionid", "contractid", "ticker", "marketticker", "slug", "id"),
    "time": ("time", "timestamp", "datetime", "ts", "t", "createdtime", "date"),
    "prob": ("price", "prob", "probability", "p", "yesprice", "probafter", "close"),
    "volume": ("volume", "size", "amount", "count", "quantity", "contracts", "shares"),
    "taker": ("takerside", "takeroutcomeside", "aggressorside", "aggressor"),
    "trade_id": ("tradeid", "fillid"),
    "token": ("outcome", "tokenside", "tokenname"),
}
_ASSETS = ("tokenid", "clobtokenid", "assetid", "asset", "token", "positionid")


@dataclass(frozen=True)
class Request:
    """How the user described a history. A column that is not named is looked for under its usual names."""

    market: str | None = None
    time: str | None = None
    prob: str | None = None
    volume: str | None = None
    needs_volume: bool = False
    candle: str | None = None
    unit: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    taker: str | None = None
    trade_id: str | None = None
    by_asset: bool = False
    """The table of markets knows the id of each outcome, so a row is best known by that."""
    venue_note: str | None = None
    """Which venue's form the history had, if it was rewritten."""

    def columns(self, header: Sequence[str]) -> dict[str, str]:
        """The header's name for each role."""
        keys = set(map(name_key, header))
        named = {role: getattr(self, role, None) for role in _USUAL_NAMES}
        named["market"] = self.market or next((key for key in _ASSETS if key in keys and self.by_asset), None)
        usual = {role for role, names in _USUAL_NAMES.items() if named[role] or keys & set(names)}
        if self.taker or self.trade_id or {"taker", "volume"} <= usual:  # trades, which need no time
            roles = [role for role in _USUAL_NAMES if role in usual | {"market", "prob", "volume", "taker"}]
        else:
            roles = ["market", "time", "prob", *["volume"] * bool(self.volume or self.needs_volume)]
        found = {role: _find(header, role, named[role]) for role in roles}
        if list(found.values()).count(found.get("token", "")) > 1:
            del found["token"]
        if len(set(found.values())) < len(found):
            raise InputError(f"The history needs a different column for each of {listed(map(flag, roles))}.")
        return found

    def delay(self, header: Sequence[str], market: Ints, time: Floats) -> tuple[int, list[str]]:
        """How long after its time a row's price was known, judged from some rows, and a note on it."""
        if self.candle is not None:
            length = parse_duration(self.candle, "candle")
        elif "taker" not in (columns := self.columns(header)) and _is_candle_start(header, columns):
            length = _shortest_gap(market, time)
        else:
            return 0, []
        note = (
            f"Each row of the history is taken as a candle of {in_words(length)} that starts at its time, "
            "and counts from its end. If the times are the ends, add --candle 0."
        )
        return length, [note] * bool(length)


def _find(header: Sequence[str], role: str, name: str | None) -> str:
    if name in header and header.count(name) == 1:
        return str(name)
    for key in _USUAL_NAMES[role] if name is None else [name_key(name)]:
        matches = [column for column in header if name_key(column) == key]
        if len(matches) > 1:
            raise InputError(f"The history has more than one column named {shown(matches[0])}.", option=role)
        if matches:
            return matches[0]
    if name is None:
        problem = f"Name a column of the history with {flag(role)}."
    else:
        problem = f"The history has no column {shown(name)} for {flag(role)}.{did_you_mean(name, header)}"
    raise InputError(f"{problem} Its columns are {listed(header)}.", option=role)


def _is_candle_start(header: Sequence[str], columns: dict[str, str]) -> bool:
    """A candle's closing price is known only at its end, but candles are mostly stamped with their start."""
    price, time = name_key(columns["prob"]), name_key(columns["time"])
    has_range = all(any(word in name_key(column) for column in header) for word in ("high", "low"))
    return (has_range or "close" in price) and not any(word in time for word in ("end", "close"))


def _shortest_gap(market: Ints, time: Floats) -> int:
    order = np.lexsort((time, market))
    gaps = np.diff(time[order])[np.diff(market[order]) == 0]
    if not (gaps > 0).any():
        raise InputError(
            "The history seems to hold candles. Give their length, as in --candle 1h, "
            "or --candle 0 if each time is a candle's end.",
            option="candle",
        )
    return int(gaps[gaps > 0].min())
