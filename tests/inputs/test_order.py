from itertools import permutations

import numpy as np
import pytest

import oddsaudit as oa
from validation.worlds import later_and_earlier, two_signals


def table(later="a", earlier="b", world=later_and_earlier):
    made = world(np.random.default_rng(0), 3000)
    return {later: made["a"], earlier: made["b"], "outcome": made["outcome"]}


def audited(data, prob, **options):
    return oa.audit(oa.read(data, prob=list(prob), outcome="outcome", **options), n_resamples=100)


@pytest.mark.parametrize(
    ("later", "earlier"),
    [("close", "open"), ("ClosingPrice", "price"), ("PSCH", "PSH"), ("p_late", "p_early")],
)
def test_clear_names_give_the_order_however_they_are_typed(later, earlier):
    for prob in permutations([later, earlier]):
        result = audited(table(later, earlier), prob)
        assert result.verdict.inefficient is False
        assert [(row.earlier, row.later) for row in result.learning] == [(earlier, later)]


def test_with_neutral_names_only_what_holds_in_every_order_is_claimed():
    one, other = (audited(table(), prob) for prob in ("ab", "ba"))
    assert (one.verdict.inefficient, one.verdict.text) == (False, other.verdict.text)
    assert (one.verdict.pvalue, one.verdict.evidence) == pytest.approx(
        (other.verdict.pvalue, other.verdict.evidence)
    )
    assert not one.learning
    assert any("--order" in note for note in one.input.notes)
    assert [(f.other, f.verdict_test) for f in one.findings if f.significant and f.kind == "information"] == [
        ("a", None)
    ]


@pytest.mark.parametrize("prob", ["ab", "ba"])
def test_the_given_order_decides(prob):
    assert audited(table(), prob, order="b,a").verdict.inefficient is False
    assert audited(table(), prob, order=["a", "b"]).findings[0].claim == "a adds information to b"
    assert audited(table(), prob, order="a,b").verdict.inefficient


def test_sources_that_each_miss_something_are_inefficient_in_any_order():
    assert audited(table(world=two_signals), "ab").verdict.inefficient


def test_a_model_must_add_to_every_price_that_may_be_the_last():
    data = table()
    data["mine"] = data["a"] ** 1.01
    assert audited(data, ["a", "b", "mine"], model="mine").verdict.inefficient is False


@pytest.mark.parametrize("order", ["a", "a,a", "a,c", "a,mine"])
def test_a_bad_order_is_refused(order):
    with pytest.raises(oa.InputError) as caught:
        audited(table() | {"mine": table()["a"] ** 2}, ["a", "b", "mine"], model="mine", order=order)
    assert caught.value.option == "order"
