"""The two parts of a finding in words."""

from typing import NamedTuple, Protocol


class _Interval(Protocol):
    @property
    def low(self) -> float: ...

    @property
    def high(self) -> float: ...


def unclear(difference: _Interval) -> str:
    """For one that its test does not bear out. Its interval, which stands alone, may still exclude 0."""
    alone = difference.low > 0 or difference.high < 0
    return "not clear once the number of comparisons is allowed for" if alone else "within noise"


class Said(NamedTuple):
    claim: str
    """What to assert if the finding is significant, with no full stop: "Longshots are overpriced"."""
    detail: str
    """What was measured. It follows a colon, so it starts in lower case."""
    denial: str = ""
    """What to say if it is not significant, where the detail holds other figures that may be."""

    def denied(self, *, of_pair: bool) -> str:
        """What stands in place of the claim if the finding is not significant."""
        return self.denial or (f"No clear sign that {self.claim}" if of_pair else "Within noise")

    def text(self, *, significant: bool, of_pair: bool) -> str:
        return f"{self.claim if significant else self.denied(of_pair=of_pair)}: {self.detail}"
