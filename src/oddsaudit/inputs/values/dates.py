"""Cells as moments in UTC."""

import math
import re
from datetime import UTC, datetime, timedelta
from functools import partial

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.names import MISSING, shown, value_key
from oddsaudit.inputs.tables.cells import Cells
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.tables.table_file import SAMPLE_ROWS
from oddsaudit.inputs.values.clocks import set_back
from oddsaudit.inputs.values.numbers import UNREADABLE, settle, short_decimals
from oddsaudit.stats.arrays import Floats, Times

DAY = 86_400
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EXCEL_EPOCH = 25_569  # the serial number of 1 January 1970
_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_NAMES.split(), 1) for size in (3, 4, 9)}
_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_ISO_SHAPE = re.compile(r"(?:0000-00-00(?:[T ]00:00(?::00(?:\.0{1,9})?)?)?)?")
_DAY_OR_MONTH_FIRST = re.compile(r"\0(?!\d{4}|\0|$)")
_SHORT_YEAR = re.compile(r"\s*\d\d[-/.]\d\d?[-/.]\d\d?(?!\d)")
_ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:e\+?\d+)?")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_CLOCK = re.compile(
    r"(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d?)(?:[.,]\d+)?)? ?([ap]m)? ?(?:z|utc|gmt)? ?"
    r"(?:([+-])(\d\d?):?(\d\d)?)?$"
)
_DATE = re.compile(
    r"(\d{1,4}|[a-z]+)(?:st|nd|rd|th)?[-/., ]+(\d\d?|[a-z]+)(?:st|nd|rd|th)?[-/., ]+(\d{1,4})\.?"
)


def times(column: Column) -> Times:
    """Dates and times as `datetime64[s]` in UTC, NaT where there is none. A time with no zone is UTC.

    An audit can do without a row's date, so among dates, cells that are no date count as none, with a note.
    """
    table, seconds = column.table, read_seconds(column)
    odd = np.isinf(seconds) & table.kept
    if (row := table.first(odd)) is not None:
        first = seconds[table.kept][:SAMPLE_ROWS]  # a guess went by these
        is_mostly_odd = odd.sum() >= np.isfinite(seconds).sum()
        if is_mostly_odd and np.isinf(first).any() and np.isinf(first).sum() >= np.isfinite(first).sum():
            column.refuse(odd, "is not a date. Write it like 2024-01-31 or 2024-01-31 18:30.")
        table.notes.append(
            f"Cells of {column.name} that are not dates count as empty, in {odd.sum():,} row(s). The first is "
            f"{shown(column.text(row))}, at {table.where(row)}."
        )
    return as_times(seconds)


def span(text: str, table: Table) -> tuple[float, float] | None:
    """The first and the last second of a typed year, month, day or moment. None if it is no date."""
    if re.fullmatch(r"(18|19|20|21)\d\d(-0[1-9]|-1[012])?", text):
        period = np.datetime64(text)
        start, end = _from_times(
            np.array([period, period + np.timedelta64(1, "M" if "-" in text else "Y")], "datetime64[s]")
        )
        return start, end - 1
    order = table.date_order or table.usual_date_order
    found = {parse_time(text, day_first) for day_first in (order != "mdy", order == "dmy")} - {UNREADABLE}
    if len(found) > 1:
        raise InputError(f"{shown(text)} reads two ways. Write it like 2024-01-31.", option="where")
    start = found.pop() if found else math.nan
    return None if math.isnan(start) else (start, start + (DAY - 1) * (":" not in text and start % DAY == 0))


def as_times(seconds: Floats) -> Times:
    known = np.isfinite(seconds)
    moments = np.floor(np.where(known, seconds, 0)).astype(np.int64).astype("datetime64[s]")
    return np.where(known, moments, np.datetime64("NaT", "s"))


def read_seconds(column: Column) -> Floats:
    """Each row's seconds since 1970, NaN or `UNREADABLE`. Only a date that reads both ways raises."""
    values = column.values
    if values.dtype.kind == "M":
        return _from_times(values)[column.codes]
    if not column.is_text:
        return _from_numbers(values.astype(float))[column.codes]
    is_numbers = column.is_packed and values[0].isdigit()
    if is_numbers and not np.isnan(numbers := short_decimals(values))[values != b""].any():
        return _from_numbers(numbers)[column.codes]
    days, later = set_back(column)
    return _read_days(column, days) + later


def _read_days(column: Column, days: Cells) -> Floats:
    """`days` stand for the column's cells."""
    table = column.table
    seconds = _in_order(days, table.date_order or "dmy")
    if table.date_order or _year_first(days) or (table.usual_date_order and not np.isinf(seconds).any()):
        return seconds
    found, unsure = settle(column, seconds, _in_order(days, "mdy"), None)
    if table.usual_date_order == "dmy":
        return np.where(unsure, seconds, found)
    orders = ["dmy", "mdy"] if (unsure & table.kept).any() else []
    if any(_SHORT_YEAR.match(text) for text in next(days.batches())):
        by_year = _in_order(days, "ymd")
        signs = _signs_of_year_first(by_year, found)
        if signs == 2:
            return by_year
        if signs == 1:
            unsure = np.isfinite(found) & (by_year != found)
            orders = [*(orders or ["dmy" if (found == seconds)[unsure].all() else "mdy"]), "ymd"]
    if orders:
        column.refuse(
            unsure,
            f"reads {'both ' * (len(orders) == 2)}as {' and as '.join(_ORDERS[order].lower() for order in orders)}. "
            f"Add {' or '.join(f'--date-order {order}' for order in orders)}.",
            "date_order",
            [Reading(_ORDERS[order], {"date_order": order}) for order in orders],
        )
    return found


def _in_order(cells: Cells, order: str) -> Floats:
    return cells.each(partial(parse_time, day_first=order != "mdy", year_first=order == "ymd"), _iso_in_utc)


def _signs_of_year_first(by_year: Floats, other: Floats) -> int:
    """0 for none, 1 for some and 2 for no doubt, where 24-05-06 may be in 2024 or in 2006.

    Days that are taken for years scatter a table over decades, and put its rows out of order.
    """
    if (gained := np.isinf(other).sum() - np.isinf(by_year).sum()) < 0:
        return 0
    known = np.isfinite(by_year) & np.isfinite(other)
    if known.sum() < 2:
        return 2 * bool(gained)
    steps = [np.diff(seconds[known]) for seconds in (by_year, other)]
    turns = [min((step < 0).sum(), (step > 0).sum()) for step in steps]
    spans = [np.ptp(seconds[known]) for seconds in (by_year, other)]
    if spans[0] < spans[1] / 3 and turns[0] < turns[1]:
        return 2
    return int(gained > 0 or spans[0] < spans[1] or 2 * turns[0] < turns[1])


def _year_first(cells: Cells) -> bool:
    return not any(_DAY_OR_MONTH_FIRST.search("\0" + "\0".join(batch)) for batch in cells.batches())


def _iso_in_utc(cells: list[str]) -> Floats | None:
    """numpy is many times faster on a batch of ISO 8601 times in UTC, or of Unix times."""
    text = "\n".join(cells) + "\n"
    for utc in ("Z", "+00:00", "+00"):
        text = text.replace(f"{utc}\n", "\n")
    shapes, plain = set(text.translate(_AS_ZEROS).split("\n")), text.split("\n")[:-1]
    try:
        if len(plain) == len(cells) and all(map(_ISO_SHAPE.fullmatch, shapes)):
            return _from_times(np.array(plain, dtype="datetime64[s]"))
        return _from_numbers(np.array(cells, dtype=float)) if "".join(cells).isdecimal() else None
    except ValueError:
        return None


def _from_times(moments: Times) -> Floats:
    return np.where(np.isnat(moments), np.nan, moments.astype(np.int64))


def parse_time(cell: str, day_first: bool = True, year_first: bool = False) -> float:
    """Seconds since 1970 of one cell.

    >>> parse_time("02/01/70"), parse_time("Jan 2, 1970 1:00 am"), parse_time("1970-01-02T01:00+01:00")
    (86400.0, 90000.0, 86400.0)
    """
    try:
        if cell[4:5] == "-" == cell[7:8] and cell[10:11] in "T ":
            moment = datetime.fromisoformat(cell)
            return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except ValueError:
        pass
    text = value_key(cell)
    if text in MISSING:
        return math.nan
    try:
        if _NUMBER.fullmatch(text):
            return float(_from_numbers(np.array([float(text.replace(",", "."))]))[0])
        return _written(_WEEKDAY.sub("", text), day_first, year_first) if len(text) < 80 else UNREADABLE
    except ValueError, KeyError, OverflowError:
        return UNREADABLE


def _written(text: str, day_first: bool, year_first: bool) -> float:
    clock = _CLOCK.search(text)
    date = _DATE.fullmatch(text[: clock.start()] if clock else text)
    if not date:
        return UNREADABLE
    first, second, third = date.groups()
    if first.isdigit() and (len(first) == 4 or (year_first and len(third) <= 2)):
        year, month, day = first, second, third
    elif first.isalpha() or not (day_first or second.isalpha()):
        month, day, year = first, second, third
    else:
        day, month, year = first, second, third
    if len(year) not in (2, 4):
        return UNREADABLE
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000  # the rule of POSIX
    moment = datetime(
        century + int(year), int(month) if month.isdigit() else _MONTHS[month], int(day), tzinfo=UTC
    )
    return ((_at(moment, clock) if clock else moment) - _EPOCH).total_seconds()


def _at(day: datetime, clock: re.Match[str]) -> datetime:
    hour, minute, second, zone_hours, zone_minutes = (int(clock[group] or 0) for group in (1, 2, 3, 6, 7))
    if (clock[4] and hour > 12) or zone_hours > 14 or zone_minutes > 59:
        raise ValueError
    if clock[4]:
        hour = hour % 12 + (12 if clock[4] == "pm" else 0)
    offset = timedelta(hours=zone_hours, minutes=zone_minutes) * (-1 if clock[5] == "-" else 1)
    return day.replace(hour=hour, minute=minute, second=second) - offset


def _from_numbers(numbers: Floats) -> Floats:
    """A year, a spreadsheet's serial day, YYYYMMDD, or Unix time in any unit: their ranges do not overlap."""
    seconds = np.where(np.isnan(numbers), np.nan, UNREADABLE)
    for unit in (1, 1e3, 1e6, 1e9):
        unix = (numbers >= 1e8 * unit) & (numbers < 1e10 * unit)
        seconds[unix] = numbers[unix] / unit
    serial = (numbers >= 10_000) & (numbers < 80_000)
    seconds[serial] = np.round((numbers[serial] - _EXCEL_EPOCH) * DAY)
    year = (numbers >= 1800) & (numbers < 2200)
    calendar = (year | ((numbers >= 1800e4) & (numbers < 2200e4))) & (numbers == np.floor(numbers))
    if calendar.any():
        stamps, codes = np.unique(numbers[calendar].astype(np.int64), return_inverse=True)
        digits = (f"{stamp}0101"[:8] for stamp in stamps.tolist())
        seconds[calendar] = np.array([parse_time(f"{d[:4]}-{d[4:6]}-{d[6:]}") for d in digits])[codes]
    return seconds
