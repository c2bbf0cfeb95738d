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
	$(BIN)/python -m validation --share 0.05

install-check:
	.ci/check-install wheel

bench: .venv/dev-installed .venv-bench/installed
	.venv-bench/bin/python benchmarks/arrays.py
	.venv-bench/bin/python benchmarks/commands.py $(DATA)/football-data
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/histories.py
	$(BIN)/python benchmarks/browser.py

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
