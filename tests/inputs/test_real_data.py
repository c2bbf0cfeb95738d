"""The real files, against figures from a separate implementation."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import oddsaudit as oa
from oddsaudit.inputs.roles.preview import describe

RACE = {"odds": "WIN_BSP", "outcome": "WIN_RESULT", "event": "WIN_MARKET_ID"}
NFL = {"odds": "home_moneyline,away_moneyline", "odds_format": "american", "scores": "home_score,away_score"}


def scored(markets, name, score):
    own = markets.shared(markets.source(name))
    return len(own), pytest.approx(score(own.sources[0].p.reshape(len(own), -1), own.winner), abs=6e-8)


@pytest.fixture(scope="module")
def football(data):
    return oa.read(data / "football-data", margin="proportional")


def test_football(football):
    assert scored(football, "pinnacle", oa.rps) == (82_190, 0.2059444)
    assert scored(football, "pinnacle_close", oa.rps) == (78_504, 0.2044031)
    both = football.shared(*football.sources)
    assert np.bincount(both.groups["size"].codes).tolist() == [26_345, 51_675]


def test_every_match_is_in_the_season_of_its_folder(data, football):
    season = football.groups["season"]
    for code, name in enumerate(season.names):
        assert len(oa.read(data / "football-data" / (name[2:4] + name[5:]))) == (season.codes == code).sum()


@pytest.mark.parametrize(
    ("path", "options", "source", "score", "expected"),
    [
        ("football-data/1920/E0.csv", {"margin": "proportional"}, "pinnacle", oa.rps, (380, 0.1985836)),
        ("tennis/2016.xlsx", {"margin": "proportional"}, "pinnacle", oa.brier, (2521, 0.1889053)),
        ("nfl/games.csv", NFL | {"margin": "proportional"}, "home_moneyline", oa.brier, (5189, 0.2110593)),
        ("polymarket/politics.csv", {}, "price", oa.brier, (4504, 0.0818244)),
        ("niamey", {"prob": ["ENS", "EMOS"]}, "ENS", oa.brier, (92, 0.2661677)),
    ],
)
def test_reference_figures(data, path, options, source, score, expected):
    assert scored(oa.read(data / path, **options), source, score) == expected


def test_races(data):
    markets = oa.read(data / "horse-racing/ANZ_Thoroughbreds_2026_02.csv", margin="proportional", **RACE)
    loss = -np.log(markets.sources[0].p[markets.fields.starts + markets.winner]).mean()
    assert (len(markets), loss, markets.cluster) == (1510, pytest.approx(1.7399679, abs=6e-8), None)


def test_predictit_is_clustered_by_race(data):
    markets = oa.read(
        data / "predictit-vs-538", prob="prob", outcome="winner", forecaster="method", on="date,race"
    )
    assert scored(markets, "market", oa.brier) == (8750, 0.1083634)
    assert scored(markets, "model", oa.brier) == (8750, 0.1091053)
    assert (markets.cluster.max() + 1, markets.source("model").role) == (111, "model")


def test_politics_looks_ahead(data):
    markets = oa.read(data / "polymarket/politics.csv", prob="price", outcome="outcome")
    assert "before their scheduled end" in markets.sources[0].no_verdict
    assert markets.provenance.dropped == {"no price": 706}


def test_the_tennis_base_rate_is_near_a_half(data):
    markets = oa.read(data / "tennis")
    assert markets.winner.mean() == pytest.approx(0.5, abs=0.02)
    assert markets.sources[0].p[::2].mean() == pytest.approx(0.5, abs=0.02)


def test_the_spi_join_agrees_with_pandas(data):
    season, spi = data / "football-data/1718/E0.csv", data / "spi/spi_matches.csv"
    options = {
        "join": spi,
        "on": "Date=date,HomeTeam=team1,AwayTeam=team2",
        "prob": "spi=prob1,probtie,prob2",
    }
    markets = oa.read(season, **options)
    left = pd.read_csv(season).rename(columns={"HomeTeam": "team1", "AwayTeam": "team2"})
    left["date"] = pd.to_datetime(left.Date, format="mixed", dayfirst=True).astype(str)
    merged = left.merge(pd.read_csv(spi), how="left", on=["date", "team1", "team2"])
    np.testing.assert_allclose(markets.source("spi").p[::3], merged.prob1, atol=2e-4)
    aliases = {name.value: name.nearest[0] for name in markets.provenance.unmatched}
    assert aliases["Man United"] == "Manchester United"
    whole = oa.read(season, aliases=aliases, **options)
    assert whole.covered(whole.source("spi")).sum() == 380


@pytest.mark.parametrize("bet", ["1x2", "over_under"])
def test_every_bookmaker(data, bet):
    odd = ["2223/N1", "2324/SC2", "2425/G1", "1213/E1", "1718/SP2", "1819/SC0", "2021/EC", "2122/E0"]
    paths = [data / "football-data" / f"{name}.csv" for name in odd]
    paths += sorted((data / "football-data-other").glob("[0-8]*.csv"))
    sources = describe(paths, bet=bet).sources
    markets = oa.read(paths, source=sources, bet=bet)
    assert len(markets.sources) == len(sources) >= (35 if bet == "1x2" else 11)
    assert {source.name for source in markets.sources if source.no_verdict} == {"max", "max_close"}


def test_a_countrys_older_file_holds_closing_odds(data):
    old, new = (
        oa.read(data / "football-data-other" / f"extra-{name}.csv") for name in ("BRA-2023-layout", "BRA")
    )
    assert old.sources[0].name == new.sources[0].name == "pinnacle_close"
    np.testing.assert_array_equal(old.sources[0].quoted[:300], new.sources[0].quoted[:300])


def test_every_other_file_is_read_or_explained(data, refusal):
    needs = {"horse-racing": RACE, "niamey": {"prob": "EMOS"}, "flares": {"prob": "NOAA"}}
    causes = {
        "9394-D1.csv": "no odds",
        "markets.csv": "holds the prices",
        "prices.parquet": "holds the results",
        "notes.txt": "holds the prices",
        "SOURCES.md": "holds the prices",
    }
    for path in filter(Path.is_file, data.rglob("*")):
        if path.suffix == ".json":  # a venue's replies, of which only some are tables
            with suppress(oa.InputError):
                assert len(oa.read(path)), path
        elif cause := causes.get(path.name):
            assert cause in str(refusal(path)), path
        elif "football-data" not in path.parts:
            assert len(oa.read(path, **needs.get(path.parent.name, {}))) >= 12, path
