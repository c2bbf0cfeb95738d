"""Every case, from every module in `cases/`."""

import math
import pkgutil
import sys
import time
from importlib import import_module

from validation import cases
from validation.harness import Case, Counts

MODULES = sorted(
    (import_module(f"{cases.__name__}.{found.name}") for found in pkgutil.iter_modules(cases.__path__)),
    key=lambda module: (getattr(module, "ORDER", math.inf), module.__name__),
)
CASES: list[Case] = [case for module in MODULES for case in module.CASES]
LABELS = [
    f"{module.__name__} {case.table}: {case.name}".lower() for module in MODULES for case in module.CASES
]


def run(index: int, samples: int) -> dict[str, Counts]:
    """A worker gets the case by its index, as trials cannot be pickled."""
    case, start = CASES[index], time.process_time()
    counts = case.run(samples)
    print(f"{time.process_time() - start:6.1f} CPU s  {case.table}: {case.name}", file=sys.stderr)
    return counts
