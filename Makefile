PYTHON ?= python3
EXTRAS ?= dev
DOCS ?=
GRAPH ?= $(if $(DOCS),knockon-graph,.demo-graph)
BIN := .venv/bin
KNOCKON := $(BIN)/knockon
INSTALLED := .venv/installed-$(EXTRAS)

.PHONY: demo test lint install neo4j neo4j-stop

demo: $(INSTALLED)
	$(KNOCKON) build "$(or $(DOCS),knockon/sample)" -g "$(GRAPH)" || [ $$? -eq 3 ]
ifeq ($(DOCS),)
	@echo; $(KNOCKON) ask "Could drought cause crop failures?" --quotes 2 -g "$(GRAPH)"
	@echo; $(KNOCKON) ask "higher oil prices" "higher interest rates" -g "$(GRAPH)"
	@echo; $(KNOCKON) ask tariffs unemployment -g "$(GRAPH)"
else
	@echo; $(BIN)/python examples/first_questions.py "$(GRAPH)"
endif
	@echo; echo 'Ask your own: $(KNOCKON) ask "Could X cause Y?" -g "$(GRAPH)"'

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

neo4j:
	tools/neo4j/server start

neo4j-stop:
	tools/neo4j/server stop

$(INSTALLED): pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "knockon needs Python 3.11 or later; set PYTHON to one.")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[$(EXTRAS)]"
	touch $@
