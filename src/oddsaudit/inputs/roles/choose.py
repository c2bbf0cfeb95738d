"""A table of prices and results: settling what its columns are, and reading its sources."""

import shlex
from dataclasses import replace

from oddsaudit.errors import InputError
from oddsaudit.inputs import layouts
from oddsaudit.inputs.checks import dependence
from oddsaudit.inputs.keywords import Options, Spec, known, names, pairs, per_source, refuse_any, specs
from oddsaudit.inputs.names import flag, listed, shown
from oddsaudit.inputs.parse import columns as mapping
from oddsaudit.inputs.parse.outcomes import words
from oddsaudit.inputs.parse.parsed import Draft
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.shape import join, long
from oddsaudit.inputs.tables.table import Table, choice

_OWN_RESULTS = {"outcome", "scores", "event", "forecaster"}


def draft_of(table: Table, joined: Table | None, options: Options) -> Draft:
    own, theirs = _divide(table, joined, options)
    layout = layouts.recognise(table)
    table.usual_date_order = layout.date_order if layout else None
    if table.usual_date_order and joined is not None:
        table.date_order = None  # the option is for the joined table
    if layout is not layouts.FOOTBALL:
        refuse_any(options, ["bet"], "is for Football-Data files")
    if layout and not options.keys() & _OWN_RESULTS:
        draft = _from_layout(table, layout, options, own)
    else:
        refuse_any(options, ["source", "bet"], "is for a known layout, read without --outcome or --scores")
        own, options = _fill_in(table, own, options)
        mapping.load(table, options, [name for spec in own for name in spec.columns])
        draft = mapping.read_results(table, options, own)
    _check_widths(draft, own + theirs, options)

    styles: dict[str, str | None] = {}
    for option, kind in (("unit", "prob"), ("odds_format", "odds")):
        styles |= per_source(options, option, [spec.name for spec in own + theirs if spec.kind == kind])
    for stage, spec in enumerate(own, max((prices.stage + 1 for prices in draft.prices), default=0)):
        draft.prices.append(replace(mapping.read_prices(table, spec, styles[spec.name]), stage=stage))
    if joined is not None:
        on = pairs(options, "on", lambda name: table.has(name) or joined.has(name))
        joined.load([right for _, right in on] + [name for spec in theirs for name in spec.columns])
        partner = join.match(draft, joined, on, options.get("aliases"))
        for spec in theirs:
            draft.prices.append(join.aligned(mapping.read_prices(joined, spec, styles[spec.name]), partner))
    mapping.read_details(draft, options)
    if "forecaster" in options:
        long.widen(draft, options)
    elif draft.layout is None:
        _note_pooled(table, options)
    _assign_roles(draft, options)
    if draft.layout is None and draft.prices:
        dependence.drop_repeated_matches(draft)
    return draft


def _divide(table: Table, joined: Table | None, options: Options) -> tuple[list[Spec], list[Spec]]:
    """The sources of the first table, and those of the joined one."""
    named = specs(options, lambda name: table.has(name) or (joined is not None and joined.has(name)))
    own: list[Spec] = []
    theirs: list[Spec] = []
    for spec in named:
        here = sum(map(table.has, spec.columns))
        there = -1 if joined is None else sum(map(joined.has, spec.columns))
        if here == there == len(spec.columns) and "model" not in options:
            raise InputError(
                f"Both tables have {listed(spec.columns)}. Give each source a name, as in --{spec.kind} "
                f"NAME={spec.columns[0]}, and name the joined one with --model.",
                option="model",
            )
        is_joined = there > here or (there == here and (not here or spec.name in names(options, "model")))
        for name in spec.columns:
            (joined if is_joined and joined is not None else table).require(name, spec.kind, everywhere=False)
        (theirs if is_joined else own).append(spec)
    if joined is not None and not theirs:
        if (found := guess.source(joined)) is None:
            raise InputError(
                f"Name the forecasts of {joined.name} with --prob or --odds. Its columns are "
                f"{listed(joined.header)}.",
                option="prob",
            )
        theirs = [replace(found, name="model")]
        table.notes.append(f"Took --{found.kind} {theirs[0]} from the column names of {joined.name}.")
    return own, theirs


def _from_layout(table: Table, layout: layouts.Layout, options: Options, own: list[Spec]) -> Draft:
    refuse_any(options, ["labels"], f"needs --outcome, as {layout.name} files have labels of their own")
    chosen = None
    if "source" in options:
        available = layout.sources(table, options)
        asked = names(options, "source", available.__contains__)
        chosen = list(dict.fromkeys(choice(name, available, "source") or "" for name in asked))
    elif {spec.name for spec in own} - set(names(options, "model")):
        chosen = []  # the user's own market takes the place of the usual ones
    table.notes.append(f"Read as {layout.name}.")
    draft = layout.read(table, options, chosen)
    draft.layout = layout.name
    draft.prices.sort(key=lambda prices: prices.stage)
    table.load(name for spec in own for name in spec.columns)
    return draft


def _fill_in(table: Table, own: list[Spec], options: Options) -> tuple[list[Spec], Options]:
    """Take what the options leave open from plain headers, and say what was taken."""
    taken: dict[str, str] = {}
    if not own:
        if (spec := guess.source(table)) is None:
            given = {
                name: ",".join(names(options, name)) for name in ("outcome", "scores") if name in options
            }
            raise guess.unclear(table, "prob", given or guess.results(table, 1))
        own, taken = [spec], {spec.kind: str(spec)}
    if not options.keys() & {"outcome", "scores"}:
        results = guess.results(table, 1 if "labels" in options else len(own[0].columns))
        if not results:
            raise guess.unclear(table, "outcome", {own[0].kind: str(own[0])})
        taken |= results
    taken |= mapping.guessed(table, options, mapping.MOMENTS)
    mapping.note_taken(table, taken)
    return own, {**options, **{name: value for name, value in taken.items() if name not in ("prob", "odds")}}


def _check_widths(draft: Draft, sources: list[Spec], options: Options) -> None:
    outcomes = len(draft.labels)
    allowed = {1} if draft.event is not None else {outcomes, 1} if outcomes == 2 else {outcomes}
    for spec in sources:
        if len(spec.columns) not in allowed:
            need = (
                "With --event it takes one"
                if draft.event is not None
                else f"The outcomes are {listed(draft.labels)}"
            )
            raise InputError(
                f"{flag(spec.kind)} {shown(str(spec))} names {len(spec.columns)} column(s). {need}.",
                option=spec.kind,
            )
        mapping.check_sides(draft.labels, spec.columns, spec.kind)
    if options.get("ordered") and outcomes < 3:
        raise InputError("--ordered needs three or more price columns.", option="ordered")
    draft.ordered = bool(options.get("ordered", draft.ordered))


def _note_pooled(table: Table, options: Options) -> None:
    name = guess.column(table, "forecaster")
    if name and name not in names(options, "by", table.has) and len(set(table.sample(name))) > 1:
        table.notes.append(
            f"Rows of every {name} are pooled. To compare them, add --forecaster {shlex.quote(name)} and, with "
            "--on, the columns that identify a question."
        )


def _assign_roles(draft: Draft, options: Options) -> None:
    sources = [prices.name for prices in draft.prices]
    models = known(names(options, "model", sources.__contains__), sources, "model")
    if "model" not in options:
        markets = [prices.name for prices in draft.prices if prices.role == "market"]
        models = [name for name in markets if "model" in map(str.lower, words(name))]
        models *= len(models) < len(markets)
        draft.table.notes += [
            f"Took {name} for a model, as its name says, and not a market price. Choose the models with --model."
            for name in models
        ]
    for prices in draft.prices:
        if prices.name in models:
            prices.role, prices.stage = "model", 0
    stages = {prices.stage: prices.name for prices in draft.prices if prices.role == "market"}
    if len(stages) > 1 and any(p.option != "source" and p.role == "market" for p in draft.prices):
        draft.table.notes.append(
            f"Market sources are taken as earliest first: {listed(stages.values())}. If one is a forecast and "
            "not a price, name it with --model."
        )
