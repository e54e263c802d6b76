# `make stress` runs the runtime's stress test under ThreadSanitizer, and again under LeakSanitizer. Only the runtime
# is instrumented: the emulated GPU's memory accesses are the kernels', which may race as they do on hardware.
STRESS_SOURCES := $(call sources,runtime/hsa runtime/core runtime/cudart runtime/driver runtime/emu/hsa tests/stress)
STRESS_HELPERS := $(BUILD)/obj/tests/common/peer_compiler.o $(RUNTIME_LIBRARY)
STRESS_LDFLAGS := $(COMMON_LDFLAGS) -lgtest_main -lgtest -ldl

.PHONY: stress
stress: $(BUILD)/stress/threads $(BUILD)/stress/leaks
	setarch -R $(BUILD)/stress/threads
	$(BUILD)/stress/leaks

$(BUILD)/stress/threads: $(STRESS_SOURCES:%.cpp=$(BUILD)/obj/thread_sanitizer/%.o) $(STRESS_HELPERS)
	@mkdir -p $(@D)
	@$(CXX) -fsanitize=thread $^ $(STRESS_LDFLAGS) -o $@

$(BUILD)/stress/leaks: $(call objects,tests/stress) $(STRESS_HELPERS)
	@mkdir -p $(@D)
	@$(CXX) -fsanitize=leak $^ $(STRESS_LDFLAGS) -o $@

$(BUILD)/obj/thread_sanitizer/%.o: %.cpp
	@mkdir -p $(@D)
	@echo "compile $< for ThreadSanitizer"
	@$(CXX) $(COMMON_FLAGS) -O0 -g1 -fsanitize=thread -MMD -MP -c $< -o $@
