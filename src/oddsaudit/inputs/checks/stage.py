"""The last stage of `read`: the checks that need fair prices."""

from dataclasses import replace

from oddsaudit.inputs.checks import dependence, lookahead, sanity
from oddsaudit.inputs.checks.lines import check_lines
from oddsaudit.inputs.roles.roles import Roles
from oddsaudit.inputs.shape.stage import Shaped


def checked(shaped: Shaped, roles: Roles) -> Shaped:
    """With repeated questions clustered, and sources that look ahead marked. A slip is refused."""
    markets, rows, table, options = shaped.markets, shaped.rows, shaped.table.fork(), roles.options
    if markets.cluster is None and roles.layout is None and "cluster" not in options:
        markets = dependence.clustered(markets, table, rows, roles)
    if markets.sources and not options.get("trust"):
        check_lines(markets, table, rows, roles)
        sanity.check(markets, table, rows, scaled="odds" in options or any(roles.styles.values()))
    return replace(shaped, markets=lookahead.marked(markets), table=table)
