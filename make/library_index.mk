# The index through which the compiler finds the part of the device library that provides a name.
LIBRARY_PARTS := $(sort $(shell find include/wavecc/device -name '*.h' 2>/dev/null))
LIBRARY_INDEX := $(BUILD)/include/wavecc/library.index

headers: $(LIBRARY_INDEX)

# The folders are prerequisites so that removing a part rebuilds the index.
$(LIBRARY_INDEX): $(LIBRARY_PARTS) $(shell find include/wavecc/device -type d 2>/dev/null) make/library_index.mk
	@mkdir -p $(@D)
	@{ echo 'wavecc library index 1'; \
	   awk '$$1 == "//" && $$2 == "provides:" { \
	          for (i = 3; i <= NF; i++) { \
	            name = $$i == "operator" ? "operator " $$(++i) : $$i; \
	            print name "\t" substr(FILENAME, length("include/") + 1) } }' $(LIBRARY_PARTS) /dev/null | \
	   LC_ALL=C sort -u; } > $@
