#include "cli/options.h"

#include <getopt.h>

#include "cli/messages.h"

enum {
	FIRST_LONG_CODE = 256,
	HELP_COLUMN = 28,
};

struct parser {
	const struct cli_option *rows[CLI_MAX_OPTIONS];
	struct option long_options[CLI_MAX_OPTIONS + 1];
	char letters[2 * CLI_MAX_OPTIONS + sizeof("+:")];
	int count;
};

struct cli_given cli_given;

static bool is_row(const struct cli_option *option)
{
	return option->help != NULL;
}

bool cli_option_is_optional(const struct cli_option *option)
{
	return option->argument && option->argument[0] == '[';
}

size_t cli_options_gather(const struct cli_option *const *tables,
			  const struct cli_option *options[CLI_MAX_OPTIONS])
{
	size_t count = 0;
	for (; *tables; tables++) {
		for (const struct cli_option *option = *tables; is_row(option); option++) {
			if (!option->name)
				continue;
			if (count == CLI_MAX_OPTIONS)
				abort();
			options[count++] = option;
		}
	}
	return count;
}

static void tell_getopt(struct parser *parser, int place)
{
	const struct cli_option *option = parser->rows[place];
	int kind = !option->argument		    ? no_argument
		   : cli_option_is_optional(option) ? optional_argument
						    : required_argument;
	parser->long_options[place] =
		(struct option){ option->name, kind, NULL, FIRST_LONG_CODE + place };
	if (option->letter) {
		char *end = strchr(parser->letters, '\0');
		end[0] = option->letter;
		end[1] = kind == required_argument ? ':' : '\0';
	}
}

static const struct cli_option *option_for(const struct parser *parser, int code)
{
	for (int i = 0; code && i < parser->count; i++)
		if (code == FIRST_LONG_CODE + i || code == parser->rows[i]->letter)
			return parser->rows[i];
	return NULL;
}

static _Noreturn void reject(const struct parser *parser, int code, const char *word)
{
	const struct cli_option *option = option_for(parser, optopt);
	if (option && code == ':')
		cli_usage_error("--%s needs its argument, %s", option->name, option->argument);
	if (option)
		cli_usage_error("--%s takes no argument", option->name);
	if (optopt)
		cli_usage_error("unknown option '-%c'", optopt);
	cli_usage_error("unknown or ambiguous option '%s'", word);
}

int cli_options_parse(const struct cli_option *const *tables, bool options_first, int argc,
		      char **argv)
{
	struct parser parser = { 0 };
	strcpy(parser.letters, options_first ? "+:" : ":");
	parser.count = cli_options_gather(tables, parser.rows);
	for (int i = 0; i < parser.count; i++)
		tell_getopt(&parser, i);

	int code;
	while ((code = getopt_long(argc, argv, parser.letters, parser.long_options, NULL)) != -1) {
		const struct cli_option *option = option_for(&parser, code);
		if (!option)
			reject(&parser, code, argv[optind - 1]);
		const char *value = option->argument ? optarg : NULL;
		if (!FG_PUSH(&cli_given, (struct cli_given_option){ option, value }))
			cli_die(fg_error_no_memory());
		const char *expected = option->set(option->target, value);
		if (expected)
			cli_usage_error("--%s: expected %s, not '%s'", option->name, expected,
					value ? value : "");
	}
	return optind;
}

const char *cli_option_given_besides(const struct cli_option *table, const char *words)
{
	for (const struct cli_option *option = table; is_row(option); option++)
		for (size_t i = 0; i < cli_given.count; i++)
			if (cli_given.items[i].option == option &&
			    cli_word_index(words, fg_str(option->name)) < 0)
				return option->name;
	return NULL;
}

static void describe(const struct cli_option *option, struct fg_buf *help)
{
	size_t start = help->len;
	if (option->letter)
		fg_buf_printf(help, "  -%c, --%s", option->letter, option->name);
	else
		fg_buf_printf(help, "      --%s", option->name);
	if (option->argument)
		fg_buf_printf(help, "%s%s", cli_option_is_optional(option) ? "" : " ",
			      option->argument);
	int width = help->len - start;
	if (width + 2 > HELP_COLUMN) {
		fg_buf_putc(help, '\n');
		width = 0;
	}
	fg_buf_printf(help, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void cli_options_describe(const struct cli_option *const *tables, struct fg_buf *help)
{
	for (; *tables; tables++) {
		for (const struct cli_option *option = *tables; is_row(option); option++) {
			if (!option->name)
				fg_buf_printf(help, "\n%s:\n", option->help);
			else
				describe(option, help);
		}
	}
}
