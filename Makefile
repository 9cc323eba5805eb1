PYTHON ?= python3
# Add real-models, which is 3 GB, to run the tests that need PyTorch.
EXTRAS ?= dev
BIN := .venv/bin
# Reading or writing text without naming its encoding warns, and the tests fail on that.
PYTEST := PYTHONWARNDEFAULTENCODING=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

.PHONY: run quick test

run: .venv/run.installed
	$(BIN)/pe-explorer $(FLAGS)

quick: .venv/$(EXTRAS).installed
	$(PYTEST) -q --ignore tests/browser -m "not slow"

test: .venv/$(EXTRAS).installed node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npm run --silent check
	$(PYTEST) -rsf

# Importing the package says which Python it needs. An environment from an older one is replaced.
.venv/.python-version: .python-version
	@$(PYTHON) -c "import pe_core"
	$(PYTHON) -m venv --clear .venv
	@cp $< $@

.venv/run.installed: pyproject.toml requirements.txt .venv/.python-version
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/$(EXTRAS).installed: pyproject.toml requirements.txt .venv/.python-version
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]"
	touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --silent
