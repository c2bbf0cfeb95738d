"""How Polymarket's Gamma API states a market's outcomes. Downloads and dumps of it both come through here."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

VOID, SPLIT, FRACTION = "voided", "settled 50-50", "settled at a fraction"
UNRESOLVED, NOT_TWO = "closed but not resolved", "not a market with two outcomes"

SETTLEMENT_FIELDS = ("outcomes", "outcomePrices", "closed", "umaResolutionStatus", "resolutionStatus")


@dataclass(frozen=True)
class Settlement:
    side: int = 0
    """The outcome that is priced: Yes where one has that name, and otherwise the first."""
    label: str = ""
    won: bool = False
    unusable: str | None = None
    """Why the market cannot be scored."""


def settlement(field: Callable[[str], Any]) -> Settlement:
    """From a market's `SETTLEMENT_FIELDS`. Raises ValueError for one that is malformed.

    >>> settlement({"outcomes": '["No", "Yes"]', "outcomePrices": '["0", "1"]', "closed": True}.get)
    Settlement(side=1, label='Yes', won=True, unusable=None)
    """
    labels, payouts = embedded(field("outcomes")), list(map(float, embedded(field("outcomePrices"))))
    side = next((i for i, label in enumerate(labels) if label.lower() == "yes"), 0)
    pending = (
        field("umaResolutionStatus") in ("requested", "proposed", "disputed")
        or field("resolutionStatus") in ("inactive", "active")  # protocol v2
    )
    if len(labels) != 2:
        unusable: str | None = NOT_TWO
    elif not field("closed") or pending or len(payouts) != 2:
        unusable = UNRESOLVED
    elif sorted(payouts) != [0, 1]:
        unusable = VOID if payouts == [0, 0] else SPLIT if payouts == [0.5, 0.5] else FRACTION
    else:
        unusable = None
    return Settlement(side, labels[side] if labels else "", not unusable and payouts[side] == 1, unusable)


def tokens(field: Callable[[str], Any]) -> list[str]:
    """The ids of the outcomes' assets, by which prices and trades are known. Protocol v2 has positions."""
    names = ["clobTokenIds", "positionIds"][:: -1 if field("version") == "v2" else 1]
    return embedded(field(names[0])) or embedded(field(names[1]))


def embedded(array: str | list[Any] | None) -> list[str]:
    """Gamma writes its arrays as JSON inside a string. pandas saves a list with single quotes."""
    if isinstance(array, str):
        try:
            array = json.loads(array or "[]")
        except ValueError:
            array = [item.strip(" '\"") for item in array.strip()[1:-1].split(",")]
    if not isinstance(array, list | None):
        raise ValueError(f"{array!r} is not a list")
    return list(map(str, array or ()))
