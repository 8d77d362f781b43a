#include "render/svg/palette-map.h"

#include <errno.h>
#include <stdio.h>

#include "io/sniff.h"

static struct fg_error *set(struct fg_palette_map *map, struct fg_str name, struct fg_str value)
{
	uint32_t id = fg_intern(&map->names, name), value_id = fg_intern(&map->values, value);
	if (id == FG_NONE || value_id == FG_NONE ||
	    !FG_EXTEND(&map->value_of_name, map->names.count))
		return fg_error_no_memory();
	map->value_of_name.items[id] = value_id;
	return NULL;
}

static struct fg_error *read_line(struct fg_palette_map *map, struct fg_str line,
				  const struct fg_source *source)
{
	const char *file = fg_source_name(source);
	unsigned long long number = fg_source_line_number(source);
	/* The last arrow, as a name may be "operator->". */
	const char *tip = fg_str_find_last(line, '>');
	if (!tip || tip == line.data || tip[-1] != '-')
		return fg_error_new("%s:%llu: expected NAME->rgb(R,G,B)", file, number);
	struct fg_str value = fg_str_trim(fg_span(tip + 1, fg_str_end(line)));
	fg_color color;
	if (!fg_color_parse(value, &color))
		fg_warn(fg_source_log(source),
			"%s:%llu: '%.*s' is not rgb(R,G,B) or #rrggbb, and is not used", file,
			number, FG_SHOW(value));
	/* A name may end in a blank, unless someone has typed blanks on both sides. */
	struct fg_str name = fg_span(line.data, tip - 1);
	return set(map, value.data > tip + 1 ? fg_str_trim(name) : name, value);
}

struct fg_error *fg_palette_map_read(struct fg_palette_map *map, const char *path,
				     const struct fg_log *log)
{
	struct fg_source *source = NULL;
	struct fg_error *err = fg_source_open_lines(path, log, &source);
	if (err && fg_error_number(err) == ENOENT) {
		fg_error_free(err);
		return NULL;
	}
	struct fg_str line;
	while (!err && fg_source_line(source, &line, &err))
		if (line.len)
			err = read_line(map, line, source);
	fg_source_close(source);
	return err;
}

struct fg_error *fg_palette_map_settle(struct fg_palette_map *map, struct fg_str name,
				       fg_color *color)
{
	uint32_t id = fg_intern_find(&map->names, name);
	if (id == FG_NONE) {
		char value[sizeof("rgb(255,255,255)")];
		snprintf(value, sizeof(value), "rgb(%u,%u,%u)", *color >> 16 & 0xff,
			 *color >> 8 & 0xff, *color & 0xff);
		return set(map, name, fg_str(value));
	}
	fg_color kept;
	if (fg_color_parse(map->values.items[map->value_of_name.items[id]], &kept))
		*color = kept;
	return NULL;
}

struct entry {
	struct fg_str name, value;
};

static int compare_entries(const void *a, const void *b)
{
	return fg_str_compare(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

struct fg_error *fg_palette_map_write(const struct fg_palette_map *map, struct fg_sink *sink)
{
	size_t count = map->names.count;
	struct entry *entries = fg_calloc(count, sizeof(*entries));
	if (!entries)
		return fg_error_no_memory();
	for (size_t id = 0; id < count; id++)
		entries[id] = (struct entry){ map->names.items[id],
					      map->values.items[map->value_of_name.items[id]] };
	qsort(entries, count, sizeof(*entries), compare_entries);
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < count; i++) {
		fg_buf_add(&sink->buf, entries[i].name);
		fg_buf_puts(&sink->buf, "->");
		fg_buf_add(&sink->buf, entries[i].value);
		fg_buf_putc(&sink->buf, '\n');
		err = fg_sink_drain(sink);
	}
	free(entries);
	return err;
}

void fg_palette_map_release(struct fg_palette_map *map)
{
	fg_intern_release(&map->names);
	fg_intern_release(&map->values);
	free(map->value_of_name.items);
	*map = (struct fg_palette_map){ 0 };
}
