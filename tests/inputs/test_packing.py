"""One table gives one result, however it is packed and whatever surrounds it."""

import bz2
import gzip
import io
import json
import lzma
import sys
import zipfile
from compression import zstd

import numpy as np
import openpyxl
import pandas as pd
import pytest

import oddsaudit as oa

FRAME = pd.DataFrame({"title": list("abcd"), "price": [0.61, 0.25, 0.8, 0.4], "result": [1, 0, 1, 1]})
TEXT = FRAME.to_csv(index=False)
BODY = TEXT.partition("\n")[2]
RECORDS = FRAME.to_dict("records")


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def assert_whole(markets):
    assert markets.sources[0].p[::2].tolist() == FRAME.price.tolist()
    assert markets.winner.tolist() == [0, 1, 0, 0]


FORMS = {
    "gzip": gzip.compress(TEXT.encode()),
    "zstd": zstd.compress(TEXT.encode()),
    "bzip2": bz2.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
    "zip": zipped({"data/a.csv": TEXT, "__MACOSX/._a.csv": "", "README.md": "x"}),
    "zipped Parquet": zipped({"a.parquet": FRAME.to_parquet()}),
    "JSON": json.dumps(RECORDS, indent=2),
    "JSON lines": FRAME.to_json(orient="records", lines=True),
    "packed JSON lines": gzip.compress(FRAME.to_json(orient="records", lines=True).encode()),
    "JSON object": json.dumps({"cursor": "x", "markets": RECORDS}),
    "JSON columns": FRAME.to_json(),
    "fenced JSON": f"```json\n{json.dumps(RECORDS)}\n```\n",
    "many comments": "# a remark\n" * 120 + TEXT + "# the end, at last, of it, all\n",
    "wider notes": "Source,own log,Status,draft\n" + TEXT,
    "notes as wide": "Source,own log,draft\n" + TEXT,
    "several notes": "Author,me,Status,draft\nExported,2025-01-01\n\n" + TEXT,
    "comment": "# exported on Monday, version two, all rows, unsorted\n" + TEXT,
    "a name twice": "id,title,price,result,id\n" + "".join(f"1,{row},2\n" for row in BODY.split()),
    "an open quote": TEXT.replace("b,", '"b,'),
    "two bare quotes": TEXT.replace("a,", '"a,').replace("c,", 'c",').replace(",", "\t"),
    "a quoted word": TEXT.replace("b,", '"b" side,'),
    "stray cells": TEXT.replace("0.8,1", "0.8,1,,3,0"),
    "a comma in the last cell": "price,result,note\n0.61,1,a\n0.25,0,b, or so\n0.8,1,c\n0.4,1,d\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(saved, form):
    assert_whole(oa.read(saved(FORMS[form])))


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FORMS["gzip"])))
    assert_whole(oa.read("-"))


def test_a_row_with_stray_cells_is_named_and_a_shifted_one_refused(saved, refusal):
    assert "passed over in row 4." in " ".join(oa.read(saved(FORMS["stray cells"])).provenance.notes)
    assert "row 3: there are 4 cells" in str(refusal(saved(TEXT.replace("0.25,0", "0,1,0"))))


def test_each_file_of_a_folder_is_read_or_named(saved, tmp_path):
    saved(FRAME[:2].to_csv(index=False), "a.csv")
    saved(gzip.compress(FRAME[2:].to_csv(index=False).encode()), "b.csv.gz")
    others = {
        "copy.zip": zipped({"a.csv": FRAME[:2].to_csv(index=False)}),
        "logo.png": "",
        "settings.json": '{"theme": "dark", "size": 3}',
        "broken.csv.gz": b"\x1f\x8b\x08",
    }
    for name, content in others.items():
        saved(content, name)
    markets = oa.read(tmp_path)
    assert_whole(markets)
    assert all(name in markets.provenance.notes[0] for name in others)


@pytest.mark.parametrize("index", [None, "match"])
@pytest.mark.parametrize("form", ["frame", "csv", "xlsx"])
def test_two_rows_of_names(tmp_path, form, index):
    names = pd.MultiIndex.from_tuples([("odds", "home"), ("odds", "away"), ("result", "")])
    data = pd.DataFrame([[1.25, 5.0, "home"], [2.5, 1 / 0.6, "away"]], columns=names).rename_axis(index)
    if form != "frame":
        (data.to_csv if form == "csv" else data.to_excel)(data := tmp_path / f"table.{form}")
    for options in ({}, {"odds": "home,away"}):
        markets = oa.read(data, **options)
        np.testing.assert_allclose(markets.sources[0].p, [0.8, 0.2, 0.4, 0.6])
        assert markets.winner.tolist() == [0, 1]


def test_the_header_row_can_be_chosen(saved, refusal):
    path = saved("old,p,y\nx,0.5,1\n" + TEXT)
    assert_whole(oa.read(path, header_row=3))
    assert refusal(path, header_row=30).option == "header_row"


def test_a_cell_far_from_the_table_is_passed_over(tmp_path):
    FRAME.to_excel(path := tmp_path / "table.xlsx", index=False)
    book = openpyxl.load_workbook(path)
    book.active["XFD1048576"] = "oops"
    book.save(path)
    markets = oa.read(path)
    assert_whole(markets)
    assert "XFD1048576" in " ".join(markets.provenance.notes)


def dated(dates):
    return {"date": dates, "price": np.linspace(0.2, 0.8, len(dates)), "result": np.arange(len(dates)) % 2}


@pytest.mark.parametrize("style", ["%y-%m-%d", "%y/%m/%d", "%d/%m/%y", "%m-%d-%y"])
def test_years_of_two_digits(style):
    days = pd.date_range("2024-05-05", periods=90)
    np.testing.assert_array_equal(oa.read(dated(list(days.strftime(style)))).time, days.to_numpy())


def test_short_dates_that_fit_two_orders_are_offered_both(refusal):
    rows = dated(["24-05-06", "24-05-20"])
    assert [reading.options["date_order"] for reading in refusal(rows).readings] == ["dmy", "ymd"]
    assert oa.read(rows, date_order="ymd").time[1] == np.datetime64("2024-05-20")


def test_a_cell_that_is_no_date_counts_as_none():
    markets = oa.read(dated(["2024-01-01", "TBD", "2024-01-03"]))
    assert np.isnat(markets.time).tolist() == [False, True, False]
    assert "'TBD'" in " ".join(markets.provenance.notes)


def test_a_wrong_header_row_names_its_option(saved, refusal):
    assert refusal(saved(TEXT), header_row=2).option == "header_row"
    assert refusal(saved("a,b,c\nx,5,7\n\n" + TEXT)).readings[0].options == {"header_row": 4}


def test_a_list_in_a_column_that_the_audit_can_do_without():
    assert len(oa.read({"p": [0.4] * 60, "y": [0, 1] * 30, "tag": ["a"] * 59 + [["b"]]})) == 60
