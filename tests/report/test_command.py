"""The command at the end of the report is run by a real shell, and must give the same results."""

import csv
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.report.command import command
from oddsaudit.report.shells import for_posix, for_powershell
from tests.report.studies import HOSTILE, study

PLAIN = [
    "B365H,B365D",
    "1d,7d",
    "1d",
    "007",
    "2%",
    "@home",
    "--void=-1.5",
    "--by=-a",
    "x>=2",
    "C:\\my data\\E0.csv",
]
PLAIN += ["King's Lynn", "King\u2019s", 'say "hi"', "$p", "a;b", "(x)", "#1", "~", "*.csv", "--%x", "é"]


def shell(line):
    path = os.pathsep.join([sys.prefix + "/bin", os.environ["PATH"]])
    return subprocess.run(
        ["bash", "-c", line], capture_output=True, check=True, env=os.environ | {"PATH": path}
    ).stdout


def test_the_shell_reads_back_every_word():
    words = [*HOSTILE, *PLAIN, "", "$(echo x) `echo y` * ~ !", "it's\t\\n é\n"]
    printed = shell("printf '%s\\0' " + " ".join(map(for_posix, words)))
    assert printed.split(b"\0")[:-1] == list(map(os.fsencode, words))


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
def test_powershell_reads_back_every_word():
    words = [
        *filter(lambda word: "\udcff" not in word, HOSTILE),
        *PLAIN,
        "",
        "it's $p `x` \u2019 \u201c",
        "a\tb\n",
    ]
    line = "/usr/bin/printf '%s\\0' " + " ".join(map(for_powershell, words))
    printed = subprocess.run(["pwsh", "-NoProfile", "-Command", line], capture_output=True, check=True).stdout
    assert printed.decode().split("\0")[:-1] == words


def test_one_command_suits_both_shells_for_all_but_the_oddest_names():
    assert list(map(for_posix, PLAIN)) == list(map(for_powershell, PLAIN))


def test_the_command_repeats_the_audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    price = rng.uniform(0.2, 0.8, 200).round(2)
    columns = {
        "it's $p": price,
        "-late": price * 100,
        "won": (rng.random(200) < price) * 1,
        "a b": np.arange(200) % 2,
    }
    with (tmp_path / "-my odds.csv").open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    options = {"prob": {"early": ["it's $p"], "-late": "-late"}, "unit": {"-late": "percent"}, "by": ["a b"]}
    markets = oa.read("-my odds.csv", outcome="won", ordered=False, trust=True, **options)
    result = oa.audit(markets, bins=np.array([0, 0.3, 1]), fee="2%", n_resamples=200, rng=7)
    again, first = json.loads(shell(command(result).text + " --json -")), result.to_dict()
    for key in first.keys() - {"input", "settings"}:
        assert again[key] == first[key], key


def test_data_from_memory_get_the_python_calls():
    data = {"p": [0.2, 0.7], "y": [0, 1]}
    result = oa.audit(oa.read(data, prob="p", outcome="y"), bins=4)
    assert eval(command(result).text, {"oddsaudit": oa, "data": data}).to_dict() == result.to_dict()


def test_what_cannot_be_repeated_exactly_is_said():
    result = study("races")
    assert "simulated" in command(result).note
    assert "generator" in command(replace(result, settings=replace(result.settings, rng=None))).note
    assert "too long" in command(replace(result, input=replace(result.input, paths=("x" * 50,) * 9000))).note
