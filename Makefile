PYTHON ?= python3
BIN := .venv/bin

.PHONY: start test sweep demo lint site

start: .venv/installed
	$(BIN)/heldout start $(ARGS)

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto -rs $(ARGS)

sweep: .venv/installed-dev
	HELDOUT_SWEEP=1 $(BIN)/python -m pytest -n auto -rs $(ARGS)

demo: .venv/installed
	$(BIN)/heldout demo

site: .venv/installed-site
	rm -rf site
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs/site --doctree-dir .site_cache/doctrees --fresh-env . .site_cache/html
	mv .site_cache/html site

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check --exclude '*.ipynb' --exclude '*.md' .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

.venv/installed-site: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[site]'
	touch $@ .venv/installed
