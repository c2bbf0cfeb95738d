"""`oddsaudit audit`: every analysis that the data allow."""

from oddsaudit.cli.flags import Paths, with_flags
from oddsaudit.cli.outputs import ReportOutputs, deliver_study
from oddsaudit.options.audit import AuditOptions
from oddsaudit.options.read import ReadOptions
lazy from oddsaudit import api


@with_flags
def audit(paths: Paths, reading: ReadOptions, options: AuditOptions, outputs: ReportOutputs) -> None:
    """Run every analysis that the data allow.

    Football-Data, Tennis-Data and Fatebook files, downloads of `fetch` and tables with plain headers need no
    options.
    """
    deliver_study(paths, reading, outputs, lambda markets: api.audit(markets, **options))
