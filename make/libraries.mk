# The libraries that CUDA programs link. cuBLAS is CUDA source, compiled by the wavecc just built.
# On other targets the runtime finishes its portable code.
BLAS_TARGETS ?= gfx1100
library_objects = $(call objects,$(1)) $(patsubst %.cu,$(BUILD)/obj/%.o,$(wildcard $(1)/*.cu))
BLAS_OBJECTS := $(call library_objects,runtime/blas)
NVRTC_OBJECTS := $(call objects,runtime/nvrtc)
FACES := $(BUILD)/obj/runtime/faces
SEALED := $(BUILD)/obj/sealed

BLAS_SYMBOLS := ^cublas
NVRTC_SYMBOLS := ^nvrtc
API_SYMBOLS := ^(cu|nvml|__wavecc_|__this_object)

make_archive = @mkdir -p $(@D) && rm -f $@ && $(AR) qcsD $@ $^
seal_objects = @mkdir -p $(@D) && tools/seal $@ '$(SYMBOLS)' $(filter %.o,$^) $(filter %.a,$^)

.PHONY: blas
blas: $(BUILD)/lib/libcublas.a $(BUILD)/lib/libcublasLt.a $(BUILD)/lib/libcublas_static.a $(BUILD)/lib/libcublasLt_static.a
all: $(BUILD)/lib/libcudart_static.a $(BUILD)/lib/libnvrtc.a $(BUILD)/lib/libnvrtc_static.a
# An unoptimised wavecc takes too long over cuBLAS to do it after every change.
all: $(if $(filter -O0,$(OPTIMISE)),,blas)

# NVIDIA's libraries are shared ones, which link in any order and need nothing else named. So each of their names is a
# linker script that brings our archive together with what it needs.
$(BUILD)/lib/libcublas%a: $(BUILD)/lib/libwavecc_blas.a
	@echo 'GROUP($(<F) libcudart.a)' > $@
$(BUILD)/lib/libnvrtc%a: $(BUILD)/lib/libwavecc_nvrtc.a
	@echo 'GROUP($(<F) libcudart.a)' > $@

$(BUILD)/lib/libwavecc_blas.a: $(SEALED)/blas.o
$(BUILD)/lib/libwavecc_nvrtc.a: $(SEALED)/nvrtc.o
$(BUILD)/lib/libwavecc_blas.a $(BUILD)/lib/libwavecc_nvrtc.a:
	$(make_archive)

# The linker's message for foreign_libraries.S is the name of its member.
FOREIGN_MEMBER := NVIDIA's libraries cannot be linked with wavecc's runtime; use wavecc's, or wavecc.cmake.o
$(BUILD)/lib/libcudart_static.a: $(addprefix $(SEALED)/,cudart.o driver.o nvml.o runtime.o finisher.o) \
                                 $(FACES)/earlier_objects.o $(FACES)/foreign_libraries.o
	@mkdir -p $(@D)
	@rm -f $@
	@cp $(FACES)/foreign_libraries.o "$(SEALED)/$(FOREIGN_MEMBER)"
	@$(AR) qcsD $@ $(filter-out %/foreign_libraries.o,$^) "$(SEALED)/$(FOREIGN_MEMBER)"

$(SEALED)/blas.o: private SYMBOLS = $(BLAS_SYMBOLS)
$(SEALED)/blas.o: $(BLAS_OBJECTS) $(FACES)/needs_finisher.o
$(SEALED)/nvrtc.o: private SYMBOLS = $(NVRTC_SYMBOLS)
$(SEALED)/nvrtc.o: $(NVRTC_OBJECTS) $(COMPILER_OBJECTS) $(BINARY_OBJECTS)
$(SEALED)/runtime.o: private SYMBOLS = ^__wavecc_find_entry$$
$(SEALED)/runtime.o: $(RUNTIME_OBJECTS) $(BINARY_OBJECTS) $(FACES)/link_checks.o
$(SEALED)/finisher.o: private SYMBOLS = ^__wavecc_needs_finisher$$
$(SEALED)/finisher.o: $(FINISHER_OBJECTS) $(COMPILER_LIBRARY)
$(SEALED)/driver.o: $(FACES)/needs_finisher.o
$(SEALED)/cudart.o $(SEALED)/driver.o $(SEALED)/nvml.o: private SYMBOLS = $(API_SYMBOLS)
$(SEALED)/cudart.o $(SEALED)/driver.o $(SEALED)/nvml.o: $(SEALED)/%.o: $(FACES)/forwarders/%.o
$(addprefix $(SEALED)/,blas.o nvrtc.o runtime.o finisher.o cudart.o driver.o nvml.o): tools/seal
	$(seal_objects)

$(BUILD)/obj/%.o: %.S
	@mkdir -p $(@D)
	@$(CXX) -c $< -o $@

$(BUILD)/obj/runtime/%.o: runtime/%.cu $(BUILD)/bin/wavecc $(filter $(BUILD)/include/wavecc/%,$(HEADERS)) | headers
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(BUILD)/bin/wavecc -arch=$(BLAS_TARGETS) -std=c++20 -O1 --extended-lambda -I. -Xcompiler -fPIC -MMD -MP -MF $(@:.o=.d) \
	    -MT $@ -c $< -o $@

# NVRTC finds the device library's index beside the headers that its caller saw.
$(BUILD)/obj/tests/libraries/%.o: private COMMON_FLAGS += -I$(abspath $(BUILD))/include
$(call objects,tests/libraries): | headers
$(BUILD)/tests/libraries: $(BLAS_OBJECTS) $(NVRTC_OBJECTS) $(FINISHER_OBJECTS)
$(BUILD)/tests/libraries: private COMMON_LDFLAGS += $(COMPILER_LIBRARY) $(RUNTIME_LIBRARY)
