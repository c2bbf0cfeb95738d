"""Paragraphs and columns for a terminal."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence

from oddsaudit.printing import printable
from oddsaudit.records import Answer
from oddsaudit.report.words.numbers import counted

_WIDTH = 100


def answers(summary: Iterable[Answer], *, simulated: bool) -> str:
    """
    >>> print(answers([Answer("Who won?", "Nobody.")], simulated=True))
    SIMULATED DATA.
    Who won?
      Nobody.
    """
    lines = [line for each in summary for line in (*paragraph(each.question), *paragraph(each.answer, "  "))]
    return "\n".join(["SIMULATED DATA."] * (simulated and bool(lines)) + lines)


def paragraph(text: str, bullet: str = "") -> list[str]:
    indent = " " * len(bullet)
    return textwrap.wrap(
        printable(text), _WIDTH, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False
    )


def columns(rows: Iterable[Sequence[str]]) -> list[str]:
    """Align the first column left and the rest right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    first, *rest = (max(map(len, column)) for column in zip(*cells, strict=True))
    return [
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest, strict=True)]).rstrip()
        for row in cells
    ]


def left_out(dropped: Mapping[str, int]) -> str:
    """
    >>> left_out({"no price": 1200, "void": 1})
    'Left out: 1,200 rows (no price); 1 row (void).'
    """
    reasons = "; ".join(f"{counted(count, 'row')} ({reason})" for reason, count in dropped.items())
    return f"Left out: {reasons}." if reasons else ""
