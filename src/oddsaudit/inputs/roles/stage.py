"""The second stage of `read`: settle what each column is, from the options, the headers and the first rows."""

import shlex
from collections.abc import Mapping
from dataclasses import replace

from oddsaudit.errors import InputError
from oddsaudit.inputs import layouts
from oddsaudit.inputs.keywords import Spec, names, pairs, per_source, specs
from oddsaudit.inputs.names import listed, name_key
from oddsaudit.inputs.roles import guess, offers
from oddsaudit.inputs.roles.books import book_options, plain_book, with_books, with_no_prices
from oddsaudit.inputs.roles.forecasts import lead_column
from oddsaudit.inputs.roles.keys import find_keys
from oddsaudit.inputs.roles.lines import KINDS, line_roles, possible_lines
from oddsaudit.inputs.roles.market_table import market_roles
from oddsaudit.inputs.roles.roles import MOMENTS, WANTED, Join, Roles, named_columns
from oddsaudit.inputs.tables.stage import Tables
from oddsaudit.inputs.tables.table import Table, choice
from oddsaudit.inputs.values.where import refuse_hindsight
from oddsaudit.options.common import ALL
from oddsaudit.options.table import Options, refuse_any

_OWN_RESULTS = {"outcome", "side", "scores", "event", "forecaster"}
_PRICES = {"prob", "odds", "bid", "ask", "lay"}


def choose_roles(tables: Tables, options: Options) -> Roles:
    table, joined = tables.main.fork(), tables.joined
    if "history" in options:
        return market_roles(table, options)
    layout = layouts.recognise(table)
    own, theirs = _divide(table, joined, options)
    on = pairs(options, "on", lambda name: table.has(name) or joined.has(name)) if joined is not None else []
    has_results = joined is not None and layout is None and _has_results(table, joined, options)
    if joined is not None and has_results:
        for left, _ in on:
            table.require(left, "on")
        own, theirs = _borrow(table, joined, options, theirs)
        options = {**options, "on": [left for left, _ in on]}
    elif joined is not None:
        refuse_any(options, ["forecaster"], "goes with --join only where the results are in the joined table")
        theirs = theirs or [_model_of(table, joined)]
    table.usual_date_order = layout.date_order if layout else None
    if table.usual_date_order and joined is not None:
        table.date_order = None  # the option is for the joined table
    layouts.refuse_options_of_others(layout, options)
    if layout and not options.keys() & _OWN_RESULTS:
        roles = _of_layout(table, layout, options, own, theirs)
    else:
        unwanted = [*["source"] * ("forecaster" not in options), *(layout.options if layout else ())]
        refuse_any(options, unwanted, "is for a known layout, read without --outcome or --scores")
        own, options = _fill_in(table, own, options)
        own = own if options.keys() & {"forecaster", "side"} else with_no_prices(table, own)
        roles = Roles(table, options, own, keys=find_keys(table, options, named_columns(table, options, own)))
    results = [name for option in ("outcome", "scores") for name in names(roles.options, option, table.has)]
    refuse_hindsight(options, table.has, [*results, *(layout.known_after if layout else ())])
    roles = _with_lines(roles, [*own, *theirs])
    styles: dict[str, str | None] = {}
    for option, kind in (("unit", "prob"), ("odds_format", "odds")):
        styles |= per_source(options, option, [spec.name for spec in own + theirs if spec.kind == kind])
    for holder, found in ((table, own), (joined, theirs)):
        for spec in found:
            if holder is not None and not styles[spec.name] and (unit := guess.unit(holder, spec)):
                styles[spec.name] = unit
                table.notes.append(f"Took {listed(spec.columns)} to run from 0 to 100, as the name says.")
    if joined is None:
        return replace(roles, styles=styles)
    return replace(
        roles, styles=styles, join=Join(joined, on, tables.aliases, theirs, options.get("shift"), has_results)
    )


def _with_lines(roles: Roles, sources: list[Spec]) -> Roles:
    if lines := line_roles(roles.table, roles.options, sources):
        return replace(roles, lines=lines)
    if roles.layout or "event" in roles.options or roles.options.get("trust"):
        return roles
    is_match = "scores" in roles.options or any(len(spec.columns) in (2, 3) for spec in roles.sources)
    return replace(roles, possible_lines=possible_lines(roles.table)) if is_match else roles


def _divide(table: Table, joined: Table | None, options: Options) -> tuple[list[Spec], list[Spec]]:
    """The sources of the first table, and those of the joined one."""

    def is_column(name: str) -> bool:
        return table.has(name) or (joined is not None and joined.has(name))

    named = with_books(specs(options, is_column), options, is_column)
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
    return own, theirs


def _has_results(table: Table, joined: Table, options: Options) -> bool:
    """Whether the results are in the joined table, and not in the first."""
    if named := names(options, "outcome", joined.has) or names(options, "scores", joined.has):
        return not any(map(table.has, named)) and all(map(joined.has, named))
    here, there = (
        guess.result_readings(each, 1) or guess.result_readings(each, 3) for each in (table, joined)
    )
    return not here and bool(there)


def _borrow(
    table: Table, joined: Table, options: Options, theirs: list[Spec]
) -> tuple[list[Spec], list[Spec]]:
    """Make the two tables one. Only a source whose columns are in both stays with the second."""
    apart = [spec for spec in theirs if any(map(table.has, spec.columns))]
    found = None if options.keys() & _PRICES else guess.source(table)
    table.borrow(joined)
    if found:
        guess.note_taken(table, {found.kind: str(found)})
    named = with_books(specs(options, table.has), options, table.has)
    return [found] if found else [spec for spec in named if spec not in apart], apart


def _model_of(table: Table, joined: Table) -> Spec:
    if (found := guess.source(joined)) is None:
        raise InputError(
            f"Name the forecasts of {joined.name} with --prob or --odds. Its columns are {listed(joined.header)}.",
            option="prob",
        )
    model = replace(found, name="model")
    table.notes.append(f"Took --{found.kind} {model} from the column names of {joined.name}.")
    return model


def _of_layout(
    table: Table, layout: layouts.Layout, options: Options, own: list[Spec], theirs: list[Spec]
) -> Roles:
    refuse_any(options, ["labels"], f"needs --outcome, as {layout.name} files have labels of their own")
    table.notes.append(f"Read as {layout.name}.")
    roles = Roles(table, options, own, layout=layout)
    if "source" in options or options.get(WANTED):
        available = layout.sources(table, options)
        asked = dict.fromkeys(names(options, "source", available.__contains__), "source")
        found = _sources(options.get(WANTED, {}) | asked, available, [spec.name for spec in own + theirs])
        if any(found.values()) or ALL in map(name_key, [*asked, *options.get(WANTED, {})]):
            required = [name for name, needed in found.items() if needed]
            return replace(roles, layout_sources=list(found), required_sources=required)
    if {spec.name for spec in own} - set(names(options, "model")):
        return replace(roles, layout_sources=[])  # the user's own market takes the place of the usual ones
    return roles


def _sources(asked: Mapping[str, str | None], available: list[str], own: list[str]) -> dict[str, bool]:
    """The layout's sources to read, and whether each must have prices. `asked` has the option that names each."""
    found: dict[str, bool] = {}
    for name, option in asked.items():
        if name_key(name) == ALL:
            found = dict.fromkeys(available, False) | found
        elif option is None:
            found |= {name: found.get(name, False)} if name in available else {}
        elif (source := choice(name, available + own * (option != "source"), option)) in available:
            found[str(source)] = True
    return found


def _fill_in(table: Table, own: list[Spec], options: Options) -> tuple[list[Spec], Options]:
    """Take what the options leave open from plain headers, and say what was taken."""
    taken: dict[str, str] = {}
    if not own:
        if (spec := guess.source(table) or plain_book(table)) is None:
            given = {
                name: ",".join(names(options, name)) for name in ("outcome", "scores") if name in options
            }
            raise offers.unclear(table, "prob", given)
        own, taken = [spec], book_options(spec)
    if not any(spec.bids for spec in own) and (book := plain_book(table)):
        flags = " ".join(f"--{name} {shlex.quote(value)}" for name, value in book_options(book).items())
        table.notes.append(f"For returns after crossing the spread, give {flags}.")
    if not options.keys() & {"outcome", "scores"}:
        found = guess.result_readings(table, 1 if "labels" in options else len(own[0].columns))
        if on_a_line := next((kind for kind in KINDS if kind in options), None):
            found = [each for each in guess.result_readings(table, 2) if "scores" in each]
            if len(found) != 1:
                raise InputError(
                    f"--{on_a_line} needs the two scores: --scores COLUMN,COLUMN.", option="scores"
                )
        if "side" in options:
            side = name_key(str(options["side"]))
            found = [
                each for each in found if "side" not in each and name_key(each.get("outcome", "")) != side
            ]
        results = found[0] if len(found) == 1 else {}
        if not results:
            raise offers.unclear(table, "outcome", {own[0].kind: ",".join(own[0].columns)})
        taken |= results
    taken |= guess.open_roles(table, options, MOMENTS)
    if "lead" not in options and all(spec.kind == "prob" for spec in own) and (lead := lead_column(table)):
        taken["lead"] = lead
    guess.note_taken(table, taken)
    return own, {**options, **{name: value for name, value in taken.items() if name not in _PRICES}}
