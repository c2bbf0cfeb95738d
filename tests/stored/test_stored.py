"""What a release stored must open in every later one, and its JSON must keep every key.

Download folders are read in place, from `stored/RELEASE/` beside the real data. The folders beside this file
hold what each release's `bets` and `odds` printed for the commands below.
"""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import oddsaudit as oa
from oddsaudit.cli.main import app

HERE = Path(__file__).parent
COMMANDS = {
    "bets": "bets bets.csv --fee 2%",
    "odds": "odds 2.6 2.4 4.3 --belief 0.45,0.35,0.2 --days 30",
}


def keys(value, path=""):
    """Every path to a key, such as `.findings[].pvalue`. A `NAME_reason` comes and goes with its null."""
    if isinstance(value, list):
        return set().union(*(keys(item, f"{path}[]") for item in value))
    if not isinstance(value, dict):
        return set()
    inside = {f"{path}.{name}": item for name, item in value.items() if not name.endswith("_reason")}
    return set(inside).union(*(keys(item, name) for name, item in inside.items()))


def scores(result):
    return {
        (name, kind): score["value"]
        for name, source in result["sources"].items()
        for kind, score in source["scores"].items()
    }


def counts(result):
    sources = {name: source["n"] for name, source in result["sources"].items()}
    return result["input"]["events"], result["input"]["dropped"], sources


@pytest.fixture(scope="module")
def downloads(data, unavailable):
    """For each stored folder: its name, its results then, and its results now."""
    folders = sorted(path.parent for path in (data.parent / "stored").glob("*/*/oddsaudit-download.json"))
    if not folders:
        unavailable("the download folders of earlier releases are absent")
    return [
        (
            f"{folder.parent.name}/{folder.name}",
            json.loads(folder.with_suffix(".json").read_text(encoding="utf-8")),
            json.loads(oa.audit(oa.read(folder)).to_json()),
        )
        for folder in folders
    ]


def test_download_folders_open_with_the_same_counts(downloads):
    for name, then, now in downloads:
        assert counts(now) == counts(then), name


def test_download_folders_open_with_the_same_scores(downloads):
    for name, then, now in downloads:
        assert {key: scores(now)[key] for key in scores(then)} == pytest.approx(scores(then), rel=1e-9), name


def test_an_audit_keeps_every_key(downloads):
    for name, then, now in downloads:
        assert now["schema"] == then["schema"], name
        assert sorted(keys(then) - keys(now)) == [], name


@pytest.mark.parametrize(
    "stored", sorted(HERE.glob("*/*.json")), ids=lambda path: str(path.relative_to(HERE))
)
def test_the_other_commands_keep_every_key(stored, monkeypatch):
    monkeypatch.chdir(stored.parent)
    done = CliRunner().invoke(app, f"{COMMANDS[stored.stem]} --json -", catch_exceptions=False)
    then, now = json.loads(stored.read_text(encoding="utf-8")), json.loads(done.stdout)
    assert now["schema"] == then["schema"]
    assert sorted(keys(then) - keys(now)) == []


def test_a_lost_key_is_seen_at_any_depth():
    then = {"a": [{"b": 1}, {"c": {"d": None, "d_reason": "infinite"}}]}
    assert keys(then) - keys({"a": [{"b": 1, "c": {}}]}) == {".a[].c.d"}
    assert keys(then) - keys({"a": []}) == {".a[].b", ".a[].c", ".a[].c.d"}
