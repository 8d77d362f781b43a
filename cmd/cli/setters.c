/* The kinds of value that flags take. */
#include <limits.h>

#include "cli/messages.h"
#include "cli/options.h"
#include "stack/times.h"
#include "stack/weight.h"

const char *cli_flag(void *target, const char *value)
{
	(void)value;
	*(bool *)target = true;
	return NULL;
}

const char *cli_text(void *target, const char *value)
{
	*(const char **)target = value;
	return NULL;
}

const char *cli_output(void *target, const char *value)
{
	return cli_text(target, value);
}

const char *cli_append(void *target, const char *value)
{
	struct cli_strings *strings = target;
	if (!FG_PUSH(strings, value))
		cli_die(fg_error_no_memory());
	return NULL;
}

int cli_word_index(const char *words, struct fg_str word)
{
	struct fg_str rest = fg_str(words), candidate;
	for (int index = 0; fg_str_next(&rest, '|', &candidate); index++)
		if (fg_str_equal(candidate, word))
			return index;
	return -1;
}

const char *cli_choice(void *target, const char *value)
{
	struct cli_choice *choice = target;
	choice->index = value ? cli_word_index(choice->words, fg_str(value)) : 0;
	return choice->index < 0 ? choice->words : NULL;
}

const char *cli_whole(void *target, const char *value)
{
	uint64_t number;
	if (!fg_str_to_u64(fg_str(value), 10, &number) || number > INT_MAX)
		return "a whole number";
	*(unsigned *)target = number;
	return NULL;
}

const char *cli_positive(void *target, const char *value)
{
	return cli_whole(target, value) || !*(unsigned *)target ? "a whole number from 1" : NULL;
}

/* On a command line ".5" is a number too. */
static struct fg_str with_leading_zero(const char *value)
{
	static struct fg_buf padded;
	if (value[0] != '.' || !value[1])
		return fg_str(value);
	padded.len = 0;
	fg_buf_printf(&padded, "0%s", value);
	return fg_buf_str(&padded);
}

const char *cli_weight(void *target, const char *value)
{
	return fg_weight_parse(with_leading_zero(value), target) ? NULL : "a number from 0";
}

const char *cli_amount(void *target, const char *value)
{
	struct fg_amount *amount = target;
	struct fg_str number = with_leading_zero(value);
	amount->is_percent = fg_str_drop_suffix(&number, "%");
	bool valid = fg_weight_parse(number, &amount->value) &&
		     (!amount->is_percent || amount->value <= fg_weight_of(100));
	return valid ? NULL : "a weight, or a percentage up to 100%";
}

const char *cli_real(void *target, const char *value)
{
	fg_weight number;
	if (cli_weight(&number, value) || !number)
		return "a positive number";
	*(double *)target = fg_weight_to_double(number);
	return NULL;
}

const char *cli_ratio(void *target, const char *value)
{
	struct fg_ratio *ratio = target;
	return fg_ratio_parse(with_leading_zero(value), ratio) && ratio->numerator
		       ? NULL
		       : "a factor from 1e-18 to 1e19";
}

const char *cli_duration(void *target, const char *value)
{
	int64_t *time = target;
	return fg_time_parse(with_leading_zero(value), time) && *time > 0 && *time % 1000 == 0
		       ? NULL
		       : "positive seconds with at most six decimals";
}

const char *cli_time_range(void *target, const char *value)
{
	return fg_time_range_parse(fg_str(value), target)
		       ? NULL
		       : "START,END in seconds, with START before END and either one optional";
}
