import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import brentq
from scipy.spatial.distance import jensenshannon

import oddsaudit as oa
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.prices.margins import METHODS, fair_probabilities

ALWAYS_SOLVABLE = ("proportional", "power", "shin", "odds_ratio")
each_method = pytest.mark.parametrize("method", METHODS)


def random_books(events, width, low, high, concentration=2.0):
    rng = np.random.default_rng(width)
    p = rng.dirichlet(np.full(width, concentration), events)
    return np.clip(1 / (p * rng.uniform(low, high, (events, 1)) + 1e-9), 1.001, 10_000)


@pytest.mark.parametrize(
    ("method", "expected", "tolerance"),
    [
        ("proportional", [0.2331556, 0.2646631, 0.5021813], 1e-7),
        ("additive", [0.2310332, 0.2632083, 0.5057585], 1e-7),
        ("power", [0.231140979823, 0.263064092366, 0.505794927811], 1e-11),
        ("shin", [0.231571958909, 0.263574496283, 0.504853544808], 1e-11),
        ("odds_ratio", [0.232004526866, 0.263641295894, 0.504354177240], 1e-11),
        ("balanced_book", [0.2299380, 0.2624575, 0.5076046], 1e-7),
        ("jensen_shannon", [0.2315189, 0.2634117, 0.5050694], 1e-4),  # the tolerance of R's root finder
    ],
)
def test_the_example_of_the_r_package_implied(method, expected, tolerance):
    assert_allclose(oa.remove_margin([4.2, 3.7, 1.95], method), expected, rtol=0, atol=tolerance)


def test_shin_is_additive_for_two_outcomes():
    assert oa.remove_margin([1.5, 2.74], "shin")[0] == pytest.approx(0.650851581509, abs=1e-11)
    odds = random_books(500, 2, 0.9, 1.1)
    assert_allclose(oa.remove_margin(odds, "shin"), oa.remove_margin(odds, "additive"), rtol=0, atol=1e-10)


def root(function, low, high):
    return mpmath.findroot(function, (low, high), solver="bisect", tol=1e-16, maxsteps=200, verify=False)


def exact(odds, method):
    q = [1 / mpmath.mpf(value) for value in odds]
    total = sum(q)
    probability, low, high = {
        "power": (lambda x, k: x**k, 0.01, 10**5),
        "odds_ratio": (lambda x, c: x / (x + c * (1 - x)), 1e-6, 1e6),
        "shin": (
            lambda x, z: ((z * z + 4 * (1 - z) * x * x / total) ** 0.5 - z) / (2 - 2 * z),
            -50,
            0.999999,
        ),
    }[method]
    solution = root(lambda c: sum(probability(x, c) for x in q) - 1, low, high)
    return [float(probability(x, solution)) for x in q]


AWKWARD = [
    [3.2, 3.6, 3.4],
    [1.02, 15, 101],
    [1.001, 51],
    [1.0001, 1.00012, 900],
    [1.01, 1.01, 1.01, 1000],
    [30, 50, 900],
    [2, 4, 3.984],
    [2, 4, 3.99999999],
    random_books(1, 40, 1.3, 1.3)[0].tolist(),
]


@pytest.mark.parametrize("method", ["power", "odds_ratio", "shin"])
@pytest.mark.parametrize("odds", AWKWARD)
def test_roots_agree_with_mpmath(odds, method):
    with mpmath.workdps(30):
        assert_allclose(oa.remove_margin(odds, method), exact(odds, method), rtol=0, atol=1e-10)


def coin_distance(p, q):
    return jensenshannon([p, 1 - p], [q, 1 - q])


def nested_search(q):
    """The Jensen-Shannon solution by two bracketed searches, or NaN where there is none."""
    end = 0.0 if q.sum() > 1 else 1.0

    def at(distance):
        return [brentq(lambda p, x=x: coin_distance(p, x) - distance, x, end, xtol=1e-15) for x in q]

    farthest = min(coin_distance(end, x) for x in q) * (1 - 1e-12)
    if (sum(at(farthest)) - 1) * (q.sum() - 1) > 0:
        return np.full(len(q), np.nan)
    return at(brentq(lambda distance: sum(at(distance)) - 1, 1e-5, farthest, xtol=1e-15))


@pytest.mark.parametrize("width", [2, 3, 12])
def test_jensen_shannon_agrees_with_a_nested_search_even_on_which_books_have_no_answer(width):
    q = 1 / np.vstack([random_books(6, width, 1.02, 1.5, 0.7), random_books(2, width, 0.5, 0.98, 0.7)])
    found = fair_probabilities(q.ravel(), Fields.fixed(*q.shape), "jensen_shannon")
    assert_allclose(found.reshape(q.shape), [nested_search(book) for book in q], rtol=0, atol=1e-10)


@each_method
def test_a_fair_book_is_left_alone_and_a_tiny_margin_moves_it_little(method):
    assert_allclose(oa.remove_margin([2, 4, 4], method), [0.5, 0.25, 0.25], rtol=0, atol=1e-15)
    for margin in (1e-3, 1e-8, 1e-14, -1e-8):
        p = oa.remove_margin(np.array([2, 4, 4]) / (1 + margin), method)
        assert_allclose(p, [0.5, 0.25, 0.25], rtol=0, atol=abs(margin))
        assert p.sum() == pytest.approx(1, abs=1e-11)


@each_method
@pytest.mark.parametrize("width", [2, 3, 40])
def test_answers_sum_to_one_and_keep_the_order_of_the_odds(method, width):
    odds = np.sort(random_books(3000, width, 0.6, 1.4, 0.8))
    p = fair_probabilities(1 / odds.ravel(), Fields.fixed(*odds.shape), method).reshape(odds.shape)
    solved = ~np.isnan(p).all(axis=1)
    assert solved.all() if method in ALWAYS_SOLVABLE else solved[oa.overround(odds) < 0].all()
    assert_allclose(p[solved].sum(axis=1), 1, rtol=0, atol=1e-10)
    assert p[solved].min() >= 0
    assert np.diff(p[solved]).max() <= 1e-12


@each_method
def test_a_book_gets_the_same_bits_whatever_else_is_solved_with_it(method):
    odds = random_books(12_000, 3, 1.0, 1.03, 20)
    together = oa.remove_margin(np.vstack([odds, [30, 50, 900]]), method)
    assert_array_equal(oa.remove_margin(odds[::-7], method), together[:-1][::-7])


def test_fields_of_any_size_with_unquoted_and_unsolvable_events():
    books = [[1.9, 1.9], [np.nan] * 3, [1.02, 15, 101], [4.2, 3.7, 1.95]]
    p = fair_probabilities(1 / np.concatenate(books), Fields(np.array([2, 3, 3, 3])), "additive")
    assert_allclose(p, [0.5, 0.5, *[np.nan] * 6, 0.2310332, 0.2632083, 0.5057585], atol=1e-7)


def test_overround_and_hold():
    assert (oa.overround([1.9, 1.9]), oa.hold([1.9, 1.9])) == pytest.approx((1 / 19, 0.05))
    assert_allclose(oa.hold([[1.9, 1.9], [2, 2]]), [0.05, 0], atol=1e-15)


@pytest.mark.parametrize(
    ("odds", "method", "message"),
    [
        ([[2, 4, 4], [1.02, 15, 101]], "additive", "additive.*101.*row 1.*power"),
        ([[2, 2], [1.0, 3]], "power", "odds is 1 in row 1, column 0"),
        ([2, np.nan], "power", "nan"),
        ([2, np.inf], "power", "inf"),
        ([-150, 130], "power", "-150"),
        ([2.0], "power", "two or more"),
        ([2, 2], "basic", "proportional, additive"),
    ],
)
def test_refusals(odds, method, message):
    with pytest.raises(oa.InputError, match=message):
        oa.remove_margin(odds, method)


@each_method
@pytest.mark.parametrize("quoted", [[1, 0.1], [0, 0.9], [0.5, np.nan], [1.2, 0.3]])
def test_an_impossible_quote_gives_a_distribution_or_nothing(method, quoted):
    p = fair_probabilities(np.array(quoted), Fields.fixed(1, 2), method)
    assert np.isnan(p).all() or (p.min() >= 0 and p.sum() == pytest.approx(1, abs=1e-10))
