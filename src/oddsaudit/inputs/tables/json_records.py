"""JSON: an array of records, a record on each line, or an object that holds such an array or the columns."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from oddsaudit.errors import InputError
from oddsaudit.inputs.tables.frames import Frame
from oddsaudit.inputs.tables.table_file import Part

_DECODER = json.JSONDecoder(parse_int=str)  # an id may have more digits than a float or int() takes
_START = re.compile(r'\{\s*["}]|\[\s*[\]\[{]')
_BETWEEN = re.compile(r"(?:\s+|(?:#|//|```).*)*")  # comments and fences too


def is_json(text: str) -> bool:
    return bool(_START.match(text, _skip(text, 0)))


def from_json(name: str, text: str) -> Part:
    """
    >>> from_json("x", '{"model": "a", "rows": [{"p": 0.5, "id": [1, 2]}, {"p": null}]}').sample
    [('0.5', '["1", "2"]', 'a'), ('', '', 'a')]
    """
    try:
        values = list(_values(text))
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: this is not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise InputError(f"{name} is JSON that is nested too deeply to be a table.") from None
    records, shared = _records(values[0]) if len(values) == 1 else (values, {})
    if not _are_records(records):
        raise InputError(f"{name} is JSON, but not a list of records with a key for each column.")
    header = list(dict.fromkeys(chain(chain.from_iterable(records), shared)))

    def column(at: int, rows: int | None) -> list[Any]:
        key, otherwise = header[at], shared.get(header[at])
        cells = [record.get(key, otherwise) for record in records[:rows]]
        return list(map(_flat, cells)) if {list, dict} & set(map(type, cells)) else cells

    return _Records(name, header, len(records), column)


class _Records(Frame):
    def place(self, row: int) -> str:
        return f"{self.name}, record {row + 1}"


def _values(text: str) -> Iterator[Any]:
    at = 0
    while (at := _skip(text, at)) < len(text):
        value, at = _DECODER.raw_decode(text, at)
        yield value


def _skip(text: str, at: int) -> int:
    return between.end() if (between := _BETWEEN.match(text, at)) else at


def _records(value: Any) -> tuple[Any, dict[str, Any]]:
    """The records of one JSON value, and the keys that hold for all of them."""
    if not isinstance(value, dict):
        return value, {}
    lists = list(filter(_are_records, value.values()))
    plain = {key: each for key, each in value.items() if not isinstance(each, list | dict)}
    if lists:
        return (lists[0] if len(lists) == 1 else None), plain
    if plain:
        return [value], {}
    columns = [
        each if isinstance(each, dict) else dict(enumerate(each)) for each in value.values()
    ]  # as pandas writes
    if columns and all(column.keys() == columns[0].keys() for column in columns):
        return [
            {key: column[row] for key, column in zip(value, columns, strict=True)} for row in columns[0]
        ], {}
    return None, {}


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict} and any(value)


def _flat(cell: Any) -> Any:
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell
