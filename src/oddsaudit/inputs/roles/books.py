"""The second price of a source: a bid beside the ask, lay odds beside back odds, or No beside Yes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import IsColumn, Spec, known, named_lists
from oddsaudit.inputs.names import listed, name_key, shown
from oddsaudit.inputs.roles.guess import sampled
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.outcomes import words
from oddsaudit.options.table import Options

_UNNAMED = "middle"
_PLAIN_BOOKS = (  # the kind of price, and patterns for the whole names of its ask and its bid
    ("prob", *(rf"(best)?(yes)?(best)?{side}(price)?(yes)?(dollars)?" for side in ("(ask|offer)", "bid"))),
    ("odds", *(rf"(best)?(odds)?{side}(odds|price)?" for side in ("back", "lay"))),
)


def with_books(sources: Sequence[Spec], options: Options, is_column: IsColumn) -> list[Spec]:
    """The sources with their `lay` odds, and then those of `bid` and `ask`."""
    found = {spec.name: spec for spec in sources}
    backed = [spec.name for spec in sources if spec.kind == "odds"]
    for name, columns in named_lists(options, "lay", is_column):
        if not name and len(backed) > 1:
            raise InputError(f"Say which source has the lay odds: --lay {backed[0]}=COLUMN.", option="lay")
        spec = found[known([name or backed[0]], backed, "lay")[0]]
        if len(columns) != len(spec.columns) or set(columns) & set(spec.columns):
            raise InputError(
                f"--lay needs one other column for each column of back odds ({listed(spec.columns)}).",
                option="lay",
            )
        found[spec.name] = replace(spec, bids=columns)
    for spec in _quoted(options, is_column):
        if spec.name in found:
            raise InputError(
                f"Two sources are named {shown(spec.name)}. Name each one: NAME=COLUMN.", option="ask"
            )
        found[spec.name] = spec
    return list(found.values())


def _quoted(options: Options, is_column: IsColumn) -> list[Spec]:
    asks, bids = (named_lists(options, side, is_column) for side in ("ask", "bid"))
    if len(asks) == len(bids) == 1 and not (asks[0][0] and bids[0][0]):  # one name serves both
        name = asks[0][0] or bids[0][0]
        asks, bids = [(name, asks[0][1])], [(name, bids[0][1])]
    bid_of = dict(bids)
    if sorted(name for name, _ in asks) != sorted(bid_of) or len(bid_of) < len(bids):
        raise InputError(
            "Each --bid needs its --ask. For several books, name them: --bid NAME=COLUMN --ask NAME=COLUMN.",
            option="bid",
        )
    for name, columns in asks:
        if len(columns) != len(bid_of[name]) or set(columns) & set(bid_of[name]):
            raise InputError("--bid and --ask need different columns, and equally many.", option="bid")
    return [Spec(name or _UNNAMED, "prob", columns, bids=bid_of[name]) for name, columns in asks]


def plain_book(table: Table) -> Spec | None:
    """The one book that the headers name, such as bid and ask, or back and lay."""
    found = []
    for kind, *patterns in _PLAIN_BOOKS:
        asks, bids = (
            tuple(name for name in table.header if re.fullmatch(pattern, name_key(name)))
            for pattern in patterns
        )
        if len(asks) == len(bids) == 1:
            found.append(Spec(_UNNAMED, kind, asks, bids=bids))
    return found[0] if len(found) == 1 else None


def book_options(spec: Spec) -> dict[str, str]:
    """The keywords that would name a source."""
    if not spec.bids:
        return {spec.kind: str(spec)}
    if spec.kind == "odds":
        return {"odds": str(spec), "lay": ",".join(spec.bids)}
    return {"bid": ",".join(spec.bids), "ask": ",".join(spec.columns)}


def with_no_prices(table: Table, sources: Sequence[Spec]) -> list[Spec]:
    """A price of Yes gets the column that is named like it, but for No: yes_ask and no_ask, price and no_price."""
    taken = {name_key(name) for spec in sources for name in spec.columns}

    def completed(spec: Spec) -> Spec:
        if spec.kind != "prob" or len(spec.columns) > 1 or spec.bids:
            return spec
        wanted = sorted([*(word for word in _words(spec.columns[0]) if word != "yes"), "no"])
        found = [name for name in table.header if _words(name) == wanted and name_key(name) not in taken]
        return replace(spec, no_price=found[0]) if len(found) == 1 and sampled(table, found) else spec

    return list(map(completed, sources))


def _words(name: str) -> list[str]:
    return sorted(word.lower() for word in words(name.title() if name.isupper() else name))
