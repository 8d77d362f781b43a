#include "format/shared/json.h"

#include <inttypes.h>
#include <setjmp.h>
#include <yajl/yajl_parse.h>

#include "format/shared/json-column.h"

enum {
	MAX_TRAILING_SPACE = 4096,
	COLUMN_LOOKAHEAD = 1024,
	MAX_VALUE = 256 << 20, /* over a line's, as a trace may hold all of ftrace's text in one */
};

/* An object or array that is open. */
struct level {
	const struct fg_json_rule *rule; /* NULL if it is being passed over */
	bool is_object;
};

struct fg_json {
	struct fg_source *source; /* or NULL, and then `text` */
	struct fg_str text;
	const struct fg_json_grammar *grammar;
	void *context;

	yajl_handle parser;
	jmp_buf out_of_memory;
	uint64_t offset;      /* of the bytes that yajl has now, or else of the next */
	uint64_t array_start; /* the byte after the last '[' */
	bool parsing, saw_token;
	struct fg_error *err;

	const struct fg_json_rule *rule; /* the first that may apply to the next value, or NULL */
	struct fg_str key;		 /* of that value, if it is a member */
	struct fg_buf key_copy;		 /* for a rule that takes any key */
	size_t depth;
	struct level levels[FG_JSON_MAX_DEPTH + 1]; /* the first holds the document */
};

uint64_t fg_json_byte(const struct fg_json *json)
{
	return json->offset + (json->parsing ? yajl_get_bytes_consumed(json->parser) : 0);
}

struct fg_error *fg_json_error_at(struct fg_error *cause, const struct fg_source *source,
				  uint64_t byte)
{
	return source ? fg_error_at(cause, "%s: byte %" PRIu64, fg_source_name(source), byte)
		      : cause;
}

/* What a callback returns to yajl. */
static int proceed_unless(struct fg_json *json, struct fg_error *err)
{
	if (err)
		json->err = fg_json_error_at(err, json->source, fg_json_byte(json));
	return !err;
}

/* Keys are short and most differ at once, so this beats strlen and memcmp. */
static inline bool is_key(const char *name, struct fg_str key)
{
	size_t same = 0;
	while (same < key.len && name[same] && name[same] == key.data[same])
		same++;
	return same == key.len && !name[same];
}

static inline const struct fg_json_rule *find_key(const struct fg_json_rule *rule,
						  struct fg_str key)
{
	for (; rule->types; rule++)
		if (!rule->key || is_key(rule->key, key))
			return rule;
	return NULL;
}

static const char *type_name(unsigned types)
{
	return types & FG_JSON_OBJECT	 ? "an object"
	       : types & FG_JSON_ARRAY	 ? "an array"
	       : types & FG_JSON_NUMBER	 ? "a number"
	       : types & FG_JSON_STRING	 ? "a string"
	       : types & FG_JSON_BOOLEAN ? "a boolean"
					 : "null";
}

static struct fg_error *mismatch(const struct fg_json *json, const char *found,
				 const char *expected)
{
	const struct level *level = &json->levels[json->depth];
	if (level->is_object)
		return fg_error_new("'%.*s' is %s, not %s", FG_SHOW(json->key), found, expected);
	if (level->rule && level->rule->key)
		return fg_error_new("an item of '%s' is %s, not %s", level->rule->key, found,
				    expected);
	return fg_error_new("%s is %s, not %s", json->depth ? "an item" : "the document", found,
			    expected);
}

/* Hands a value to the handler, and sets the rule that applied. */
static inline int deliver(struct fg_json *json, unsigned type, struct fg_str text,
			  const struct fg_json_rule **applied)
{
	json->saw_token = true;
	*applied = NULL;
	const struct fg_json_rule *rule = json->rule;
	if (!rule)
		return true;
	struct fg_str key = json->key;
	while (rule && !(rule->types & type))
		rule = find_key(rule + 1, key);
	if (!rule)
		return json->rule->types & FG_JSON_LOOSE ||
		       (type == FG_JSON_NULL && json->levels[json->depth].is_object) ||
		       proceed_unless(
			       json, mismatch(json, type_name(type), type_name(json->rule->types)));
	*applied = rule;
	struct fg_json_value value = { rule->tag, type, key, text, json, .has_natural = false };
	return !rule->tag || proceed_unless(json, json->grammar->value(json->context, &value));
}

static int on_scalar(void *json, unsigned type, struct fg_str text)
{
	const struct fg_json_rule *rule;
	return deliver(json, type, text, &rule);
}

static int on_null(void *json)
{
	return on_scalar(json, FG_JSON_NULL, fg_str("null"));
}

static int on_boolean(void *json, int truth)
{
	return on_scalar(json, FG_JSON_BOOLEAN, fg_str(truth ? "true" : "false"));
}

static int on_number(void *json, const char *text, size_t len)
{
	return on_scalar(json, FG_JSON_NUMBER, (struct fg_str){ text, len });
}

static int on_string(void *json, const unsigned char *text, size_t len)
{
	return on_scalar(json, FG_JSON_STRING, (struct fg_str){ (const char *)text, len });
}

static const struct fg_json_rule *rules_inside(const struct fg_json *json)
{
	const struct fg_json_rule *rule = json->levels[json->depth].rule;
	return !json->depth ? json->grammar->top : rule ? rule->inside : NULL;
}

static int on_key(void *context, const unsigned char *text, size_t len)
{
	struct fg_json *json = context;
	struct fg_str key = { (const char *)text, len };
	const struct fg_json_rule *rules = rules_inside(json);
	json->rule = rules ? find_key(rules, key) : NULL;
	if (!json->rule)
		return true;
	json->key = (struct fg_str){ json->rule->key, len };
	if (json->rule->key)
		return true;
	json->key_copy.len = 0;
	fg_buf_add(&json->key_copy, key);
	json->key = fg_buf_str(&json->key_copy);
	return proceed_unless(json, fg_buf_error(&json->key_copy));
}

/* Makes ready for the next item, if this level is an array. */
static void expect_item(struct fg_json *json)
{
	json->rule = rules_inside(json);
	json->key.len = 0;
}

static int on_start(struct fg_json *json, unsigned type)
{
	if (json->depth == FG_JSON_MAX_DEPTH)
		return proceed_unless(
			json, fg_error_new("the JSON is nested over the limit of 10,000 deep"));
	struct level level = { .is_object = type == FG_JSON_OBJECT };
	if (!deliver(json, type, (struct fg_str){ 0 }, &level.rule))
		return false;
	json->levels[++json->depth] = level;
	expect_item(json);
	return true;
}

static int on_object(void *json)
{
	return on_start(json, FG_JSON_OBJECT);
}

static int on_array(void *context)
{
	struct fg_json *json = context;
	json->array_start = fg_json_byte(json);
	return on_start(json, FG_JSON_ARRAY);
}

static int on_end(void *context)
{
	struct fg_json *json = context;
	const struct fg_json_rule *rule = json->levels[json->depth--].rule;
	expect_item(json);
	return !rule || !rule->tag || !json->grammar->end ||
	       proceed_unless(json, json->grammar->end(json->context, rule->tag));
}

/* yajl does not check its allocations, so one that fails must not return. */
static void *resize(void *context, void *block, size_t size)
{
	struct fg_json *json = context;
	block = realloc(block, size);
	if (!block)
		longjmp(json->out_of_memory, 1);
	return block;
}

static void *allocate(void *json, size_t size)
{
	return resize(json, NULL, size);
}

static void release(void *json, void *block)
{
	(void)json;
	free(block);
}

/* `misplaced` tells a sound token in the wrong place from a damaged one. */
static struct fg_error *syntax_error(struct fg_json *json, bool *misplaced)
{
	unsigned char *message = yajl_get_error(json->parser, false, NULL, 0);
	struct fg_str rest = fg_str((char *)message), cause = { 0 };
	fg_str_next_line(&rest, &cause);
	*misplaced = fg_str_drop_prefix(&cause, "parse error: ");
	fg_str_drop_prefix(&cause, "lexical error: ");
	fg_str_drop_suffix(&cause, ".");
	struct fg_error *err = fg_error_new("damaged JSON: %.*s", FG_SHOW(cause));
	yajl_free_error(json->parser, message);
	return fg_json_error_at(err, json->source, fg_json_byte(json));
}

static bool may_stop(const struct fg_json *json)
{
	return json->grammar->open_ended && json->depth == 1 && !json->levels[1].is_object;
}

static struct fg_error *finish(struct fg_json *json)
{
	if (may_stop(json))
		on_end(json);
	else if (json->depth || yajl_complete_parse(json->parser) == yajl_status_error)
		proceed_unless(json, fg_error_new("the JSON is cut short"));
	return json->err;
}

/* A writer that puts a comma after each item may add the ']' when it is done. yajl has refused the
 * last of the `read` bytes that can be peeked at; is that all that happened? */
static bool ends_after_comma(struct fg_json *json, size_t read)
{
	struct fg_str rest = { 0 }, line;
	if (!read || !may_stop(json))
		return false;
	json->err = fg_source_peek(json->source, read + MAX_TRAILING_SPACE, &rest);
	if (json->err || rest.len >= read + MAX_TRAILING_SPACE || rest.data[read - 1] != ']')
		return false;
	for (rest = fg_str_from(rest, read); fg_str_next_line(&rest, &line);)
		if (line.len)
			return false;
	return true;
}

static struct fg_error *stopped(struct fg_json *json)
{
	if (json->err)
		return json->err;
	bool misplaced;
	struct fg_error *err = syntax_error(json, &misplaced);
	bool ends = misplaced && ends_after_comma(json, yajl_get_bytes_consumed(json->parser));
	if (!ends && !json->err)
		return err;
	fg_error_free(err);
	return ends ? finish(json) : json->err;
}

/* Profiles are mostly long arrays of numbers, on which yajl is slow. This takes the first items of
 * an array that has just begun, and yajl sees the array without them. */
static bool take_column(struct fg_json *json, struct fg_str *bytes)
{
	const struct fg_json_rule *rule = json->rule;
	const char *comma = fg_str_find_last(*bytes, ',');
	const char *start = bytes->data, *end = comma ? comma : start;
	while (end - start > FG_SHORTEST_COLUMN) {
		/* Unwanted columns, such as categories, hold little else. */
		size_t skipped = rule ? 0 : fg_column_small_items(start, end);
		start += skipped;
		json->array_start = json->offset += skipped;
		json->saw_token |= skipped > 0;
		struct fg_json_value item = { .type = *start == 'n' ? FG_JSON_NULL : FG_JSON_NUMBER,
					      .json = json };
		size_t len = fg_column_item(start, &item.natural, &item.has_natural);
		if (!len || start + len == end || start[len] != ',' || start[len + 1] <= ' ' ||
		    start[len + 1] == ']' || (rule && !(rule->types & item.type)))
			break;
		item.text = (struct fg_str){ start, len };
		item.tag = rule ? rule->tag : 0;
		json->offset += len;
		if (item.tag && !proceed_unless(json, json->grammar->value(json->context, &item)))
			return false;
		json->array_start = ++json->offset;
		json->saw_token = true;
		start += len + 1;
	}
	*bytes = fg_span(start, fg_str_end(*bytes));
	return true;
}

/* As far as yajl knows. */
static bool is_at_first_item(const struct fg_json *json)
{
	return json->depth && json->array_start == json->offset;
}

/* Parses some of `bytes`, and leaves the rest there. `unfinished` bytes of a token came before. */
static bool feed(struct fg_json *json, struct fg_str *bytes, size_t unfinished)
{
	if (is_at_first_item(json)) {
		size_t before = bytes->len;
		bool sound = take_column(json, bytes);
		if (!sound || bytes->len < before)
			return sound;
	}
	size_t least = FG_MIN(unfinished, bytes->len);
	size_t len = least + fg_column_start(fg_str_from(*bytes, least));
	json->parsing = true;
	if (yajl_parse(json->parser, (const unsigned char *)bytes->data, len))
		return false;
	json->parsing = false;
	json->offset += len;
	*bytes = fg_str_from(*bytes, len);
	return true;
}

static struct fg_error *parse_text(struct fg_json *json)
{
	return feed(json, &json->text, json->text.len) ? finish(json) : stopped(json);
}

static struct fg_error *parse(struct fg_json *json)
{
	struct fg_str bytes;
	for (size_t want = strlen(FG_BYTE_ORDER_MARK), unfinished = 0;;) {
		struct fg_error *err = fg_source_peek(json->source, want, &bytes);
		if (err || !bytes.len)
			return err ? err : finish(json);
		if (!json->offset && fg_str_drop_prefix(&bytes, FG_BYTE_ORDER_MARK)) {
			json->offset = strlen(FG_BYTE_ORDER_MARK);
			fg_source_skip(json->source, json->offset);
			continue;
		}
		if (unfinished >= MAX_VALUE)
			return fg_json_error_at(
				fg_error_new("a JSON value is over the limit of 256 MiB"),
				json->source, json->offset - unfinished);
		json->saw_token = false;
		struct fg_str rest = bytes;
		if (!feed(json, &rest, unfinished))
			return stopped(json);
		size_t taken = bytes.len - rest.len;
		fg_source_skip(json->source, taken);
		unfinished = json->saw_token ? 0 : unfinished + taken;
		/* yajl scans an unfinished string anew with each piece, so the pieces must grow. A
		 * column must not end with the buffer. */
		want = is_at_first_item(json) ? COLUMN_LOOKAHEAD
					      : FG_MIN(unfinished + 1, FG_MAX_LINE);
	}
}

static struct fg_error *start_and_parse(struct fg_json *json)
{
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_start_map = on_object,
		.yajl_map_key = on_key,
		.yajl_end_map = on_end,
		.yajl_start_array = on_array,
		.yajl_end_array = on_end,
	};
	if (setjmp(json->out_of_memory))
		return fg_error_no_memory();
	json->parser = yajl_alloc(&callbacks,
				  &(yajl_alloc_funcs){ allocate, resize, release, json }, json);
	yajl_config(json->parser, yajl_dont_validate_strings, 1);
	yajl_config(json->parser, yajl_allow_multiple_values, (int)json->grammar->many);
	return json->source ? parse(json) : parse_text(json);
}

static struct fg_error *read_either(struct fg_source *source, struct fg_str text,
				    const struct fg_json_grammar *grammar, void *context)
{
	struct fg_json *json = calloc(1, sizeof(*json));
	if (!json)
		return fg_error_no_memory();
	json->source = source;
	json->text = text;
	json->grammar = grammar;
	json->context = context;
	json->rule = grammar->top;
	struct fg_error *err = start_and_parse(json);
	if (json->parser)
		yajl_free(json->parser);
	fg_buf_release(&json->key_copy);
	free(json);
	return err;
}

struct fg_error *fg_json_read(struct fg_source *source, const struct fg_json_grammar *grammar,
			      void *context)
{
	return read_either(source, fg_str(""), grammar, context);
}

struct fg_error *fg_json_read_text(struct fg_str text, const struct fg_json_grammar *grammar,
				   void *context)
{
	return read_either(NULL, text, grammar, context);
}

struct fg_error *fg_json_unexpected(const struct fg_json_value *value, const char *expected)
{
	if (value->key.len)
		return fg_error_new("'%.*s' is '%.*s', not %s", FG_SHOW(value->key),
				    FG_SHOW(value->text), expected);
	struct fg_buf found = { 0 };
	fg_buf_printf(&found, "'%.*s'", FG_SHOW(value->text));
	struct fg_error *err = mismatch(value->json, fg_buf_cstr(&found), expected);
	fg_buf_release(&found);
	return err;
}

struct fg_error *fg_json_to_decimal(const struct fg_json_value *value, fg_json_decimal *number)
{
	struct fg_str digits = value->text;
	bool negative = fg_str_drop_prefix(&digits, "-");
	fg_weight size;
	if (!fg_weight_parse(digits, &size))
		return fg_json_unexpected(value, "a number under 10^29");
	*number = negative ? -(fg_json_decimal)size : (fg_json_decimal)size;
	return NULL;
}

struct fg_error *fg_json_to_weight(const struct fg_json_value *value, fg_weight *weight)
{
	fg_json_decimal number = 0;
	struct fg_error *err = fg_json_to_decimal(value, &number);
	*weight = number;
	return err || number >= 0 ? err : fg_json_unexpected(value, "a number from 0");
}

struct fg_error *fg_json_to_integer(const struct fg_json_value *value, int64_t *integer)
{
	struct fg_str digits = value->text;
	bool negative = fg_str_drop_prefix(&digits, "-");
	uint64_t size = value->natural;
	if (!value->has_natural && !fg_str_to_u64(digits, 10, &size)) {
		/* Writers that have only floating point give 7.0 and 1e6. */
		fg_weight exact;
		bool whole = fg_weight_parse(digits, &exact) && exact % FG_WEIGHT_ONE == 0;
		size = whole ? FG_MIN(exact / FG_WEIGHT_ONE, UINT64_MAX) : UINT64_MAX;
	}
	if (size > INT64_MAX)
		return fg_json_unexpected(value, "a whole number under 2^63");
	*integer = negative ? -(int64_t)size : (int64_t)size;
	return NULL;
}
