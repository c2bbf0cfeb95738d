"""`oddsaudit audit`: every analysis that the data allow."""

from pathlib import Path
from typing import Annotated, TypedDict

from oddsaudit import files
from oddsaudit.cli import console
from oddsaudit.cli.flags import Paths, with_flags
from oddsaudit.cli.outputs import ReportOutputs, deliver_study
from oddsaudit.errors import InputError
from oddsaudit.options.audit import AuditOptions
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import Option
lazy from oddsaudit import api, corrections
lazy from oddsaudit.markets import Markets


class Corrected(TypedDict, total=False):
    corrected: Annotated[
        Path, Option("FILE.csv", "Write the table again, with each forecast corrected.", parse=Path)
    ]


@with_flags
def audit(
    paths: Paths, reading: ReadOptions, options: AuditOptions, outputs: ReportOutputs, table: Corrected
) -> None:
    """Run every analysis that the data allow.

    Football-Data, Tennis-Data and Fatebook files, downloads of `fetch` and tables with plain headers need no
    options.
    """
    target = table["corrected"].expanduser() if "corrected" in table else None
    if target:
        _check(target, paths)

    def study(markets: Markets) -> api.Audit:
        result = api.audit(markets, **options)
        if target:
            files.write(
                target, corrections.corrected_csv(paths, reading, result.sources), inputs=result.input.files
            )
        return result

    deliver_study(paths, reading, outputs, study)
    if target:
        console.say(f"Wrote {target}", err=str(outputs.get("json")) == "-")


def _check(target: Path, paths: list[Path]) -> None:
    files.check_output(target, paths)
    if target.suffix.lower() != ".csv":
        raise InputError(f"--corrected writes CSV. End the name {target} in .csv.")
    if not all(path.expanduser().is_file() or path.expanduser().is_dir() for path in paths):
        raise InputError("--corrected reads the table twice. Give files that exist, and not a pipe.")
    if any(target.resolve().is_relative_to(path.resolve()) for path in paths):
        raise InputError(f"{target} is in an input folder, where it would be read as data next time.")
