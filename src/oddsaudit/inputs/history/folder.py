"""The folder that `oddsaudit fetch` writes: its manifest, and how it becomes `Markets`."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from oddsaudit import files
from oddsaudit.errors import InputError
from oddsaudit.inputs.names import flag, name_key
from oddsaudit.inputs.tables.open_table import open_table
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values.dates import times
from oddsaudit.inputs.values.labels import as_typed
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.inputs.values.outcomes import YES, yes_no
from oddsaudit.inputs.values.where import conditions, keep_rows
from oddsaudit.markets import YES_NO, Grouping, Markets
from oddsaudit.options.values import Names
from oddsaudit.provenance import Provenance
from oddsaudit.stats.fields import Fields

VERSION = 1
MANIFEST, MARKETS, PRICES = "oddsaudit-download.json", "markets.parquet", "prices.parquet"
MAX_CATEGORIES = 20


@dataclass(frozen=True)
class Manifest:
    """What was asked of a venue, and what came of it."""

    venue: str
    started: str
    """When the download began, in ISO 8601. Markets that closed later are not in it."""
    sample: int | None
    seed: int
    filters: Mapping[str, Any]
    """The filters that were used, by keyword."""
    volume_in_history: bool
    complete: bool = False
    markets: int = 0
    left_out: Mapping[str, int] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        files.write(folder / MANIFEST, json.dumps({"version": VERSION, **asdict(self)}, indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Manifest:
        try:
            stored = dict(json.loads((folder / MANIFEST).read_bytes()))
            version = int(stored.pop("version"))
            if version <= VERSION:
                stored["left_out"] = {reason: int(count) for reason, count in stored["left_out"].items()}
                stored["filters"] = dict(stored["filters"])
                return cls(**stored)
        except ValueError, TypeError, KeyError, AttributeError:
            raise InputError(f"{folder / MANIFEST} is damaged. Fetch into a new folder.") from None
        raise InputError(
            f"{folder} is in download format {version}, and this oddsaudit reads up to {VERSION}. "
            "Upgrade oddsaudit."
        )

    def options(self) -> str:
        """The flags of the command that makes this download."""
        given = {"sample": self.sample, "seed": self.seed or None, **self.filters}
        return "".join(f" {flag(name)} {value}" for name, value in given.items() if value is not None)


def is_download(path: Path) -> bool:
    """Whether this is a folder that `fetch` wrote, or began to."""
    return os.path.isfile(path / MANIFEST)  # noqa: PTH113 - Path's raises on a name that is too long


def read_download(
    folder: Path,
    *,
    by: Sequence[str] = (),
    where: Names = (),
    min_volume: float | None = None,
    **options: Any,
) -> Markets:
    """Read a download. `by` names columns to group by besides `category`; `options` go to `attach_history`."""
    from oddsaudit.inputs.history.attach import FINAL_VOLUME, attach_history, least_volume

    manifest = Manifest.load(folder)
    if not manifest.complete:
        raise InputError(
            f"The download in {folder} is not finished. "
            f"To resume it: oddsaudit fetch {manifest.venue} {folder}{manifest.options()}"
        )
    table = open_table(folder / MARKETS)
    keep_rows(table, {"where": where})
    if any(name_key(each.column) == "volume" for each in conditions({"where": where}, table.has)):
        options |= {"no_verdict": FINAL_VOLUME}
    # Whatever had this much volume at the time had it at the end, so the filter of the download is then moot.
    least = max(least_volume(min_volume), least_volume(manifest.filters.get("min_volume")))
    if manifest.volume_in_history:
        options |= {"volume": "volume", "min_volume": least}
    elif least:
        table.drop(np.nan_to_num(numbers(table.column("volume"))) < least, "final volume below --min-volume")
        options |= {"no_verdict": FINAL_VOLUME}
    options |= {"midpoints": manifest.venue == "polymarket", "one_contract": True}
    markets = _markets(table, by)
    provenance = Provenance(
        files=(str(folder / MANIFEST), *table.files),
        paths=(str(folder),),
        dropped={**manifest.left_out, **table.dropped},
        notes=(
            f"Fetched on {manifest.started[:10]} by: oddsaudit fetch {manifest.venue}{manifest.options()}",
            *table.notes,
        ),
    )
    kept = np.flatnonzero(table.kept)
    codes, ids = table.column("market").categories(fold_case=False)
    return attach_history(
        replace(markets.take(kept), provenance=provenance),
        [ids[code] for code in codes[kept]],
        folder / PRICES,
        **options,
    )


def _markets(table: Table, by: Sequence[str]) -> Markets:
    groups = {name: _grouping(table.column(name, "by")) for name in dict.fromkeys(["category", *by])}
    return Markets(
        Fields.fixed(len(table), 2),
        yes_no(table.column("outcome")),
        (),
        labels=YES_NO,
        standalone=yes_no(table.column("multi_outcome")) != YES,
        cluster=table.column("event").categories(fold_case=False)[0],
        groups=groups,
        grouped_by=tuple(by),
        closed=times(table.column("closed")),
        scheduled=times(table.column("scheduled")),
        fee_rate=np.nan_to_num(numbers(table.column("fee_rate"))),
        fee_exponent=np.nan_to_num(numbers(table.column("fee_exponent")), nan=1),
    )


def _grouping(column: Column) -> Grouping:
    """The commonest values, with the rest together: a venue has thousands of topics."""
    codes, spellings = column.categories()
    spellings = as_typed(column, codes, spellings)
    counts = np.bincount(codes[codes >= 0], minlength=len(spellings))
    common = np.argsort(-counts, kind="stable")[:MAX_CATEGORIES]
    shown = np.full(len(spellings) + 1, "other", dtype=object)
    shown[common] = np.array(spellings, dtype=object)[common]
    names, grouped = np.unique(shown[codes], return_inverse=True)
    return Grouping(grouped, tuple(names))
