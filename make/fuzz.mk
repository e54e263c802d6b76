# `make fuzz` compares thousands of random programs with the host compiler. FUZZ="..." is passed to tests/fuzz/run.py.
FUZZ ?= --count 6000 --reduce

.PHONY: fuzz
fuzz:
	@tools/setup build test
	@$(MAKE) $(PARALLEL) all
	@WAVECC_BUILD=$(BUILD) python3 tests/fuzz/run.py $(FUZZ)
