"""One table, however it is saved or passed."""

import csv
import datetime as dt
import io
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import oddsaudit as oa
from oddsaudit.inputs.roles.preview import describe

PLAIN = "price,result\n0.6,Yes\n0.3,No\n"
TYPED = {
    "price": [0.7, None, 0.3],
    "result": [True, True, False],
    "date": [dt.datetime(2024, 1, day, tzinfo=dt.UTC) for day in (1, 2, 3)],
}


def prices(markets):
    return markets.sources[0].p[::2].tolist()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


rows = st.lists(
    st.tuples(
        st.text('abc é€,;|"\t\n', max_size=12),
        st.integers(1, 999),
        st.booleans(),
        st.dates(dt.date(2000, 1, 1), dt.date(2030, 1, 1)),
    ),
    min_size=1,
    max_size=8,
)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    rows,
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "My forecasts\n\n", "# Exported: 2024-01-01\n", "Prices, as of today\n\n"]),
    st.sampled_from([".", ","]),
    st.sampled_from([("Yes", "No"), ("1", "0"), (" TRUE ", " false"), ("won", "lost")]),
    st.sampled_from(["%Y-%m-%d", "%d %b %Y", "%Y/%m/%d"]),
    st.sampled_from([str, str.upper, " {} ".format]),
    st.permutations(range(4)),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_round_trip(saved, rows, separator, encoding, end, title, mark, words, dates, case, order, quoting):
    table = [list(map(case, ["note", "probability", "outcome", "date"]))]
    for note, price, won, day in rows:
        table += [[note, str(price / 1000).replace(".", mark), words[not won], day.strftime(dates)], [""] * 4]
    text = io.StringIO(title)
    text.seek(len(title))
    writer = csv.writer(text, delimiter=separator, lineterminator="\n", quoting=quoting)
    writer.writerows([row[at] for at in order] for row in table)
    markets = oa.read(saved(text.getvalue().replace("\n", end).encode(encoding)), trust=True)
    assert prices(markets) == [row[1] / 1000 for row in rows]
    assert (markets.winner == 0).tolist() == [row[2] for row in rows]
    assert markets.time.astype("datetime64[D]").tolist() == [row[3] for row in rows]
    assert not markets.provenance.dropped


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 60), st.binary(max_size=2) | st.sampled_from([b'"', b",", b"\n"]))))
def test_a_damaged_file_is_read_or_refused(saved, edits):
    content = bytearray(b"id,price,result,date\na,0.6,Yes,2024-01-01\na,0.3,No,2024-01-02\n")
    for at, replacement in edits[:4]:
        content[at : at + 1] = replacement
    try:
        markets = oa.read(saved(bytes(content)))
    except oa.InputError:
        return
    assert len(markets) <= 2
    assert np.allclose(markets.fields.sum(markets.sources[0].p), 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_accents_survive(saved, encoding):
    content = "price,result,team\n0.6,Yes,Köln\n0.3,No,Cádiz\n".encode(encoding)
    assert oa.read(saved(content), by="team").groups["team"].names == ("Cádiz", "Köln")


@pytest.mark.parametrize(
    "content",
    [
        "sep=;\n" + PLAIN.replace(",", ";"),
        "```csv\n" + PLAIN + "```\n",
        "| price | result |\n|---|---|\n| 0.6 | Yes |\n| 0.3 | No |\n",
        ",price,result\n0,0.6,Yes\n1,0.3,No",
        "price,result\n0.6,Yes\nprice,result\n0.3,No,,\n",
        '"price" , "result"\n"0.6" , "Yes"\n"0.3" , "No"\n',
        "Details,,Values\nname,price,result\na,0.6,Yes\nb,0.3,No\n",
        workbook(
            Notes=[["Made by", "me"], ["For", "you"]],
            Data=[[], [None, "price", "result"], [None, 0.6, "Yes"], [None, 0.3, "No"]],
        ),
    ],
    ids=["hint", "fence", "markdown", "index", "header again", "padded quotes", "two headers", "workbook"],
)
def test_surroundings(saved, content):
    markets = oa.read(saved(content))
    assert prices(markets) == [0.6, 0.3]
    assert not markets.provenance.dropped


def test_a_row_of_totals_is_no_match(saved):
    text = "day,home_odds,away_odds,home_score,away_score\n1,1.5,2.6,3,1\n2,2.6,1.5,0,1\n"
    markets = oa.read(saved(text + "Total,4.1,4.1,3,2\n"))
    assert (len(markets), markets.provenance.dropped) == (2, {"a row of totals": 1})
    assert len(oa.read(saved("bet,price,result\nTotal,0.6,Yes\nTotal,0.3,No\n"))) == 2


@pytest.mark.parametrize("quote", ["", '"'])
def test_row_numbers_are_the_files_own(saved, refusal, quote):
    body = f"0.5,{quote}Yes{quote}\n" * 30_000
    error = refusal([saved(PLAIN, "a.csv"), saved(f"Title\n\nprice,result\n\n{body},\nhalf,No\n", "b.csv")])
    assert "b.csv, row 30006, column 'price': 'half' is not a probability" in str(error)
    assert error.option == "prob"


def test_many_different_values_are_read_exactly(saved):
    p = np.random.default_rng(0).random(150_000)
    text = "price,result\n" + "".join(f"{price!r},{int(price > 0.5)}\n" for price in p.tolist())
    assert prices(oa.read(saved(text))) == p.tolist()


@pytest.mark.parametrize(
    "make",
    [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, lambda d: pd.DataFrame(d).set_index("date")],
)
def test_frames(make):
    markets = oa.read(make(TYPED))
    assert (prices(markets), markets.winner.tolist()) == ([0.7, 0.3], [0, 1])
    assert markets.time.tolist() == [dt.datetime(2024, 1, 1), dt.datetime(2024, 1, 3)]
    assert markets.provenance.dropped == {"no price": 1}


def test_parquet_with_single_precision_beside_csv(saved, tmp_path):
    pl.DataFrame(TYPED).cast({"price": pl.Float32}).write_parquet(tmp_path / "a [1].parquet")
    saved("Result,Price,Date\nNo,25%,2024-02-01\n", "deep/b.CSV")
    saved("not a table", "notes.txt")
    saved("locked", "~$b.xlsx")
    markets = oa.read(tmp_path)
    assert prices(markets) == [0.7, 0.3, 0.25]
    assert len(markets.provenance.files) == 2


def test_sheets(saved, refusal):
    path = saved(workbook(A=[["price", "result"], [0.6, 1]], B=[["price", "result"], [0.3, 0]]), "two.xlsx")
    assert refusal(path).option == "sheet"
    assert prices(oa.read(path, sheet="b")) == [0.3]
    assert prices(oa.read(path, sheet="all")) == [0.6, 0.3]
    assert refusal(saved(PLAIN), sheet="A").option == "sheet"


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("price,result\n", "no rows"),
        ("price,result\n0,6,Yes\n", "row 2: there are 3 cells"),
        ('price,result,note\n0.6,Yes,"open, and\n0.3,No,x\n', "row 2: a quote"),
        ("price,price,result\n0.1,0.6,Yes\n", "more than one column"),
        ('{"price": [0.6], "result": [1, 0]}', "JSON"),
        (bytes(range(256)) * 9, "not text"),
        (b"\x1f\x8b\x08", "cannot be unpacked"),
        (b"PAR1 and no more", "Parquet"),
        (b"PK\x03\x04 and no more", "cannot be unpacked"),
        (b"\xd0\xcf\x11\xe0 and no more", "workbook"),
        (zipped(**{"a.png": "", "b.md": ""}), "is an archive with no table: it holds a.png, b.md."),
        (zipped(), "is an empty archive"),
        (b"\x89PNG\r\n\x1a\n\0\0", "is a picture, not a table."),
        (b"%PDF-1.7", "is a PDF document"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_files_that_cannot_be_read(saved, refusal, content, cause):
    assert cause in str(refusal(saved(content)))


@pytest.mark.parametrize(
    "data",
    [
        {},
        [],
        5,
        None,
        np.ones((2, 2)),
        {"price": 0.5},
        {"price": [0.5], "result": [1, 0]},
        {"price": [[0.5]], "result": [1]},
    ],
)
def test_objects_that_are_not_tables(refusal, data):
    assert str(refusal(data))


def test_a_misspelt_file_gets_the_nearest(saved, refusal):
    assert "Did you mean 'table.csv'" in str(refusal(saved(PLAIN).with_name("tabel.csv")))


@pytest.mark.parametrize(
    ("module", "content"), [("duckdb", b"PAR1"), ("python_calamine", b"\xd0\xcf\x11\xe0")]
)
def test_a_missing_library_gets_a_remedy(saved, refusal, monkeypatch, module, content):
    monkeypatch.setitem(sys.modules, module, None)
    assert "Save it as CSV" in str(refusal(saved(content)))


def test_describe_suggests_what_read_takes(saved):
    path = saved("Title\nDate;Home odds;Away odds;Result\n2024-01-01;1,5;2,6;Home\n2024-01-02;2,1;1,7\n")
    found = describe(path)
    assert found.columns == ("Date", "Home odds", "Away odds", "Result")
    assert found.rows[1] == ("2024-01-02", "2,1", "1,7", "")
    assert found.complete
    np.testing.assert_array_equal(oa.read(path, **found.options).sources[0].p, oa.read(path).sources[0].p)
    offered = describe({"mine": [0.6, 0.3], "rain": [1, 0]})
    assert (offered.options, offered.complete) == ({"prob": "mine", "outcome": "rain"}, False)
