"""What the page asks of Python. It runs in the browser's worker, and speaks JSON."""

import json
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

from oddsaudit import api, progress
from oddsaudit.calculator import calculate
from oddsaudit.edges import BacktestResult
from oddsaudit.errors import InputError
from oddsaudit.inputs.parse.join import NoMatchError
from oddsaudit.inputs.reader import read
from oddsaudit.options.table import Options, declared
from oddsaudit.provenance import Provenance
from oddsaudit.report import html
from oddsaudit.simulate.examples import KINDS
from oddsaudit.simulate.examples.football import football
from oddsaudit.web import form, matches
from oddsaudit.web.fields import CALCULATOR, FIELDS
from oddsaudit.web.preview import SHOWN_BY, Preview
from oddsaudit.web.tasks import TASKS

type Reply = dict[str, Any]

_GUESSED = ("sources", "bid", "ask", "lay", "outcome", "scores", "side")
_BESIDE_GUESSES = {"time", "closed", "scheduled", "cluster", "by", "where", "margin", "weight", *SHOWN_BY} - {
    "join"
}
"""Fields that leave the guesses of `read` as they are."""


class Bridge:
    """Makes `folder`, into which the worker puts the user's files. `script` is what draws the charts."""

    def __init__(self, folder: str, script: str) -> None:
        self.folder, self.script = Path(folder), script
        self.folder.mkdir()
        self._kept: dict[str, tuple[str, Any]] = {}

    def forget(self) -> None:
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        self._kept.clear()

    def warm_up(self) -> None:
        """Audit a small example, so that the first real one does not wait for imports."""
        example = football(seasons=1)
        (name,) = example.tables
        with chdir(self.folder):
            Path(name).write_text("\n".join(example.csv(name).splitlines()[:200]))
            html.render(api.audit(read(name), n_resamples=100).page(), script="")
        self.forget()

    def answer(self, request: str, on_step: progress.Listener) -> str:
        """Run the request's `action` with its other keys. A failure becomes {"error": {message, field, ...}}."""
        arguments = json.loads(request)
        action: Callable[..., Reply] = getattr(self, "_" + arguments.pop("action"))
        try:
            with chdir(self.folder), progress.listening(on_step):
                return json.dumps(action(**arguments))
        except MemoryError:
            message = "This is more than the browser has memory for. Use the oddsaudit command."
        except Exception as error:
            message = f"oddsaudit failed unexpectedly ({error!r}). This is a bug: please report it."
        return json.dumps({"error": {"message": message}})

    def _example(self, name: str) -> Reply:
        example = KINDS[name]()
        file, options = example.arguments(str)
        fields = FIELDS[example.command]
        values = form.by_key(form.values_of(options, fields, lambda _: False), fields)
        return {
            "file": file,
            "text": example.csv(file),
            "truth": example.truth,
            "task": example.command,
            "values": values,
        }

    def _preview(self, paths: Sequence[str], values: form.Values) -> Reply:
        fields = FIELDS["audit"]
        try:
            return self._look(paths, values).reply()
        except InputError as error:
            return _refusal(error, fields, values, {}, lambda _: False)

    def _run(
        self,
        task: str,
        paths: Sequence[str],
        values: form.Values,
        *,
        picked: Mapping[str, str] | None = None,
        confirmed: bool = False,
        simulated: bool = False,
    ) -> Reply:
        """`picked` are names that the user has paired. Unless `confirmed`, a suggestion is still only a guess."""
        fields, options = FIELDS[task], dict[str, Any]()
        values, preview = form.by_keyword(values, fields), self._look(paths, values)
        files = []
        try:
            options = form.keywords(values if confirmed else _without_guesses(task, values, preview), fields)
            if picked and "join" in options:
                Path(matches.FILE).write_text(text := matches.as_csv(picked), encoding="utf-8")
                options["aliases"] = (
                    [options["aliases"], matches.FILE] if "aliases" in options else matches.FILE
                )
                files.append({"label": "Download the matches", "name": matches.FILE, "text": text})
            result = self._result(task, paths, options, picked, simulated)
        except InputError as error:
            unmatched = error.unmatched if isinstance(error, NoMatchError) else ()
            refusal = _refusal(error, fields, values, options, preview.is_column)
            return refusal | {"matches": matches.offered(unmatched, preview, options)}
        if isinstance(result, BacktestResult) and result.strategies[0].bets:
            files.append(
                {"label": "Download the bets", "name": "oddsaudit-bets.csv", "text": result.to_bets()}
            )
        page = result.page()
        return {
            "html": html.render(page, script=self.script),
            "json": result.to_json(),
            "files": files,
            "verdict": page.opening.headline,
            "matches": matches.offered(result.input.unmatched, preview, options),
        }

    def _calculate(self, values: form.Values) -> Reply:
        try:
            result = calculate(**{"odds": "", **form.keywords(values, CALCULATOR)})
        except InputError as error:
            return {"error": form.explain(error, CALCULATOR, values)}
        table, _, remarks = str(result).partition("\n\n")
        return {"rows": [re.split(" {2,}", line) for line in table.splitlines()], "remarks": remarks}

    def _look(self, paths: Sequence[str], values: form.Values) -> Preview:
        options = form.keywords({name: values[name] for name in SHOWN_BY if name in values}, FIELDS["audit"])
        return self._once("preview", [paths, options], lambda: Preview.of(paths, options))

    def _result(
        self, name: str, paths: Sequence[str], options: Options, picked: object, simulated: bool
    ) -> Any:
        task = TASKS[name]

        def for_the_page(origin: Provenance) -> Provenance:
            notes = tuple(form.in_page_words(note, FIELDS[name]) for note in origin.notes)
            return replace(origin, simulated=simulated, notes=notes)

        if (reader := task.read) is None:
            result: Any = task.run(paths, **options)
            return replace(result, input=for_the_page(result.input))
        own = {key: value for key, value in options.items() if key in declared(task.table)}
        reading = {key: value for key, value in options.items() if key not in own}
        wanted = [own.get(key) for key in ("belief", "at", "rule")]  # these may bring more sources or columns
        markets = self._once(
            "markets", [reader.__name__, paths, reading, wanted, picked], lambda: reader(paths, reading, own)
        )
        return task.run(replace(markets, provenance=for_the_page(markets.provenance)), **own)

    def _once[T](self, kind: str, inputs: object, make: Callable[[], T]) -> T:
        """The last thing of each kind is kept, as most changes to the form need no new one."""
        key = json.dumps(inputs)
        if self._kept.get(kind, ("", None))[0] != key:
            self._kept.pop(kind, None)
            self._kept[kind] = key, make()
        kept: T = self._kept[kind][1]
        return kept


def _without_guesses(task: str, values: form.Values, preview: Preview) -> form.Values:
    """Leave to `read` what it would guess by itself, so that it doubts a startling result as in the command."""
    guesses, own = preview.guesses(), declared(TASKS[task].table)
    as_guessed = all(values.get(name) == guesses.get(name) for name in _GUESSED)
    rest = {name: value for name, value in values.items() if name not in _GUESSED}
    is_plain = TASKS[task].read and rest.keys() <= {*_BESIDE_GUESSES, *own}
    return rest if preview.found.complete and as_guessed and is_plain else values


def _refusal(
    error: InputError,
    fields: form.Fields,
    values: form.Values,
    options: Options,
    is_column: Callable[[str], bool],
) -> Reply:
    """Each reading comes with the fields that it changes. None empties one."""
    readings = []
    for reading in error.readings:
        if reading.options.keys() <= {*fields, "prob", "odds"}:
            chosen = form.with_reading(values, options, reading, fields, is_column)
            changes = form.by_key(dict.fromkeys(values) | dict(chosen), fields)
            readings.append({"label": form.in_page_words(reading.description, fields), "values": changes})
    return {"error": form.explain(error, fields, values) | {"readings": readings}}
