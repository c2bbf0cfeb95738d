"""Lays, free bets, each-way bets and parlays, each turned into a plain bet."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.betting.headers import FREE_BET, Headers, plain_name, says
from oddsaudit.inputs.betting.profits import close
from oddsaudit.inputs.names import MISSING, name_key, value_key
from oddsaudit.inputs.tables.table import choice
from oddsaudit.inputs.values.numbers import UNREADABLE, checked, parse_number, read_numbers
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools, Floats

LAY_NOTE = (
    "A lay counts as a bet against its pick, with the liability as its stake. Won means that the lay won."
)
_NO = ("no", "n", "false", "f", "cash", "win", "winonly", "back")
_LAY = re.compile(r"^(?!.*back).*\b(lay|laybet|layed|laid)\b")
_PARLAY = r".*(parlay|acca|accumulator|multi(ple)?|double|treble|\dfold|sgp|betbuilder|combo).*"


@dataclass(frozen=True, eq=False)
class Kinds:
    lay: Bools
    against: Bools
    """The bet wins where what was priced does not: a lay, or No bought at the price of Yes."""
    free: Bools
    each_way: Bools
    parlay: Bools


def kinds(headers: Headers) -> Kinds:
    worded = ("side", "kind")
    for column in headers.all("side"):
        column.refuse(
            says(column, "sell|sold|short"),
            "is a sale, which closes a bet or opens the opposite one. Give one row for each position, with the "
            "price paid and its profit.",
        )
    lay = _ticked(headers, "lay")
    for column in headers.all(*worded):
        lay |= column.matches(lambda cell: _LAY.search(value_key(cell).replace("_", " ")))
    if headers.say("for|against", "side").all():
        lay |= headers.say("against", "side")
    if headers.say("[bl]?", "side").all():
        lay |= headers.say("l", "side")
    priced = plain_name(headers["odds"].name)
    lay |= priced.startswith("lay") and not lay.any()
    if not lay.any() and "side" not in headers and "lay" not in headers:
        lay = _unmarked_lays(headers)
    free = headers.say(r"(?!.*riskfree).*((free|bonus)bet|snr).*|free|bonus", *worded) | headers.say(
        FREE_BET, "funds"
    )
    return Kinds(
        lay=lay,
        against=lay ^ headers.say("no", "side", "pick") if priced.startswith("yes") else lay,
        free=free | _ticked(headers, "free"),
        each_way=headers.say(r".*(eachway|e/w).*|ew", *worded) | _ticked(headers, "each_way"),
        parlay=headers.say(_PARLAY, "kind"),
    )


def _unmarked_lays(headers: Headers) -> Bools:
    """Those whose liability is a layer's. A pick such as "Lay the draw" could as well be a horse's name."""
    if "liability" in headers and "stake" in headers and headers["stake"].name != headers["liability"].name:
        liability, stake, odds = (read_numbers(headers[role]) for role in ("liability", "stake", "odds"))
        with np.errstate(invalid="ignore"):
            return close(np.abs(liability), stake * (odds - 1)) & ~close(np.abs(liability), stake)
    if (pick := headers.get("pick")) is not None and pick.is_text and not headers.refused("side"):
        starts = np.array(["Lay ", "lay ", "LAY "], pick.values.dtype.kind)
        pick.refuse(
            pick.spread(np.strings.startswith(pick.values, starts[:, None]).any(axis=0)),
            "may be a lay, or the name of what was backed.",
            "side",
            [
                Reading("The picks that say lay are lays", {"side": pick.name}),
                Reading("Every bet is a back", {"side": "none"}),
            ],
        )
    return np.zeros(len(headers.table), dtype=bool)


def free_stakes(headers: Headers, kind: Kinds, stake: Floats) -> tuple[Floats, Kinds]:
    """The column of free bets may hold their amounts: of the whole stake, in place of it, or of a part of it."""
    if "free" not in headers:
        return stake, kind
    amount = headers["free"].each(parse_number)
    is_amount = np.isfinite(amount) & (amount > 0) & bool((np.isfinite(amount) & (amount > 1)).any())
    in_part = is_amount & (amount < stake)
    headers["free"].refuse(
        in_part & ("profit" not in headers),
        "is only a part of the stake. Give the free part and your own a row each, or add a column of profits.",
    )
    return np.where(is_amount & ~(stake > 0), amount, stake), replace(kind, free=kind.free & ~in_part)


def _ticked(headers: Headers, role: str) -> Bools:
    def is_ticked(cell: str) -> bool:
        return value_key(cell) not in MISSING and name_key(cell) not in _NO and parse_number(cell) != 0

    return headers[role].matches(is_ticked) if role in headers else np.zeros(len(headers.table), dtype=bool)


def laid(headers: Headers, lay: Bools, odds: Floats, stake: Floats) -> tuple[Floats, Floats]:
    """The odds and stake of the same bet on the other side. A layer risks the liability to win the stake."""
    if not (lay & headers.table.kept).any():
        return odds, stake
    is_risk = "stake" in headers and re.search("risk|liability", plain_name(headers["stake"].name))
    liability = stake if is_risk else stake * (odds - 1)
    if "liability" in headers and not is_risk:
        given = np.abs(read_numbers(headers["liability"]))
        liability = np.where((given > 0) & np.isfinite(given), given, liability)
    headers.table.notes.append(LAY_NOTE)
    return np.where(lay, odds / (odds - 1), odds), np.where(lay, liability, stake)


def each_way_stakes(headers: Headers, rows: Bools, stake: Floats, lost: Floats, options: Options) -> Floats:
    """The stake on both parts together. `lost` is what each losing bet lost, where the file says."""
    table, meaning = headers.table, choice(options.get("each_way"), ("total", "part"), "each_way")
    if not (rows := rows & table.kept).any():
        return stake
    name = plain_name(headers["stake"].name) if "stake" in headers else "total"
    shown = rows & (lost > 0) & (stake > 0)
    shares = lost[shown] / stake[shown]
    if meaning is None and len(shares):
        meaning = "part" if np.median(shares) > 1.5 else "total"
    meaning = meaning or (
        "total" if re.search("total|risk", name) else "part" if name == "unitstake" else None
    )
    if meaning is None:
        raise InputError(
            f"{table.where(int(rows.argmax()))} is an each-way bet, whose stake can be written in two ways.",
            option="each_way",
            readings=[
                Reading("The stake is for the two parts together", {"each_way": "total"}),
                Reading("The stake is on each part, so the bet cost twice that", {"each_way": "part"}),
            ],
        )
    table.notes.append(
        f"The stake of an each-way bet is {'on each part' if meaning == 'part' else 'for both parts together'}."
    )
    return np.where(rows, 2 * stake, stake) if meaning == "part" else stake


def place_odds(headers: Headers, rows: Bools, odds: Floats) -> Floats:
    """The odds of the place part, from terms such as "1/4" or "1/5 odds, 1-4". NaN without terms."""
    if "place_terms" not in headers or not rows.any():
        return np.full(len(rows), np.nan)
    column = headers["place_terms"]
    share = np.where(rows, column.each(_place_share), np.nan)
    return 1 + (odds - 1) * checked(column, share, "is not a share of the odds, such as 1/4 or 0.2.")


def _place_share(cell: str) -> float:
    if fraction := re.search(r"\b1 ?[/\u2044] ?([1-9])(?!\d)", value_key(cell)):
        return 1 / int(fraction[1])
    share = parse_number(cell.replace(",", "."), suffixes=("%",)) / (100 if "%" in cell else 1)
    if share in (2, 3, 4, 5, 6):  # the fraction's lower half
        return 1 / share
    return share if 0 < share <= 1 or math.isnan(share) else UNREADABLE
