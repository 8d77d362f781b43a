/* A Firefox profile in memory, Gecko or processed and of any version. Keys come in any order, so
 * all that is wanted is kept until the end. What is there tells the form, and not the version. */
#ifndef FG_FORMAT_FIREFOX_DOCUMENT_H
#define FG_FORMAT_FIREFOX_DOCUMENT_H

#include <math.h>

#include "base/intern.h"
#include "io/source.h"

enum fg_firefox_table_name {
	FG_FIREFOX_SAMPLES,
	FG_FIREFOX_JS_ALLOCATIONS,
	FG_FIREFOX_NATIVE_ALLOCATIONS,
	FG_FIREFOX_STACKS,
	FG_FIREFOX_FRAMES,
	FG_FIREFOX_FUNCTIONS,
	FG_FIREFOX_RESOURCES,
	FG_FIREFOX_SOURCES,
	FG_FIREFOX_TABLE_COUNT,
};

/* Of all tables. */
enum fg_firefox_column_name {
	FG_FIREFOX_STACK,
	FG_FIREFOX_TIME,
	FG_FIREFOX_TIME_DELTA,
	FG_FIREFOX_WEIGHT,
	FG_FIREFOX_CPU,
	FG_FIREFOX_FRAME,
	FG_FIREFOX_PREFIX,
	FG_FIREFOX_PREFIX_OFFSET,
	FG_FIREFOX_FUNCTION,
	FG_FIREFOX_LOCATION,
	FG_FIREFOX_ADDRESS,
	FG_FIREFOX_INLINE_DEPTH,
	FG_FIREFOX_LINE,
	FG_FIREFOX_COLUMN,
	FG_FIREFOX_LIBRARY,
	FG_FIREFOX_NAME,
	FG_FIREFOX_RESOURCE,
	FG_FIREFOX_SOURCE,
	FG_FIREFOX_FILE,
	FG_FIREFOX_COLUMN_COUNT,
};

/* Numbers as JavaScript has them, and NAN for null. */
struct fg_firefox_column {
	double *items;
	size_t count, capacity;
};

struct fg_firefox_table {
	struct fg_firefox_column columns[FG_FIREFOX_COLUMN_COUNT];
	struct fg_str weight_type;
};

struct fg_firefox_library {
	struct fg_str name, path, code_id;
	double start, end, offset; /* in the Gecko form */
};

struct fg_firefox_stack {
	uint32_t frame, caller; /* FG_NONE at a root */
};

/* A thread or a process. A thread uses its process's where it has none of its own. */
struct fg_firefox_scope {
	struct fg_firefox_scope *parent;
	struct fg_firefox_table *tables[FG_FIREFOX_TABLE_COUNT]; /* or NULL */
	FG_ARRAY(struct fg_str) strings;
	FG_ARRAY(struct fg_firefox_library) libraries;
	struct fg_str name, process_name, pid, tid;
	double start_time; /* of a process, in milliseconds since 1970 */
	uint64_t byte;
	bool is_thread;

	/* Made of its stack table when that is first used. */
	FG_ARRAY(struct fg_firefox_stack) stacks;
	struct fg_ids sites; /* + 1, two for each frame: as a caller, and as the leaf */
};

/* Set the first three, and zero the rest. */
struct fg_firefox_document {
	bool wants_times;
	/* Called as soon as a library is read, if the profile says that it has no symbols. */
	struct fg_error *(*expect_addresses)(void *context,
					     const struct fg_firefox_library *library);
	void *context;

	FG_ARRAY(struct fg_firefox_scope *) scopes; /* the first is the whole profile */
	struct fg_str product, cpu_unit, time_unit;
	bool has_threads;
	struct fg_arena arena;
};

struct fg_error *fg_firefox_read(struct fg_firefox_document *document, struct fg_source *source);
void fg_firefox_release(struct fg_firefox_document *document);

/* NAN also where there is no such table or row. */
static inline double fg_firefox_cell(const struct fg_firefox_table *table,
				     enum fg_firefox_column_name column, size_t row)
{
	return table && row < table->columns[column].count ? table->columns[column].items[row]
							   : NAN;
}

/* A cell that is the number of a row; FG_NONE for null and -1. */
static inline uint32_t fg_firefox_index(const struct fg_firefox_table *table,
					enum fg_firefox_column_name column, size_t row)
{
	double cell = fg_firefox_cell(table, column, row);
	return cell >= 0 ? (uint32_t)FG_MIN(cell, FG_NONE - 1) : FG_NONE;
}

/* A thread's process, unless the thread has its own of something. */
static inline struct fg_firefox_scope *fg_firefox_own_or_shared(struct fg_firefox_scope *scope,
								bool has_own)
{
	return has_own || !scope->is_thread ? scope : scope->parent;
}

static inline struct fg_firefox_scope *fg_firefox_owner(struct fg_firefox_scope *thread,
							enum fg_firefox_table_name table)
{
	return fg_firefox_own_or_shared(thread, thread->tables[table]);
}

#endif
