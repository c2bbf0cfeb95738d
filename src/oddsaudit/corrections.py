"""The user's own table again, with each forecast corrected as an audit's recalibration says."""

import csv
import io
import re
from collections.abc import Iterator, Mapping

import numpy as np

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import Options
from oddsaudit.inputs.parse.stage import parse
from oddsaudit.inputs.parsed import Parsed
from oddsaudit.inputs.roles.stage import choose_roles
from oddsaudit.inputs.shape import long
from oddsaudit.inputs.tables.stacked import stacked
from oddsaudit.inputs.tables.stage import open_tables
from oddsaudit.inputs.values import codes
from oddsaudit.options.values import Data
from oddsaudit.report.table import inert
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.calibration.maps import Map
from oddsaudit.stats.calibration.recalibration import FEWEST


def corrected_csv(data: Data, options: Options, sources: Mapping[str, SourceResult]) -> str:
    """Every row and column, also of questions that are still open, and COLUMN_corrected from 0 to 1."""
    roles = choose_roles(*stacked(open_tables(data, options), options))
    parsed = parse(roles)
    maps = {name: source.recalibration.map for name, source in sources.items() if source.recalibration}
    added = dict(_corrected(parsed, roles.options, maps))
    if not added:
        raise InputError(
            f"There is nothing to correct. That takes a column of probabilities with {FEWEST} or more independent "
            "results; in a tournament, name the forecaster with --source.",
            option="corrected",
        )
    table = parsed.table
    table.load(table.header)
    columns = [
        np.array(list(map(_safe, cells.texts())), dtype=object)[cells.codes]
        for cells in map(table.optional, table.header)
    ]
    columns += [np.where(np.isnan(p), "", p.round(9).astype(str)) for p in added.values()]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_safe, [*table.header, *added]))
    writer.writerows(zip(*(column.tolist() for column in columns), strict=True))
    return text.getvalue()


def _corrected(parsed: Parsed, options: Options, maps: Mapping[str, Map]) -> Iterator[tuple[str, Floats]]:
    entrants = long.entrants_of(parsed, options) if parsed.entrants or "forecaster" in options else None
    found: dict[str, Floats] = {}
    for prices in parsed.prices:
        if prices.is_odds:
            continue
        said, read = prices.cost, np.full_like(prices.cost, np.nan)
        if prices.name in maps:
            read = maps[prices.name](said)
        elif entrants:
            for code, name in enumerate(entrants.names):
                if name in maps:
                    read[entrants.who == code] = maps[name](said[entrants.who == code])
        if read.shape[1] == 2:  # the map is of the first outcome
            read[:, 1] = 1 - read[:, 0]
        elif read.shape[1] > 2:
            read /= read.sum(axis=1, keepdims=True)
        elif parsed.event is not None and not entrants:
            event = codes.dense(parsed.event)
            total = np.bincount(event, np.nan_to_num(read[:, 0]))
            read /= np.where((np.bincount(event) > 1) & (total > 0), total, 1)[event, None]
        for column, values in zip(prices.columns, read.T, strict=True):  # several sources may share a column
            found[column] = np.fmax(found.get(column, np.nan), values)
    return ((f"{column}_corrected", p) for column, p in found.items() if not np.isnan(p).all())


def _safe(cell: str) -> str:
    return cell if re.fullmatch(r"[+-][\d.,]+%?", cell) else str(inert(cell))
