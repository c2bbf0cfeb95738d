"""A bettor's spreadsheet."""

from oddsaudit.simulate.bettor import betting_record
from oddsaudit.simulate.examples.example import Example


def bets() -> Example:
    return Example(
        "The bettor's true yield is 3%, in every sport and at every bookmaker, and the closing odds are right.",
        {"simulated-bets.csv": betting_record(1800, edge=0.03)},
        command="bets",
    )
