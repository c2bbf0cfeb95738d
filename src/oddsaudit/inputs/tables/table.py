"""`Table`: the rows of one or more files, which of them are still in use, and where each came from."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from oddsaudit import progress
from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.names import did_you_mean, flag, listed, name_key, shown
from oddsaudit.inputs.tables.cells import Cells
from oddsaudit.inputs.tables.collector import Collector
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.options.values import DateOrder, DecimalMark, choices
from oddsaudit.parallel import run_all
from oddsaudit.stats.arrays import Bools, Ints

_LARGE = 200_000  # rows, from which columns are worth a thread each


class Table:
    """Columns have an element for every row. `drop` only marks rows, whose cells then raise no error."""

    def __init__(
        self,
        parts: Sequence[Part],
        *,
        files: tuple[str, ...] = (),
        decimal: str | None = None,
        date_order: str | None = None,
    ) -> None:
        self.parts, self.files = parts, files
        self.decimal = choice(
            {".": "point", ",": "comma"}.get(str(decimal), decimal), choices(DecimalMark), "decimal"
        )
        self.date_order = choice(date_order, choices(DateOrder), "date_order")
        self.usual_date_order: str | None = None
        """What a known layout uses, unless the dates show otherwise."""
        self.void: tuple[str, ...] = ()
        """More results that mean void."""
        self.dropped: dict[str, int] = {}
        self.notes: list[str] = []
        self._lender: Table | None = None
        self._partner: Ints | None = None
        self._cells: dict[str, Cells] = {}
        self._row_numbers: dict[int, NDArray[np.int32]] = {}

    def __len__(self) -> int:
        return len(self.part_of)

    @property
    def name(self) -> str:
        return self.parts[0].name + (f" (and {len(self.parts) - 1} more)" if len(self.parts) > 1 else "")

    @cached_property
    def header(self) -> list[str]:
        """The names of the columns of all files, each once."""
        names = dict.fromkeys(name for part in self.parts for name in part.header if name)
        own = set(self.parts[0].header)
        first = {name_key(name): name for name in reversed(names)}
        return [name for name in names if name in own or first[name_key(name)] == name]

    @cached_property
    def part_of(self) -> Ints:
        """Which of `parts` each row is from."""
        if not self._row_numbers:
            self.load(())
        sizes = [len(self._row_numbers[index]) for index in range(len(self.parts))]
        if not sum(sizes):
            raise InputError(f"{self.name} has column names, but no rows.")
        return np.repeat(np.arange(len(sizes)), sizes) if sizes[1:] else np.broadcast_to(np.intp(0), sizes[0])

    @cached_property
    def kept(self) -> Bools:
        """The rows that are still in."""
        kept = np.ones(len(self), dtype=bool)
        self.notes += dict.fromkeys(note for part in self.parts for note in part.notes())
        if summed := [index for index, part in enumerate(self.parts) if part.ends_with_totals]:
            kept[np.searchsorted(self.part_of, summed, side="right") - 1] = False
            self.dropped["a row of totals"] = len(summed)
        return kept

    def fork(self) -> Table:
        """The same cells, with its own record of rows and notes. A stage works on a fork of its input."""
        twin = copy(self)
        twin.dropped, twin.notes = dict(self.dropped), list(self.notes)
        if "kept" in vars(self):
            twin.kept = self.kept.copy()
        return twin

    def only(self, wanted: Callable[[Part], bool]) -> Table:
        """A table of some of the files, for a layout whose files are of several kinds."""
        parts = list(filter(wanted, self.parts))
        table = Table(parts, files=self.files, decimal=self.decimal, date_order=self.date_order)
        table.usual_date_order, table.void, table.notes = self.usual_date_order, self.void, list(self.notes)
        return table

    def start(self, rows: int) -> Table:
        """A table of about this many of the first rows, to judge a column by without reading all of it."""
        sizes = np.bincount(self.part_of, minlength=len(self.parts))
        before = (np.cumsum(sizes) - sizes).tolist()
        parts = [
            part if first + size <= rows else part.start((rows - first) / size)
            for part, first, size in zip(self.parts, before, sizes.tolist(), strict=True)
            if first < rows
        ]
        return Table(parts, decimal=self.decimal, date_order=self.date_order)

    def borrow(self, other: Table, partner: Ints | None = None) -> None:
        """Have the columns of another table too. Their cells can be read once each row has its `partner` there."""
        if self._lender is None:
            self.header = self.header + [name for name in other.header if not self.has(name)]
        self._lender, self._partner = other, partner

    def _lender_of(self, name: str) -> Table | None:
        is_lent = (
            self._lender is not None
            and not any(part.has(name) for part in self.parts)
            and self._lender.has(name)
        )
        return self._lender if is_lent else None

    def drop(self, rows: Bools, reason: str) -> None:
        """Leave these rows out, and count those that were still in."""
        if lost := int(np.count_nonzero(rows & self.kept)):
            self.dropped[reason] = self.dropped.get(reason, 0) + lost
            self.kept[rows] = False

    def has(self, name: str) -> bool:
        return any(part.has(name) for part in self.parts) or self._lender_of(name) is not None

    def require(self, name: str, option: str | None = None, *, everywhere: bool = True) -> None:
        """Refuse a column that some file lacks, or with `everywhere=False`, that all lack."""
        if (lender := self._lender_of(name)) is not None:
            lender.require(name, option, everywhere=everywhere)
            return
        lacking = [part for part in self.parts if not part.has(name)]
        if lacking and (everywhere or len(lacking) == len(self.parts)):
            names = list(filter(None, lacking[0].header))
            mixed = (
                " Other files have it. Give files of one kind, and prices over time with --history."
                if len(lacking) < len(self.parts)
                else ""
            )
            raise InputError(
                f"{lacking[0].name} has no column {shown(name)}{f' for {flag(option)}' if option else ''}."
                f"{did_you_mean(name, names)} Its columns are {listed(names)}.{mixed}",
                option=option,
            )

    def load(self, names: Iterable[str]) -> None:
        """Read these columns in one pass, not one pass each. Where a file lacks one, it is blank."""
        names = list(names)
        if self._lender is not None:
            self._lender.load(name for name in names if self._lender_of(name) is not None)
        collectors = {
            name: Collector() for name in names if name not in self._cells and self._lender_of(name) is None
        }
        for index, part in enumerate(self.parts):
            found = {name: at for name in collectors if (at := part.position(name)) is not None}
            if found or index not in self._row_numbers:
                self._row_numbers[index] = self._collect(index, found, collectors)
            for name in collectors.keys() - found.keys():
                collectors[name].add_blanks(len(self._row_numbers[index]))
        finished = self.side_by_side([each.finish for each in collectors.values()])
        self._cells |= zip(collectors, finished, strict=True)

    def side_by_side[T](self, jobs: Sequence[Callable[[], T]]) -> list[T]:
        """The results of jobs on columns that have been loaded. At most one may add notes or drop rows."""
        rows = sum(map(len, self._row_numbers.values()))
        return run_all("Reading", jobs, size=rows) if rows > _LARGE else [job() for job in jobs]

    def _collect(
        self, index: int, found: dict[str, int], collectors: dict[str, Collector]
    ) -> NDArray[np.int32]:
        part, numbers = self.parts[index], [np.empty(0, np.int32)]
        for rows, columns in part.batches(list(found.values()) or [0]):
            progress.step("Reading", index, len(self.parts) if len(self.parts) > 1 else 0)
            numbers.append(rows.astype(np.int32))
            for name, cells in zip(found, columns, strict=False):
                collectors[name].add(cells)
        return np.concatenate(numbers)

    def column(self, name: str, option: str | None = None, *, everywhere: bool = True) -> Column:
        """A column by any spelling of its name. `option` is the keyword that named it."""
        self.require(name, option, everywhere=everywhere)
        return self.optional(name, option)

    def optional(self, name: str, option: str | None = None) -> Column:
        """A column that is blank in the files that lack it."""
        if (lender := self._lender_of(name)) is not None and self._partner is not None:
            cells = lender.optional(name)
            return Column(cells.values, cells.codes[self._partner], self, name, option)
        if name not in self._cells:
            self.load([name])
        return Column(self._cells[name].values, self._cells[name].codes, self, name, option)

    def sample(self, name: str) -> list[str]:
        """A column's first cells, without reading it."""
        if (lender := self._lender_of(name)) is not None:
            return lender.sample(name)
        part = next(part for part in self.parts if part.has(name))
        at = part.aliases[name] if name in part.aliases else part.keys.index(name_key(name))
        return [row[at] for row in part.sample if at < len(row)]

    def where(self, row: int) -> str:
        """The file, and the row's number as a spreadsheet shows it."""
        index = int(self.part_of[row])
        number = self._row_numbers[index][row - np.searchsorted(self.part_of, index)]
        return self.parts[index].place(int(number))

    def cell(self, row: int, name: str) -> str:
        """The file, the row and the column's name as that file spells it."""
        if (lender := self._lender_of(name)) is not None and self._partner is not None:
            return lender.cell(int(self._partner[row]), name)
        part = self.parts[self.part_of[row]]
        return f"{self.where(row)}, column {shown(name if (at := part.position(name)) is None else part.header[at])}"

    def first(self, rows: Bools) -> int | None:
        """The first of these rows that is still in."""
        marked = rows & self.kept
        return int(marked.argmax()) if marked.any() else None


@dataclass(frozen=True, eq=False)
class Column(Cells):
    """Cells that know their place, so that an error can name it."""

    table: Table
    name: str
    option: str | None = None

    def refuse(
        self, rows: Bools, problem: str, option: str | None = None, readings: Sequence[Reading] = ()
    ) -> None:
        """Raise for the first of these rows that is still in. `problem` follows the cell's text."""
        row = self.table.first(rows)
        if row is not None:
            raise InputError(
                f"{self.table.cell(row, self.name)}: {shown(self.text(row).strip())} {problem}",
                option=option or self.option,
                readings=readings,
            )


def choice(value: str | None, allowed: Sequence[str], option: str) -> str | None:
    """The allowed value that this one spells."""
    if value is None:
        return None
    for name in allowed:
        if name_key(name) == name_key(str(value)):
            return name
    raise InputError(
        f"{flag(option)} cannot be {shown(str(value))}.{did_you_mean(str(value), allowed)} "
        f"Choose from {listed(allowed, 60)}.",
        option=option,
    )
