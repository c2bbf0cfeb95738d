"""Run the examples in the README and the docs, page by page, in an empty folder.

Every `sh` and `python` block must run. An `output` block is part of what the last command before it prints, apart
from spacing, with `...` on a line of its own wherever lines are left out.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
ON_REAL_FILES = ROOT / "docs" / "pinnacle.md"
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
END = "<end of command>"


def blocks(page, *kinds):
    return [(kind, text) for kind, text in BLOCK.findall(page.read_text(encoding="utf-8")) if kind in kinds]


def name(page):
    return str(page.relative_to(ROOT))


def commands(code):
    return re.split(r"(?<!\\)\n", code.strip())


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def shown_and_printed(page, folder):
    """Run the page's shell blocks, and pair each `output` block with all that its command printed."""
    script = "".join(f"{each}\necho '{END}'\n" for _, code in blocks(page, "sh") for each in commands(code))
    outputs, pairs, printed = iter(run(["bash", "-eu", "-c", script], folder).split(END)), [], ""
    for kind, text in blocks(page, "sh", "output"):
        if kind == "sh":
            *_, printed = (next(outputs) for _ in commands(text))
        else:
            pairs.append((text, printed))
    return pairs


def is_excerpt(shown, printed):
    pieces = (re.escape(" ".join(piece.split())) for piece in re.split(r"^\.\.\.$", shown, flags=re.M))
    pattern = " (.* )?".join(filter(None, pieces))
    return bool(re.search(f"(^| ){pattern}( |$)", " ".join(printed.split())))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh", "python")], ids=name)
def test_examples_run_and_print_what_is_shown(page, tmp_path, request):
    if page == ON_REAL_FILES:
        (tmp_path / "data").symlink_to(request.getfixturevalue("data").resolve())
    for shown, printed in shown_and_printed(page, tmp_path):
        assert is_excerpt(shown, printed), f"The page shows:\n{shown}\nThe command prints:\n{printed}"
    run([sys.executable, "-W", "error", "-c", "".join(code for _, code in blocks(page, "python"))], tmp_path)


def test_an_excerpt_has_the_same_words_in_the_same_order():
    printed = "One lost 11.5%\n  of it.\nTwo\nThree\n"
    assert is_excerpt("One lost 11.5% of it.\n...\nThree\n", printed)
    for shown in ("1.5% of it.", "One lost 11", "of it.\nThree", "Three\n...\nTwo"):
        assert not is_excerpt(shown, printed)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
