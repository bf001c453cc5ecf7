# ARGS goes to Snakemake: make ARGS="--configfile config/full.yaml"
PYTHON ?= python3
VENV ?= .venv
INSTALLED := $(VENV)/.installed
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: all setup test lint bench picture resume pins

all: setup
	$(VENV)/bin/snakemake all $(ARGS)

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "symseg needs Python 3.11 to 3.14: set PYTHON")'
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(VENV)/bin/python -m compileall -q src
	touch $@

test: setup
	$(VENV)/bin/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: setup
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/snakefmt --check Snakefile rules
	$(VENV)/bin/snakemake --lint

bench: setup
	$(VENV)/bin/python -m benchmarks.suite $(ARGS)

# The README's picture.
picture: setup
	$(VENV)/bin/symseg analyze docs/susanna.abc --output docs/susanna.png --overwrite

# After a run was killed. Give it the same ARGS as that run.
resume:
	$(VENV)/bin/snakemake --unlock $(ARGS)
	$(VENV)/bin/snakemake $(ARGS)

# After an edit to the dependencies in pyproject.toml. It needs uv.
COMPILE := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
pins:
	$(COMPILE) --extra dev --output-file constraints.txt
	sed -i.old '/^ *- pip:/q' envs/symseg.yaml && rm envs/symseg.yaml.old
	$(COMPILE) --constraints constraints.txt | grep -Ev '^(nvidia-|cuda-|triton)' | sed 's/^/      - /' >> envs/symseg.yaml
