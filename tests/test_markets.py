from dataclasses import replace

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.markets import Grouping
from oddsaudit.source import Source

MARKETS = oa.simulate.matches(2)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"cluster": np.arange(3)}, "cluster needs one value"),
        ({"time": np.zeros(1, "datetime64[s]")}, "time needs one value"),
        ({"groups": {"a": Grouping(np.zeros(1, int), ("x",))}}, "grouping a needs one value"),
        ({"sources": (replace(MARKETS.sources[0], quoted=np.ones(5)),)}, "one probability for each"),
        ({"sources": (replace(MARKETS.sources[0], age=np.ones(5)),)}, "age of odds"),
        ({"labels": ("H", "A")}, "one outcome for each label"),
        ({"league": "division"}, "no grouping division"),
        ({"period": "season"}, "no grouping season"),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(fault, message):
    with pytest.raises(oa.InputError, match=message):
        replace(MARKETS, **fault)


@pytest.mark.parametrize(
    ("first", "message"),
    [([0.5, np.nan, 0.5], "all of an event's"), ([0.5, 0.5, 0.5], "sum to 1"), ([1.5, -0.5, 0], "from 0")],
)
def test_values_that_are_not_probabilities_are_refused(first, message):
    p = np.array([*first, 0.2, 0.3, 0.5])
    with pytest.raises(oa.InputError, match=message):
        replace(MARKETS, sources=(Source("a", p, p),)).checked()


def test_read_states_the_facts():
    table = {"a": [2.1, 1.5], "b": [1.8, 2.6], "won": ["a", "b"], "size, m": ["x", "y"], "id": [1, 2]}
    markets = oa.read(table, odds=["book=a,b", "book_close=a,b"], outcome="won", by="size, m", cluster="id")
    assert [(s.close_of, s.quoted_as) for s in markets.sources] == [(None, "odds"), ("book", "odds")]
    assert (markets.kind, markets.cluster_given, markets.grouped_by) == ("labelled", True, ("size, m",))
    assert (oa.simulate.races(3).kind, oa.simulate.contracts([0.5]).kind) == ("runners", "yes_no")
