# The libraries that CUDA programs link besides the runtime. cuBLAS is CUDA source, compiled by the wavecc just built.
BLAS_TARGETS ?= gfx1100,gfx1101,gfx1102,gfx1103,gfx1150,gfx1151,gfx900,gfx902,gfx90c,gfx906,gfx908,gfx90a,gfx942
BLAS_OBJECTS := $(call objects,runtime/blas) $(patsubst %.cu,$(BUILD)/obj/%.o,$(wildcard runtime/blas/*.cu))
NVRTC_OBJECTS := $(call objects,runtime/nvrtc)
BLAS_LIBRARIES := $(BUILD)/lib/libcublas.a $(BUILD)/lib/libcublasLt.a
SMALL_LIBRARIES := $(BUILD)/lib/libnvrtc.a $(BUILD)/lib/libnvidia-ml.a
ARCHIVES := $(patsubst %,$(BUILD)/lib/libwavecc_%.a,blas nvrtc nvml)

.PHONY: blas
blas: $(BLAS_LIBRARIES)
# An unoptimised wavecc takes too long over cuBLAS to do it after every change.
all: $(SMALL_LIBRARIES) $(if $(filter -O0,$(OPTIMISE)),,blas)

# NVIDIA's libraries are shared ones, which link in any order and need nothing else named. So each of their names is a
# linker script that brings our archive together with what it needs.
$(BLAS_LIBRARIES): $(BUILD)/lib/libwavecc_blas.a
$(BUILD)/lib/libnvrtc.a: $(BUILD)/lib/libwavecc_nvrtc.a
$(BUILD)/lib/libnvidia-ml.a: $(BUILD)/lib/libwavecc_nvml.a
$(BLAS_LIBRARIES) $(SMALL_LIBRARIES):
	@echo 'GROUP($(<F) libcudart.a)' > $@

$(BUILD)/lib/libwavecc_blas.a: $(BLAS_OBJECTS)
$(BUILD)/lib/libwavecc_nvrtc.a: $(NVRTC_OBJECTS) $(COMPILER_OBJECTS)
$(BUILD)/lib/libwavecc_nvml.a: $(call objects,runtime/nvml)
$(ARCHIVES):
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcsD $@ $^

$(BUILD)/obj/runtime/blas/%.o: runtime/blas/%.cu $(wildcard runtime/blas/*.cuh) runtime/blas/operations.h \
                               $(BUILD)/bin/wavecc $(HEADERS) | headers
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(BUILD)/bin/wavecc -arch=$(BLAS_TARGETS) -O2 -I. -Xcompiler -fPIC -c $< -o $@

$(BUILD)/tests/libraries: $(BLAS_OBJECTS) $(NVRTC_OBJECTS)
$(BUILD)/tests/libraries: private COMMON_LDFLAGS += $(COMPILER_LIBRARY) $(RUNTIME_LIBRARY)
