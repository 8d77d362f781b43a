# `make lint`, and `make format` to apply clang-format. A C file is checked again only after it or a
# header of its has changed.

C_FILES := $(shell find lib cmd tests -name '*.[ch]')
PRODUCT_FILES := $(sort $(filter-out tests/%,$(C_FILES)))
SHELL_FILES := $(shell find .ci .make tests -name '*.bats' -o -name '*.bash'; \
	grep -rlE '^.!/(usr/bin/env ba|bin/)sh' .ci .make tests)
NODE_BIN = $(NODE_DIR)/node_modules/.bin

.PHONY: lint lint-c lint-layers lint-circles lint-os lint-format lint-shell lint-man lint-js format

lint: lint-c lint-layers lint-circles lint-os lint-format lint-shell lint-man lint-web-manual lint-js

lint-c: $(SOURCES:%=$(BUILD)/lint/%.ok)

$(BUILD)/lint/%.ok: % .clang-tidy | $(EMBEDDED) $(BUILD)/libraries.ok
	@mkdir -p $(@D)
	@echo 'lint $<'
	@$(COMPILE) -g0 -Werror -MMD -MP -MT $@ -MF $(@:.ok=.d) -S -o /dev/null $<
	@clang-tidy --quiet $< -- $(FG_CPPFLAGS) -std=gnu11 >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@

lint-layers:
	@awk -f tests/lint/layers.awk .make/packages lib/README.md $(PRODUCT_FILES)

lint-circles:
	@tests/lint/circles $(PRODUCT_FILES) $(shell find lib -name '*.js')

lint-os:
	@tests/lint/os-calls $(PRODUCT_FILES)

lint-format: | $(AFTER_SETUP)
	@clang-format --dry-run -Werror $(C_FILES)

format:
	@clang-format -i $(C_FILES)

lint-shell: | $(AFTER_SETUP)
	@shellcheck -x $(SHELL_FILES)

lint-man: | $(AFTER_SETUP)
	mandoc -Tlint -Wwarning man/*.[1-9]

lint-js: $(NODE_DIR)/node_modules
	$(TEST_ENV) $(NODE_BIN)/eslint --config tests/lint/eslint.config.js lib tests
	@for config in $$(find lib -name tsconfig.json); do \
		echo "tsc -p $$config"; $(NODE_BIN)/tsc -p $$config || exit; \
	done

-include $(SOURCES:%=$(BUILD)/lint/%.d)
