"""What every result has in common: it is frozen, prints well, and converts to JSON or a data frame."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from importlib.util import find_spec
from typing import Any, Literal, get_args

import numpy as np

from oddsaudit.errors import InputError

type Backend = Literal["pandas", "polars", "pyarrow"]


@dataclass(frozen=True)
class Record:
    """Base of the result classes. A trailing underscore in a field's name is dropped on export."""

    def to_dict(self) -> dict[str, Any]:
        """Strict JSON values. A number that is not finite becomes None, with `NAME_reason` beside it."""
        exported: dict[str, Any] = {}
        for each in fields(self):
            if not each.metadata.get("export", True):
                continue
            name, value = each.name.rstrip("_"), getattr(self, each.name)
            exported[name] = _plain(value)
            if isinstance(value, float) and not math.isfinite(value):
                exported[f"{name}_reason"] = "undefined for these data" if math.isnan(value) else "infinite"
        return exported

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)

    def to_frame(self, backend: Backend | None = None) -> Any:
        """A data frame: one row, or one for each element where the fields are arrays of one length."""
        row = dict(_flatten(self.to_dict()))
        lengths = {len(value) for value in row.values() if isinstance(value, list)}
        if len(lengths) != 1:
            return to_frame([row], backend)
        rows = (
            dict(_flatten({name: cell[i] if isinstance(cell, list) else cell for name, cell in row.items()}))
            for i in range(lengths.pop())
        )
        return to_frame(rows, backend)

    def __str__(self) -> str:
        cells = {each.name.rstrip("_"): getattr(self, each.name) for each in fields(self) if each.repr}
        width = max(map(len, cells))
        indent = "\n" + " " * (width + 2)
        return "\n".join(
            f"{name:<{width}}  " + _show(cell).replace("\n", indent) for name, cell in cells.items()
        )


def internal(default: Any = MISSING) -> Any:
    """A field of a `Record` that the report needs, but that is not exported, printed or compared."""
    return field(default=default, kw_only=True, repr=False, compare=False, metadata={"export": False})


class Rows[R: Record](tuple[R, ...]):
    """Records of one kind: a table."""

    __slots__ = ()

    def to_frame(self, backend: Backend | None = None) -> Any:
        return to_frame((dict(_flatten(row.to_dict())) for row in self), backend)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self))


@dataclass(frozen=True)
class Estimate(Record):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.4g} ({self.low:.4g} to {self.high:.4g})"

    def scaled(self, factor: float, shift: float = 0.0) -> Estimate:
        low, high = sorted((self.low * factor + shift, self.high * factor + shift))
        return Estimate(self.value * factor + shift, low, high)


UNDEFINED = Estimate(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class Answer(Record):
    """A question that the user has, answered in a sentence or two with no term of statistics."""

    question: str
    answer: str


def to_frame(rows: Iterable[Mapping[str, Any]], backend: Backend | None = None) -> Any:
    """Rows as a "pandas", "polars" or "pyarrow" frame; by default the first of them that is installed."""
    import narwhals

    library: Any = backend or next((name for name in get_args(Backend.__value__) if find_spec(name)), None)
    if library is None:
        raise InputError("A data frame needs pandas, polars or pyarrow. Install one, or use to_dict().")
    table = list(rows)
    names = dict.fromkeys(name for row in table for name in row)
    columns = {name: [row.get(name) for row in table] for name in names}
    return narwhals.from_dict(columns, backend=library).to_native()


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, np.ndarray | np.generic):
        return _plain((value.astype(str) if value.dtype.kind == "M" else value).tolist())
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Sequence):
        return [_plain(item) for item in value]
    return str(value)


def _flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}_")
        elif not name.endswith("_reason"):
            yield (prefix.rstrip("_") if prefix and name == "value" else prefix + name), value


def _show(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, np.ndarray):
        return np.array2string(value, precision=4, threshold=12)
    if isinstance(value, Mapping):
        return "\n".join(f"{key}: " + _show(item).replace("\n", "\n  ") for key, item in value.items())
    return str(value)
