"""JSON: an array of records, a record on each line, or an object that holds such an array."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

from oddsaudit.errors import InputError
from oddsaudit.inputs.tables.frames import Frame
from oddsaudit.inputs.tables.table_file import Part

_DECODER = json.JSONDecoder(parse_int=str)  # an id may have more digits than a float or int() takes


def is_json(text: str) -> bool:
    start = "".join(text[:200].split())
    return start.startswith(('{"', "{}", "[{", "[[", "[]")) or (
        start[:1] == "[" and text[-99:].strip()[-1:] == "]"
    )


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
    at, end = 0, len(text.rstrip())
    while at < end:
        while text[at].isspace():
            at += 1
        value, at = _DECODER.raw_decode(text, at)
        yield value


def _records(value: Any) -> tuple[Any, dict[str, Any]]:
    """The records of one JSON value, and the keys that hold for all of them."""
    if not isinstance(value, dict):
        return value, {}
    lists = list(filter(_are_records, value.values()))
    plain = {key: each for key, each in value.items() if not isinstance(each, list | dict)}
    if lists:
        return (lists[0] if len(lists) == 1 else None), plain
    return ([value] if plain else None), {}


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict} and any(value)


def _flat(cell: Any) -> Any:
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell
