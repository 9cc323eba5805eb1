PYTHON ?= python3
BIN := .venv/bin
# Reading or writing text without naming its encoding warns, and the tests fail on that.
PYTEST := PYTHONWARNDEFAULTENCODING=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

.PHONY: run quick test

run: .venv/run.installed
	$(BIN)/pe-explorer $(FLAGS)

quick: .venv/test.installed
	$(PYTEST) -q --ignore tests/browser -m "not slow"

test: .venv/test.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(PYTEST) -rsf

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test.installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
