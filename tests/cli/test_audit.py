"""The entry point, and `oddsaudit audit`."""

import inspect
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

import oddsaudit as oa
from oddsaudit import api
from oddsaudit.cli.audit import audit
from oddsaudit.cli.main import main
from oddsaudit.errors import ServiceError

COMMAND = [sys.executable, "-c", "from oddsaudit.cli.main import main; main()"]
TABLE = "price,bookie,result\n0.6,1.5,Yes\n0.3,3,No\n0.4,2.5,Yes\n0.8,1.2,No\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TABLE)

    def command(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        return stop.value.code, *capsys.readouterr()

    return command


def test_every_keyword_is_a_flag():
    keywords = {*inspect.signature(oa.read).parameters, *inspect.signature(oa.audit).parameters}
    assert keywords - {"data", "markets"} <= set(inspect.signature(audit).parameters)


def test_printed_json_is_that_of_python(run):
    status, out, _ = run("audit t.csv --bins 4 --rng 0 --json -")
    assert (status, json.loads(out)) == (0, oa.audit(oa.read("t.csv"), bins="4").to_dict())


@pytest.mark.parametrize(
    ("flags", "order"),
    [("--prob price --odds bookie", "price, bookie"), ("--odds bookie --prob price", "bookie, price")],
)
def test_sources_are_in_the_order_typed(run, flags, order):
    assert ", ".join(json.loads(run(f"audit t.csv {flags} --json -")[1])["sources"]) == order


def test_outputs(run, tmp_path):
    status, out, _ = run("audit t.csv --json a.json --tables tables --table-format md")
    assert (status, "Wrote a.json" in out) == (0, True)
    assert json.loads((tmp_path / "a.json").read_text())["schema"] == 1
    assert (tmp_path / "tables" / "scores-price.md").read_text().count("|") > 4


@pytest.mark.parametrize(
    "line",
    [
        "t.csv --json t.csv",
        "t.csv --html link.csv",
        ". --json t.csv",
        ". --tables out",
        "t.csv --json a --html ./a",
        "t.csv --json a --charts a",
        "t.csv --json missing/a.json",
        "t.csv --html -",
        "t.csv --chart-format png",
        "t.csv --nonsense",
        "nothing.csv",
    ],
)
def test_bad_usage_writes_nothing(run, tmp_path, line):
    if "link" in line:
        (tmp_path / "link.csv").symlink_to("t.csv")
    before = set(tmp_path.iterdir())
    status, out, err = run(f"audit {line}")
    assert (status, out, "Error" in err) == (2, "", True)
    assert (set(tmp_path.iterdir()), (tmp_path / "t.csv").read_text()) == (before, TABLE)


@pytest.mark.parametrize(
    ("error", "status"), [(ServiceError("down"), 1), (KeyError("bug"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_failure_leaves_the_old_output_and_no_traceback(run, tmp_path, monkeypatch, error, status):
    def fail(_):
        raise error

    (tmp_path / "a.json").write_text("old")
    monkeypatch.setattr(api.Audit, "to_json", fail)
    assert run("audit t.csv --json a.json")[0] == status
    assert (tmp_path / "a.json").read_text() == "old"


def test_control_characters_stay_text(run, tmp_path):
    (tmp_path / "t.csv").write_text("\x1b[2Jmine,\x9bresult\n0.5,1\n")
    err = run("audit t.csv")[2]
    assert ("\x1b" in err, "\x9b" in err, r"\x1b[2Jmine" in err) == (False, False, True)


def test_version(run):
    assert run("--version")[:2] == (0, f"oddsaudit {oa.__version__}\n")


def test_help_imports_nothing_slow():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "audit", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--odds-format" in done.stdout
    assert ("typer" in imported, imported & {"numpy", "rich"}) == (True, set())


def test_completion():
    words = {
        "_ODDSAUDIT_COMPLETE": "complete_bash",
        "COMP_WORDS": "oddsaudit audit --outc",
        "COMP_CWORD": "2",
    }
    assert subprocess.run(COMMAND, capture_output=True, text=True, env=os.environ | words).stdout.split() == [
        "--outcome"
    ]


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "odds", "2", "2"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_slow_work_shows_progress_on_a_terminal_and_ctrl_c_ends_it_quietly(tmp_path):
    pty = pytest.importorskip("pty")
    os.mkfifo(tmp_path / "slow.csv")  # nothing writes to it, so reading waits
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [*COMMAND, "audit", tmp_path / "slow.csv"],
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL), signal.alarm(60)),
    )
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as stream:
        while b"Opening files" not in shown:
            shown += stream.read(1000)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):  # the terminal closes with the process
            while more := stream.read(1000):
                shown += more
    assert (process.wait(), b"Traceback" in shown) == (130, False)


@pytest.mark.parametrize(
    "line", ["audit --html {} t.csv", "audit --json {} t.csv", "demo --html {}", "odds 2 2 --json {}"]
)
def test_a_forgotten_output_name_does_not_cost_a_table(run, tmp_path, line):
    (tmp_path / "other.csv").write_text(TABLE)
    status, _, err = run(line.format("other.csv"))
    assert (status, (tmp_path / "other.csv").read_text()) == (2, TABLE)
    assert "looks like data" in err


def test_columns_with_spaces_between_them(run):
    assert "join the names with commas" in run("audit t.csv --prob price bookie")[2]
