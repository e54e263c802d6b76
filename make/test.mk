# `make demo` and `make test` install what they need, build on all cores and run. TESTS="..." is passed to tests/run.py.
PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: demo test
demo:
	@tools/setup build
	@$(MAKE) $(PARALLEL) all WITHOUT_NUMERICS=1
	$(BUILD)/bin/wavecc -S examples/saxpy.cu -o $(BUILD)/saxpy.s
	@sed '/s_endpgm/q' $(BUILD)/saxpy.s
	$(BUILD)/bin/wavecc examples/saxpy.cu -o $(BUILD)/saxpy
	$(BUILD)/saxpy
	$(BUILD)/bin/wavecc examples/mandelbrot.cu -o $(BUILD)/mandelbrot
	$(BUILD)/mandelbrot

test:
	@tools/setup build test
	@$(MAKE) $(PARALLEL) all unit-tests
	@WAVECC_BUILD=$(BUILD) python3 tests/run.py $(TESTS)
