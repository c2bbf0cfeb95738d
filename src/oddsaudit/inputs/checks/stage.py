"""The last stage of `read`: the checks that need fair prices."""

from dataclasses import replace

from oddsaudit.inputs.checks import dependence, lookahead, sanity, source_order
from oddsaudit.inputs.checks.lines import check_lines
from oddsaudit.inputs.keywords import is_independent
from oddsaudit.inputs.roles.roles import Roles
from oddsaudit.inputs.shape.stage import Shaped


def checked(shaped: Shaped, roles: Roles) -> Shaped:
    """With repeated questions clustered, sources in order, and rows that look ahead marked. A slip is refused."""
    markets, rows, table, options = shaped.markets, shaped.rows, shaped.table.fork(), roles.options
    if markets.cluster is None and roles.layout is None and "cluster" not in options:
        markets = dependence.clustered(markets, table, rows, roles)
    if markets.sources and not options.get("trust"):
        check_lines(markets, table, rows, roles)
        sanity.check(markets, table, rows, scaled="odds" in options or any(roles.styles.values()))
    own = {spec.name for spec in (*roles.sources, *(roles.join.sources if roles.join else ()))}
    of_layout = {source.name for source in markets.sources} - own if roles.layout else set()
    markets = source_order.ordered(markets, options, of_layout, table.notes)
    if options.get("independent_days") or is_independent(options, table.has):
        markets = replace(markets, days_shared=False)
    return replace(shaped, markets=lookahead.marked(markets), table=table)
