/* Stacks to and from the packed form of format.h. */
#ifndef FG_STACK_PACK_PACK_H
#define FG_STACK_PACK_PACK_H

#include "stack/pack/format.h"
#include "stack/series.h"

struct fg_pack_node {
	uint32_t frame;	      /* in the names */
	uint32_t first_child; /* 0 if there is none */
};

/* Set `names`, and zero the rest. */
struct fg_pack {
	const struct fg_intern *names;

	uint64_t lines;
	bool differential;
	struct fg_ids frames;	       /* by packed number: the id in the names */
	struct fg_series_table series; /* with `of_label_set` */

	struct fg_ids numbers; /* by id in the names: the packed number plus one, or 0 */
	FG_ARRAY(struct fg_pack_node) nodes;
	struct fg_intern edges; /* a parent and a frame, for all but first children */
	struct fg_ids edge_nodes;
	struct fg_ids path_frames, path_nodes; /* of the line before */
	uint32_t last_node;
	struct fg_intern label_sets;
	FG_ARRAY(int64_t) times;
	struct fg_buf columns[FG_PACK_FIELD_END], sources, scratch;
};

struct fg_consumer fg_pack_consumer(struct fg_pack *pack);

/* See enum fg_pack_source_field. */
struct fg_pack_source {
	struct fg_str file, text, path, warning;
};

struct fg_error *fg_pack_add_source(struct fg_pack *pack, const struct fg_pack_source *source);

/* The oldest version that can hold what was added. */
static inline unsigned fg_pack_version(const struct fg_pack *pack)
{
	return pack->sources.len ? 2 : 1;
}

/* Appends the message. Call it once. */
struct fg_error *fg_pack_finish(struct fg_pack *pack, struct fg_buf *message);
void fg_pack_release(struct fg_pack *pack);

/* Gives `consumer` the lines of a message, and adds their frames to `names`. */
struct fg_error *fg_unpack(struct fg_str message, unsigned version, struct fg_intern *names,
			   const struct fg_consumer *consumer);

#endif
