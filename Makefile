PYTHON ?= python3
# An index that has PyTorch's CPU builds, if pip's own do not (see the README).
TORCH_INDEX ?=
# The environment of `test-lowest`, and arguments for pytest such as a few files.
LOWEST ?= .venv-lowest
TESTS ?=

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt
TORCH := $(shell grep '^torch==' constraints.txt)

# The tests' models are too small to gain from threads, so two processes share the files instead.
PYTEST := -m pytest --numprocesses 2 --dist loadfile $(TESTS)

.PHONY: install demo test install-lowest test-lowest lint bench bench-full

install: .venv/installed

.venv/package-installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	@$(PIP) $(if $(TORCH_INDEX),--extra-index-url $(TORCH_INDEX)) '$(TORCH)+cpu' 2>/dev/null \
		|| echo "pip has no CPU-only torch for this platform, so it takes the default build."
	$(PIP) --editable .
	touch $@

.venv/installed: .venv/package-installed
	$(PIP) --editable '.[dev]'
	touch $@

demo: .venv/package-installed
	@$(BIN)/python examples/demo.py

test: install
	OMP_NUM_THREADS=1 $(BIN)/python $(PYTEST)

# Each dependency at the lower bound that pyproject.toml declares. The tools are the newest that fit.
install-lowest:
	$(PYTHON) -m venv $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST)/bin/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct \
		--extra spark pyproject.toml >$(LOWEST)/bounds.txt
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/bounds.txt \
		--editable '.[dev]'

test-lowest: install-lowest
	OMP_NUM_THREADS=1 $(LOWEST)/bin/python $(PYTEST)

# These read the corpora that the project's fetch and convert steps write.
bench: install
	$(BIN)/python benchmarks/speed.py work/corpus

bench-full: install
	$(BIN)/python benchmarks/speed.py work/corpus --full
	$(BIN)/python benchmarks/accuracy.py work/corpus

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
