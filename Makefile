# Needs only Python 3.11 or later. Everything else is installed on first use.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
UV := $(BIN)/uv
INSTALLED := $(VENV)/.installed

.PHONY: help install demo down test test-quick test-installs faults lint format bench requirements browser

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z.-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile

install: $(INSTALLED) ## put Termloom, its platform and its test tools in .venv

demo: $(INSTALLED) ## rank the terms of CORPUS=path (else an example) and serve the UI
	@$(BIN)/python infra/demo.py $(if $(CORPUS),"$(CORPUS)")

down: $(INSTALLED) ## stop what the demo started
	@$(BIN)/termloom down

test: $(INSTALLED) browser ## run the tests; ARGS= goes to pytest
	$(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

test-quick: $(INSTALLED) ## run the tests that need no server, browser, fresh install or large corpus
	POLARS_MAX_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal -m "not server and not slow and not faults" $(ARGS)

test-installs: $(INSTALLED) ## also run review and the platform from a wheel and a git URL
	TERMLOOM_TEST_INSTALLS=1 $(BIN)/pytest tests/test_packaging.py $(ARGS)

faults: $(INSTALLED) ## kill parts of the platform and of a loopback cluster; ARGS="-k datanode" picks one
	$(BIN)/pytest tests/system/test_many_corpora.py tests/cluster \
		tests/services/test_start.py tests/services/test_supervision.py \
		tests/system/test_notifications.py \
		tests/pipeline/test_lists.py tests/pipeline/test_stored_translations.py \
		tests/system/test_restarts.py tests/system/test_review.py -m "" --verbose $(ARGS)

lint: $(INSTALLED) ## check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: $(INSTALLED) ## mend style
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

bench: $(INSTALLED) ## measure speed against peers; ARGS= goes to the benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

requirements: | $(UV) ## pin what pyproject.toml declares; ARGS=--upgrade takes newer releases
	$(UV) pip compile pyproject.toml --quiet --universal --python-version 3.11 \
		--extra platform --extra postgres --extra zh --extra ja --extra dev --no-annotate --custom-compile-command "make requirements" \
		--output-file requirements.txt $(ARGS)

.env: ## generate the credentials that docker-compose.yml needs
	$(PYTHON) infra/compose_env.py

browser: $(INSTALLED)
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -qqy chromium >/dev/null; } \
		|| $(BIN)/playwright install chromium

$(UV):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Termloom needs Python 3.11 or later; name one with PYTHON=")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

$(INSTALLED): requirements.txt pyproject.toml | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode \
		--constraints requirements.txt --editable ".[platform,zh,ja,dev]"
	@touch $@
