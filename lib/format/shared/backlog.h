/* Samples that wait for the end of a JSON file, where their frames and their threads' names may
 * be. Unless a flag asks for their times or order, they are summed as they come, and memory grows
 * only with the distinct stacks. */
#ifndef FG_FORMAT_SHARED_BACKLOG_H
#define FG_FORMAT_SHARED_BACKLOG_H

#include "format/format.h"
#include "format/shared/call-tree.h"
#include "format/shared/json.h"

#define FG_NO_TIME INT64_MIN

struct fg_held_sample {
	fg_weight weight;
	uint64_t count;
	int64_t time;
	uint32_t node;	 /* FG_NONE for an empty stack */
	uint32_t origin; /* the importer's number for its metric and labels */
	uint64_t order;	 /* set by the backlog */
};

/* A part of a node's self weight, which goes to another site. */
struct fg_leaf_share {
	uint64_t parts, parts_so_far; /* its own, and with those of the node's earlier shares */
	uint32_t site;
	uint32_t earlier; /* the node's share before it, + 1 */
};

struct fg_backlog {
	struct fg_source *source;
	struct fg_emitter *emitter;
	bool keeps_each; /* samples stay apart, in the order they came */
	struct fg_call_tree tree;
	FG_ARRAY(struct fg_held_sample) samples;

	/* Where sums are, + 1: by node + 1 for a node's first origin, by `pairs` for its others. */
	struct fg_ids by_node, by_pair;
	struct fg_intern pairs;

	FG_ARRAY(struct fg_leaf_share) shares;
	struct fg_ids last_share; /* by node, + 1 */
};

struct fg_backlog fg_backlog_for(struct fg_source *source, struct fg_emitter *emitter);
void fg_backlog_release(struct fg_backlog *backlog);

struct fg_error *fg_backlog_add(struct fg_backlog *backlog, const struct fg_held_sample *sample);

/* Shares the samples whose leaf is `node`, which all weigh the same, among sites, in proportion to
 * their `parts`, which are not 0. Each site gets whole samples, and the total stays. */
struct fg_error *fg_backlog_share(struct fg_backlog *backlog, uint32_t node, uint32_t site,
				  uint64_t parts);

/* Interleaves threads that the file has one after the other. */
void fg_backlog_sort_by_time(struct fg_backlog *backlog);

/* Fills in all of `sample` but its weight, count, time and sites. */
typedef void fg_origin_describer(void *context, uint32_t origin, struct fg_sample *sample);

/* Checks the tree, and gives the emitter every sample. */
struct fg_error *fg_backlog_emit(struct fg_backlog *backlog, fg_origin_describer *describe,
				 void *context);

/* Reads a time or duration. It is under 10^19, so that no sum of them overflows. */
struct fg_error *fg_backlog_read_time(const struct fg_json_value *value, fg_json_decimal *time);

/* In nanoseconds, of which `unit` make one of `time`; FG_NO_TIME if no label could hold it. */
int64_t fg_backlog_time(fg_json_decimal time, int64_t unit);

#endif
