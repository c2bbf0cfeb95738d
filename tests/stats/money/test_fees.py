import numpy as np
import pytest
from numpy.testing import assert_allclose

from oddsaudit import InputError
from oddsaudit.stats.money.fees import Fee


@pytest.mark.parametrize(
    ("text", "contracts", "price", "dollars"),
    [
        ("kalshi", 100, 0.5, 1.75),
        ("kalshi", 1, 0.5, 0.02),
        ("kalshi", 1, 0.055, 0.005),  # the worked example of docs.kalshi.com/getting_started/fee_rounding
        ("Kalshi:0.5", 100, 0.5, 0.88),
        ("kalshi:0", 7, 0.07, 0),
        ("polymarket:crypto", 100, 0.3, 1.47),
        ("polymarket:politics", 1, 0.333, 0.00888),
        ("polymarket:0.25:2", 100, 0.5, 1.5625),
        ("polymarket:geopolitics", 100, 0.5, 0),
        ("5%", 100, 0.2, 4),
    ],
)
def test_the_charge_on_one_order(text, contracts, price, dollars):
    assert Fee.parse(text).charge(contracts, price) == pytest.approx(dollars, abs=1e-12)


def test_commission_comes_off_the_winnings_and_not_the_stake():
    assert Fee.parse("2%") == Fee.parse("commission:0.02")
    assert_allclose(1 / Fee.parse("2%").cost(1 / np.array([3.0, 1.5])), [2.96, 1.49])


def test_each_price_may_have_its_own_rate_and_exponent():
    fee = Fee("polymarket", np.array([0.04, 0.25, 0]), np.array([1.0, 2, 1]))
    assert_allclose(fee.cost(np.array([0.5, 0.5, 0.1])), [0.51, 0.515625, 0.1])
    assert (fee.name, Fee.parse("7%").name) == ("each market's own fee", "7% commission")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2",
        "0.02",
        "commission:2",
        "-1%",
        "nan%",
        "kalshi:x",
        "polymarket",
        "polymarket:7",
        "polymarket:.1:1:1",
    ],
)
def test_refusals(text):
    with pytest.raises(InputError, match="commission:0") as error:
        Fee.parse(text)
    assert error.value.option == "fee"
