#include "check.h"
#include "symbol/kernel/kallsyms.h"
#include "symbol/names/demangle.h"
#include "symbol/search/host.h"
#include "symbol/tables/ranges.h"
#include "symbol/unwind/entry.h"

static struct fg_str name_at(const struct fg_symtab *table, uint64_t address)
{
	const struct fg_symtab_entry *entry = fg_symtab_find(table, address);
	return entry ? fg_symtab_name(entry) : fg_str("none");
}

static void add(struct fg_symtab *table, uint64_t start, uint64_t size, const char *name,
		enum fg_binding binding)
{
	CHECK(fg_symtab_add(table, start, size, fg_str(name), binding));
}

struct alias {
	const char *name;
	enum fg_binding binding;
	uint64_t size;
};

static void check_choice(struct alias first, struct alias second, const char *expected)
{
	struct fg_symtab table = { 0 };
	add(&table, 0x100, first.size, first.name, first.binding);
	add(&table, 0x100, second.size, second.name, second.binding);
	table.items[0].mangled = table.items[1].mangled = true;
	CHECK_OK(fg_symtab_finish(&table));
	CHECK_STR(name_at(&table, 0x101), expected);
	CHECK_STR(name_at(&table, 0x102), expected); /* now from memory */
	fg_symtab_release(&table);
}

#define GLOBAL(name) ((struct alias){ name, FG_BINDING_GLOBAL, 8 })
#define LOCAL(name) ((struct alias){ name, FG_BINDING_LOCAL, 8 })
#define WEAK(name) ((struct alias){ name, FG_BINDING_WEAK, 8 })

TEST(aliases_go_by_size_binding_underscores_length_and_order)
{
	check_choice((struct alias){ "label", FG_BINDING_GLOBAL, 0 }, WEAK("__f"), "__f");
	check_choice(WEAK("read"), LOCAL("__GI_read"), "__GI_read");
	check_choice(GLOBAL("__read"), LOCAL("read_local"), "__read");
	check_choice(GLOBAL("__libc_malloc"), GLOBAL("malloc"), "malloc");
	check_choice(GLOBAL("free"), GLOBAL("cfree"), "cfree");
	check_choice(GLOBAL("bbb"), GLOBAL("aaa"), "bbb");
	check_choice(GLOBAL("SyS_read"), GLOBAL("sys_read"), "sys_read");
	check_choice(GLOBAL("_Z1fiiiiiiii"), GLOBAL("_Z2ffv"), "_Z2ffv");
}

TEST(a_symbol_without_a_size_reaches_to_the_next_or_to_a_fence)
{
	struct fg_symtab table = { 0 };
	CHECK(fg_symtab_fence(&table, 0x220) && fg_symtab_fence(&table, 0x200));
	add(&table, 0x200, 0, "fenced", FG_BINDING_GLOBAL);
	add(&table, 0x100, 0, "open", FG_BINDING_GLOBAL);
	add(&table, 0x180, 0x10, "sized", FG_BINDING_GLOBAL);
	add(&table, 0x1ff0, 0, "last", FG_BINDING_GLOBAL);
	CHECK_OK(fg_symtab_finish(&table));
	CHECK_STR(name_at(&table, 0xff), "none");
	CHECK_STR(name_at(&table, 0x17f), "open");
	CHECK_STR(name_at(&table, 0x190), "none");
	CHECK_STR(name_at(&table, 0x21f), "fenced");
	CHECK_STR(name_at(&table, 0x220), "none");
	CHECK_STR(name_at(&table, 0x2fff), "last");
	CHECK_STR(name_at(&table, 0x3000), "none");
	fg_symtab_release(&table);
}

TEST(a_function_goes_on_after_a_label_or_a_function_inside_it)
{
	struct fg_symtab table = { 0 };
	add(&table, 0x100, 0x100, "whole", FG_BINDING_GLOBAL);
	add(&table, 0x110, 0, "label", FG_BINDING_GLOBAL);
	add(&table, 0x120, 0x10, "part", FG_BINDING_GLOBAL);
	CHECK_OK(fg_symtab_finish(&table));
	CHECK_STR(name_at(&table, 0x111), "whole");
	CHECK_STR(name_at(&table, 0x121), "part");
	CHECK_STR(name_at(&table, 0x130), "whole");
	fg_symtab_release(&table);
}

TEST(kallsyms_gives_the_last_alias_and_knows_modules)
{
	struct fg_str text = fg_str("ffffffff81000000 T _text\n"
				    "ffffffff81000000 t startup\r\n"
				    "ffffffff81000010 t $x\n"
				    "ffffffff81000020 r constant\n"
				    "not a row\n"
				    "ffffffff81000100 W last\n"
				    "ffffffffc0000040 t play\t[snd_pcm]\n"
				    "ffffffffc0000000 t _text\t[other]");
	struct fg_symtab table = { 0 };
	CHECK_OK(fg_kallsyms_parse(text, &table));
	CHECK_STR(name_at(&table, 0xffffffff81000030), "startup");
	CHECK_STR(name_at(&table, 0xffffffff81000101), "last");
	CHECK_STR(name_at(&table, 0xffffffffa0000000), "none");
	CHECK_STR(name_at(&table, 0xffffffffc0000041), "play");
	CHECK_STR(fg_kallsyms_module(text, fg_symtab_find(&table, 0xffffffffc0000041)), "snd_pcm");
	CHECK_STR(fg_kallsyms_module(text, fg_symtab_find(&table, 0xffffffff81000000)), "");
	CHECK(fg_kallsyms_address(text, fg_str("_text")) == 0xffffffff81000000);
	CHECK(fg_kallsyms_address(text, fg_str("play")) == 0);
	fg_symtab_release(&table);

	CHECK_OK(fg_kallsyms_parse(fg_str("0000000000000000 T _text\n0000000000000000 T f\n"),
				   &table));
	CHECK(table.count == 0);
	fg_symtab_release(&table);
}

TEST(ranges_agree_with_a_linear_search)
{
	uint64_t seed = 1;
	for (unsigned shift = 0; shift < 64; shift += 13) {
		struct fg_ranges ranges = { 0 };
		uint64_t starts[300], ends[300];
		for (size_t i = 0; i < FG_COUNT(starts); i++) {
			starts[i] = check_random(&seed) % 2000 << shift;
			ends[i] = starts[i] + (check_random(&seed) % 40 << shift);
			CHECK(fg_ranges_add(&ranges, starts[i], ends[i], i));
		}
		CHECK(fg_ranges_finish(&ranges));
		for (size_t i = 1; i < ranges.count; i++) {
			const struct fg_range *range = &ranges.items[i];
			CHECK(range[-1].start < range->start ||
			      (range[-1].start == range->start && range[-1].value < range->value));
		}
		for (uint64_t step = 0; step < 2040; step++) {
			uint64_t address = step << shift, expected = 0, found = 0;
			for (size_t i = 0; i < FG_COUNT(starts); i++)
				expected +=
					starts[i] <= address && address < ends[i] ? 1 + i * i : 0;
			for (const struct fg_range *range = NULL;
			     (range = fg_ranges_find(&ranges, address, range));)
				found += 1 + range->value * range->value;
			CHECK(found == expected);
		}
		free(ranges.items);
	}
}

TEST(names_lose_parameters_and_hashes)
{
	static const char *const names[][2] = {
		{ "_ZNK4shop4TillIiEclEiPKc", "shop::Till<int>::operator()" },
		{ "_ZN12_GLOBAL__N_14workEv.isra.0", "(anonymous namespace)::work" },
		{ "_ZNSt6thread4joinEv@@GLIBCXX_3.4.11", "std::thread::join" },
		{ "_ZN4shop4cart13Cart$LT$T$GT$5total17h0123456789abcdefE",
		  "shop::cart::Cart<T>::total" },
		{ "_RNvMNtCs1234_4shop4cartINtB2_4CarthE5totalB4_",
		  "<shop::cart::Cart<u8>>::total" },
		{ "camlStdlib__list__$40_12", "Stdlib.list.@_12" },
		{ "caml_main", "caml_main" },
		{ "Ljava/lang/String;indexOf(Ljava/lang/String;I)I", "java.lang.String.indexOf" },
		{ "LApp$Cart;<init>([[J)V", "App$Cart.<init>" },
		{ "Lshop/Cart;::add(I)V", "Lshop/Cart;::add(I)V" },
		{ "LazyCompile:f a;b(c).js", "LazyCompile:f a;b(c).js" },
		{ "Lshop/Cart;add", "Lshop/Cart;add" },
		{ "_ZN4shop", "_ZN4shop" },
		{ "_RNvC4shop", "_RNvC4shop" },
		{ "i", "i" },
	};
	struct fg_buf text = { 0 };
	for (size_t i = 0; i < FG_COUNT(names); i++) {
		text.len = 0;
		fg_buf_putc(&text, '>');
		fg_demangle(&text, fg_str(names[i][0]));
		CHECK_STR(fg_str_from(fg_buf_str(&text), 1), names[i][1]);
	}
	fg_buf_release(&text);
}

TEST(an_entry_is_known_by_its_whole_name)
{
	CHECK(fg_is_thread_entry(fg_str("__libc_start_main@@GLIBC_2.34")));
	CHECK(fg_is_thread_entry(fg_str("runtime.goexit.abi0")));
	CHECK(!fg_is_thread_entry(fg_str("clone@plt")));
	CHECK(!fg_is_thread_entry(fg_str("main_loop")));
	CHECK(!fg_is_thread_entry(fg_str("")));
}

TEST(a_recorded_build_id_may_be_padded_or_cut)
{
	struct fg_str padded = { "12345678\0\0\0\0\0\0\0\0\0\0\0\0", 20 };
	CHECK(fg_build_id_matches(padded, fg_str("12345678")));
	CHECK(!fg_build_id_matches(padded, fg_str("1234567")));
	CHECK(!fg_build_id_matches(padded, fg_str("123456789")));
	CHECK(!fg_build_id_matches(padded, fg_str("")));
	CHECK(fg_build_id_matches(fg_str("12345678901234567890"),
				  fg_str("12345678901234567890ab")));
}
