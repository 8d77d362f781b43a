/* JSON as a stream. A grammar of rules says which values matter; those reach a handler in the
 * file's order, and the rest is checked and passed over. Nothing is kept. */
#ifndef FG_FORMAT_SHARED_JSON_H
#define FG_FORMAT_SHARED_JSON_H

#include "io/source.h"
#include "stack/weight.h"

#define FG_JSON_MAX_DEPTH 10000

enum {
	FG_JSON_OBJECT = 1 << 0,
	FG_JSON_ARRAY = 1 << 1,
	FG_JSON_STRING = 1 << 2,
	FG_JSON_NUMBER = 1 << 3,
	FG_JSON_BOOLEAN = 1 << 4,
	FG_JSON_NULL = 1 << 5,
	FG_JSON_TEXT = FG_JSON_STRING | FG_JSON_NUMBER, /* some writers quote their numbers */
	FG_JSON_LOOSE = 1 << 6, /* in a rule: pass over a value of another type */
};

/* The rules for what an object or array holds are a table that ends in { 0 }. The first with the
 * right key and type applies. A value whose key has rules only for other types is an error, but a
 * member that is null counts as absent. */
struct fg_json_rule {
	const char *key; /* NULL for any member, and for an array's items */
	unsigned types;
	int tag;			   /* for the handler, which is not called for 0 */
	const struct fg_json_rule *inside; /* of an object or array; may be NULL */
};

/* The rules for an array's items, or for the document. */
#define FG_JSON_EACH(types, tag, inside)                                                           \
	((const struct fg_json_rule[]){ { NULL, types, tag, inside }, { 0 } })

struct fg_json;

/* Its texts last until the handler returns. */
struct fg_json_value {
	int tag;
	unsigned type;
	struct fg_str key;  /* empty for an array's item */
	struct fg_str text; /* a string unescaped; a number or boolean as written */
	const struct fg_json *json;
	bool has_natural; /* it is a whole number from 0, and was read on the way */
	uint64_t natural;
};

/* The reader puts the file and the byte before the errors of `value` and `end`. */
struct fg_json_grammar {
	const struct fg_json_rule *top; /* for the document, as if it were an array's item */
	/* A scalar, or the start of an object or array. */
	struct fg_error *(*value)(void *context, const struct fg_json_value *value);
	/* The end of an object or array; may be NULL. */
	struct fg_error *(*end)(void *context, int tag);
	bool many;	 /* documents follow each other, as in JSON Lines */
	bool open_ended; /* a document that is an array may stop after any item, or end in ",]" */
};

struct fg_error *fg_json_read(struct fg_source *source, const struct fg_json_grammar *grammar,
			      void *context);

/* The same for a document that lies within another. Its errors name no place. */
struct fg_error *fg_json_read_text(struct fg_str text, const struct fg_json_grammar *grammar,
				   void *context);

/* How many bytes have been read, for a fault that can only be told later. */
uint64_t fg_json_byte(const struct fg_json *json);

/* Puts "FILE: byte N: " before `cause`. */
FG_FAILS struct fg_error *fg_json_error_at(struct fg_error *cause, const struct fg_source *source,
					   uint64_t byte);

/* A number in billionths, as a weight is, but with a sign. */
__extension__ typedef __int128 fg_json_decimal;

/* These read a value's text exactly. Their errors show the value. */
struct fg_error *fg_json_to_decimal(const struct fg_json_value *value, fg_json_decimal *number);
struct fg_error *fg_json_to_weight(const struct fg_json_value *value, fg_weight *weight);
struct fg_error *fg_json_to_integer(const struct fg_json_value *value, int64_t *integer);

/* "'KEY' is 'TEXT', not EXPECTED". Only a value with no key needs its `json`. */
FG_FAILS struct fg_error *fg_json_unexpected(const struct fg_json_value *value,
					     const char *expected);

#endif
