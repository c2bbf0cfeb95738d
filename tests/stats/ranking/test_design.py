import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from oddsaudit.stats.fields import Fields
from oddsaudit.stats.ranking import pooling
from oddsaudit.stats.ranking.design import Design
from oddsaudit.stats.ranking.updates import Updates


def design_of(who, question):
    who, question = (np.unique(codes, return_inverse=True)[1] for codes in (who, question))
    question, who = np.unique(np.column_stack([question, who]), axis=0).T
    return Design(who, Fields(np.bincount(question))), question


@pytest.mark.parametrize("reach", [2, 60], ids=["a chain", "well mixed"])
def test_the_effects_are_those_of_least_squares_with_dummies(reach):
    rng = np.random.default_rng(0)
    who = np.repeat(np.arange(60), 12)
    design, question = design_of(who, (who + rng.integers(-reach, reach + 1, len(who))) % 70)
    values = rng.random(len(question))
    dummies = np.column_stack([np.eye(60)[design.who], np.eye(question.max() + 1)[question]])
    expected, found = np.linalg.lstsq(dummies, values)[0][:60], design.effects(values)
    np.testing.assert_allclose(found - found.mean(), expected - expected.mean(), atol=1e-6)


def test_linked_groups_are_the_connected_components():
    rng = np.random.default_rng(0)
    design, question = design_of(rng.integers(0, 900, 1300), rng.integers(0, 900, 1300))
    answered = coo_array((np.ones(len(question)), (design.who, question)))
    count, label = connected_components(answered @ answered.T)
    first = design.linked()
    assert len(set(first)) == len(set(zip(first, label, strict=True))) == count > 20


def test_a_lead_over_peers_matches_a_count_of_every_second():
    rng = np.random.default_rng(0)
    starts = np.sort([rng.choice(40, 3, replace=False) for _ in range(10)], axis=1).astype(float)
    ends, scores = np.column_stack([starts[:, 1:], np.full(10, 40.0)]), rng.random((10, 3))
    updates = Updates(Fields.fixed(10, 3), np.repeat([0, 1], 5), starts.ravel(), ends.ravel())
    seconds = np.arange(40)
    standing = np.array(
        [
            np.append(own, np.nan)[np.searchsorted(start, seconds, "right") - 1]
            for own, start in zip(scores, starts, strict=True)
        ]
    )
    np.testing.assert_allclose(updates.mean(scores.ravel()), np.nanmean(standing, axis=1))
    for who, found in enumerate(updates.against_peers(scores.ravel())):
        field = standing[who // 5 * 5 :][:5]
        others = np.ma.masked_invalid(np.delete(field, who % 5, axis=0)).mean(axis=0).filled(np.nan)
        assert found == pytest.approx(
            np.nanmean(field, axis=1).mean() + 0.8 * np.nanmean(standing[who] - others)
        )


def test_pools_by_hand():
    yes = np.array([0.1, 0.5, 0.8, 0.0, 0.4])
    p, questions = np.column_stack([yes, 1 - yes]), Fields(np.array([3, 2]))
    assert pooling.mean(p, questions)[:, 0] == pytest.approx([1.4 / 3, 0.2])
    assert pooling.median(p, questions)[:, 0] == pytest.approx([0.5, 0.2])
    odds = np.array([(4 / 9) ** (1 / 3), (2 / 3 / 999) ** 0.5])
    assert pooling.geometric(p, questions, np.array([2, 2]))[:, 0] == pytest.approx(odds / (1 + odds))


def test_extremising_finds_the_power_and_never_sees_its_own_fold():
    rng = np.random.default_rng(0)
    logit = rng.normal(0, 1, 5000)
    pooled = 1 / (1 + np.exp(np.outer(logit, [-1, 1])))
    winner, fold = (rng.random(5000) > 1 / (1 + np.exp(-2 * logit))).astype(int), np.arange(5000) % 2
    bolder, power = pooling.extremised(pooled, winner, fold)
    assert power == pytest.approx(2, rel=0.1)
    again = pooling.extremised(pooled, np.where(fold == 0, 1 - winner, winner), fold)[0]
    np.testing.assert_array_equal(again[::2], bolder[::2])
    assert not np.allclose(again[1::2], bolder[1::2])
