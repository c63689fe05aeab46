PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
INSTALL := $(BIN)/pip install -qq --no-compile --constraint constraints.txt
# A third of the installed source, of which little or nothing is ever imported.
SELDOM_IMPORTED := /(tests?|testing|mypyc?|lexers|onnxruntime|huggingface_hub|fsspec)/

.PHONY: demo test lint breaking release-proto generate bench

demo: $(READY)
	@$(BIN)/python examples/demo.py

# Compiled first, or the processes that tests start side by side would each do it.
test: $(READY)
	@$(BIN)/python -m compileall -q guard rules
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

lint: $(READY) breaking
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/buf lint proto
	$(BIN)/zizmor --offline --quiet --strict-collection --persona auditor action.yml
	$(BIN)/pre-commit validate-manifest .pre-commit-hooks.yaml

# Fails on a change to the protos that would break a client of the last release.
breaking: $(READY)
	$(BIN)/buf breaking proto --against proto/released.binpb

# Run at a release, and commit the result. Not part of `generate`, which would then hide every break.
release-proto: $(READY)
	$(BIN)/buf build proto --exclude-source-info --output proto/released.binpb

# Rewrites what is generated and committed; a test fails while any of it is out of date.
generate: $(READY)
	$(BIN)/python -m scripts.stubs
	$(BIN)/python -m scripts.reference

bench: $(READY)
	$(BIN)/python -m tests.benchmarks $(ARGS)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	@# The pip that comes with Python 3.11 takes three times as long to read the index's pages.
	$(INSTALL) pip
	$(INSTALL) --editable ".[dev]"
	@# pip would compile on one core. Like pip, this passes over a file that does not compile.
	@$(BIN)/python -W ignore -m compileall -qq -j0 -x '$(SELDOM_IMPORTED)' .venv/lib || true
	@touch $@
