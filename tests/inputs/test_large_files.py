"""The quick ways through a text file give what the `csv` module gives."""

import csv
import gzip
import io
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsaudit as oa
from oddsaudit.inputs.tables import decimals, delimited, large_text, packed
from oddsaudit.inputs.tables.cells import TEXT
from oddsaudit.inputs.tables.delimited import TextFile
from oddsaudit.inputs.tables.open_table import open_table
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values.dates import read_seconds
from oddsaudit.inputs.values.numbers import read_numbers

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
    (column,) = packed.pack("".join(cells).encode(), starts, np.full_like(starts, length))
    reduced = column.reduced()
    assert packed.decoded(reduced.cells) == list(dict.fromkeys(cells))
    assert packed.decoded(reduced.cells[reduced.places]) == cells


def both_ways(texts):
    """The same cells as padded bytes and as text."""
    rows = np.arange(len(texts))[::-1]
    table = Table([TextFile("t.csv", "a,b\n" + "1,2\n" * len(texts))])
    return [Column(values, rows, table, "a") for values in (packed.encoded(texts), np.array(texts, TEXT))]


NAME = st.text("aAZ@[01., \tßÉé\u00a0\u2013\ufb03", max_size=9) | st.sampled_from(
    ["NaN", " null", "NA", "#N/A", "-"]
)


@given(st.lists(NAME, min_size=1), st.booleans())
def test_names_as_bytes_are_told_apart_as_text_is(texts, fold_case):
    quick, plain = both_ways(texts)
    codes, names = plain.categories(fold_case=fold_case)
    assert quick.categories(fold_case=fold_case)[1] == names
    assert quick.identities(fold_case=fold_case).tolist() == codes.tolist()
    assert quick.may_repeat() == plain.may_repeat()
    assert packed.decoded(quick.value_keys()) == plain.value_keys().tolist()


@given(st.lists(st.text("0123456789", max_size=18) | st.text("0179.-+e $%", max_size=17), min_size=1))
def test_numbers_as_bytes_are_exactly_those_of_text(texts):
    np.testing.assert_array_equal(*(read_numbers(column, ("%",)) for column in both_ways(texts)))


@pytest.mark.parametrize(
    "layout",
    [
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%Y-%m-%d %H:%M:%S-05:30",
        "%d/%m/%Y %H:%M",
        "%m/%d/%y %-I:%M:%S %p",
        "%b %-d, %Y %I:%M%p",
    ],
)
def test_times_as_bytes_are_those_of_text(layout):
    seconds = np.random.default_rng(0).uniform(1.7e9, 1.701e9, 500)
    texts = [datetime.fromtimestamp(each, UTC).strftime(layout) for each in seconds]
    clocks = (
        "24:00",
        "23:60",
        "13:05 pm",
        "0:05 pm",
        "7:15:61",
        "7:155",
        "117:15",
        "7:5",
        "7:15:3",
        "7:15:30.5+01",
    )
    texts += ["", "soon: 1", *(f"2024-01-31 {clock}" for clock in clocks)]
    quick, plain = map(read_seconds, both_ways(texts))
    np.testing.assert_array_equal(np.floor(quick), np.floor(plain))
    assert np.isfinite(quick[-500:]).all()


@pytest.mark.parametrize(
    "odd",
    [
        '7,"say ""no""",1',
        "id,name,result",
        "7,short",
        '7,"pad" ,1',
        '7,"a,b"',
        f"7,{'long' * 99},1",
        '7,"a\nb",1',
    ],
)
def test_large_blocks_give_the_rows_of_small_ones(monkeypatch, odd):
    lines = [f"k{row},é{row % 5000},{row % 2}" for row in range(24_000)]
    text = "\n".join(["id,name,result", *lines[:15_000], odd, *lines[15_000:]])
    monkeypatch.setattr(delimited, "_LARGE_BLOCK", 110_000)
    table = Table([TextFile("t.csv", text)])
    rows = [row for row in csv.reader(io.StringIO(text.replace('" ,', '",'))) if row != table.header]
    for at, name in enumerate(table.header[:2]):
        column = table.column(name)
        assert np.array(list(column.texts()))[column.codes].tolist() == [row[at] for row in rows]
    assert table.where(len(table) - 1) == "t.csv, row 24002"


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-8", "\n"), ("cp1252", "\n"), ("utf-8", "\r")]
)
def test_a_file_that_stays_on_disk_reads_as_one_in_memory(tmp_path, monkeypatch, encoding, end):
    rows = [f"é{row}€,{row % 7}" for row in range(30_000)]
    (path := tmp_path / "t.csv").write_bytes(end.join(["name,stake", *rows, "Total,9"]).encode(encoding))
    monkeypatch.setattr(large_text, "LARGE", 0)
    monkeypatch.setattr(delimited, "_LARGE_BLOCK", 110_000)
    table = open_table(path)
    assert isinstance(table.parts[0].text, str) == (encoding == "cp1252" or end == "\r")
    assert table.column("name").categories()[1][:-1] == [f"é{row}€" for row in range(30_000)]
    assert (table.kept.sum(), table.dropped) == (30_000, {"a row of totals": 1})


def test_a_file_on_disk_is_not_read_twice_or_after_a_change(saved, monkeypatch):
    monkeypatch.setattr(large_text, "LARGE", 0)
    paths = [saved("odds,stake\n2,10\n", "a.csv"), saved(gzip.compress(b"odds,stake\n2,10\n"), "b.csv.gz")]
    with pytest.raises(oa.InputError, match="copies"):
        open_table(paths)
    table = open_table(paths[0])
    paths[0].write_text("odds,stake\n3,100\n")
    with pytest.raises(oa.InputError, match="changed while"):
        table.column("odds")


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
    path = saved("id,price\n" + "".join(f"{each},{1 / (row + 3)}\n" for row, each in enumerate(ids)))
    table = Table([TextFile("t.csv", path.read_text(), path=path)])
    table.load(table.header)
    column = table.column("id")
    assert column.categories()[1] == ids
    assert not column.may_repeat()
