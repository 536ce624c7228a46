PYTHON ?= $(if $(shell python3.15 --version 2>/dev/null),python3.15,python3)
VENV ?= .venv
BIN := $(VENV)/bin
STAMP := $(VENV)/.installed
IS_SUPPORTED := import sys; sys.exit(sys.version_info < (3, 15))

# Empty for an environment that is missing, unfinished, moved or made by an older Python.
IS_VENV_VALID := $(shell test -f $(STAMP) && $(BIN)/python -c '$(IS_SUPPORTED)' 2>/dev/null \
	&& $(BIN)/lastseen --version 2>/dev/null)

.PHONY: serve test book lab lint bench refresh lock $(if $(IS_VENV_VALID),,$(STAMP))

serve: book
	@$(BIN)/python -m lastseen.site.serve _build/html

test: $(STAMP)
	@$(BIN)/python -m compileall -q lib
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup $(ARGS)

book: $(STAMP)
	@$(BIN)/python -m lastseen book --out _build/html --cache _build/cache

lab: $(STAMP)
	$(BIN)/python -m jupyterlab chapters $(ARGS)

lint: $(STAMP)
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

bench: $(STAMP)
	PYTHONPATH=tests $(BIN)/python -m benchmarks $(ARGS)

refresh: $(STAMP)
	$(BIN)/python -m lastseen.site.refresh $(or $(ARGS),chapters/*.ipynb)

lock:
	uv pip compile pyproject.toml --all-extras --upgrade --universal --python-version 3.15 --quiet \
		--prerelease disallow --only-binary :all: --emit-build-options \
		--no-annotate --no-header -o requirements.txt
	echo '-e .' >> requirements.txt

$(STAMP): requirements.txt pyproject.toml
ifeq ($(IS_VENV_VALID),)
	$(if $(shell $(PYTHON) -c '$(IS_SUPPORTED)' 2>/dev/null && echo yes),,$(error \
		Last Seen needs Python 3.15. Install it, or run make PYTHON=/path/to/python3.15))
	$(PYTHON) -m venv --clear $(VENV)
endif
	@rm -f $@
	@echo "Installing the locked packages into $(VENV). This takes a minute or two."
	$(BIN)/python -m pip install --disable-pip-version-check --no-deps -r requirements.txt
	@touch $@
