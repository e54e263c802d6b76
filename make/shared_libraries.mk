# The libraries that programs load by name. They have a folder of their own, which no linker and no loader searches
# unasked: -lcudart stays static, and an installation never stands in the way of NVIDIA's driver.
DYNAMIC := $(BUILD)/lib/dynamic
SHARED_RUNTIME := $(DYNAMIC)/libwavecc.so.1
SHARED_BLAS := libcublas.so.12 libcublasLt.so.12
SHARED_FACES := libcuda.so.1 libcudart.so.12 libnvrtc.so.12 libnvidia-ml.so.1

all: $(SHARED_FACES:%=$(BUILD)/lib/%)
blas: $(SHARED_BLAS:%=$(BUILD)/lib/%)
numerics: $(SHARED_NUMERICS:%=$(BUILD)/lib/%)

# A build folder is on nobody's path by accident, so its lib has them too. An installation's does not.
$(addprefix $(BUILD)/lib/,$(SHARED_FACES) $(SHARED_BLAS) $(SHARED_NUMERICS)): $(BUILD)/lib/%: $(DYNAMIC)/%
	@ln -sf $* $(DYNAMIC)/$(basename $*)
	@ln -sf dynamic/$* $@

# As in CUDA, the symbols of the driver and of NVML have no version, and the others have their library's name for one.
# $ORIGIN is the folder through which a library was found, which may be that of a link.
$(SHARED_RUNTIME) $(addprefix $(DYNAMIC)/,$(SHARED_FACES) $(SHARED_BLAS) $(SHARED_NUMERICS)):
	@mkdir -p $(@D)
	@echo "link $@"
	@echo '$(if $(filter %.1,$@),,$(@F)) { global: $(EXPORTS) local: *; };' > $(BUILD)/obj/$(@F).map
	@$(CXX) -shared $^ $(COMMON_LDFLAGS) -ldl -Wl,-soname,$(@F),--version-script,$(BUILD)/obj/$(@F).map \
	    -Wl,-Bsymbolic,-z,defs,-z,nodelete,--as-needed,--disable-new-dtags,-rpath,'$$ORIGIN:$$ORIGIN/dynamic' -o $@

$(SHARED_RUNTIME): private EXPORTS = __wavecc_find_entry; __wavecc_needs_finisher;
$(SHARED_RUNTIME): $(RUNTIME_OBJECTS) $(BINARY_OBJECTS) $(FINISHER_OBJECTS) $(COMPILER_LIBRARY)
$(DYNAMIC)/libcuda.so.1: private EXPORTS = cu*;
$(DYNAMIC)/libcuda.so.1: $(FACES)/forwarders/driver.o $(FACES)/forwarders/driver_shared.o $(SHARED_RUNTIME)
$(DYNAMIC)/libcudart.so.12: private EXPORTS = cuda*; __wavecc_*; __this_object*;
$(DYNAMIC)/libcudart.so.12: $(FACES)/forwarders/cudart.o $(FACES)/forwarders/cudart_shared.o $(SHARED_RUNTIME)
$(DYNAMIC)/libnvidia-ml.so.1: private EXPORTS = nvml*;
$(DYNAMIC)/libnvidia-ml.so.1: $(FACES)/forwarders/nvml.o $(SHARED_RUNTIME)
$(DYNAMIC)/libnvrtc.so.12: private EXPORTS = nvrtc*; __wavecc_jit_*;
$(DYNAMIC)/libnvrtc.so.12: $(NVRTC_OBJECTS) $(COMPILER_LIBRARY) $(SEALED)/cudart.o $(SHARED_RUNTIME)
$(DYNAMIC)/libcublas.so.12: private EXPORTS = cublas[!L]*;
$(DYNAMIC)/libcublasLt.so.12: private EXPORTS = cublasLt*;
$(SHARED_BLAS:%=$(DYNAMIC)/%): $(BLAS_OBJECTS) $(SEALED)/cudart.o $(SHARED_RUNTIME)
$(SHARED_NUMERICS:%=$(DYNAMIC)/%): $(SEALED)/cudart.o $(SEALED)/driver.o $(SHARED_RUNTIME)
