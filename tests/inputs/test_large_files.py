"""The quick ways through a text file give what the `csv` module gives."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsaudit as oa
from oddsaudit.inputs.tables import decimals
from oddsaudit.inputs.tables.delimited import TextFile
from oddsaudit.inputs.tables.packed import pack
from oddsaudit.inputs.tables.table import Table

CELL = st.text('ab1.,"é€\n', max_size=40).map(lambda text: f"x{text}")


@given(st.lists(st.tuples(CELL, CELL, CELL), min_size=1), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_any_cells_come_back_as_written(rows, quoting):
    text = io.StringIO()
    csv.writer(text, quoting=quoting, lineterminator="\n").writerows([("one", "two", "three"), *rows])
    table = Table([TextFile("t.csv", text.getvalue())])
    for at, name in enumerate(table.header):
        column = table.column(name)
        assert column.values[column.codes].tolist() == [row[at] for row in rows]


@pytest.mark.parametrize("length", [3, 8, 9, 30])
def test_many_different_cells_keep_their_order_of_appearance(length):
    cells = [
        f"{number:x}".rjust(length, "_") for number in np.random.default_rng(0).integers(4000, size=9000)
    ]
    starts = np.arange(len(cells))[None] * length
    (column,) = pack("".join(cells).encode(), starts, np.full_like(starts, length))
    assert column.distinct()[0] == list(dict.fromkeys(cells))
    assert list(column) == cells


@pytest.fixture
def lines(monkeypatch):
    monkeypatch.setattr(decimals, "LARGE", 0)
    rng = np.random.default_rng(0)
    prices = rng.uniform(0.01, 0.99, 8000)
    return ["price,result", *(f"{p!r},{int(rng.random() < p)}" for p in prices.tolist())]


@pytest.mark.parametrize("late", ["", ",", ",1", "NA,0", "65%,1", "price,result", '"0,5",1'])
def test_duckdb_reads_what_the_plain_way_reads(lines, saved, monkeypatch, late):
    path = saved("Prices of the year\n\n" + "\n".join([*lines[:7000], late, *lines[7000:]]), "[a]*.csv")
    quick = oa.read(path)
    monkeypatch.setattr(decimals, "LARGE", np.inf)
    plain = oa.read(path)
    np.testing.assert_array_equal(quick.sources[0].p, plain.sources[0].p)
    np.testing.assert_array_equal(quick.winner, plain.winner)
    assert quick.provenance == plain.provenance


def test_duckdb_is_used_and_errors_still_name_the_row(lines, saved, refusal):
    path = saved("\n".join([*lines[:7000], ",", "-0.25,1", *lines[7000:]]))
    assert Table([TextFile("t.csv", path.read_text(), path=path)]).column("price").values.dtype == float
    assert "row 7002" in str(refusal(path))


@pytest.mark.parametrize("late", ["8000", "90071992547409931", "1.234", "x1"])
def test_ids_keep_their_text(monkeypatch, saved, late):
    monkeypatch.setattr(decimals, "LARGE", 0)
    ids = [*map(str, range(8000)), late]
    path = saved("id,result\n" + "".join(f"{each},Yes\n" for each in ids))
    column = Table([TextFile("t.csv", path.read_text(), path=path)]).column("id")
    assert column.categories()[1] == ids
    assert not column.may_repeat()
