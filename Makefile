# Each target installs what it needs into .venv on first use.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PIP = $(BIN)/pip --quiet --disable-pip-version-check
# onnxruntime-gpu does not satisfy the requirement on onnxruntime, so every install writes the CPU build over its files.
KEEP_GPU_BUILD = @if gpu=$$($(BIN)/pip freeze | grep '^onnxruntime-gpu=='); then \
	$(PIP) uninstall --yes onnxruntime && $(PIP) install --force-reinstall --no-deps "$$gpu"; fi

.PHONY: serve test test-evidently lint openapi bench gpu

serve: $(VENV)/installed
	$(BIN)/plotsignal serve $(ARGS)

# With the kernels' bounds checks on. numba's cache does not tell checked kernels from others, so they have their own.
test: $(VENV)/installed-test
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(CURDIR)/.work/checked $(BIN)/python -m pytest $(ARGS)

test-evidently: $(VENV)/evidently/installed
	$(VENV)/evidently/bin/python -c 'import evidently'
	$(VENV)/evidently/bin/python -m pytest tests/integrations $(ARGS)

lint: $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/hadolint Dockerfile

openapi: $(VENV)/installed
	$(BIN)/plotsignal openapi > openapi.yaml

bench: $(VENV)/installed
	$(BIN)/python -m benchmarks.speed $(ARGS)

# Swaps onnxruntime for its GPU build, which later installs then keep.
gpu: $(VENV)/installed
	$(PIP) install 'onnxruntime-gpu[cuda,cudnn]'
	$(KEEP_GPU_BUILD)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(PIP) install --editable .
	$(KEEP_GPU_BUILD)
	touch $@

# Evidently needs older versions of pandas and plotly. They go in an environment that sees the main one behind its own.
PACKAGES = -c 'import sysconfig; print(sysconfig.get_path("purelib"))'
$(VENV)/evidently/installed: $(VENV)/installed-test
	$(BIN)/python -m venv --without-pip $(@D)
	$(BIN)/python $(PACKAGES) > "$$($(@D)/bin/python $(PACKAGES))/main.pth"
	$(@D)/bin/python -m pip --quiet --disable-pip-version-check install --no-compile --editable '.[evidently]'
	touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/pip
	$(PIP) install --editable '.[$*]'
	$(KEEP_GPU_BUILD)
	touch $@ $(VENV)/installed
