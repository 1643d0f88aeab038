PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo install test test-all ontology

demo: install
	$(BIN)/dealgraph demo

install: .venv/installed

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/pytest -m "not system"

# Also needs Java with OWLAPI, WordNet, Chromium, Node and nginx: .ci/run has the Debian packages.
test-all: test
	$(BIN)/pytest -m system

ontology: .venv/installed-test
	$(BIN)/python -m dealgraph.ontology.build

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-test: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[test]"
	mkdir -p .venv/source && ln -sfn "$(CURDIR)" .venv/source/dealgraph
	touch $@
