import csv

import pytest

import oddsaudit as oa
from oddsaudit.cli.main import main
from oddsaudit.simulate.examples import KINDS


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    example = KINDS["forecasters"]()
    for name in example.tables:
        (tmp_path / name.removeprefix("simulated-")).write_text(example.csv(name))

    def command(line):
        with pytest.raises(SystemExit) as ended:
            main(["audit", *line.split(), "--n-resamples", "100"])
        if ended.value.code:
            return capsys.readouterr().err
        with (tmp_path / "out.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    return command


def test_open_questions_are_corrected_too_and_text_stays_text(run, tmp_path):
    lines = (tmp_path / "rain.csv").read_text().splitlines()
    noted = [lines[0] + ",note", *(line + ",-3" for line in lines[1:]), "2030-01-01,0.9,,=1+1"]
    (tmp_path / "rain.csv").write_text("\n".join(noted))
    first, *_, last = rows = run("rain.csv --corrected out.csv")
    result = oa.audit(oa.read("rain.csv"), n_resamples=100)
    assert (len(rows), first["note"], last["note"], last["outcome"]) == (2001, "-3", "'=1+1", "")
    read = result.sources["forecast"].recalibration(0.9)
    assert float(last["forecast_corrected"]) == pytest.approx(read) == pytest.approx(0.78, abs=0.04)
    section = next(each for each in result.page().questions if each.name == "recalibration")
    assert f" 90%, read {read:.0%}; " in section.panels["forecast"]().answer[0]


def test_each_forecaster_has_their_own_correction(run):
    rows = run("tournament.csv --forecaster forecaster --on question --source F087 --corrected out.csv")
    assert {row["forecaster"] for row in rows if row["forecast_corrected"]} == {"F087"}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rain.csv --corrected rain.csv", "would be overwritten"),
        ("rain.csv --corrected out.xlsx", "writes CSV"),
        (". --corrected out.csv", "input folder"),
        ("rain.csv --where date<2020-01-10 --corrected out.csv", "nothing to correct"),
    ],
)
def test_refusals(run, line, words):
    assert words in run(line)
