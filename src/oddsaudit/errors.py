"""The errors that users are meant to read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reading:
    """One way to read input that fits several."""

    description: str
    options: Mapping[str, Any]
    """The keywords that choose it. They are added to those that were given, and replace any of the same name.
    None removes one."""


class InputError(ValueError):
    """The input cannot be used. The message names the place, the value and the remedy.

    `option` is the keyword to change, where there is one, so that a form can show the message beside it.
    Where the user must choose, `readings` are the choices, and `cause` is the message without them.

    >>> print(InputError("It reads two ways.", readings=[Reading("Day first", {"date_order": "dmy"})]))
    It reads two ways.
      Day first: date_order='dmy'
    """

    def __init__(self, message: str, *, option: str | None = None, readings: Sequence[Reading] = ()) -> None:
        super().__init__(message)
        self.cause, self.option, self.readings = message, option, tuple(readings)

    def __str__(self) -> str:
        lines = [self.cause]
        for reading in self.readings:
            keywords = ", ".join(f"{name}={value!r}" for name, value in reading.options.items())
            lines.append(f"  {reading.description}: {keywords}")
        return "\n".join(lines)


class ServiceError(RuntimeError):
    """Something outside failed: a venue, a download or a program that is not installed."""
