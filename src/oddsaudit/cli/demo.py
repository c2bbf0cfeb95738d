"""`oddsaudit demo`."""

from pathlib import Path
from typing import Annotated, TypedDict

from oddsaudit.cli import console
from oddsaudit.cli.flags import with_flags
from oddsaudit.cli.outputs import Outputs
from oddsaudit.options.table import Option
lazy from oddsaudit import api, simulate

_REPORT = Path("oddsaudit-demo.html")


class DemoOutputs(TypedDict, total=False):
    html: Annotated[Path, Option("FILE", f"Where to write the report ({_REPORT}).", parse=Path)]


@with_flags
def demo(outputs: DemoOutputs) -> None:
    """Audit a simulated market, in which longshots are overpriced, and write its report."""
    html = outputs.get("html", _REPORT).expanduser()
    wanted = Outputs(html=html)
    wanted.check([])
    result = api.audit(simulate.contracts(simulate.polymarket_prices(), slope=1.25, rng=1))
    wanted.write(result, [])
    console.say(f"{result}\nThe true logit slope is 1.25.\n\nReport: {html.resolve()}")
