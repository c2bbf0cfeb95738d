import os
from threading import Event

import pytest

from oddsaudit.parallel import run_all


def test_ctrl_c_does_not_wait_for_a_job_that_is_still_at_work(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    started, released, finished = Event(), Event(), Event()

    def interrupted():
        started.wait(30)
        raise KeyboardInterrupt

    def slow():
        started.set()
        released.wait(30)
        finished.set()

    with pytest.raises(KeyboardInterrupt):
        run_all("Testing", [interrupted, slow], size=100_000)
    assert started.is_set() and not finished.is_set()
    released.set()
