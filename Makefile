PYTHON ?= python3
BIN = .venv/bin
MAPPINGS = $(basename $(notdir $(wildcard mappings/[!_]*.yaml)))

.PHONY: demo test lint generated benchmark upstream

demo: .venv/installed
	$(BIN)/mapengine apply mappings/clawbench.yaml

test: .venv/installed-test
	$(BIN)/pytest -n auto

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The files that tests hold to the mappings and the engine.
generated: .venv/installed
	rm -rf fixtures/expected fixtures/expected-reports
	mkdir fixtures/expected-reports
	for name in $(MAPPINGS); do \
	  $(BIN)/mapengine docs mappings/$$name.yaml -o docs/mappings/$$name.md && \
	  $(BIN)/mapengine apply mappings/$$name.yaml --pretty --json -o fixtures/expected/$$name \
	    >fixtures/expected-reports/$$name.json || exit 1; \
	done
	rm fixtures/expected/*/.mapengine-manifest
	$(BIN)/mapengine schema > docs/mapping.schema.json
	$(BIN)/python docs/update_manual.py

benchmark: .venv/installed-benchmark
	$(BIN)/python benchmarks/run.py $(OPTIONS)

# The eval tools' current releases, in an environment of their own. promptfoo needs a recent Node. OPTIONS go to pytest.
upstream:
	$(PYTHON) -m venv upstream/.venv
	npm install --loglevel error --engine-strict --no-save --no-audit --no-fund --prefix upstream/.venv promptfoo@latest
	upstream/.venv/bin/pip install --quiet --upgrade --requirement upstream/requirements.txt --editable .
	PATH="$(CURDIR)/upstream/.venv/node_modules/.bin:$$PATH" upstream/.venv/bin/pytest upstream $(OPTIONS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
