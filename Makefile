# Each target sets up .venv first. It needs only Python 3.15 or later: make PYTHON=python3.15 chooses one.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench clean

demo: .venv/installed
	$(BIN)/exactinduct verify "regret(KT(), MaxLikelihood()) <= ln(n)/2 + ln(2)" --up-to 1000
	@echo
	@# Status 1 says that the claim is refuted, as it should be.
	$(BIN)/exactinduct verify "regret(Laplace(), MaxLikelihood()) <= ln(n)/2 + 2" --up-to 1000; test $$? -eq 1
	@echo
	$(BIN)/exactinduct verify examples/coins.toml
	@echo
	$(BIN)/exactinduct score examples/genome.fasta --model "KT('ACGT')" --model "KT('ACGT', order=2)" --model "CTW(10, alphabet='ACGT')"

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ONLY)

clean:
	rm -rf .venv build dist .hypothesis .mypy_cache .ruff_cache .pytest_cache .import_linter_cache

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "exactinduct needs Python 3.15 or later: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/installed
