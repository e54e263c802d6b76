# The index through which the compiler finds the part of the device library that provides a name. It also lists the
# macros that g++ would give a .cu file, so that a file which names none of them need not read the host's headers.
# src/lexer/library_index.h has the format.
LIBRARY_PARTS := $(sort $(shell find include/wavecc/device -name '*.h' 2>/dev/null))
LIBRARY_INDEX := $(BUILD)/include/wavecc/library.index
HOST_COMPILER := $(shell command -v g++)
# The host's headers that a brief reading leaves unread. Those whose macros are words that programs use for themselves,
# such as I in <complex.h> and MIN in <sys/param.h>, are not among them.
UNREAD_HEADERS := algorithm any array atomic bitset cctype cerrno cfenv chrono clocale complex condition_variable \
                  csignal cstdarg cstdbool ctime cwchar deque exception filesystem forward_list fstream functional \
                  future initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map memory \
                  mutex new numeric optional ostream queue random ratio regex set sstream stack stdexcept streambuf \
                  string string_view system_error thread tuple type_traits typeinfo unordered_map unordered_set \
                  utility valarray variant vector \
                  ctype.h dirent.h errno.h fcntl.h getopt.h libgen.h malloc.h memory.h pthread.h signal.h stdarg.h \
                  stdbool.h strings.h sys/mman.h sys/resource.h sys/stat.h sys/time.h sys/types.h time.h unistd.h
# With those that the brief headers stand in for, or leave out of.
LISTED_HEADERS := cuda_runtime.h cuda.h cublas_v2.h cublasLt.h nvrtc.h nvtx3/nvToolsExtCudaRt.h \
                  $(notdir $(wildcard include/wavecc/std/*)) $(UNREAD_HEADERS)
PREPROCESS_LISTED = $(HOST_COMPILER) -D__CUDACC__ -isystem include $(LISTED_HEADERS:%=-include %) -x c++ /dev/null
# g++'s answers to wavecc/probe.h under each of these are kept beside the index, and hold as long as that does.
RECORDED_STANDARDS := gnu++17 c++14 c++17 c++20

headers: $(LIBRARY_INDEX)

# The folders are prerequisites so that removing a part rebuilds the index.
$(LIBRARY_INDEX): $(LIBRARY_PARTS) $(shell find include/wavecc/device -type d 2>/dev/null) $(wildcard include/*.h) \
                  $(HOST_COMPILER) include/wavecc/probe.h make/library_index.mk
	@mkdir -p $(@D)/answers
	@for standard in $(RECORDED_STANDARDS); do \
	   env -u CPATH -u CPLUS_INCLUDE_PATH -u GCC_EXEC_PREFIX -u COMPILER_PATH LC_ALL=C g++ -std=$$standard -E -P -w -dD -v \
	       -x c++ include/wavecc/probe.h > $(@D)/answers/$$standard 2>&1 || rm $(@D)/answers/$$standard; done
	@{ echo 'wavecc library index 2'; \
	   { awk '$$1 == "//" && $$2 == "provides:" { \
	            for (i = 3; i <= NF; i++) { \
	              name = $$i == "operator" ? "operator " $$(++i) : $$i; \
	              print name "\t" substr(FILENAME, length("include/") + 1) } }' $(LIBRARY_PARTS) /dev/null; \
	     if [ -n "$(HOST_COMPILER)" ]; then \
	       for flags in -std=c++11 -std=gnu++17 '-std=gnu++20 -O2 -fPIC' -Os; do \
	         $(PREPROCESS_LISTED) $$flags -E -dD; done | \
	         sed -n -e 's/^#define \([A-Za-z0-9_]*\).*/#\1\t/p' -e 's/^#undef \(.*\)/!\1\t/p'; \
	       $(PREPROCESS_LISTED) -M > /dev/null && printf '<%s\t\n' $(UNREAD_HEADERS); \
	       stat -L --printf '#\t%s %Y %n\n' $(HOST_COMPILER) \
	           $$($(PREPROCESS_LISTED) -M | tr ' ' '\n' | grep -E '^/.*/(features|c\+\+config)\.h$$'); \
	     fi; } | LC_ALL=C sort -u; } > $@
