# Each target sets up what it needs in .venv. Options go in ARGS: make play ARGS="pizza --players 4"

PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11 python3.14 python; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin

.PHONY: play serve test test-without-posix lint

play: .venv/has-play
	@$(BIN)/narrator play $(ARGS)

serve: .venv/has-play
	@$(BIN)/narrator serve $(ARGS)

test: .venv/has-test
	$(BIN)/pytest -n auto $(ARGS)

test-without-posix: .venv/has-test
	PYTHONPATH="$(CURDIR)/tests/without_posix" $(BIN)/pytest -n auto $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/python:
	@test -n "$(PYTHON)" || { echo "Story Narrator needs Python 3.11 or newer: see python.org/downloads." >&2; exit 1; }
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/has-%: pyproject.toml | $(BIN)/python
	@echo "Setting up in .venv. This takes a minute or two, once." >&2
	@$(BIN)/python -m pip --version >/dev/null 2>&1 || $(BIN)/python -m ensurepip >/dev/null
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(if $(filter play,$*),,[$*])" >&2
	@touch $@
