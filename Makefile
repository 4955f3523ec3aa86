PYTHON ?= python3
# An index that has PyTorch's CPU builds, if pip's own do not (see the README).
TORCH_INDEX ?=

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
TORCH := $(shell grep '^torch==' constraints.txt)

.PHONY: install demo test lint bench

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	@$(PIP) $(if $(TORCH_INDEX),--extra-index-url $(TORCH_INDEX)) '$(TORCH)+cpu' 2>/dev/null \
		|| echo "pip has no CPU-only torch for this platform, so it takes the default build."
	$(PIP) --editable '.[dev]'
	touch $@

demo: install
	@$(BIN)/python examples/demo.py

# The tests' models are too small to gain from threads, so two processes share the files instead.
test: install
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

# It reads the corpora that the project's fetch and convert steps write.
bench: install
	$(BIN)/python benchmarks/speed.py work/corpus
	$(BIN)/python benchmarks/accuracy.py work/corpus

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
