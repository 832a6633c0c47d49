PYTHON ?= python3
BIN := .venv/bin
ASSIGNMENTS := $(notdir $(wildcard reference/*))

.PHONY: install grade test lint bench

install: .venv/installed

.venv/installed: pyproject.toml uv.lock
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(BIN)/uv sync --quiet --frozen --inexact --compile-bytecode --python $(BIN)/python
	$(BIN)/python -m compileall -q -x starter grader
	touch $@

grade: install
ifdef SUBMISSIONS
	$(if $(ASSIGNMENT),,$(error Name the assignment too: ASSIGNMENT=reference/<name>))
	$(BIN)/nbviva grade "$(or $(wildcard reference/$(ASSIGNMENT)),$(ASSIGNMENT))" "$(SUBMISSIONS)" $(OPTIONS)
else
	@set -e; for name in $(or $(notdir $(ASSIGNMENT:/=)),$(ASSIGNMENTS)); do \
	  $(BIN)/nbviva samples reference/$$name --out build/$$name/samples; \
	  $(BIN)/nbviva grade reference/$$name build/$$name/samples --out build/$$name/grades $(OPTIONS); \
	done
endif

test: install
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy grader
	for folder in reference/*/; do $(BIN)/mypy $$folder || exit; done
	$(BIN)/lint-imports

bench: install
	$(BIN)/python benchmarks/peers.py
