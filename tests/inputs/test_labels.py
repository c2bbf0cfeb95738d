"""Groups and forecasters keep the names that were typed."""

import numpy as np

import oddsaudit as oa

ODD = [
    "2019\u201320",
    "King\u2019s  Cup",
    "m\u00b2",
    "\uff2a1",
    "Acme Inc.",
    "a very long name " * 12 + "ends here",
]


def read(names, **options):
    table = {"price": [0.3, 0.6] * 6 * len(names), "outcome": [0, 1, 1] * 4 * len(names), "name": names * 12}
    return oa.read(
        table | {"q": np.arange(12 * len(names)) // len(names)}, trust=True, cluster="none", **options
    )


def test_each_name_is_shown_as_typed_and_can_be_asked_for():
    markets = read(ODD, by="name")
    assert set(markets.groups["name"].names) == set(ODD)
    assert not any("one name" in note for note in markets.provenance.notes)
    for spelling in ("King\u2019s  Cup", "king's cup"):
        assert len(read(ODD, by="name", where=f"name={spelling}")) == 12
        assert oa.systems(markets, rule=[f"name={spelling}", "side=Yes"]).systems[0].bets == 12


def test_spellings_that_are_merged_are_named_but_padding_is_not():
    markets = read(["Aa", "AA", " B", "B ", "12.0", "12", "S\u00e9rie A", "Se\u0301rie\u00a0A"], by="name")
    assert markets.groups["name"].names == ("12", "Aa", "B", "S\u00e9rie A")
    (note,) = (note for note in markets.provenance.notes if "one name" in note)
    assert ": 'Aa' and 'AA'. Rename" in note


def test_forecasters_keep_their_names_too():
    table = {"who": ["O\u2019Neil", "Bo", "bo"] * 4, "q": np.arange(12) // 3, "forecast": [0.2, 0.6, 0.6] * 4}
    markets = oa.read(table | {"outcome": np.arange(12) // 3 % 2}, forecaster="who", on="q")
    assert {source.name for source in markets.sources} == {"O\u2019Neil", "Bo"}
    assert any("'Bo' and 'bo'" in note for note in markets.provenance.notes)
    chosen = oa.read(table | {"outcome": np.arange(12) // 3 % 2}, forecaster="who", on="q", source="O'Neil")
    assert "O\u2019Neil" in [source.name for source in chosen.sources]
