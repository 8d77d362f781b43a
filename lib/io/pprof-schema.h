/* The field numbers of pprof's profile.proto, for its probe, its importer and its exporter. Every
 * name in a profile is an index into its strings, the first of which is empty. */
#ifndef FG_IO_PPROF_SCHEMA_H
#define FG_IO_PPROF_SCHEMA_H

#include "io/protobuf.h"

/* pprof -diff_base puts this tag on the samples of the base, whose values it negates. */
#define FG_PPROF_BASE_TAG "pprof::base"

/* Only in a profile with this comment do the tags comm, pid, tid, cpu and time mean what ours do.
 */
#define FG_PPROF_OWN_COMMENT "Written by fg-render"

enum {
	FG_PPROF_SAMPLE_TYPE = 1,
	FG_PPROF_SAMPLE,
	FG_PPROF_MAPPING,
	FG_PPROF_LOCATION,
	FG_PPROF_FUNCTION,
	FG_PPROF_STRING,
	FG_PPROF_DROP_FRAMES,
	FG_PPROF_KEEP_FRAMES,
	FG_PPROF_TIME_NANOS,
	FG_PPROF_DURATION_NANOS,
	FG_PPROF_PERIOD_TYPE,
	FG_PPROF_PERIOD,
	FG_PPROF_COMMENT,
	FG_PPROF_DEFAULT_TYPE,
	FG_PPROF_FIELDS,
};

/* Of a mapping, a location and a function alike. */
enum {
	FG_PPROF_ID = 1,
};

enum {
	FG_PPROF_TYPE_NAME = 1,
	FG_PPROF_TYPE_UNIT,
	FG_PPROF_TYPE_FIELDS,
};

enum {
	FG_PPROF_SAMPLE_LOCATIONS = 1, /* leaf first */
	FG_PPROF_SAMPLE_VALUES,
	FG_PPROF_SAMPLE_LABEL,
};

enum {
	FG_PPROF_LABEL_KEY = 1,
	FG_PPROF_LABEL_TEXT,
	FG_PPROF_LABEL_NUMBER,
	FG_PPROF_LABEL_UNIT,
	FG_PPROF_LABEL_FIELDS,
};

enum {
	FG_PPROF_MAPPING_START = 2,
	FG_PPROF_MAPPING_LIMIT,
	FG_PPROF_MAPPING_OFFSET,
	FG_PPROF_MAPPING_FILE,
	FG_PPROF_MAPPING_BUILD_ID,
	FG_PPROF_MAPPING_HAS_FUNCTIONS,
	FG_PPROF_MAPPING_HAS_FILES,
	FG_PPROF_MAPPING_HAS_LINES,
	FG_PPROF_MAPPING_HAS_INLINES,
	FG_PPROF_MAPPING_FIELDS,
};

enum {
	FG_PPROF_LOCATION_MAPPING = 2,
	FG_PPROF_LOCATION_ADDRESS,
	FG_PPROF_LOCATION_LINE, /* innermost first; all but the last are inlined */
	FG_PPROF_LOCATION_FIELDS,
};

enum {
	FG_PPROF_LINE_FUNCTION = 1,
	FG_PPROF_LINE_NUMBER,
	FG_PPROF_LINE_COLUMN,
	FG_PPROF_LINE_FIELDS,
};

enum {
	FG_PPROF_FUNCTION_NAME = 2,
	FG_PPROF_FUNCTION_SYSTEM_NAME,
	FG_PPROF_FUNCTION_FILE,
	FG_PPROF_FUNCTION_FIELDS,
};

/* Whether a field of the profile itself has its wire type. Any will do for one newer than these. */
static inline bool fg_pprof_is_well_typed(const struct fg_pb_field *field)
{
	if (field->number <= FG_PPROF_STRING || field->number == FG_PPROF_PERIOD_TYPE)
		return field->type == FG_PB_BYTES;
	return field->type == FG_PB_VARINT || field->number >= FG_PPROF_FIELDS ||
	       (field->number == FG_PPROF_COMMENT && field->type == FG_PB_BYTES);
}

#endif
