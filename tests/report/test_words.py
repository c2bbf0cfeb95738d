from typing import get_args

import pytest

from oddsaudit.analyses.findings import Kind
from oddsaudit.report.words import findings
from tests.report.studies import MARKETS, study


def texts(value):
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        if key == "text":
            yield each
        elif isinstance(each, dict | list):
            yield from texts(each)


def test_every_kind_of_finding_has_words():
    assert {*findings._SAID, *findings._SAID_IN_TERMS} == set(get_args(Kind))


@pytest.mark.parametrize("name", MARKETS)
def test_every_record_has_its_sentence(name):
    assert all(texts(study(name).to_dict()))
