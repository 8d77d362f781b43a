# `make fuzz` and `make fuzz-brief`; see README.md here.

FUZZ_SECONDS ?= 60
FUZZ_BUILD = $(BUILD)/fuzz
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
FUZZ_CFLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_WRAPPED = open stat access read fstat poll mmap munmap

.PHONY: fuzz fuzz-brief fuzzer

fuzzer: | $(AFTER_SETUP)
	@$(MAKE) --no-print-directory $(FUZZ_BUILD)/bin/fuzzer BUILD=$(FUZZ_BUILD) CC=clang \
		CFLAGS='$(FUZZ_CFLAGS)' CPPFLAGS= LDFLAGS=

# Where addresses are very random, clang 14's ASan may find a PIE in the place of its heap.
$(BUILD)/bin/fuzzer: $(call objects,$(FUZZ_SOURCES)) $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -no-pie $(FUZZ_WRAPPED:%=-Wl,--wrap=%)

fuzz: fuzzer $(COMMANDS)
	@FG_BUILD=$(abspath $(BUILD)) tests/fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

fuzz-brief: fuzzer $(COMMANDS)
	@FG_BUILD=$(abspath $(BUILD)) tests/fuzz/run brief $(FUZZ_TARGETS)

SOURCES += $(FUZZ_SOURCES)
