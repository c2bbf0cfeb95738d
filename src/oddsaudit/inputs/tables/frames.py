"""Tables whose columns have types: dicts of columns, data frames and Parquet files."""

import glob
import math
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.errors import InputError
from oddsaudit.inputs.names import cell_text, shown
from oddsaudit.inputs.tables.header import Header
from oddsaudit.inputs.tables.table_file import SAMPLE_ROWS, Batch, Part

Fetch = Callable[[int, int | None], Any]
"""Given a column's position and a number of rows (None for all), return its cells."""


class Frame(Part):
    def __init__(self, name: str, header: Sequence[object], rows: int, fetch: Fetch) -> None:
        levels = (column if isinstance(column, tuple) else [column] for column in header)  # pandas has tuples
        super().__init__(
            name, Header([list(map(str, level)) for level in zip_longest(*levels, fillvalue="")])
        )
        self.rows, self.fetch = rows, fetch

    @cached_property
    def sample(self) -> Sequence[Sequence[str]]:
        columns = (map(cell_text, _cells(self.fetch(at, SAMPLE_ROWS))) for at in range(len(self.header)))
        return list(zip(*columns, strict=True))

    def batches(self, positions: Sequence[int]) -> Iterator[Batch]:
        yield np.arange(self.rows), [_cells(self.fetch(at, None)) for at in positions]

    def start(self, share: float) -> Part:
        top = copy(self)
        top.rows = math.ceil(share * self.rows)
        top.fetch = lambda at, rows: self.fetch(at, rows or top.rows)
        return top

    def place(self, row: int) -> str:
        return f"{self.name}, row {row} (counting from 0)"


def from_columns(columns: Mapping[Any, Any], name: str = "The data") -> Frame:
    values = []
    for title, cells in columns.items():
        if isinstance(cells, str | bytes | Mapping | set) or not hasattr(cells, "__len__"):
            raise InputError(
                f"Column {shown(str(title))} must be a list or an array, with a cell for each row."
            )
        if getattr(cells, "ndim", 1) != 1:
            raise InputError(
                f"Column {shown(str(title))} must have one dimension. Give each outcome a column."
            )
        values.append(cells if isinstance(cells, list | tuple | np.ndarray) else _from_series(cells))
    lengths = sorted(set(map(len, values)))
    if len(lengths) != 1:
        raise InputError(
            f"The columns must have one length, not {lengths}." if lengths else "There is no column."
        )
    return Frame(name, list(columns), lengths[0], lambda at, rows: values[at][:rows])


def from_frame(native: Any, name: str = "The data") -> Frame:
    import narwhals

    index = getattr(native, "index", None)  # a pandas index is data too, if it has a name or repeats
    if any(getattr(index, "names", ())) or getattr(index, "has_duplicates", False):
        native = native.reset_index(drop=any(level in native for level in native.index.names))
    try:
        frame = narwhals.from_native(native)
    except TypeError:
        raise InputError(
            f"Cannot read a {type(native).__name__}. Give a path, a data frame or a dict of columns."
        ) from None
    except narwhals.exceptions.DuplicateError:
        raise InputError("Two columns of the frame have the same name. Rename one.") from None
    series = list((frame.collect() if isinstance(frame, narwhals.LazyFrame) else frame).iter_columns())
    if not series:
        raise InputError("There is no column.")
    header, size = [column.name for column in series], len(series[0])
    return Frame(name, header, size, lambda at, rows: _from_series(series[at].head(rows or size)))


def from_parquet(path: Path, name: str) -> Frame:
    try:
        import duckdb
    except ImportError:
        raise InputError(f"{name} is a Parquet file, which cannot be read here. Save it as CSV.") from None

    def attempt(work: Callable[[], Any]) -> Any:
        try:
            return work()
        except duckdb.Error as error:
            raise InputError(f"{name} cannot be read as Parquet: {str(error).splitlines()[0]}") from None

    def column(at: int, rows: int | None) -> Any:
        chosen = (relation if rows is None else relation.limit(rows)).project(f"#{at + 1}")
        return chosen.fetchnumpy().popitem()[1]

    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("SET enable_progress_bar = false")
    relation = attempt(partial(connection.read_parquet, glob.escape(str(path.absolute()))))
    return Frame(name, relation.columns, attempt(relation.__len__), lambda *of: attempt(partial(column, *of)))


def from_parquet_bytes(content: bytes, name: str) -> Frame:
    """DuckDB reads only files, so the frame has one for as long as it lives."""
    folder = Path(tempfile.mkdtemp())
    try:
        (folder / "table").write_bytes(content)
        frame = from_parquet(folder / "table", name)
    except BaseException:
        shutil.rmtree(folder)
        raise
    weakref.finalize(frame, shutil.rmtree, folder, ignore_errors=True)
    return frame


def _from_series(native: Any) -> Any:
    import narwhals

    series = narwhals.from_native(native, series_only=True, pass_through=True)
    if not isinstance(series, narwhals.Series):
        return list(series)
    if isinstance(series.dtype, narwhals.Datetime):
        in_utc = series.dt.convert_time_zone("UTC") if series.dtype.time_zone else series
        return in_utc.dt.replace_time_zone(None).to_numpy()
    exact = series.dtype.is_float() or (series.dtype.is_integer() and not series.null_count())
    return series.to_numpy() if exact else series.to_list()


def _cells(cells: Any) -> list[object] | NDArray[Any]:
    """Numbers and times as an array with NaN or NaT for none; anything else as Python values."""
    if not isinstance(cells, np.ndarray):
        return list(cells)
    if cells.dtype.kind == "M":
        return np.ma.filled(cells.astype("datetime64[s]"), np.datetime64("NaT", "s"))
    if cells.dtype.kind == "f" and cells.dtype.itemsize < 8:  # widened plainly, 0.7 would fall short of 0.7
        values, codes = np.unique(np.ma.filled(cells, np.nan), return_inverse=True)
        return np.asarray(values.astype(str), dtype=float)[codes]
    if cells.dtype.kind == "f":
        return np.ma.filled(cells, np.nan).astype(float, copy=False)
    return (
        np.asarray(cells) if cells.dtype.kind in "iu" and not np.ma.is_masked(cells) else list(cells.tolist())
    )
