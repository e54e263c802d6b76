# `make` only builds. `make demo` and `make test` also install what they need.
-include local.mk

BUILD ?= build
OPTIMISE ?= -O2
# The emulator's speed rests on vectorised lane loops, so it is optimised even in a debug build.
EMULATOR_OPTIMISE ?= -O2 -ftree-vectorize
# These parts only direct the work of others, or serve one tool, and -O1 compiles them sooner.
COLD_PARTS := src/driver src/explain runtime/core runtime/cudart runtime/driver runtime/nvml runtime/faces
COLD_OPTIMISE ?= $(OPTIMISE:-O2=-O1)
# Starting a dynamically linked C++ program takes longer than compiling a small kernel.
# A static program would also sort all of its unwinding tables at its first exception, unless it is kept from
# registering them; the linker's sorted table then serves.
COMPILER_LDFLAGS ?= -static -Wl,--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
LANGUAGE := -std=c++20 -Isrc -I. -idirafter include
COMMON_FLAGS := $(LANGUAGE) $(WARNINGS) -fPIC -fno-semantic-interposition -ffp-contract=off -fno-math-errno \
                -ffunction-sections -fdata-sections $(CXXFLAGS)
COMMON_LDFLAGS := -pthread -Wl,--gc-sections $(LDFLAGS)

sources = $(sort $(filter-out %/main.cpp,$(shell find $(1) -name '*.cpp' 2>/dev/null)))
objects = $(patsubst %.cpp,$(BUILD)/obj/%.o,$(call sources,$(1)))

# Half the cost of compiling a file lies in the headers and templates that it shares with its neighbours, so the
# compiler and the runtime are compiled in batches. A batch is named after its files: src/opt/a+b+c.o holds three, and
# so a new or removed file makes new batches by itself. BATCH_SIZE=1 gives one object for each file.
BATCH_SIZE ?= 12
# These files hold the emulator's loops over 32 lanes, which g++ unrolls only at -O3. A choice between floats vectorises
# only if working out both cannot trap.
LANE_LOOPS := $(addprefix runtime/emu/,alu/bit_rules alu/conversion_rules alu/cross_lane alu/float_rules \
                                       alu/integer_rules alu/matrix alu/narrow_rules alu/vector_execution interpreter \
                                       memory/addressing memory/moves memory/transfer)
$(LANE_LOOPS:%=$(BUILD)/obj/%.o): private FILE_FLAGS = -O3 -fno-trapping-math
# A file must be named here if it has flags or prerequisites of its own, or sets a macro for a header.
UNBATCHED := $(addsuffix .cpp,$(LANE_LOOPS) src/explain/html src/support/format)
# These bring in names that would hide those of src/isa from their neighbours: machine IR's, and the bit fields'.
UNBATCHED += src/machine/finish/finish.cpp src/machine/finish/sgpr_waits.cpp src/isa/layouts.cpp

space := $() $()
first_batch = $(wordlist 1,$(BATCH_SIZE),$(1))
batch_names = $(if $(1),$(subst $(space),+,$(first_batch)) $(call batch_names,$(filter-out $(first_batch),$(1))))
names_in = $(basename $(notdir $(foreach file,$(2),$(if $(filter $(1),$(dir $(file))),$(file)))))
by_folder = $(foreach folder,$(sort $(dir $(1))),$(addprefix $(folder),$(call batch_names,$(call names_in,$(folder),$(1)))))
# Like `objects`, for whole folders.
batches = $(patsubst %,$(BUILD)/obj/%.o,$(call by_folder,$(filter-out $(UNBATCHED),$(call sources,$(1)))) \
                                        $(basename $(filter $(UNBATCHED),$(call sources,$(1)))))

# Stages in the order data flows through them. The first group is all that the runtime shares with the compiler.
BINARY_STAGES := support isa encode elf
COMPILER_STAGES := assembly lexer skim ir sema ptx lower opt machine simt isel regalloc host explain driver
RUNTIME_PARTS := emu hsa core cudart driver nvml

BINARY_OBJECTS := $(call batches,$(BINARY_STAGES:%=src/%))
# Only waveisa needs these, so `make compiler` does without them.
WAVEISA_OBJECTS := $(call batches,src/explain src/driver/waveisa)
COMPILER_OBJECTS := $(filter-out $(WAVEISA_OBJECTS),$(call batches,$(COMPILER_STAGES:%=src/%)))
RUNTIME_OBJECTS := $(call batches,$(RUNTIME_PARTS:%=runtime/%)) $(call objects,$(wildcard runtime/faces/*.cpp))
# With the compiler's library, these finish portable code.
FINISHER_OBJECTS := $(call objects,runtime/finisher)
LAUNCHER_OBJECTS := $(call objects,runtime/launcher)
COMPILER_LIBRARY := $(BUILD)/obj/libcompiler.a
# With its internals, for our own tools and tests. make/libraries.mk makes what users link.
RUNTIME_LIBRARY := $(BUILD)/obj/libruntime.a
HEADERS := $(patsubst %,$(BUILD)/%,$(shell find include -type f 2>/dev/null))

.PHONY: all headers list-batched clean
.DELETE_ON_ERROR:
.SECONDEXPANSION:
all: $(BUILD)/bin/wavecc $(BUILD)/bin/waverun headers

# A header that has left the sources would go on hiding the system's of that name.
STALE_HEADERS = $(filter-out $(HEADERS) $(FUNCTION_TYPES) $(LIBRARY_INDEX) $(dir $(LIBRARY_INDEX))answers/%, \
                             $(shell find $(BUILD)/include -type f 2>/dev/null))

headers: $(HEADERS)
	$(if $(STALE_HEADERS),rm -f $(STALE_HEADERS))

$(BUILD)/include/%: include/%
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/bin/wavecc: $(BUILD)/obj/src/driver/main.o $(COMPILER_LIBRARY)
	@mkdir -p $(@D)
	$(CXX) $^ $(COMMON_LDFLAGS) $(COMPILER_LDFLAGS) -o $@

$(BUILD)/bin/waverun: $(BUILD)/obj/runtime/launcher/main.o $(LAUNCHER_OBJECTS) $(FINISHER_OBJECTS) $(RUNTIME_LIBRARY) \
                      $(COMPILER_LIBRARY)
	@mkdir -p $(@D)
	$(CXX) $^ $(COMMON_LDFLAGS) -ldl -o $@

$(COMPILER_LIBRARY): $(COMPILER_OBJECTS) $(BINARY_OBJECTS)
$(RUNTIME_LIBRARY): $(RUNTIME_OBJECTS) $(BINARY_OBJECTS)
$(COMPILER_LIBRARY) $(RUNTIME_LIBRARY):
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcsD $@ $^

# Parsing the standard library is most of the cost of compiling one of our files, so it is done once.
PRECOMPILED ?= $(BUILD)/obj/precompiled.h.gch
USE_PRECOMPILED ?= -include $(basename $(PRECOMPILED))

$(BUILD)/obj/precompiled.h.gch: src/support/precompiled.h
	@mkdir -p $(@D)
	@cp $< $(basename $@)
	$(CXX) $(COMMON_FLAGS) $(OPTIMISE) -x c++-header $(basename $@) -o $@

LEVEL = $(OPTIMISE)
$(BUILD)/obj/runtime/emu/%.o: private LEVEL = $(EMULATOR_OPTIMISE)
$(COLD_PARTS:%=$(BUILD)/obj/%/%.o): private LEVEL = $(COLD_OPTIMISE)

define compile
@mkdir -p $(@D)
@echo "compile $*"
@$(CXX) $(COMMON_FLAGS) $(LEVEL) $(FILE_FLAGS) $(USE_PRECOMPILED) -MMD -MP -c $< -o $@
endef

$(BUILD)/obj/%.o: %.cpp $(PRECOMPILED)
	$(compile)

BATCHES := $(foreach object,$(BINARY_OBJECTS) $(COMPILER_OBJECTS) $(WAVEISA_OBJECTS) $(RUNTIME_OBJECTS), \
                     $(if $(findstring +,$(notdir $(object))),$(object)))

$(BATCHES): $(BUILD)/obj/%.o: $(BUILD)/obj/%.cpp $(PRECOMPILED)
	$(compile)

$(BATCHES:.o=.cpp): $(BUILD)/obj/%.cpp:
	@mkdir -p $(@D)
	@{ echo '// If names clash here, see "Batches" in docs/contributing.md.'; \
	   printf '#include "$(*D)/%s.cpp"\n' $(subst +, ,$(*F)); } > $@

# For tests/layout/local_names_test.py.
list-batched:
	@echo $(filter-out $(UNBATCHED),$(call sources,$(addprefix src/,$(BINARY_STAGES) $(COMPILER_STAGES)) \
	                                               $(RUNTIME_PARTS:%=runtime/%)))

clean:
	rm -rf $(BUILD)

include $(sort $(wildcard make/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
