# cudaTypedefs.h is made from cuda.h and the list of symbols, so that it cannot differ from them.
FUNCTION_TYPES := $(BUILD)/include/cudaTypedefs.h

headers: $(FUNCTION_TYPES)

$(FUNCTION_TYPES): make/function_types.awk include/wavecc/driver_api_names.h runtime/faces/driver.def include/cuda.h
	@mkdir -p $(@D)
	@awk -f $^ > $@
