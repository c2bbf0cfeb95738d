"""Audits with no market: two simulated weather services, each at three leads."""

from functools import partial

import numpy as np
from scipy.special import expit

import oddsaudit as oa
from oddsaudit.analyses.findings import MISCALIBRATIONS
from validation.harness import FALSE_ALARMS, POWER, Case, evidence

LEADS = (1, 3, 7)


def services(days: int, boldness: float, rng: np.random.Generator) -> dict:
    """Each sees the day's state through noise of its own, and forecasts the exact chance given what it saw.

    So they are calibrated and equally good, unless the second multiplies its logits by `boldness`.
    """
    rain = rng.random(days) < 0.5
    parts = []
    for name, factor in ("first", 1.0), ("second", boldness):
        for lead in LEADS:
            signal = 1 / np.sqrt(lead)
            seen = np.where(rain, signal, -signal) + rng.normal(size=days)
            columns = (
                np.arange(days),
                np.full(days, name),
                np.full(days, lead),
                expit(2 * factor * signal * seen),
                rain,
            )
            parts.append(columns)
    table = dict(
        zip(("case", "who", "lead", "p", "rain"), map(np.concatenate, zip(*parts, strict=True)), strict=True)
    )
    markets = oa.read(table, prob="p", outcome="rain", forecaster="who", on="case", trust=True)
    standing = [finding for finding in evidence(markets).findings if finding.significant]
    return {
        "Called miscalibrated": any(finding.kind in MISCALIBRATIONS for finding in standing),
        "One called better at some lead": any(finding.kind == "comparison" for finding in standing),
    }


_EQUAL = {"Called miscalibrated": FALSE_ALARMS, "One called better at some lead": FALSE_ALARMS}
CASES = [
    Case(
        "Forecasts at three leads",
        "Two equal and calibrated, 300 days",
        partial(services, 300, 1.0),
        _EQUAL,
        300,
    ),
    Case(
        "Forecasts at three leads",
        "One with logits 1.6 times too large, 300 days",
        partial(services, 300, 1.6),
        {"Called miscalibrated": POWER},
        100,
    ),
]
