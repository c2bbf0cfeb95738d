"""The roles in a table with one row for each market, whose prices come from a history."""

from oddsaudit.errors import InputError
from oddsaudit.inputs import layouts
from oddsaudit.inputs.names import listed
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.roles.keys import find_keys
from oddsaudit.inputs.roles.roles import Roles
from oddsaudit.inputs.tables.table import Table
from oddsaudit.options.table import Options


def market_roles(table: Table, options: Options) -> Roles:
    own = {name: value for name, value in options.items() if name not in ("prob", "time")}  # the history's
    layout = layouts.recognise(table)
    if layout and layout.ids and not own.keys() & {"outcome", "scores", "labels", "event"}:
        table.notes.append(f"Read as {layout.name}.")
        return Roles(table, own, layout=layout, layout_sources=[], market=layout.ids)
    needed = ["market", *["outcome"] * ("scores" not in own)]
    taken = guess.open_roles(table, own, ["market", "closed", "scheduled", *needed[1:]])
    own |= taken
    for role in needed:
        if role not in own:
            raise InputError(
                f"Name the {role} column of {table.name} with --{role}. Its columns are "
                f"{listed(table.header)}.",
                option=role,
            )
    guess.note_taken(table, taken)
    name = str(own["market"])
    if not table.has(name) and (usual := guess.column(table, "market")):  # `market` names the history's
        name = usual
        table.notes.append(f"Took {name} for the ids of {table.name}.")
    return Roles(table, own, market=name, keys=find_keys(table, own, ()))
