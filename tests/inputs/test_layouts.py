"""Known layouts, on small invented files."""

import datetime as dt

import numpy as np
import pytest

import oddsaudit as oa

FOOTBALL = """Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR,PSH,PSD,PSA,PSCH,PSCD,PSCA,AvgH,AvgD,AvgA,P>2.5,P<2.5,mine
E0,03/04/2023,Ash,Elm,2,1,H,2,4,4,4,4,2,1.9,3.8,3.8,1.5,3,0.5
E1,21/08/11,Oak,Yew,1,1,D,2,4,4,#,4,2,1.9,3.8,3.8,1.5,3,0.4
"""
FATEBOOK = """\
Question title,Multiple choice option,Forecast created by,Forecast (scale = 0-1),Forecast created at,\
Question created by,Question created at,Question resolve by,Resolution,Resolved at,Question notes,Question tags
"Rain, or not?",,"Me",0.6,2024-01-01 09:05:7,"Me",2024-01-01 09:05:7,2024-02-01 00:00:0,"YES",2024-02-01 10:00:0,"two
lines","home"
"Rain, or not?",,"Me",0.8,2024-01-09 09:05:17,"Me",2024-01-01 09:05:7,2024-02-01 00:00:0,"YES",2024-02-01 10:00:0,,
"Rain, or not?",,"You",0.1,2024-01-09 09:05:17,"Me",2024-01-01 09:05:7,2024-02-01 00:00:0,"YES",2024-02-01 10:00:0,,
"Which?","A","Me",0.3,2024-01-02 09:00:0,"Me",2024-01-02 09:00:0,2024-02-01 00:00:0,"NO",2024-02-02 10:00:0,,
"Which?","B","Me",0.7,2024-01-02 09:00:0,"Me",2024-01-02 09:00:0,2024-02-01 00:00:0,"YES",2024-02-02 10:00:0,,
"Vague?",,"Me",0.5,2024-01-02 09:00:0,"Me",2024-01-02 09:00:0,2024-02-01 00:00:0,"AMBIGUOUS",2024-02-02 10:00:0,,
"Open?",,"Me",0.5,2024-01-02 09:00:0,"Me",2024-01-02 09:00:0,2030-02-01 00:00:0,,,,
"""


def names(markets):
    return [source.name for source in markets.sources]


def test_football(saved):
    markets = oa.read(saved(FOOTBALL))
    assert markets.time.tolist() == [dt.datetime(2023, 4, 3), dt.datetime(2011, 8, 21)]
    assert [(source.name, source.stage) for source in markets.sources] == [
        ("pinnacle", 0),
        ("pinnacle_close", 1),
    ]
    assert markets.covered(markets.sources[1]).tolist() == [True, False]
    groups = {name: [group.names[code] for code in group.codes] for name, group in markets.groups.items()}
    assert groups == {"league": ["E0", "E1"], "season": ["2022/23", "2011/12"], "size": ["big", "small"]}
    assert (markets.league, markets.period, markets.ordered) == ("league", "season", True)


def test_football_dates_are_day_first_unless_a_spreadsheet_turned_them(saved):
    assert oa.read(saved(FOOTBALL.replace("21/08", "01/08"))).time[0] == np.datetime64("2023-04-03")
    turned = FOOTBALL.replace("03/04/2023", "4/3/2023").replace("21/08/11", "8/21/2011")
    assert oa.read(saved(turned)).time[0] == np.datetime64("2023-04-03")


def test_goals(saved):
    markets = oa.read(saved(FOOTBALL), bet="over_under")
    assert (markets.labels, markets.winner.tolist(), markets.ordered) == (("Over", "Under"), [0, 1], False)
    assert markets.sources[0].p[0] == pytest.approx(2 / 3)
    assert names(oa.read(saved(FOOTBALL), bet="over_under", prob="mine", model="mine")) == [
        "pinnacle",
        "mine",
    ]


def test_the_average_stands_in_under_its_own_name(saved):
    stale = FOOTBALL.replace("03/04/2023", "23/08/2025").replace("21/08/11", "24/08/2025")
    markets = oa.read([saved(FOOTBALL, "a.csv"), saved(stale, "b.csv")])
    assert markets.covered(markets.source("pinnacle")).tolist() == [True, True, False, False]
    assert markets.covered(markets.source("average")).tolist() == [False, False, True, True]
    partly = oa.read(saved(FOOTBALL.replace("03/04/2023", "23/07/2025")))
    assert partly.provenance.dropped == {"Pinnacle's odds out of date": 1}


def test_choosing_sources(saved, refusal):
    path = saved(FOOTBALL)
    assert names(oa.read(path, source=["pinnacle_close", "Average"])) == ["average", "pinnacle_close"]
    assert names(oa.read(path, odds="AvgH,AvgD,AvgA")) == ["AvgH"]
    assert "Did you mean 'pinnacle'" in str(refusal(path, source="pinacle"))
    assert "different orders" in str(refusal(path, odds="AvgA,AvgD,AvgH"))


def test_a_match_given_twice(saved, refusal):
    lines = FOOTBALL.splitlines(keepends=True)
    assert oa.read(saved(FOOTBALL + lines[1])).provenance.dropped == {"the same match again": 1}
    error = refusal([saved(FOOTBALL, "a.csv"), saved(lines[0] + lines[2], "b.csv")])
    assert "b.csv, row 2 is the same match as" in str(error)


def test_a_stray_table_in_the_folder_is_named(saved, refusal):
    saved("a,b\n1,2\n", "stray.csv")
    assert "stray.csv has no column" in str(refusal(saved(FOOTBALL).parent))


def test_tennis_orders_the_players_without_regard_to_the_result():
    players = [f"Player {number}" for number in range(40)]
    table = {"Date": ["2020-01-01"] * 20, "Winner": players[:20], "Loser": players[20:]}
    one = oa.read(table | {"PSW": [1.5] * 20, "PSL": [3.0] * 20}, trust=True)
    other = oa.read(
        table | {"Winner": players[20:], "Loser": players[:20], "PSW": [3.0] * 20, "PSL": [1.5] * 20},
        trust=True,
    )
    np.testing.assert_array_equal(one.sources[0].p, other.sources[0].p)
    np.testing.assert_array_equal(one.winner, 1 - other.winner)
    np.testing.assert_allclose(one.sources[0].p[one.fields.starts + one.winner], 2 / 3)


def test_fatebook(saved):
    markets = oa.read(saved(FATEBOOK))
    assert names(markets) == ["Me", "You"]
    assert markets.provenance.dropped == {"no result": 1, "void": 1}
    mine = oa.read(saved(FATEBOOK), source="me")
    assert (mine.sources[0].p[::2].tolist(), mine.winner.tolist()) == ([0.6, 0.8, 0.3, 0.7], [0, 0, 1, 0])
    assert (mine.cluster.tolist(), mine.standalone.tolist()) == ([0, 0, 1, 1], [True, True, False, False])
    assert mine.time[0] == np.datetime64("2024-01-01T09:05:07")


@pytest.mark.parametrize("column", ["FTR", "fthg"])
def test_a_layouts_result_is_no_grouping(saved, refusal, column):
    assert "holds the result" in str(refusal(saved(FOOTBALL), by=column))
