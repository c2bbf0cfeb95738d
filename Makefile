PYTHON ?= python3
BIN := .venv/bin
DATA := $(or $(ODDSAUDIT_DATA),../shared/data)

.PHONY: demo test snapshots lint format validate validate-quick bench install-check

demo: .venv/installed
	@$(BIN)/oddsaudit demo

test: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist loadfile

snapshots: .venv/dev-installed
	UPDATE_SNAPSHOTS=1 $(BIN)/pytest --quiet tests/snapshots

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/dev-installed
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# Each worker has a core to itself, so the linear algebra must not start threads.
validate validate-quick: export OPENBLAS_NUM_THREADS = 1

validate: .venv/dev-installed
	$(BIN)/python -m validation --publish

validate-quick: .venv/dev-installed
	$(BIN)/python -m validation --share 0.01

install-check:
	.ci/check-install wheel

bench: .venv/dev-installed .venv-bench/installed .venv-shin/installed .venv-fixest/installed
	.venv-bench/bin/python benchmarks/pandas_way.py
	.venv-bench/bin/python benchmarks/commands.py $(DATA)/football-data
	.venv-bench/bin/python benchmarks/arrays.py
	$(BIN)/python benchmarks/systems.py $(DATA)/football-data
	$(BIN)/python benchmarks/bets.py
	PYTHONPATH=src .venv-fixest/bin/python benchmarks/rank.py fit
	$(BIN)/python benchmarks/rank.py command
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/awkward_input.py
	$(BIN)/python benchmarks/quoted.py
	-$(BIN)/python benchmarks/histories.py
	-$(BIN)/python benchmarks/trades.py
	$(BIN)/python benchmarks/browser.py

# Two peers have no build for Python 3.15.
SHIN_BASE ?= python3.11
FIXEST_BASE ?= python3.14

.venv-shin/installed:
	$(SHIN_BASE) -m venv .venv-shin
	.venv-shin/bin/pip install --quiet 'shin>=0.2'
	@touch $@

.venv-fixest/installed:
	$(FIXEST_BASE) -m venv .venv-fixest
	.venv-fixest/bin/pip install --quiet pyfixest
	@touch $@

.venv-bench/installed: pyproject.toml benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --editable . --requirement benchmarks/requirements.txt
	@touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev-installed: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev,spark]'
	@touch $@
