# `make fuzz-front-end` runs libFuzzer, with sanitizers, on the preprocessor, the front end and the host rewriter.
# It starts from the test programs, and leaves its corpus and any failing input in $(FUZZER_FOLDER).
FUZZ_SECONDS ?= 3600
FUZZER_CXX ?= clang++-22
FUZZER_OPTIMISE ?= -O1
FUZZER_FOLDER := $(BUILD)/front_end_fuzzer
FUZZER_FLAGS := $(LANGUAGE) $(FUZZER_OPTIMISE) -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZER_SOURCES = tests/front_end_fuzzer/entry.cpp $(call sources,$(patsubst %,src/%,support isa lexer parser sema ir lower host))

$(FUZZER_FOLDER)/precompiled.pch: src/support/precompiled.h
	@mkdir -p $(@D)
	$(FUZZER_CXX) $(FUZZER_FLAGS) -fsanitize=fuzzer-no-link -x c++-header $< -o $@

$(FUZZER_FOLDER)/%.o: %.cpp $(FUZZER_FOLDER)/precompiled.pch
	@mkdir -p $(@D)
	@echo "compile $< with sanitizers"
	@$(FUZZER_CXX) $(FUZZER_FLAGS) -fsanitize=fuzzer-no-link -include-pch $(word 2,$^) -MMD -MP -c $< -o $@

$(FUZZER_FOLDER)/fuzzer: $$(patsubst %.cpp,$(FUZZER_FOLDER)/%.o,$$(FUZZER_SOURCES))
	@$(FUZZER_CXX) $(FUZZER_FLAGS) -fsanitize=fuzzer $^ -o $@

.PHONY: fuzz-front-end
fuzz-front-end: $(FUZZER_FOLDER)/fuzzer headers
	@mkdir -p $(FUZZER_FOLDER)/corpus
	@cp tests/programs/*/*.cu $(FUZZER_FOLDER)/corpus
	@sed -n 's/.*, \(".*"\))$$/\1/p' src/lexer/token_kinds.def > $(FUZZER_FOLDER)/tokens.dict
	WAVECC_BUILD=$(BUILD) $< $(FUZZER_FOLDER)/corpus -dict=$(FUZZER_FOLDER)/tokens.dict -max_len=8192 -timeout=25 \
	    -rss_limit_mb=4096 -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(FUZZER_FOLDER)/ $(FUZZ_OPTIONS)

-include $(shell find $(FUZZER_FOLDER) -name '*.d' 2>/dev/null)
