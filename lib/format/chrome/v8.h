/* V8's CPU profile object: all of a .cpuprofile, or the piece of one that a trace event holds. It
 * is gathered first and committed later, as an event may say whose it is only at its end. */
#ifndef FG_FORMAT_CHROME_V8_H
#define FG_FORMAT_CHROME_V8_H

#include "format/chrome/ticks.h"

#define FG_V8_METRIC "samples"

enum fg_v8_tag {
	FG_V8_NODES = 1,
	FG_V8_NODE,
	FG_V8_NESTED_NODE,
	FG_V8_ID,
	FG_V8_PARENT,
	FG_V8_CHILD,
	FG_V8_HITS,
	FG_V8_FUNCTION,
	FG_V8_URL,
	FG_V8_LINE,
	FG_V8_COLUMN,
	FG_V8_POSITION,
	FG_V8_POSITION_LINE,
	FG_V8_POSITION_TICKS,
	FG_V8_SAMPLE,
	FG_V8_SAMPLE_LINE,
	FG_V8_START,
	FG_V8_DELTAS,
	FG_V8_TIMESTAMPS,
	FG_V8_TIME,
	FG_V8_TAG_END, /* a grammar that includes these numbers its own from here */
};

extern const struct fg_json_rule fg_v8_profile_rules[], fg_v8_node_rules[], fg_v8_time_rules[],
	fg_v8_line_rules[];

struct fg_v8_node {
	int64_t id, parent; /* -1 if not given */
	int64_t line, column, hits;
	uint64_t byte;
	uint32_t function, url; /* in `texts`, or FG_NONE */
	uint32_t holder;	/* the node that it is written inside, or FG_NONE */
	uint32_t in_tree;
};

struct fg_v8_mention {
	int64_t id;
	uint64_t byte;
};

struct fg_v8_child {
	struct fg_v8_mention child;
	uint32_t parent; /* in `nodes` */
};

/* An item of a node's positionTicks. */
struct fg_v8_position {
	uint32_t node; /* in `nodes` */
	uint32_t line, ticks;
};

struct fg_v8_samples {
	struct fg_held_sample *items;
	size_t count, capacity;
};

/* Set `backlog`, and zero the rest. */
struct fg_v8_piece {
	struct fg_backlog *backlog;
	bool wants_times;	       /* even if the backlog keeps none */
	struct fg_v8_samples *waiting; /* if set, takes the samples in place of the backlog */
	struct fg_intern texts;
	struct fg_v8_ticks ticks; /* like the texts, of all pieces so far */
	FG_ARRAY(struct fg_v8_node) nodes;
	FG_ARRAY(struct fg_v8_child) children;
	FG_ARRAY(struct fg_v8_mention) samples;
	FG_ARRAY(fg_json_decimal) times;
	FG_ARRAY(struct fg_v8_position) positions;
	struct fg_ids lines; /* by sample: a trace's chunk has these in place of positions */
	size_t committed;    /* of the nodes */
	uint32_t open_node;
	fg_json_decimal start;
	bool has_nodes, has_samples, nested, absolute_times;
};

/* A grammar's handlers for the tags above. */
struct fg_error *fg_v8_value(struct fg_v8_piece *piece, const struct fg_json_value *value);
struct fg_error *fg_v8_end(struct fg_v8_piece *piece, int tag);

/* Moves the samples so far to the backlog. Their deltas count on from `*clock`. */
struct fg_error *fg_v8_commit_samples(struct fg_v8_piece *piece, uint32_t scope, uint32_t origin,
				      fg_json_decimal *clock);

/* Adds the nodes so far to the backlog's tree. Errors are placed. */
struct fg_error *fg_v8_commit_nodes(struct fg_v8_piece *piece, uint32_t scope);

/* Both, for a piece that is a whole profile. If it lists no samples, its hit counts stand in. */
struct fg_error *fg_v8_commit_whole(struct fg_v8_piece *piece, uint32_t scope, uint32_t origin,
				    fg_json_decimal *clock);

/* Makes ready for the next piece. */
void fg_v8_clear(struct fg_v8_piece *piece);
void fg_v8_release(struct fg_v8_piece *piece);

#endif
