"""What the page asks of Python. It runs in the browser's worker, and speaks JSON."""

import json
import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

from oddsaudit import api, progress
from oddsaudit.calculator import calculate
from oddsaudit.errors import InputError
from oddsaudit.inputs.reader import read
from oddsaudit.inputs.roles.preview import Description, describe
from oddsaudit.markets import Markets
from oddsaudit.report import html
from oddsaudit.report.formats import clipped
from oddsaudit.web import form
from oddsaudit.web.examples import EXAMPLES, bookmaker

Reply = dict[str, Any]

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 200


class Bridge:
    """Makes `folder`, into which the worker puts the user's files. `script` is what draws the charts."""

    def __init__(self, folder: str, script: str) -> None:
        self.folder, self.script = Path(folder), script
        self.folder.mkdir()
        self._last_read: dict[str, Markets] = {}

    def forget(self) -> None:
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        self._last_read.clear()

    def warm_up(self) -> None:
        """Audit a small example, so that the first real one does not wait for imports."""
        example = bookmaker(200)
        with chdir(self.folder):
            Path(example.file).write_text(example.text)
            html.render(api.audit(read(example.file, **example.options), n_resamples=100).page(), script="")
        self.forget()

    def answer(self, request: str, on_step: progress.Listener) -> str:
        """Run the request's `action` with its other keys. A failure becomes {"error": {message, field}}."""
        arguments = json.loads(request)
        action: Callable[..., Reply] = getattr(self, "_" + arguments.pop("action"))
        try:
            with chdir(self.folder), progress.listening(on_step):
                return json.dumps(action(**arguments))
        except InputError as error:
            problem = form.explain(error, form.CALCULATOR if action == self._calculate else form.AUDIT)
        except MemoryError:
            problem = {"message": "This is more than the browser has memory for. Use the oddsaudit command."}
        except Exception as error:
            problem = {
                "message": f"oddsaudit failed unexpectedly ({error!r}). This is a bug: please report it."
            }
        return json.dumps({"error": problem})

    def _example(self, name: str) -> Reply:
        example = EXAMPLES[name]()
        values = form.suggested(example.options, lambda _: False)
        return {"file": example.file, "text": example.text, "truth": example.truth, "values": values}

    def _preview(self, paths: Sequence[str], join: str | None = None) -> Reply:
        found = describe(paths, rows=_PREVIEW_ROWS)
        others = [describe(join, rows=_PREVIEW_ROWS)] if join else []
        return {
            "tables": [_table(each) for each in (found, *others)],
            "layout": found.layout,
            "sources": found.sources,
            "bets": bool(found.bets),
            "suggested": form.suggested(found.options, found.columns.__contains__),
            "advice": _advice(found),
        }

    def _audit(self, paths: Sequence[str], values: form.Values, simulated: bool = False) -> Reply:
        options, settings = form.keywords(values)
        key = json.dumps([paths, options])
        if key not in self._last_read:
            self._last_read.clear()
            self._last_read[key] = read(paths, **options)
        markets = self._last_read[key]
        markets = replace(markets, provenance=replace(markets.provenance, simulated=simulated))
        result = api.audit(markets, **settings)
        page = html.render(result.page(), script=self.script)
        return {"html": page, "json": result.to_json(), "verdict": result.verdict.text}

    def _calculate(self, values: form.Values) -> Reply:
        result = calculate(**{"odds": "", **form.typed(values, form.CALCULATOR)})
        table, _, remarks = str(result).partition("\n\n")
        return {"rows": [re.split(" {2,}", line) for line in table.splitlines()], "remarks": remarks}


def _table(found: Description) -> Reply:
    name, more = found.files[0], len(found.files) - 1
    caption = f"The first rows of {name}" + (f", one of {more + 1:,} files" if more else "")
    if len(found.columns) > _PREVIEW_COLUMNS:
        caption += f" ({_PREVIEW_COLUMNS} of {len(found.columns):,} columns)"
    rows = [[clipped(cell, 60) for cell in row[:_PREVIEW_COLUMNS]] for row in (found.columns, *found.rows)]
    return {"name": name, "caption": caption, "columns": found.columns, "rows": rows}


def _advice(found: Description) -> str:
    if found.layout:
        return f"This is the {found.layout} layout, so its columns need no setting."
    if found.complete:
        return "These were taken from the column names. Change any that are wrong."
    return "The column names do not settle this. Check any guess below, and choose the prices and the result."
