"""Fair timing for the benchmarks: the sides take turns in one run, and each keeps its best time."""

import compileall
import os
import platform
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from timeit import timeit
from typing import NamedTuple

COMMAND = Path(sys.executable).with_name("oddsaudit")
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
_SHORTEST_TURN = 0.05  # seconds; quicker work is repeated, to rise above the clock's noise


def best_times(*sides: Callable[[], object], turns: int = 5) -> list[float]:
    """Seconds for one call of each side, after a call that warms it up."""
    calls = [max(1, int(_SHORTEST_TURN / timeit(side, number=1))) for side in sides]
    times = [[timeit(side, number=n) / n for side, n in zip(sides, calls, strict=True)] for _ in range(turns)]
    return [min(column) for column in zip(*times, strict=True)]


class Run(NamedTuple):
    seconds: float
    megabytes: float


def run(command: Sequence[object]) -> Run:
    """The time and the peak memory of a process."""
    # A child's peak starts at its parent's size, so a small process stands between.
    done = subprocess.run(
        [sys.executable, "-S", "-c", _MEASURE, *map(str, command)], capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(f"Failed: {command}\n{done.stderr}")
    return Run(*map(float, done.stdout.split()))


def best_runs(*commands: Sequence[object], turns: int = 5) -> list[Run]:
    runs = [[run(command) for command in commands] for _ in range(turns)]
    return [min(column) for column in zip(*runs, strict=True)]


def compile_package() -> None:
    """pip compiled the peers when it installed them, but it does not compile an editable install."""
    compileall.compile_dir(Path(find_spec("oddsaudit").origin).parent, quiet=1)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def table_head(*names: str) -> str:
    return table_row(*names) + "\n" + "|---" * len(names) + "|"


def table_row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def environment(packages: Sequence[str]) -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return f"{machine}; Python {platform.python_version()}; {versions}."
