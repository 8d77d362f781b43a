#include "symbol/tables/symtab.h"

#include <limits.h>

#include "symbol/names/demangle.h"
#include "symbol/tables/ranges.h"

enum {
	PAGE = 4096,
	NESTED_LIMIT = 16, /* how many symbols inside another one a search looks past */
};

bool fg_symtab_add(struct fg_symtab *table, uint64_t start, uint64_t size, struct fg_str name,
		   enum fg_binding binding)
{
	struct fg_symtab_entry entry = {
		.start = start,
		.size = size,
		.name = name.data,
		.name_len = FG_MIN(name.len, FG_NAME_UNMEASURED - 1),
		.binding = binding,
	};
	return FG_PUSH(table, entry);
}

bool fg_symtab_fence(struct fg_symtab *table, uint64_t address)
{
	return fg_symtab_add(table, address, 0, (struct fg_str){ 0 }, FG_BINDING_WEAK);
}

/* As in perf, only the last of several aliases is given a size, and so kallsyms' last name for an
 * address is the one that shows. */
struct fg_error *fg_symtab_finish(struct fg_symtab *table)
{
	if (!fg_sort_by_address(table->items, table->count, sizeof(*table->items)))
		return fg_error_no_memory();
	size_t kept = 0;
	uint64_t function_start = 0, function_size = 0;
	for (size_t i = 0; i < table->count; i++) {
		struct fg_symtab_entry *entry = &table->items[i];
		if (entry->size) {
			function_start = entry->start;
			function_size = entry->size;
		} else if (entry->start > function_start &&
			   entry->start - function_start < function_size) {
			continue; /* a label inside a function */
		}
		if (!entry->size && i + 1 < table->count)
			entry->size = entry[1].start - entry->start;
		else if (!entry->size)
			entry->size = PAGE + -entry->start % PAGE;
		if (entry->size && entry->name_len)
			table->items[kept++] = *entry;
	}
	table->count = kept;
	return NULL;
}

struct merit {
	unsigned binding;
	size_t underscores, len;
	bool wrapper; /* old kernels have SyS_read beside sys_read */
};

static struct merit merit_of(const struct fg_symtab_entry *entry, struct fg_buf *scratch)
{
	struct fg_str name = fg_symtab_name(entry);
	if (entry->mangled) {
		scratch->len = 0;
		fg_demangle(scratch, name);
		name = scratch->failed ? name : fg_buf_str(scratch);
	}
	struct merit merit = { .binding = entry->binding, .len = name.len };
	merit.wrapper = fg_str_starts(name, "SyS") || fg_str_starts(name, "compat_SyS");
	while (fg_str_drop_prefix(&name, "_"))
		merit.underscores++;
	return merit;
}

static bool is_better(struct merit later, struct merit earlier)
{
	if (later.binding != earlier.binding)
		return later.binding > earlier.binding;
	if (later.underscores != earlier.underscores)
		return later.underscores < earlier.underscores;
	return later.len != earlier.len ? later.len > earlier.len : earlier.wrapper;
}

/* Choosing among aliases means demangling them, so it waits until an address is hit. Threads that
 * race store the same choice. */
static const struct fg_symtab_entry *best_alias(const struct fg_symtab *table,
						struct fg_symtab_entry *last)
{
	unsigned chosen = atomic_load_explicit(&last->chosen, memory_order_relaxed);
	if (chosen)
		return last - (chosen - 1);
	const struct fg_symtab_entry *best = last;
	while (best > table->items && best[-1].start == last->start && last - best < USHRT_MAX - 1)
		best--;
	if (best == last)
		return best;

	struct fg_buf scratch = { 0 };
	struct merit best_merit = merit_of(best, &scratch);
	for (const struct fg_symtab_entry *alias = best + 1; alias <= last; alias++) {
		struct merit merit = merit_of(alias, &scratch);
		if (is_better(merit, best_merit)) {
			best = alias;
			best_merit = merit;
		}
	}
	fg_buf_release(&scratch);
	atomic_store_explicit(&last->chosen, last - best + 1, memory_order_relaxed);
	return best;
}

const struct fg_symtab_entry *fg_symtab_find(const struct fg_symtab *table, uint64_t address)
{
	size_t left = fg_count_up_to(table->items, table->count, sizeof(*table->items), address);
	for (int tries = 0; left && tries < NESTED_LIMIT; tries++) {
		const struct fg_symtab_entry *best = best_alias(table, &table->items[left - 1]);
		if (address - best->start < best->size)
			return best;
		left = best - table->items;
		while (left && table->items[left - 1].start == best->start)
			left--;
	}
	return NULL;
}

void fg_symtab_release(struct fg_symtab *table)
{
	free(table->items);
	*table = (struct fg_symtab){ 0 };
}
