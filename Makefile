PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL ?= $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: app demo test dev

demo: .venv/has-collex
	$(BIN)/python demo/run.py

app: .venv/has-collex
	$(BIN)/python -m collex app

test: dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

dev: .venv/has-dev-tools

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/has-collex: pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) -e .
	@echo installed > $@

.venv/has-dev-tools: pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) -e ".[dev]"
	@echo installed > $@
