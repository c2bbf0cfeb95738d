import json

import pytest

from oddsaudit.cli.main import main


@pytest.fixture
def record(tmp_path):
    path = tmp_path / "bets.csv"
    path.write_text("Match;Odds;Stake (€);Result\nA v B;2,50;10;won\nC v D;1,80;20;lost\n", "utf-8")
    return path


def run(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["bets", *map(str, arguments)])
    return stopped.value.code


def test_plain_headers_need_no_options(record, capsys):
    assert run(record) == 0
    shown = capsys.readouterr().out
    assert "You lost 5 on 2 bets." in shown
    assert "--stake 'Stake (€)'" in shown


def test_json_is_printed_or_written(record, capsys):
    assert run(record, "--json", "-") == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["profit"] == -5
    assert run(record, "--json", record.with_suffix(".json")) == 0
    assert json.loads(record.with_suffix(".json").read_text()) == printed


def test_the_record_is_never_overwritten(record, capsys):
    record = record.rename(record.with_suffix(".txt"))
    before = record.read_bytes()
    assert run(record, "--json", record) == 2
    assert "would be overwritten" in capsys.readouterr().err
    assert record.read_bytes() == before


def test_the_page_repeats_its_command(record, tmp_path):
    assert run(record, "--html", tmp_path / "bets.html", "--by", "Match", "--tried", 3, "--monitor") == 0
    page = (tmp_path / "bets.html").read_text(encoding="utf-8")
    assert "<h1>You lost 5 on 2 bets." in page
    assert all(flag in page.partition("<pre>")[2] for flag in ("--by Match", "--tried 3", "--monitor"))
