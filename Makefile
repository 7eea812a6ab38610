PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
E2E := PLANFILE_E2E_MODULES=$(CURDIR)/.tools/e2e/node_modules $(BIN)/pytest -q -n 2 --dist worksteal e2e
export PATH := $(BIN):$(PATH)
# The tests start hundreds of processes, which would each compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test coverage lint install-test e2e e2e-core bench docs

demo: .venv/.ready ## One task from plan to done, in a scratch repository
	@examples/demo.sh

test: .venv/.ready ## Needs no Node and, once set up, no network
	$(BIN)/pytest -q -n auto --dist worksteal

coverage: .venv/.ready ## The same tests, with branch coverage
	$(BIN)/pytest -q -n auto --dist worksteal --cov

lint: .venv/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install-test: .venv/.ready ## The wheel, the sdist, a git URL, the action and the pre-commit hooks
	scripts/install-test.sh
	$(BIN)/pytest -q -n 2 --dist loadfile -m installs tests/ci

e2e: .venv/.ready .tools/e2e/.ready ## The real agents against a scripted model on loopback
	$(E2E)

e2e-core: .venv/.ready .tools/e2e/.ready ## Only each agent's main paths, as in CI
	$(E2E) -m core

# It times an install as users have it: setuptools and the development tools slow Python's own start.
bench: .tools/benchmarks/.ready ## Speed, as ratios to a peer; it clones six public repositories
	$(PYTHON) -m venv --clear --upgrade-deps .tools/bench
	.tools/bench/bin/pip install --quiet .
	.tools/bench/bin/pip uninstall --quiet --yes setuptools
	.tools/bench/bin/python benchmarks/speed.py .tools/benchmarks/node_modules/.bin/openspec .tools/clones

docs: .venv/.ready ## Write the JSON Schemas and the tutorial's picture and the README's report again
	$(BIN)/pytest -q tests/test_docs.py -k 'schemas or readme_report' --update-goldens
	$(BIN)/python scripts/picture.py

.venv/.ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

.tools/%/.ready: %/package.json
	mkdir -p $(@D) && cp $< $(@D)
	cd $(@D) && npm install --ignore-scripts --no-package-lock --no-audit --no-fund
	touch $@
