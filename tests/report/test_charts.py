import json
import math
from xml.etree import ElementTree

import pytest
import vl_convert

from oddsaudit import InputError
from oddsaudit.records import Estimate
from oddsaudit.report.formats import GAP
from oddsaudit.report.plots import MOST_LABELS, intervals
from oddsaudit.report.table import Column, Table
from tests.report.studies import HOSTILE, study


def chart_of(estimates):
    rows = [{"name": f"row {at}", "gap": estimate} for at, estimate in enumerate(estimates)]
    table = Table(
        name="gaps", title="Gaps", columns=[Column("name", "Name"), Column("gap", "Gap", GAP)], rows=rows
    )
    return intervals(table, "name", ["gap"], axis="Gap")


def texts(svg):
    return ["".join(node.itertext()) for node in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_a_chart_holds_the_numbers_of_the_study():
    result = study("biased odds")
    charts, source = result.charts, result.sources["odds"]
    drawn = [row for row in charts["returns-odds"].spec["data"]["values"] if row["series"] == "After fees"]
    bands = [band.return_after_fees for band in source.longshots.bands if band.n]
    for end in ("value", "low", "high"):
        assert [row[end] for row in drawn] == pytest.approx([getattr(band, end) for band in bands])
    curve = source.calibration.curve
    cells = charts["reliability-logit-odds"].spec["data"]["values"]
    assert [cell["x"] for cell in cells] == pytest.approx(
        [math.log(p / (1 - p)) for p in curve.price], abs=1e-3
    )
    assert [cell["fitted"] for cell in cells] == pytest.approx(curve.fitted, abs=1e-5)


def test_a_chart_says_what_it_leaves_out():
    many = chart_of([Estimate(1.0, 0.0, 2.0)] * 150)
    assert len(many.spec["data"]["values"]) == MOST_LABELS
    assert f"first {MOST_LABELS} of 150" in many.note
    assert "runs past" not in many.note
    assert "runs past" in chart_of([Estimate(1.0, 0.0, 2.0)] * 5 + [Estimate(1.0, 0.0, 500.0)]).note


def test_rows_keep_their_order_where_some_have_no_interval():
    svg = chart_of(
        [Estimate(1.0, math.nan, math.nan), Estimate(math.inf, 0.0, 1.0), Estimate(0.0, -1.0, 1.0)]
    ).to_svg()
    assert [text for text in texts(svg) if text.startswith("row")] == ["row 0", "row 1", "row 2"]


@pytest.mark.parametrize(("name", "start"), [("c.png", b"\x89PNG"), ("c.svg", b"<svg"), ("c.pdf", b"%PDF")])
def test_save(tmp_path, name, start):
    assert study("races").charts["reliability-price"].save(tmp_path / name).read_bytes().startswith(start)


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png, \.svg, \.pdf"):
        chart_of([1.0]).save(tmp_path / "c.gif")


def test_a_chart_on_its_own_says_whose_it_is_and_that_it_is_simulated():
    bundle = study("races").charts["luck-price"]._repr_mimebundle_()
    assert any("price" in text and "Simulated data" in text for text in texts(bundle["image/svg+xml"]))


def test_every_kind_of_chart_compiles_under_the_version_that_notebooks_draw():
    charts = {chart.title: chart for name in ("leagues", "history") for chart in study(name).charts.values()}
    for chart in charts.values():
        assert vl_convert.vegalite_to_vega(chart.spec, vl_version="5.21")["marks"]


def test_users_text_is_only_in_the_data_and_the_title():
    charts = study("hostile").charts
    for chart in charts.values():
        rest = json.dumps({key: part for key, part in chart.spec.items() if key not in ("data", "title")})
        assert not any(word in rest for word in ("hacked", "datum.x", "__proto__", "constructor", "SUM"))
    drawn = texts(next(chart for name, chart in charts.items() if name.startswith("groups-raw")).to_svg())
    assert set(HOSTILE[3:6]) <= set(drawn)
