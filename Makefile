# make            the commands in build/bin, libfg and the shells' completions
# make setup      install missing packages; goes before another goal, as in `make setup test`
# make demo       record fg-tools at work, as build/demo.svg
# make test       all tests; TESTS='tests/cmd/invert.bats ...' picks some
# make py-spy     fetch it with micromamba; without it, its test skips
# make samply     likewise
# make runtimes   likewise Python 3.13, JDK 8 and Node 10, for the tests of fg-record
# make test-spark the manual's Spark recipe; micromamba fetches pyspark
# make test-arm64 real arm64 recordings, and the commands built for it, under qemu
# make surface    accept a new command, flag or part of fg.h into tests/surface.txt
# make sanitize   the tests again, under ASan and UBSan
# make races      the tests of threads, under ThreadSanitizer
# make fuzz       fuzz the parsers; FUZZ_SECONDS and FUZZ_TARGETS say how long and which
# make lint       warnings as errors, formatting and the linters
# make web-manual write man/web/, the manual for a browser, after a change to a page
# make bench      time the commands beside their peers
# make install    under PREFIX and DESTDIR; .make/install.mk also has uninstall, dist and deb

BUILD ?= build
CFLAGS ?= -O2 -g
NODE_DIR ?= build/node
PY_SPY_DIR ?= build/py-spy
SAMPLY_DIR ?= build/samply
RUNTIMES_DIR ?= build/runtimes
# The commands print their own completions, so a build for another machine sets this to nothing.
COMPLETION_SHELLS ?= bash zsh fish

VERSION := $(shell sed -n 's/.*define FG_VERSION "\(.*\)"/\1/p' lib/fg.h)
API := ${shell sed -n 's/^FG_API .*[ *]\(fg_[a-z0-9_]*\)(.*/\1/p' lib/fg.h}
# fg.h only grows, so this number stays.
SONAME = libfg.so.0

FG_CPPFLAGS = -D_GNU_SOURCE -Ilib -Icmd -I$(BUILD)/embed
FG_CFLAGS = -std=gnu11 -Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -pthread -fvisibility=hidden
# Every command reads every format, and so has libfg's libraries; only fg-view loads ncurses.
FG_LIBS = -Wl,--as-needed -lncursesw -ltinfo $(API_LIBS)
API_LIBS = -ldw -lelf -ldeflate -lbz2 -llzma -liberty -lexpat -lyajl -lpcre2-8 -lzstd -lz -lm
# yajl's static library has a name of its own.
STATIC_LIBS = $(API_LIBS:-lyajl=-lyajl_s)
COMPILE = $(CC) $(FG_CPPFLAGS) $(CPPFLAGS) $(FG_CFLAGS) $(CFLAGS) $(PIC)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(FG_LIBS) $(LDLIBS)

LIB_SOURCES := $(sort $(shell find lib -name '*.c'))
CLI_SOURCES := $(wildcard cmd/cli/*.c)
COMMAND_SOURCES := $(wildcard cmd/*.c)
UNIT_SOURCES := $(wildcard tests/unit/*.c)
BENCH_SOURCES := $(wildcard tests/bench/*.c)
DRIVER_SOURCES := $(wildcard tests/property/*.c) tests/faults/library.c
SOURCES := $(LIB_SOURCES) $(CLI_SOURCES) $(COMMAND_SOURCES) $(UNIT_SOURCES) $(BENCH_SOURCES) \
	$(DRIVER_SOURCES)

COMMANDS := $(COMMAND_SOURCES:cmd/%.c=$(BUILD)/bin/%)
ARCHIVE := $(BUILD)/libfg-objects.a
SHARED := $(BUILD)/libfg.so.$(VERSION)
SHARED_LINKS := $(BUILD)/$(SONAME) $(BUILD)/libfg.so
MAN_LINKS := $(API:%=$(BUILD)/man3/%.3)
UNIT_TESTS := $(UNIT_SOURCES:tests/unit/%.c=$(BUILD)/unit/%)
DRIVERS := $(DRIVER_SOURCES:tests/%.c=$(BUILD)/%)
# $(call completions,SHELL,NAME): its scripts. In NAME, % stands for a command.
completions = $(if $(filter $1,$(COMPLETION_SHELLS)),$(COMMANDS:$(BUILD)/bin/%=$(BUILD)/completions/$1/$2))
BASH_COMPLETIONS := $(call completions,bash,%)
ZSH_COMPLETIONS := $(call completions,zsh,_%)
FISH_COMPLETIONS := $(call completions,fish,%.fish)
objects = $(1:%.c=$(BUILD)/obj/%.o)
quote = '$(subst ','\'',$1)'
TEST_ENV = FG_BUILD=$(call quote,$(abspath $(BUILD))) \
	NODE_PATH=$(call quote,$(abspath $(NODE_DIR))/node_modules)
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup demo test py-spy samply runtimes test-spark test-arm64 surface sanitize races bench clean
.SUFFIXES:
.SECONDARY:
.DELETE_ON_ERROR:

all: $(COMMANDS) $(BUILD)/libfg.a $(SHARED_LINKS) $(MAN_LINKS) \
	$(BASH_COMPLETIONS) $(ZSH_COMPLETIONS) $(FISH_COMPLETIONS)

include lib/render/web/embed.mk

setup:
	@.make/setup $(if $(filter test% sanitize races fuzz% lint bench,$(MAKECMDGOALS)),build test,build) \
		$(filter fuzz lint bench deb test-arm64,$(patsubst web-manual,lint,$(MAKECMDGOALS:fuzz-brief=fuzz)))

$(BUILD)/libraries.ok: | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@.make/check-libraries $@ $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
	@touch $@

# One set of objects serves both libraries. With hidden symbols it is as fast as any other.
$(BUILD)/obj/lib/%.o: PIC = -fPIC -fno-semantic-interposition
$(BUILD)/obj/%.o: %.c | $(EMBEDDED) $(BUILD)/libraries.ok
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(ARCHIVE): $(call objects,$(LIB_SOURCES))
$(BUILD)/libcli.a: $(call objects,$(CLI_SOURCES))
$(ARCHIVE) $(BUILD)/libcli.a:
	@rm -f $@
	@$(AR) qcs $@ $^

# A linker script, as glibc's libm.a is, so that a program's link line need not grow with libfg.
$(BUILD)/libfg.a: $(ARCHIVE) Makefile
	@echo 'GROUP($(<F) AS_NEEDED($(STATIC_LIBS)))' >$@

# It takes from the archive only what fg.h's functions reach.
$(SHARED): $(ARCHIVE)
	@echo '{ global: $(API:=;) local: *; };' >$(BUILD)/libfg.exports
	$(CC) -pthread $(filter-out -static -static-pie,$(CFLAGS) $(LDFLAGS)) -shared -o $@ \
		-Wl,-soname,$(SONAME),--version-script,$(BUILD)/libfg.exports $(API:%=-u %) $< \
		-Wl,--as-needed $(API_LIBS) $(LDLIBS)

$(SHARED_LINKS): $(SHARED)
	ln -sf $(<F) $@

$(BUILD)/completions/bash/%: $(BUILD)/bin/%
	@mkdir -p $(@D)
	$< --completion bash >$@

$(BUILD)/completions/zsh/_%: $(BUILD)/bin/%
	@mkdir -p $(@D)
	$< --completion zsh >$@

$(BUILD)/completions/fish/%.fish: $(BUILD)/bin/%
	@mkdir -p $(@D)
	$< --completion fish >$@

# So that `man fg_version` finds the page.
$(BUILD)/man3/%.3:
	@mkdir -p $(@D)
	@echo '.so man3/libfg.3' >$@

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(BUILD)/libcli.a $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(UNIT_TESTS) $(DRIVERS): $(BUILD)/%: $(BUILD)/obj/tests/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/bench-bin/%: $(BUILD)/obj/tests/bench/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(NODE_DIR)/node_modules: tests/package.json tests/package-lock.json | $(AFTER_SETUP)
	@mkdir -p $(@D)
	cp $^ $(@D)
	cd $(@D) && npm ci --no-audit --no-fund --ignore-scripts
	@touch $@

# fg-tools at work on a stored profile. Where the kernel refuses, as many a container's does,
# fg-record says why and exits with 125, and that profile itself is drawn.
DEMO_INPUT = tests/data/demo.perf.txt.gz
DEMO_COPIES = 200
demo: export PATH := $(abspath $(BUILD))/bin:$(PATH)
demo: $(COMMANDS)
	fg-record -o $(BUILD)/demo.folded -- sh -c \
		'yes $(DEMO_INPUT) | head -n $(DEMO_COPIES) | fg-collapse --no-warnings --keep-order --files-from - | \
		fg-filter --fold-recursion | fg-render >/dev/null' || { test $$? = 125 && \
		echo 'Drawing a stored profile instead.' && \
		fg-collapse --full $(DEMO_INPUT) -o $(BUILD)/demo.folded; }
	fg-filter --strip modules $(BUILD)/demo.folded | fg-group comm,stack | \
		fg-render --title 'fg-collapse | fg-filter | fg-render' -o $(BUILD)/demo.svg
	@echo 'Open $(BUILD)/demo.svg in a browser.'

test: all $(UNIT_TESTS) $(DRIVERS) $(NODE_DIR)/node_modules
	@$(TEST_ENV) FG_CC=$(call quote,$(CC) $(CFLAGS) $(LDFLAGS)) \
		FG_RUNTIMES=$(call quote,$(abspath $(RUNTIMES_DIR))/bin) \
		PATH="$$PATH":$(call quote,$(abspath $(PY_SPY_DIR))/bin:$(abspath $(SAMPLY_DIR))/bin) \
		tests/run $(TESTS)

# $(call from_conda_forge,FOLDER,PACKAGES): for what Debian lacks.
from_conda_forge = micromamba create -y -q -p $(call quote,$(abspath $1)) --override-channels \
	-c conda-forge $2

py-spy: $(PY_SPY_DIR)/bin/py-spy
$(PY_SPY_DIR)/bin/py-spy:
	$(call from_conda_forge,$(PY_SPY_DIR),py-spy=0.4)

samply: $(SAMPLY_DIR)/bin/samply
$(SAMPLY_DIR)/bin/samply:
	$(call from_conda_forge,$(SAMPLY_DIR),samply=0.13)

runtimes: $(RUNTIMES_DIR)/bin/java
$(RUNTIMES_DIR)/bin/java:
	$(call from_conda_forge,$(RUNTIMES_DIR),python=3.13 openjdk=8 nodejs=10)

$(BUILD)/spark.ok:
	$(call from_conda_forge,$(BUILD)/spark,pyspark=4 openjdk=17)
	@touch $@

test-spark: $(COMMANDS) $(BUILD)/spark.ok
	@$(TEST_ENV) micromamba run -p $(call quote,$(abspath $(BUILD))/spark) \
		tests/run tests/spark/recipe.bats

ARM64 = $(BUILD)/arm64
$(ARM64)/root.ok: .make/packages | $(AFTER_SETUP)
	rm -rf $(ARM64)/root $(ARM64)/root.debug
	tests/arm64/sysroot $(ARM64)/root
	@touch $@

test-arm64: $(COMMANDS) $(ARM64)/root.ok
	$(MAKE) --no-print-directory $(COMMAND_SOURCES:cmd/%.c=$(ARM64)/bin/%) BUILD=$(ARM64) \
		CC='aarch64-linux-gnu-gcc --sysroot=$(abspath $(ARM64))/root' AR=aarch64-linux-gnu-ar
	@$(TEST_ENV) FG_ARM64=$(call quote,$(abspath $(ARM64))) tests/run tests/arm64/guest.bats

surface: all
	@$(TEST_ENV) tests/surface >$(BUILD)/surface.txt
	cp $(BUILD)/surface.txt tests/surface.txt

sanitize: | $(AFTER_SETUP)
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitize \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

# Older runtimes die at the start where addresses are very random, as on Ubuntu's kernels.
races: | $(AFTER_SETUP)
	@$$(setarch -R true 2>/dev/null && echo setarch -R) $(MAKE) --no-print-directory test \
		BUILD=$(BUILD)/races CFLAGS='-O1 -g -fsanitize=thread' COMPLETION_SHELLS= \
		TESTS=tests/system/threads.bats

bench: $(COMMANDS) $(BENCH_SOURCES:tests/bench/%.c=$(BUILD)/bench-bin/%) $(NODE_DIR)/node_modules
	@$(TEST_ENV) tests/bench/run $(ROWS)

clean:
	rm -rf $(BUILD)

include .make/install.mk
include man/web.mk
include tests/fuzz/fuzz.mk
include tests/lint/lint.mk
-include $(SOURCES:%.c=$(BUILD)/obj/%.d)
