"""The form's fields, from the tables of options. Tasks that declare an option alike share its field."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from oddsaudit.options import table
from oddsaudit.options.common import FURTHER, LAYOUT, PRICES, RESULTS, TABLE, VIEW
from oddsaudit.options.odds import OddsOptions
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import Option, declared
from oddsaudit.web.tasks import TASKS, Task


@dataclass(frozen=True, kw_only=True)
class Field(table.Field):
    name: str
    """The keyword that it sets."""
    key: str
    """Its name on the page: the keyword, after the task's name if another task has the keyword otherwise."""
    parse: type = str
    many: bool = False


def _field(name: str, option: Option, shown: table.Field) -> Field:
    """A choice leaves out its default, which is the empty entry."""
    empty = shown.empty or ("" if option.default is None or option.parse is bool else str(option.default))
    shown = replace(shown, empty=empty, choices=[choice for choice in shown.choices if choice != empty])
    return Field(**vars(shown), name=name, key=name, parse=option.parse, many=option.many)


def _fields(*tables: type, own: Mapping[str, table.Field] | None = None) -> Iterator[Field]:
    for name, option in (pair for each in tables for pair in declared(each).items()):
        if shown := (own or {}).get(name, option.field):
            yield _field(name, option, shown)


def _of_task(task: Task) -> list[Field]:
    if task.read is None:
        return list(_fields(task.table))
    return [_SOURCES, *_fields(ReadOptions, task.table, own=task.fields)]


def _keyed() -> dict[str, dict[str, Field]]:
    known: dict[str, Field] = {}
    found: dict[str, dict[str, Field]] = {}
    for name, task in TASKS.items():
        found[name] = {}
        for field in _of_task(task):
            same = (each for each in known.values() if replace(each, key=field.key, many=field.many) == field)
            keyed = next(same, replace(field, key=f"{name}-{field.name}") if field.key in known else field)
            found[name][field.name] = known[keyed.key] = keyed
    return found


_SOURCES_HINT = "One column for a yes/no contract, or one for each outcome."
_ODDS_HINT = "One for each outcome, such as 2.6 2.4 4.3, or 6/4 8/13, or 35% 65%."
_SOURCES = Field(PRICES, "Prices and forecasts", "sources", _SOURCES_HINT, name="sources", key="sources")

FIELDS = _keyed()
"""By task, and then by keyword."""
CALCULATOR = {
    field.name: field
    for field in (Field(PRICES, "Odds", hint=_ODDS_HINT, name="odds", key="odds"), *_fields(OddsOptions))
}

_ALL = {field.key: field for fields in FIELDS.values() for field in fields.values()}
GROUPS = {
    group: [field for field in _ALL.values() if field.group == group]
    for group in (TABLE, LAYOUT, PRICES, RESULTS, *FURTHER, VIEW)
}


def tasks_of(field: Field) -> list[str]:
    return [task for task, fields in FIELDS.items() if fields.get(field.name) == field]
