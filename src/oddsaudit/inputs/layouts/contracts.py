"""What the venues' tables of markets have in common."""

import numpy as np

from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.stats.arrays import Ints


def drop_earlier_rows(table: Table, ids: str) -> None:
    """A market that was fetched more than once keeps its last row that is still in."""
    market = table.column(ids).categories(fold_case=False)[0]
    table.drop(market < 0, "no market id")
    rows = np.flatnonzero(table.kept)
    last = np.zeros(len(table) + 1, np.intp)
    last[market[rows]] = rows
    table.drop(last[market] != np.arange(len(table)), "an earlier row of the same market")


def events_of(*keys: Ints) -> Ints:
    """A cluster for each row, by the last of these codes that is not blank. A row with none stands alone."""
    cluster = np.arange(len(keys[0]))
    for key in keys:
        cluster = np.where(key >= 0, key + cluster.max() + 1, cluster)
    return codes.dense(cluster)
