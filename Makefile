# Each target sets up what it needs in .venv. Choose the interpreter with PYTHON=python3.13.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALL := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check

.PHONY: demo app test lint bench

demo: $(VENV)/.app
	@PATH="$(BIN):$$PATH" sh examples/demo.sh

# ARGS="song.pdf --port 8000" is passed on.
app: $(VENV)/.app
	@"$(BIN)/playthrough" music app $(ARGS)

# Many tests start the command, which is slow without compiled modules.
test: $(VENV)/.dev
	@"$(BIN)/python" -m compileall -q src
	"$(BIN)/pytest" -q -n auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

# SECTIONS="musicxml bowling" runs only those.
bench: $(VENV)/.peers $(VENV)/.synctoolbox
	"$(BIN)/python" -m benchmarks $(SECTIONS)

$(VENV)/.package: pyproject.toml requirements/pins.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -c requirements/pins.txt -e .
	@touch $@

$(VENV)/.app: $(VENV)/.package
	$(INSTALL) -c requirements/pins.txt -e ".[app]"
	@touch $@

$(VENV)/.dev: $(VENV)/.package requirements/dev.txt
	$(INSTALL) -r requirements/dev.txt
	@touch $@

$(VENV)/.peers: $(VENV)/.dev requirements/peers.txt
	$(INSTALL) -r requirements/peers.txt && touch $@ || echo "Some peers did not install; they are skipped."

# It needs older versions of music21 and numba than the other peers, so it has an environment of its own.
$(VENV)/.synctoolbox: $(VENV)/.package requirements/synctoolbox.txt
	$(PYTHON) -m venv $(VENV)/synctoolbox
	"$(VENV)/synctoolbox/bin/python" -m pip install --quiet --disable-pip-version-check -r requirements/synctoolbox.txt \
		&& touch $@ || { rm -rf "$(VENV)/synctoolbox"; echo "synctoolbox did not install; it is skipped."; }
