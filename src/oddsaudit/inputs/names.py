"""When two spellings are the same name, and how names appear in messages."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from oddsaudit.options.table import flag as flag

MISSING = frozenset({"", "-", "--", "?", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "null"})
"""What people and programs write for no value, in lower case."""

_UNTIDY = (" \0", "\0 ", "  ", ".0\0", ",0\0", *"\t\n\v\f\r\x1c\x1d\x1e\x1f")
_WHOLE = re.compile(r"(-?\d+)[.,]0")
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u2010\u2011\u2013\u2014\u2212", "''-----", "\u200b\ufeff")


def cell_text(cell: object) -> str:
    """A cell of a workbook or a frame, as it would be written in a CSV file."""
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, float):
        text = repr(float(cell)).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and abs(cell) >= 1 else text  # 1.234 could be thousands
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)


def tidy(cell: str) -> str:
    """A cell without padding or typography. A whole number loses the ".0" that a data frame gives it.

    >>> tidy(" St\u00a0 Pauli "), tidy("12.0")
    ('St Pauli', '12')
    """
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(_PLAIN_MARKS)
    elif cell.isalnum():
        return cell
    cell = " ".join(cell.split())
    return whole[1] if cell[-1:] == "0" and (whole := _WHOLE.fullmatch(cell)) else cell


def tidy_all(cells: list[str]) -> list[str]:
    """`tidy` of each. Mostly there is nothing to do, which is far quicker to see in all of them at once."""
    text = "\0" + "\0".join(cells) + "\0"
    return cells if text.isascii() and not any(sign in text for sign in _UNTIDY) else list(map(tidy, cells))


def value_key(cell: str) -> str:
    """Equal for two spellings of one value."""
    return tidy(cell).casefold()


def fold(name: str) -> str:
    """Equal for two tidy spellings of one team, question or category."""
    return name.casefold().removesuffix(".")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Equal for two spellings of one column's name.

    >>> name_key(" Home Team"), name_key("home_team")
    ('hometeam', 'hometeam')
    """
    return re.sub(r"[ _-]", "", value_key(name))


def shown(text: str, width: int = 60) -> str:
    """A user's text, quoted and cut short for a message."""
    return repr(text if len(text) <= width else text[: width - 3] + "...")


def listed(names: Iterable[str], most: int = 30) -> str:
    every = [name[:60] for name in names]
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def nearest(name: str, names: Iterable[str], most: int = 1, cutoff: float = 0.6) -> list[str]:
    """The names that are spelt most like this one."""
    from difflib import get_close_matches

    by_key = {value_key(other[:100]): other for other in names}
    return [by_key[key] for key in get_close_matches(value_key(name[:100]), by_key, most, cutoff)]


def did_you_mean(name: str, names: Iterable[str]) -> str:
    return "".join(f" Did you mean {shown(near)}?" for near in nearest(name, names))
