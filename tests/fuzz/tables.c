/* Files that are read into a table. Each target then looks up what its table holds. */
#include "fuzz.h"
#include "read/meta.h"
#include "render/svg/nameattr.h"
#include "render/svg/palette-map.h"
#include "symbol/jit/read.h"
#include "symbol/kernel/kallsyms.h"
#include "symbol/names/proguard.h"
#include "symbol/unwind/rules.h"
#include "transform/filter/pattern-list.h"
#include "transform/roles.h"

void fuzz_kallsyms(struct fg_str input)
{
	struct fg_symtab table = { 0 };
	fuzz_succeed(fg_kallsyms_parse(input, &table));
	fg_kallsyms_address(input, fg_str("_text"));
	for (size_t i = 0; i < table.count; i++) {
		uint64_t address = table.items[i].start + i % 3;
		const struct fg_symtab_entry *entry = fg_symtab_find(&table, address);
		if (!entry)
			continue;
		fuzz_require(address - entry->start < entry->size, "a symbol lacks its address");
		fuzz_touch(fg_symtab_name(entry));
		fuzz_touch(fg_kallsyms_module(input, entry));
	}
	fg_symtab_release(&table);
}

void fuzz_jit(struct fg_str input)
{
	(void)input;
	struct fg_jit jit = { 0 };
	struct fg_source *source;
	bool read = fuzz_accepted(fg_source_open(FUZZ_INPUT, NULL, &source)) &&
		    fuzz_accepted(fg_jit_read(&jit, source));
	fg_source_close(source);
	static const struct fg_object no_file;
	const struct fg_abi *abi = fg_abi_of(FG_ARCH_X86_64);
	struct fg_rules *rules = fg_rules_new(&no_file, abi);
	for (size_t i = 0; read && rules && i < jit.codes.count; i++) {
		uint64_t address = jit.codes.items[i].start + i % 3;
		const struct fg_jit_code *code =
			fg_jit_find(&jit, address, jit.codes.items[i].time).code;
		if (!code)
			continue;
		fuzz_require(code->start <= address, "code starts after its address");
		fuzz_touch(code->name);
		if (code->eh_frame.len)
			fg_rules_get_loose(rules, abi, code->eh_frame, code->size - i % 3);
	}
	fg_rules_free(rules);
	fg_jit_release(&jit);
}

void fuzz_proguard(struct fg_str input)
{
	struct fg_proguard mapping = { 0 };
	struct fg_buf method = { 0 }, restored = { 0 };
	bool read = true;
	for (size_t times = 1 + input.len % 2; read && times; times--)
		read = fuzz_accepted(fg_proguard_read(&mapping, FUZZ_INPUT, &fuzz_log));
	for (size_t i = 0; read && i < FG_MIN(mapping.short_classes.count, 4); i++)
		for (size_t name = 0; name < mapping.names.count; name++) {
			method.len = restored.len = 0;
			fg_buf_add(&method, mapping.short_classes.items[i]);
			fg_buf_putc(&method, '.');
			fg_buf_add(&method, mapping.names.items[name]);
			fg_proguard_restore(&mapping, fg_buf_str(&method), &restored);
		}
	fg_buf_release(&restored);
	fg_buf_release(&method);
	fg_proguard_release(&mapping);
}

static void read_meta(void)
{
	struct fg_meta meta;
	struct fg_str name = { 0 };
	if (fuzz_accepted(fg_meta_read(&meta, FUZZ_INPUT, &fuzz_log)))
		fg_meta_name_thread(&meta, 1, &name);
	fuzz_touch(name);
	fg_meta_release(&meta);
}

static void read_roles(void)
{
	struct fg_intern names = { 0 };
	struct fg_roles roles = { .names = &names };
	fuzz_accepted(fg_roles_read(&roles, FUZZ_INPUT));
	fg_roles_release(&roles);
	fg_intern_release(&names);
}

static void read_patterns(void)
{
	struct fg_intern names = { 0 };
	struct fg_matching matching = { .names = &names };
	struct fg_matcher matcher = { .matching = &matching };
	if (fuzz_accepted(fg_matcher_add_file(&matcher, FUZZ_INPUT)))
		fg_matches(&matcher, fg_intern(&names, fg_str("a`f (g:1)")));
	fg_error_free(fg_matching_error(&matching));
	fg_matcher_release(&matcher);
	fg_intern_release(&names);
}

static void read_nameattrs(void)
{
	struct fg_nameattrs attrs = { 0 };
	bool read = fuzz_accepted(fg_nameattrs_read(&attrs, FUZZ_INPUT, &fuzz_log));
	for (size_t i = 0; read && i < attrs.names.count; i++) {
		struct fg_str markup = fg_nameattrs_find(&attrs, attrs.names.items[i])->markup;
		fuzz_require(!fg_str_find(markup, '<'), "an attribute can begin an element");
	}
	fg_nameattrs_release(&attrs);
}

static void read_palette_map(void)
{
	struct fg_palette_map map = { 0 };
	struct fg_sink sink = { .fd = fuzz_file("output", fg_str("")), .name = "output" };
	fg_color color = FG_BLACK;
	if (fuzz_accepted(fg_palette_map_read(&map, FUZZ_INPUT, &fuzz_log))) {
		fuzz_succeed(fg_palette_map_settle(&map, fg_str("main"), &color));
		fuzz_succeed(fg_palette_map_write(&map, &sink));
	}
	fg_sink_release(&sink);
	fg_palette_map_release(&map);
}

void fuzz_option_files(struct fg_str input)
{
	(void)input;
	read_meta();
	read_roles();
	read_patterns();
	read_nameattrs();
	read_palette_map();
}
