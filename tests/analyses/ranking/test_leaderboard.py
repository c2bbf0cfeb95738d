import json
import re

import numpy as np
import pytest
from scipy.stats import spearmanr

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.report import html


def ranked(table, *, baseline=None, **options):
    if isinstance(table, list):
        table = dict(
            zip(("forecaster", "question", "forecast", "outcome"), zip(*table, strict=True), strict=True)
        )
    return oa.rank(oa.read(table, forecaster="forecaster", on="question", **options), baseline=baseline)


def rows_of(made, prefix=""):
    who, question, p, y = (
        made.table[name].tolist() for name in ("forecaster", "question", "forecast", "outcome")
    )
    return [(prefix + w, f"{prefix}{q}", *rest) for w, q, *rest in zip(who, question, p, y, strict=True)]


def by_name(result):
    return {entry.name: entry for entry in result.leaderboard}


@pytest.mark.parametrize("skill", ["noise", "insight"])
def test_the_order_follows_skill_where_raw_scores_follow_taste(skill):
    made = simulate.tournament(300, skill=skill)
    board = ranked(made.table).leaderboard
    truth = [made.expected[entry.name] for entry in board]
    assert spearmanr([entry.score for entry in board], truth).statistic < 0.4
    assert spearmanr([entry.adjusted.value for entry in board], truth).statistic > 0.8
    assert all(e.rank.low <= e.rank.value == place <= e.rank.high for place, e in enumerate(board, 1))


def test_where_all_answer_everything_the_adjusted_score_is_the_raw_one():
    made = simulate.tournament(30, 40, answers=40, spread=0)
    p, y = made.table["forecast"].reshape(30, 40), made.table["outcome"].reshape(30, 40)
    for entry in ranked(made.table).leaderboard:
        row = int(entry.name[1:]) - 1
        assert entry.score == pytest.approx(oa.brier(p[row], y[row])) == pytest.approx(entry.adjusted.value)


def test_a_lucky_newcomer_is_not_first_and_a_lone_expert_is():
    rows = rows_of(simulate.tournament(100, 300, answers=100, taste=0))
    results = list({question: y for _, question, _, y in rows}.items())
    rows += [("lucky", question, y, y) for question, y in results[:3]]
    rows += [("expert", question, 0.15 + 0.7 * y, y) for question, y in results[:120]]
    result = ranked(rows)
    entries = by_name(result)
    assert entries["lucky"].score == 0 < entries["expert"].score
    assert entries["lucky"].rank.value > 5
    assert entries["lucky"].rank.high > 50
    assert (entries["expert"].rank.high, entries["expert"].beats) == (1, ("crowd",))
    assert result.baselines[0].better == ("expert",)


def test_groups_that_share_no_question_are_ranked_apart():
    large, small = (
        rows_of(simulate.tournament(20, 50, answers=30)),
        rows_of(simulate.tournament(5, 30, rng=1), "x"),
    )
    result = ranked([*small, ("hermit", "own", 0.9, 1), *large])
    assert [entry.group for entry in result.leaderboard] == [1] * 20 + [2] * 5 + [3]
    assert [entry.rank.value for entry in result.leaderboard[20:25]] == [1, 2, 3, 4, 5]
    assert [e.adjusted.value for e in result.leaderboard[:20]] == pytest.approx(
        [e.adjusted.value for e in ranked(large).leaderboard]
    )
    assert result.to_dict()["leaderboard"][-1]["rank"]["value"] is None
    assert "3 groups" in str(result)


def test_one_shared_question_leaves_the_order_of_two_sets_in_doubt():
    one, other = (
        rows_of(simulate.tournament(15, 400, answers=300, spread=0, rng=n), p) for n, p in enumerate("ab")
    )

    def width(rows):
        return np.mean([entry.adjusted.high - entry.adjusted.low for entry in ranked(rows).leaderboard])

    assert width([*one, *other, ("aF01", other[0][1], 0.5, other[0][3])]) > 2 * width(one)


def test_copies_of_a_question_in_one_cluster_add_no_certainty():
    table = simulate.tournament(40, 600, answers=600, spread=0, related=10).table
    once = {name: cells[::10] for name, cells in table.items()}
    naive, clustered, single = (
        np.mean([e.adjusted.high - e.adjusted.low for e in ranked(data, cluster=cluster).leaderboard])
        for data, cluster in ((table, "question"), (table, "topic"), (once, "question"))
    )
    assert clustered == pytest.approx(single, rel=0.15)
    assert naive != pytest.approx(single, rel=0.15)


def test_twins_share_a_rank_and_nobody_ranks_alone():
    result = ranked([(who, q, 0.7, q % 2) for who in "ab" for q in range(4)])
    assert [entry.rank.value for entry in result.leaderboard] == [1, 1]
    assert "cannot be said" in str(ranked([("a", 1, 0.5, 1), ("b", 2, 0.5, 0)]))
    with pytest.raises(oa.InputError, match="two or more forecasters"):
        ranked([("a", 1, 0.5, 1)])


def test_a_run_of_bold_favourites_is_not_proof():
    rows = [(who, q, p, 1) for who, p in (("bold", 0.99), ("base", 0.9)) for q in range(25)]
    result = ranked(rows, baseline="BASE", trust=True)
    assert (result.baselines[0].name, result.baselines[0].ahead, result.baselines[0].better) == (
        "base",
        1,
        (),
    )
    assert by_name(result)["bold"].versus == {"base": pytest.approx(0.01**2 - 0.1**2)}
    with pytest.raises(oa.InputError, match="not among the forecasters"):
        ranked(rows, baseline="bass", trust=True)


def test_the_number_of_forecasters_is_allowed_for():
    rng = np.random.default_rng(0)
    y = rng.random(400) < 0.5
    right = np.arange(400) < 235  # at 60% each time, this alone is about two standard errors from a coin
    rows = [("coin", q, 0.5, y[q]) for q in range(400)]
    rows += [("star", q, 0.55 if y[q] == right[q] else 0.45, y[q]) for q in range(400)]
    assert ranked(rows, baseline="coin").baselines[0].better == ("star",)
    rows += [(f"other{n}", q, 0.5, y[q]) for n in range(50) for q in range(3)]
    assert ranked(rows, baseline="coin").baselines[0].better == ()


def test_models_are_set_against_the_market():
    result = oa.rank(simulate.market_and_models(3000, insight=1.0, models=2))
    market = result.baselines[0]
    assert (market.name, market.kind, set(market.better)) == ("market", "market", {"model", "model2"})


def test_a_field_of_runners_has_the_scores_of_the_audit():
    markets = simulate.with_model(simulate.with_model(simulate.races(200)))
    sources = oa.audit(markets, n_resamples=100).sources
    for entry in oa.rank(markets).leaderboard:
        assert entry.score == pytest.approx(sources[entry.name].scores["brier"].value)


def test_a_crowd_that_pools_private_signals_should_be_extremised():
    result = ranked(simulate.tournament(30, 500, answers=200, skill="insight", taste=0).table)
    median, *_, extremised = result.crowd
    assert extremised.score < median.score
    assert extremised.adjusted_pvalue < 0.05
    assert extremised.power > 1
    assert "Raise its odds" in result.summary[-1].answer


def test_a_large_page_stays_small_and_carries_every_name():
    result = ranked(simulate.tournament(3295, 50, answers=15).table)
    page = html.render(result.page(), script="")
    index = json.loads(re.search(r'class="index">(.*?)</script>', page)[1])
    assert [line.split("\t")[index["column"]] for line in index["lines"]] == [
        e.name for e in result.leaderboard
    ]
    assert len(page) < 400_000
    assert len(result.to_frame()) == len(result.tables["leaderboard"].rows) == 3295
    assert len(str(result).splitlines()) < 50
