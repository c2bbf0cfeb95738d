import json
import shlex
from pathlib import Path

import pytest

import oddsaudit as oa
from oddsaudit.cli.main import main
from oddsaudit.simulate.examples import KINDS


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(*words):
        with pytest.raises(SystemExit) as stop:
            main(list(words))
        return stop.value.code, *capsys.readouterr()

    return command


@pytest.mark.parametrize("kind", KINDS)
def test_the_files_give_the_result_of_the_demo(run, kind):
    status, out, err = run("demo", kind, "--data", "my data/new", "--json", "-")
    assert status == 0
    assert "simulated" in Path("oddsaudit-demo.html").read_text().lower()
    assert all(path.name.startswith("simulated-") for path in Path("my data/new").iterdir())
    command = err.partition("To repeat this: oddsaudit ")[2].splitlines()[0]
    first, again = json.loads(out), json.loads(run(*shlex.split(command), "--json", "-")[1])
    for key in first.keys() & {"findings", "sources", "leaderboard", "profit"}:
        assert again[key] == first[key], key
    assert kind in run("demo", "--help")[1]


def test_a_changed_file_is_not_written_over(run):
    Path("simulated-contracts.csv").write_text("mine")
    status, _, err = run("demo", "--data", ".")
    assert (status, Path("simulated-contracts.csv").read_text()) == (2, "mine")
    assert "other contents" in err


def test_an_unknown_kind_lists_the_kinds(run):
    status, _, err = run("demo", "fotball")
    assert status == 2
    assert "KIND cannot be 'fotball'. Did you mean 'football'?" in err


def test_the_football_odds_agree_with_the_goals():
    (table,) = KINDS["football"]().tables.values()
    for bet in ("1x2", "over_under"):
        assert oa.audit(oa.read(table, bet=bet), n_resamples=100).verdict.inefficient is False
    settled = (2 * (table["FTHG"] - table["FTAG"] + table["AHh"])).clip(-1, 1)
    profit = settled * ((settled > 0) * (table["PAHH"] - 2) + 1)
    assert profit.mean() == pytest.approx(-0.018, abs=0.03)
