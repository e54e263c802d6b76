# `make bench` measures wavecc beside clang and nvcc. BENCH="..." is passed to bench/run.py.
.PHONY: bench
bench:
	@tools/setup build test
	@$(MAKE) $(PARALLEL) all
	@WAVECC_BUILD=$(BUILD) python3 bench/run.py $(BENCH)
	$(if $(BENCH),,@WAVECC_BUILD=$(BUILD) python3 bench/libraries/run.py)
