"""Independent pieces of array work, side by side. numpy releases the interpreter's lock on long arrays."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from oddsaudit import progress

# Elements. Shorter arrays hold the lock. Longer ones would multiply the memory.
_WORTH_THREADS = range(15_000, 3_000_000)
_MOST_THREADS = 4


def run_all[T](task: str, jobs: Sequence[Callable[[], T]], *, size: int) -> list[T]:
    """The jobs' results, in order. `size` is the length of the arrays that they work on."""
    threads = min(_threads(), len(jobs))
    if threads < 2 or size not in _WORTH_THREADS:
        return _collected(task, (job() for job in jobs), len(jobs))
    pool = ThreadPoolExecutor(threads)
    try:
        return _collected(task, pool.map(lambda job: job(), jobs), len(jobs))
    finally:
        pool.shutdown(wait=not isinstance(sys.exception(), KeyboardInterrupt), cancel_futures=True)


def ahead[T, R](work: Callable[[T], R], pieces: Iterable[T]) -> Iterator[R]:
    """`map`, with the next few pieces worked on meanwhile."""
    if (threads := _threads()) < 2:
        yield from map(work, pieces)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, pieces, buffersize=2 * threads)


def _threads() -> int:
    return 1 if sys.platform == "emscripten" else min(os.process_cpu_count() or 1, _MOST_THREADS)


def _collected[T](task: str, results: Iterable[T], total: int) -> list[T]:
    collected: list[T] = []
    progress.step(task, 0, total)
    for result in results:
        collected.append(result)
        progress.step(task, len(collected), total)
    return collected
