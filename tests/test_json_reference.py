"""The reference names every key that the JSON has."""

import re
from dataclasses import is_dataclass
from pathlib import Path

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.records import Record
from tests.report.studies import study

PAGE = (Path(__file__).parents[1] / "docs" / "json.md").read_text(encoding="utf-8")
NAMED = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]*)`", PAGE))))


def keys(value):
    """Those of records. A plain dict's are the user's names."""
    if isinstance(value, Record) and is_dataclass(value):
        exported = Record.to_dict(value)
        for name, part in vars(value).items():
            if name.removesuffix("_") in exported and name != "settings":
                yield name.removesuffix("_")
                yield from keys(part)
    elif isinstance(value, dict | list | tuple):
        for part in list(value.values() if isinstance(value, dict) else value)[:3]:
            yield from keys(part)


def test_every_key_is_in_the_reference():
    markets = simulate.market_and_models(500, insight=0.5)
    results = [*map(study, ["leagues", "model", "history"]), oa.backtest(markets), oa.systems(markets)]
    found = set(keys(results))
    assert len(found) > 200 and not found - NAMED
