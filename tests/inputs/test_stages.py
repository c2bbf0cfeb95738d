"""The stages of `read` leave their input alone, so that the tables can be read again in another way."""

import numpy as np

from oddsaudit.inputs.checks.stage import checked
from oddsaudit.inputs.parse.stage import parse
from oddsaudit.inputs.roles.stage import choose_roles
from oddsaudit.inputs.shape.stage import shape
from oddsaudit.inputs.tables.open_table import open_table
from oddsaudit.inputs.tables.stage import open_tables

ROWS = {"price": [0.6, 0.3, None, 0.8], "result": ["Yes", "void", "No", "No"], "other": [0, 1, 1, 1]}


def test_each_stage_keeps_its_own_record_of_rows_and_notes():
    tables = open_tables(ROWS, {})
    roles = choose_roles(tables, {})
    parsed = parse(roles)
    shaped = checked(shape(parsed, roles), roles)
    assert tables.main.notes == []
    assert roles.table.dropped == {}
    assert parsed.table.dropped == {"void": 1}
    assert parsed.table.kept.tolist() == [True, False, True, True]
    assert shaped.table.dropped == {"void": 1, "no price": 1}


def test_the_same_tables_can_be_read_in_two_ways():
    tables = open_tables(ROWS, {})
    for outcome, rows, winners in (("result", [0, 3], [0, 1]), ("other", [0, 1, 3], [1, 0, 0])):
        roles = choose_roles(tables, {"outcome": outcome})
        shaped = shape(parse(roles), roles)
        np.testing.assert_array_equal(shaped.rows, rows)
        np.testing.assert_array_equal(shaped.markets.winner, winners)


def test_files_of_two_kinds_can_be_split(tmp_path):
    (tmp_path / "forecasts.csv").write_text("id,p\na,0.5\na,0.6\n")
    (tmp_path / "questions.csv").write_text("id,result\na,yes\n")
    questions = open_table(tmp_path).only(lambda part: part.has("result"))
    assert (len(questions), questions.header) == (1, ["id", "result"])
