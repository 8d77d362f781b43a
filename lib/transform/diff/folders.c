/* A function whose file has one path before and another after, with the same ending, tells of a
 * pair of folders: what is left of the two paths. The pair that most functions tell of is taken off
 * the files under it, and then the next. A file that both sides have keeps its path. */
#include "transform/diff/folders.h"

#include "stack/frame.h"

#define BOTH_SIDES (1 << FG_BEFORE | 1 << FG_AFTER)

/* A frame that names a file. */
struct mention {
	struct fg_str function, path; /* the first is all that precedes the second */
	uint32_t frame, file;
	enum fg_when when;
};

struct mentions {
	struct mention *items;
	size_t count, capacity;
};

/* V8 and Python put the path in the name: "JS:f /app/a.js:3:7" and "py::f:/app/a.py". */
static struct fg_str path_of(struct fg_str text)
{
	const char *slash = fg_str_find(text, '/');
	struct fg_frame frame = fg_frame_parse(text);
	if (frame.file.len || !slash || slash == text.data ||
	    (slash[-1] != ' ' && slash[-1] != ':'))
		return frame.file;
	struct fg_str path = fg_span(slash, fg_str_end(text));
	const char *position = fg_str_find(fg_str_base_name(path), ':');
	return position ? fg_span(slash, position) : path;
}

static bool list_mentions(const struct fg_intern *names, struct mentions *mentions)
{
	for (uint32_t frame = 0; frame < names->count; frame++) {
		struct fg_str text = names->items[frame];
		struct fg_str path = path_of(text);
		if (path.len &&
		    !FG_PUSH(mentions, (struct mention){ .function = fg_span(text.data, path.data),
							 .path = path,
							 .frame = frame }))
			return false;
	}
	return true;
}

/* A bit for each side that has the frame. */
static uint8_t *sides_of_frames(const struct fg_diff *diff)
{
	uint8_t *sides = fg_calloc(diff->names->count, sizeof(*sides));
	for (size_t line = 0; sides && line < diff->sums.lines.count; line++) {
		struct fg_stack stack = fg_profile_stack(&diff->sums, line);
		uint8_t bits = (stack.before > 0) << FG_BEFORE | (stack.weight > 0) << FG_AFTER;
		for (uint32_t i = 0; i < stack.depth; i++)
			sides[stack.frames[i]] |= bits;
	}
	return sides;
}

/* Keeps the mentions of files that only one side has, and sets that side. */
static bool keep_one_sided(const struct fg_diff *diff, struct mentions *mentions)
{
	struct fg_intern files = { 0 };
	uint8_t *of_frame = sides_of_frames(diff);
	uint8_t *of_file = fg_calloc(mentions->count, sizeof(*of_file));
	bool fits = of_frame && of_file;
	for (size_t i = 0; fits && i < mentions->count; i++) {
		struct mention *mention = &mentions->items[i];
		mention->file = fg_intern(&files, mention->path);
		fits = mention->file != FG_NONE;
		if (fits)
			of_file[mention->file] |= of_frame[mention->frame];
	}
	size_t kept = 0;
	for (size_t i = 0; fits && i < mentions->count; i++) {
		struct mention mention = mentions->items[i];
		mention.when = of_frame[mention.frame] == 1 << FG_AFTER ? FG_AFTER : FG_BEFORE;
		if (of_frame[mention.frame] && of_file[mention.file] != BOTH_SIDES)
			mentions->items[kept++] = mention;
	}
	mentions->count = kept;
	fg_intern_release(&files);
	free(of_frame);
	free(of_file);
	return fits;
}

static size_t common_ending(struct fg_str a, struct fg_str b)
{
	size_t len = 0;
	while (len < a.len && len < b.len && a.data[a.len - 1 - len] == b.data[b.len - 1 - len])
		len++;
	return len;
}

/* By function, and then by path from its end, so that the best matches are neighbours. */
static int compare_mentions(const void *left, const void *right)
{
	const struct mention *a = left, *b = right;
	int order = fg_str_compare(a->function, b->function);
	if (order || a->file == b->file)
		return order;
	size_t same = common_ending(a->path, b->path);
	if (same == a->path.len || same == b->path.len)
		return FG_COMPARE(a->path.len, b->path.len);
	return FG_COMPARE((unsigned char)a->path.data[a->path.len - 1 - same],
			  (unsigned char)b->path.data[b->path.len - 1 - same]);
}

static bool starts_a_name(struct fg_str path, size_t from_end)
{
	return from_end == path.len || path.data[path.len - 1 - from_end] == '/';
}

/* Whether two mentions tell of a pair of folders. */
static bool pair_of(const struct mention *a, const struct mention *b, struct fg_str pair[2])
{
	if (a->when == b->when || !fg_str_equal(a->function, b->function))
		return false;
	size_t same = common_ending(a->path, b->path);
	while (same && !(starts_a_name(a->path, same) && starts_a_name(b->path, same)))
		same--;
	pair[a->when] = (struct fg_str){ a->path.data, a->path.len - same };
	pair[b->when] = (struct fg_str){ b->path.data, b->path.len - same };
	return same;
}

/* Of pairs with equal votes, the shorter leaves more of the paths to agree. */
static bool add_best_pair(struct fg_folders *folders, const struct mentions *mentions)
{
	struct fg_intern keys = { 0 };
	struct fg_ids votes = { 0 };
	struct fg_buf key = { 0 };
	size_t most = 0, shortest = 0;
	bool fits = true;
	for (size_t i = 1; fits && i < mentions->count; i++) {
		struct fg_str pair[2];
		if (!pair_of(&mentions->items[i - 1], &mentions->items[i], pair))
			continue;
		key.len = 0;
		fg_buf_add(&key, pair[FG_BEFORE]);
		fg_buf_putc(&key, ';'); /* which no frame holds */
		fg_buf_add(&key, pair[FG_AFTER]);
		uint32_t id = key.failed ? FG_NONE : fg_intern(&keys, fg_buf_str(&key));
		fits = id != FG_NONE && FG_EXTEND(&votes, (size_t)id + 1);
		if (fits &&
		    (++votes.items[id] > most || (votes.items[id] == most && key.len < shortest))) {
			most = votes.items[id];
			shortest = key.len;
			memcpy(folders->pairs[folders->count], pair, sizeof(pair));
		}
	}
	folders->count += most > 0;
	fg_intern_release(&keys);
	free(votes.items);
	fg_buf_release(&key);
	return fits;
}

/* Rewrites the frames that lie under the last pair, and drops their mentions. */
static bool take_off_pair(struct fg_folders *folders, struct mentions *mentions)
{
	size_t kept = 0;
	for (size_t i = 0; i < mentions->count; i++) {
		struct mention mention = mentions->items[i];
		struct fg_str folder = folders->pairs[folders->count - 1][mention.when];
		if (mention.path.len <= folder.len ||
		    !fg_str_equal((struct fg_str){ mention.path.data, folder.len }, folder)) {
			mentions->items[kept++] = mention;
			continue;
		}
		struct fg_str *text = &folders->frames.items[mention.frame];
		struct fg_str rest = fg_str_from(*text, mention.function.len + folder.len);
		char *copy = fg_arena_copy(&folders->texts, *text);
		if (!copy)
			return false;
		memcpy(copy + mention.function.len, rest.data, rest.len);
		*text = (struct fg_str){ copy, text->len - folder.len };
	}
	mentions->count = kept;
	return true;
}

struct fg_error *fg_folders_find(struct fg_folders *folders, const struct fg_diff *diff)
{
	struct mentions mentions = { 0 };
	bool fits = fg_intern_borrow(&folders->frames, diff->names->items, diff->names->count) &&
		    list_mentions(diff->names, &mentions) &&
		    (!mentions.count || keep_one_sided(diff, &mentions));
	if (fits && mentions.count)
		qsort(mentions.items, mentions.count, sizeof(*mentions.items), compare_mentions);
	for (size_t round = 0; fits && round == folders->count && round < FG_MOST_FOLDERS; round++)
		fits = add_best_pair(folders, &mentions) &&
		       (round == folders->count || take_off_pair(folders, &mentions));
	free(mentions.items);
	return fits ? NULL : fg_error_no_memory();
}

void fg_folders_release(struct fg_folders *folders)
{
	fg_intern_release(&folders->frames);
	fg_arena_release(&folders->texts);
}
