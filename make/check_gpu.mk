# `make check-gpu` tries everything on this machine's GPU. CHECK="..." is passed to tools/check_gpu.py.
.PHONY: check-gpu
check-gpu:
	@tools/setup build
	@$(MAKE) $(PARALLEL) all
	@WAVECC_BUILD=$(BUILD) python3 tools/check_gpu.py $(CHECK)
