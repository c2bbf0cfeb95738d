"""Input past a limit is refused by a process with little memory and time."""

import gzip
import io
import os
import subprocess
import sys
import zipfile
from compression import zstd

import openpyxl
import pytest

from oddsaudit.inputs import limits

resource = pytest.importorskip("resource")


def workbook(far_cells=0):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["price", "result"])
    book.active.append([0.5, 1])
    for at in range(far_cells):
        book.active.cell(10_000 * (at + 1) % 1_000_001, 16_000, "x")
    book.save(content)
    return content


def swollen():
    content = workbook()
    with (
        zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/big.xml", "w") as member,
    ):
        for _ in range(limits.WORKBOOK_BYTES // 10**7 + 1):
            member.write(bytes(10**7))
    return content.getvalue()


def numbered(rows):
    return "price,result,n,one\n" + "".join(f"0.5,{row % 2},n{row},x\n" for row in range(rows))


CASES = {
    "columns": (lambda: ",".join(f"c{at}" for at in range(50_000)) + "\n", [], "10,000 columns"),
    "cell": (lambda: "price,result,note\n0.5,1," + "x" * 200_000 + "\n", [], "row 2: a cell is longer"),
    "line": (lambda: "price,result\n0.5,1\n" + "," * 30_000_000, [], "line longer"),
    "outcomes": (lambda: numbered(100_000), ["--event", "one"], "limit is 1,000"),
    "groups": (lambda: numbered(100_000), ["--by", "n"], "at most 10,000"),
    "sources": (
        lambda: numbered(100_000),
        ["--forecaster", "n", "--on", "one", "--event", "one"],
        "more than 200 sources",
    ),
    "far cells": (lambda: workbook(150).getvalue(), [], "50,000,000 cells"),
    "swollen": (swollen, [], "unzips to more than 500 MB"),
    "large bomb": (lambda: gzip.compress(b"0.5,1\n" * 10**6) * 2000, [], "unpacks to more than"),
    "bomb": (lambda: zstd.compress(b"0.5,1\n" * 10**6) * 1000, [], "unpacks to more than"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (600 * 10**6, 600 * 10**6))


@pytest.mark.parametrize("case", CASES)
def test_refused_under_a_cap(saved, case):
    make, flags, message = CASES[case]
    command = [
        sys.executable,
        "-c",
        "from oddsaudit.cli.main import main; main()",
        "audit",
        saved(make()),
        *flags,
    ]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, env=environment)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
