# The first Python on PATH that is new enough and can make a virtual environment.
PYTHON ?= $(shell for name in python3 python3.11 python3.12 python3.13 python3.14 python3.15 python; do \
	$$name -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$name && break; done)
NO_PYTHON := passdown needs Python 3.11+ with venv (on Debian, python3-venv). Install it, or set PYTHON
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint docs

demo: .venv/.runtime
	$(BIN)/passdown demo

test: .venv/.dev
	$(BIN)/pytest -q -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.dev
	$(BIN)/python docs/generate_cli.py
	$(BIN)/python tests/manual_examples.py

.venv/.runtime: pyproject.toml .claude-plugin/plugin.json
	$(or $(PYTHON),$(error $(NO_PYTHON))) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev: .venv/.runtime
	$(BIN)/pip install -q -e '.[dev,mcp,semantic]'
	touch $@
