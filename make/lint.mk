# `make lint` checks formatting and runs the linters on all cores. A stamp spares each file until it, or a
# header that it includes, changes.
LINT_SOURCES = $(sort $(shell find src runtime tests -name '*.cpp'))
LINT_HEADERS = $(shell find src runtime tests include -name '*.h' -o -name '*.cuh')
FORMATTED = $(LINT_SOURCES) $(LINT_HEADERS) $(wildcard examples/*.cu tests/library/*.cu)
PYTHON_SOURCES = $(shell find bench tests tools -name '*.py')

.PHONY: lint lint-format lint-python lint-tidy
lint:
	@tools/setup build test lint
	@$(MAKE) $(PARALLEL) --keep-going lint-format lint-python lint-tidy

lint-format:
	@clang-format-22 --dry-run --Werror $(FORMATTED)

lint-python:
	@flake8 --max-line-length 120 $(PYTHON_SOURCES)
	@mypy --strict --explicit-package-bases --cache-dir $(BUILD)/lint/mypy $(filter-out %_test.py,$(PYTHON_SOURCES))

ifneq ($(filter lint-tidy,$(MAKECMDGOALS)),)
lint-tidy: $(LINT_SOURCES:%=$(BUILD)/lint/%.ok)

$(BUILD)/lint/%.ok: % .clang-tidy
	@mkdir -p $(@D)
	@echo "lint $<"
	@clang-tidy-22 --quiet $< -- $(LANGUAGE)
	@$(CXX) $(LANGUAGE) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@touch $@

-include $(LINT_SOURCES:%=$(BUILD)/lint/%.d)
endif
