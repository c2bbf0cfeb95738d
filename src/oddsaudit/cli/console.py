"""What the commands show on a terminal: text that stays text, and progress."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from oddsaudit import progress
from oddsaudit.printing import printable

PATIENCE = 2.0
"""Seconds of work before progress is shown."""


def say(text: str, *, err: bool = False) -> None:
    """Print a line. Every command prints through this."""
    _display.hide()
    stream = sys.stderr if err else sys.stdout
    encoding = stream.encoding or "utf-8"
    safe = "\n".join(map(printable, text.split("\n")))
    print(safe.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


class _Display:
    """A progress bar that appears once work has gone on for `PATIENCE` seconds with nothing printed."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.timer: threading.Timer | None = None
        self.bar: Progress | None = None
        self.latest = ("", 0, 0)

    def update(self, task: str, done: int, total: int) -> None:
        with self.lock:
            self.latest = (task, done, total)
            if self.bar:
                self._draw(self.bar)
            elif not self.timer:
                self.timer = threading.Timer(PATIENCE, self._appear)
                self.timer.daemon = True
                self.timer.start()

    def hide(self) -> None:
        with self.lock:
            if self.timer:
                self.timer.cancel()
            if self.bar:
                self.bar.stop()
            self.timer = self.bar = None

    def _appear(self) -> None:
        if sys.platform != "win32":  # Ctrl-C must reach the main thread, to wake it from a blocking read
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
        with self.lock:  # only now, because the line above waits for the import
            if self.timer is threading.current_thread():
                self.bar = Progress(
                    *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
                )
                self.bar.add_task("", total=None)
                self._draw(self.bar)
                self.bar.start()

    def _draw(self, bar: Progress) -> None:
        task, done, total = self.latest
        bar.tasks[0].total = total or None  # `update` cannot set a total back to unknown
        bar.update(bar.task_ids[0], description=printable(task), completed=done)


_display = _Display()


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show what `progress.step` announces, if there is a terminal to show it on."""
    if not sys.stderr.isatty():
        yield
        return
    try:
        with progress.listening(_display.update):
            yield
    finally:
        _display.hide()
