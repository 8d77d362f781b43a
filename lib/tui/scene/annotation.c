#include "tui/scene/annotation.h"

#include "tui/scene/walk.h"

static bool starts_with(const struct fg_scene *scene, const struct fg_stack *stack,
			const uint32_t *path, uint32_t depth)
{
	uint32_t same = 0;
	while (same < FG_MIN(depth, stack->depth) &&
	       fg_scene_frame(scene, stack->frames[same]) == path[same])
		same++;
	return same == depth;
}

static bool has_weight(void *annotation, const struct fg_position *position)
{
	struct fg_cost cost = fg_line_cost(annotation, position);
	return cost.total || cost.total_before;
}

struct fg_error *fg_annotation_weigh(struct fg_annotation *annotation, const struct fg_scene *scene,
				     struct fg_node scope)
{
	const struct fg_side *side = &scene->sides.items[scope.side];
	annotation->lines.frames = annotation->functions.frames = &scene->names;
	annotation->lines.by_line = true;
	annotation->by_line.functions = &annotation->lines;
	annotation->by_function.functions = &annotation->functions;
	fg_tally_release(&annotation->by_line);
	fg_tally_release(&annotation->by_function);
	annotation->positions.count = 0;

	uint32_t *path = fg_path_to(&side->tree, scope.row), depth = side->tree.depth[scope.row];
	/* A leaf-first stack stays whole, or its self weight would go to a caller. */
	uint32_t above = depth && !side->tree.leaf_first ? depth - 1 : 0;
	struct fg_error *err = path ? NULL : fg_error_no_memory();
	for (size_t line = 0; !err && line < scene->profile.lines.count; line++) {
		struct fg_stack stack = fg_profile_stack(&scene->profile, line);
		if (fg_scene_series_of(scene, line) != side->series ||
		    !starts_with(scene, &stack, path, depth))
			continue;
		stack.frames += above;
		stack.depth -= above;
		err = fg_tally_add(&annotation->by_line, &stack);
		if (!err)
			err = fg_tally_add(&annotation->by_function, &stack);
	}
	free(path);
	fg_tally_settle(&annotation->by_line);
	fg_tally_settle(&annotation->by_function);
	return err ? err
		   : fg_positions_gather(&annotation->positions, &scene->functions,
					 &annotation->lines, has_weight, annotation);
}

struct fg_cost fg_annotation_function_cost(const struct fg_annotation *annotation,
					   const struct fg_scene *scene, uint32_t function)
{
	return fg_tally_cost(&annotation->by_function,
			     fg_intern_find(&annotation->functions.names,
					    scene->functions.names.items[function]));
}

void fg_annotation_release(struct fg_annotation *annotation)
{
	fg_tally_release(&annotation->by_line);
	fg_tally_release(&annotation->by_function);
	fg_functions_release(&annotation->lines);
	fg_functions_release(&annotation->functions);
	free(annotation->positions.items);
}
