# Every target sets up .venv when it is missing or pyproject.toml has changed.
# ARGS goes to pytest and the scripts: make bench ARGS="--only news --repeats 5"

PYTHON ?= python3
BIN := .venv/bin
L2S := $(BIN)/l2s
DEMO := build/demo

# These call the kernels in the tests' own process.
KERNELS := tests/chains tests/features tests/formats tests/inference tests/metrics tests/reductions tests/scorers \
	tests/search tests/tasks tests/test_saved_models.py

.PHONY: demo test test-bounds wheel lint bench fuzz corpora
.NOTPARALLEL:

demo: .venv/installed
	@mkdir -p $(DEMO)
	@printf '\n== Names and dates: text in, spans out ==\n'
	$(L2S) train data/notes.train.jsonl -f $(DEMO)/notes.model
	$(L2S) predict -i $(DEMO)/notes.model data/notes.txt
	@printf '\n== A treebank: text in, trees out ==\n'
	$(L2S) train data/parsing.train.conllu -f $(DEMO)/en.model
	echo "The dog barked." | $(L2S) predict -i $(DEMO)/en.model
	@printf '\n== Sentiment: logistic regression, giving the probability of praise ==\n'
	$(L2S) train data/sentiment.train.vw --loss_function logistic --link logistic -f $(DEMO)/sentiment.model
	$(L2S) predict -i $(DEMO)/sentiment.model data/sentiment.test.vw
	@printf '\n== Topics: one against all ==\n'
	$(L2S) train data/topics.train.vw --oaa 4 -f $(DEMO)/topics.model
	$(L2S) predict -i $(DEMO)/topics.model data/topics.test.vw

test: .venv/installed-dev
	$(BIN)/python -m pytest $(ARGS)

test-bounds: .venv/installed-dev
	L2S_BOUNDS_CHECK=1 $(BIN)/python -m pytest $(KERNELS) $(ARGS)

wheel: | $(BIN)/pip
	$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	@$(BIN)/python -m scripts.bench $(ARGS)

fuzz: .venv/installed
	@$(BIN)/python -m scripts.fuzz $(ARGS)

corpora: .venv/installed
	@$(BIN)/python -m scripts.corpora $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch .venv/installed $@
