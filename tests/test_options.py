"""One table gives each option its keyword, its flag and its place in the echoed command."""

import inspect
import shlex
from pathlib import Path

import pytest

import oddsaudit as oa
from oddsaudit.cli.main import main
from oddsaudit.options.audit import AuditOptions
from oddsaudit.options.bets import BetsOptions
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import declared
from oddsaudit.report.command import command

DOORS = [(oa.read, ReadOptions), (oa.audit, AuditOptions), (oa.audit_bets, BetsOptions)]


@pytest.mark.parametrize(("function", "table"), DOORS)
def test_help_in_python_lists_every_option(function, table):
    assert list(inspect.signature(function).parameters)[1:] == list(declared(table))
    assert all(f"\n{name} : " in function.__doc__ for name in declared(table))


@pytest.mark.parametrize(("function", "table"), DOORS)
def test_rules_name_options_of_the_same_table(function, table):
    options = declared(table)
    assert {name for option in options.values() for name in (*option.needs, *option.excludes)} <= set(options)


def test_an_unknown_keyword_is_a_type_error():
    with pytest.raises(TypeError, match=r"read\(\) got an unexpected keyword argument 'outcom'.*'outcome'"):
        oa.read({"p": [0.5], "y": [1]}, outcom="y")


def test_lists_are_echoed_as_the_flag_takes_them(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("a,b,x,y\n.6,.4,1,0\n.3,.7,0,2\n.5,.5,3,1\n")
    result = oa.audit(oa.read("t.csv", prob="a,b", scores=["x", "y"]))
    words = shlex.split(command(result).text)
    assert words[-2:] == ["--scores", "x,y"]
    with pytest.raises(SystemExit, match="0"):
        main(words[1:])
    assert capsys.readouterr().out == f"{result}\n"
