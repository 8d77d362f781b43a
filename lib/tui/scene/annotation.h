/* The weight of each source line in a part of a scene, counted as fg-report --annotate does. */
#ifndef FG_TUI_SCENE_ANNOTATION_H
#define FG_TUI_SCENE_ANNOTATION_H

#include "render/source/excerpt.h"
#include "tui/scene/scene.h"

/* Ready for use when zeroed. It serves the scenes of one store in turn, and must not move. */
struct fg_annotation {
	struct fg_functions lines;
	struct fg_tally by_line;
	struct fg_positions positions; /* those that weigh something, with the scene's functions */

	/* Apart from the scene's, which a tally would write to, and numbered differently. */
	struct fg_functions functions;
	struct fg_tally by_function;
};

/* Weighs the frames of the stacks that go through `scope`, from that node on. */
struct fg_error *fg_annotation_weigh(struct fg_annotation *annotation, const struct fg_scene *scene,
				     struct fg_node scope);
void fg_annotation_release(struct fg_annotation *annotation);

static inline struct fg_cost fg_line_cost(const struct fg_annotation *annotation,
					  const struct fg_position *position)
{
	return fg_tally_cost(&annotation->by_line, position->item);
}

/* Of one of the scene's functions. */
struct fg_cost fg_annotation_function_cost(const struct fg_annotation *annotation,
					   const struct fg_scene *scene, uint32_t function);

#endif
