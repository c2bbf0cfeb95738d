"""What loads when: the command starts without numpy, and the browser loads nothing that needs Python 3.15."""

import subprocess
import sys
from pathlib import Path

import grimp

import oddsaudit

SOURCE = Path(oddsaudit.__file__).parent.parent


def loaded_by(code):
    listing = f"import sys\n{code}\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_importing_the_package_loads_none_of_its_modules():
    assert {name for name in loaded_by("import oddsaudit") if name.startswith("oddsaudit")} == {"oddsaudit"}


def test_help_loads_no_numpy():
    code = "from oddsaudit.cli.main import main\ntry: main(['--help'])\nexcept SystemExit: pass"
    modules = loaded_by(code)
    assert "typer" in modules
    assert "numpy" not in modules


def test_the_package_imports_where_no_import_is_lazy():
    """As on Python 3.14, where a cycle that laziness hides would fail."""
    modules = loaded_by("sys.set_lazy_imports_filter(lambda *_: False)\nimport oddsaudit.web.bridge")
    assert "oddsaudit.stats.money.kelly" in modules
    assert not modules & {"duckdb", "httpx", "narwhals", "python_calamine", "rich", "typer", "vl_convert"}


def test_every_public_name_resolves():
    for name in oddsaudit.__all__:
        assert getattr(oddsaudit, name).__name__.rpartition(".")[2] == name


def files_reached_from(*doors):
    """Through imports inside functions too."""
    graph = grimp.build_graph("oddsaudit", exclude_type_checking_imports=True, cache_dir=None)
    modules = set(doors).union(*map(graph.find_upstream_modules, doors))
    paths = [SOURCE / module.replace(".", "/") for module in modules]
    packages = {folder for path in paths for folder in (path, *path.parents) if SOURCE in folder.parents}
    return [path / "__init__.py" if path.is_dir() else path.with_suffix(".py") for path in sorted(packages)]


def faults_on_3_14(paths):
    """Newer syntax and builtins, whatever pyproject.toml allows each file."""
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--target-version=py314"]
    done = subprocess.run([*command, "--select=F821", "--quiet", *paths], capture_output=True, text=True)
    return done.stdout + done.stderr


def test_all_that_the_browser_loads_is_python_3_14():
    paths = files_reached_from("oddsaudit", "oddsaudit.web.bridge")
    assert SOURCE / "oddsaudit/report/html.py" in paths
    assert faults_on_3_14(paths) == ""
    assert "lazy" in faults_on_3_14([SOURCE / "oddsaudit/venues/tables.py"])
