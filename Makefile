PYTHON ?= python3
BIN := .venv/bin
# By file, since a file's tests share servers that are costly to start.
PYTEST := $(BIN)/pytest -n 2 --dist loadfile

.PHONY: demo test test-recordings test-torch test-unpinned soak lint pins

demo: .venv/.installed
	@$(BIN)/humanness demo $(if $(PORT),--port $(PORT))

test: lint
	$(PYTEST) -m "not real_time"
	$(BIN)/pytest -m real_time
	TEST_DATABASE=postgresql $(PYTEST)

# The next three download things, so `make test` leaves them out. `.ci/run` runs them all.
test-recordings: .venv/.installed-dev
	$(BIN)/pytest -m recordings

test-torch: .venv/.installed-train
	$(BIN)/pytest -m torch

# The wheel, with the newest dependencies, on the python3.14 and python3.15 that are on PATH.
test-unpinned: .venv/.installed-dev
	$(BIN)/pytest -n 2 -m unpinned tests/installs/test_unpinned.py

# Short duels through four workers, on PostgreSQL, Redis and S3. `make soak MATCHES=20` for fewer than 200.
soak: .venv/.installed-dev
	$(BIN)/python -m benchmarks soak $(MATCHES)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the pins from pyproject.toml. Needs uv.
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
pins:
	$(PIN) pyproject.toml -o requirements.txt
	$(PIN) --group dev -c requirements.txt -o requirements-dev.txt

.venv/.installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Humanness needs Python 3.11 or later: make PYTHON=python3.11")'
	@echo "Installing into .venv. The first time takes a minute or two."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet -r requirements.txt
	@$(BIN)/pip install --quiet --no-deps -e .
	@touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	@touch $@

.venv/.installed-train: .venv/.installed-dev requirements-train.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt -r requirements-train.txt
	@touch $@
