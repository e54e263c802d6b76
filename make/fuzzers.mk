# `make fuzz-front-end`, `fuzz-ptx`, `fuzz-code-object`, `fuzz-listing` and `fuzz-npy` run libFuzzer, with sanitizers, on
# one reader of users' files. `fuzz-syntax` is `fuzz-front-end` with mutations of tokens in place of bytes. Each
# leaves its corpus and any failing input in $(FUZZER_FOLDER).
FUZZ_SECONDS ?= 3600
FUZZER_CXX ?= clang++-22
FUZZER_OPTIMISE ?= -O1
FUZZER_FOLDER := $(BUILD)/fuzzers
FUZZER_FLAGS := $(LANGUAGE) -w $(FUZZER_OPTIMISE) -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
fuzzed = $(patsubst %.cpp,$(FUZZER_FOLDER)/%.o,$(call sources,$(1)))

$(FUZZER_FOLDER)/precompiled.pch: src/support/precompiled.h
	@mkdir -p $(@D)
	$(FUZZER_CXX) $(FUZZER_FLAGS) -fsanitize=fuzzer-no-link -x c++-header $< -o $@

$(FUZZER_FOLDER)/%.o: %.cpp $(FUZZER_FOLDER)/precompiled.pch
	@mkdir -p $(@D)
	@echo "compile $< with sanitizers"
	@$(FUZZER_CXX) $(FUZZER_FLAGS) -fsanitize=fuzzer-no-link -include-pch $(word 2,$^) -MMD -MP -c $< -o $@

FUZZERS := $(addprefix $(FUZZER_FOLDER)/,front_end syntax ptx code_object listing npy)
$(FUZZER_FOLDER)/front_end $(FUZZER_FOLDER)/syntax: $(call fuzzed,$(addprefix src/,isa lexer skim sema ir ptx lower host))
$(FUZZER_FOLDER)/ptx: $(call fuzzed,$(addprefix src/,isa ir ptx))
$(FUZZER_FOLDER)/syntax: $(FUZZER_FOLDER)/tests/fuzzers/front_end.o
$(FUZZER_FOLDER)/code_object $(FUZZER_FOLDER)/listing: $(call fuzzed,$(addprefix src/,isa encode elf assembly machine/finish/register_uses.cpp)) \
    $(filter-out %/html.o,$(call fuzzed,src/explain))
$(FUZZER_FOLDER)/npy: $(call fuzzed,$(patsubst %,runtime/launcher/%.cpp,array element_type npy) runtime/emu/numerics.cpp)
$(FUZZERS): $(FUZZER_FOLDER)/%: $(FUZZER_FOLDER)/tests/fuzzers/%.o $(call fuzzed,src/support)
	@$(FUZZER_CXX) $(FUZZER_FLAGS) -fsanitize=fuzzer $^ -o $@

FUZZER_CORPUS = $<.corpus
RUN_FUZZER = WAVECC_BUILD=$(BUILD) $< $(FUZZER_CORPUS) -max_len=8192 -timeout=25 -rss_limit_mb=4096 \
             -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$<- $(FUZZ_OPTIONS)

.PHONY: fuzz-front-end fuzz-syntax fuzz-ptx fuzz-code-object fuzz-listing fuzz-npy
fuzz-front-end fuzz-syntax: fuzz-%: $(FUZZER_FOLDER)/$$(subst -,_,$$*) headers
	@mkdir -p $(FUZZER_CORPUS)
	@cp tests/programs/*/*.cu $(FUZZER_CORPUS) && cp tests/*/cases/*.cu $(FUZZER_CORPUS)
	@sed -n 's/.*, \(".*"\))$$/\1/p' src/lexer/token_kinds.def > $<.dict
	$(RUN_FUZZER) -dict=$<.dict

fuzz-code-object fuzz-listing: fuzz-%: $(FUZZER_FOLDER)/$$(subst -,_,$$*) all
	@mkdir -p $(FUZZER_CORPUS)
	@$(if $(filter listing,$*),cp tests/explain/every_directive.s $(FUZZER_CORPUS))
	@for target in gfx906 gfx942 gfx1100; do for source in bench/saxpy bench/reduce tests/explain/calls_and_data; do \
	   $(BUILD)/bin/wavecc $(if $(filter listing,$*),-S,--genco -lineinfo) -arch=$$target $$source.cu \
	       -o $(FUZZER_CORPUS)/$$target.$${source##*/} || exit; done; done
	$(RUN_FUZZER) -max_len=16384

fuzz-ptx: $(FUZZER_FOLDER)/ptx
	@tests/fuzzers/ptx_corpus.py $(FUZZER_CORPUS) $<.dict
	$(RUN_FUZZER) -dict=$<.dict

fuzz-npy: $(FUZZER_FOLDER)/npy
	@mkdir -p $(FUZZER_CORPUS)
	@printf "\223NUMPY\1\0\100\0%-63s\nabcdefghijkl" "{'descr': '<f2', 'fortran_order': False, 'shape': (2, 3), }" \
	    > $(FUZZER_CORPUS)/seed
	$(RUN_FUZZER)

-include $(shell find $(FUZZER_FOLDER) -name '*.d' 2>/dev/null)
