#include "cli/completion.h"

enum offer {
	OFFER_NOTHING,
	OFFER_FILES,
	OFFER_FOLDERS,
	OFFER_WORD,
	OFFER_LIST,
};

struct flag {
	const struct cli_option *option;
	enum offer offer;
	const char *words;
};

struct script {
	const char *command;
	bool runs_command;
	struct flag flags[CLI_MAX_OPTIONS];
	size_t count;
	struct fg_buf *text;
};

static struct flag flag_of(const struct cli_option *option, const struct cli_hint *hints)
{
	for (; hints && hints->option; hints++) {
		if (strcmp(hints->option, option->name) != 0)
			continue;
		const char *words = hints->words ? hints->words : option->set(option->target, "");
		return (struct flag){ option, hints->is_list ? OFFER_LIST : OFFER_WORD, words };
	}
	if (option->set == cli_choice) {
		const struct cli_choice *choice = option->target;
		return (struct flag){ option, OFFER_WORD, choice->words };
	}
	struct fg_str argument = fg_str(option->argument);
	enum offer offer = fg_str_is(argument, "FILE")	? OFFER_FILES
			   : fg_str_is(argument, "DIR") ? OFFER_FOLDERS
							: OFFER_NOTHING;
	return (struct flag){ option, offer, NULL };
}

static void put_words(struct fg_buf *text, const char *before, const char *words, char between,
		      const char *after)
{
	fg_buf_puts(text, before);
	for (; *words; words++)
		fg_buf_putc(text, *words == '|' ? between : *words);
	fg_buf_puts(text, after);
}

/* On one line, for use between single quotes. A backslash goes before each of `special`. */
static void put_help(struct fg_buf *text, const char *help, const char *special)
{
	for (; *help; help++) {
		if (*help == '\n') {
			help += strspn(help + 1, " ");
			fg_buf_putc(text, ' ');
		} else if (*help == '\'') {
			fg_buf_puts(text, "'\\''");
		} else {
			fg_buf_printf(text, "%s%c", strchr(special, *help) ? "\\" : "", *help);
		}
	}
}

static void write_bash_case(struct fg_buf *text, const struct flag *flag)
{
	const struct cli_option *option = flag->option;
	fg_buf_printf(text, "\t--%s=", option->name);
	if (!cli_option_is_optional(option))
		fg_buf_printf(text, " | --%s", option->name);
	if (option->letter)
		fg_buf_printf(text, " | -%c", option->letter);
	fg_buf_puts(text, ") ");
	if (flag->offer == OFFER_FILES)
		fg_buf_puts(text, "compopt -o default ");
	if (flag->offer == OFFER_FOLDERS)
		fg_buf_puts(text, "compopt -o dirnames ");
	if (flag->offer == OFFER_LIST)
		fg_buf_puts(text, "word=${2##*,} ");
	if (flag->words)
		put_words(text, "words='", flag->words, ' ', "' ");
	fg_buf_puts(text, ";;\n");
}

/* bash passes the word so far and the one before, and takes the = of --flag=value for a word. */
static void write_bash(const struct script *script)
{
	struct fg_buf *text = script->text;
	fg_buf_printf(text,
		      "_%s() {\n"
		      "\tlocal word=$2 before=$3 words=\n"
		      "\t[[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}=\n"
		      "\t[[ ${COMP_WORDS[COMP_CWORD]} != = ]] || before+==\n"
		      "\tcase $before in\n",
		      script->command);
	for (size_t i = 0; i < script->count; i++)
		if (script->flags[i].option->argument)
			write_bash_case(text, &script->flags[i]);
	if (script->runs_command)
		fg_buf_puts(text,
			    "\t--) compopt -o default; words=$(compgen -c -- \"$word\") ;;\n");
	fg_buf_puts(text, "\t*)\n"
			  "\t\t[[ $word == -* ]] || compopt -o default\n"
			  "\t\t[[ $word != -* ]] || words='");
	for (size_t i = 0; i < script->count; i++)
		fg_buf_printf(text, "%s--%s", i ? " " : "", script->flags[i].option->name);
	fg_buf_printf(text,
		      "'\n"
		      "\t\t;;\n"
		      "\tesac\n"
		      "\tmapfile -t COMPREPLY < <(compgen -P \"${2%%\"$word\"}\" -W \"$words\" -- "
		      "\"$word\")\n"
		      "}\n"
		      "complete -F _%s %s\n",
		      script->command, script->command);
}

static void write_zsh_flag(struct fg_buf *text, const struct flag *flag)
{
	const struct cli_option *option = flag->option;
	bool optional = cli_option_is_optional(option);
	const char *joint = optional ? "=-" : option->argument ? "=" : "";
	if (option->letter)
		fg_buf_printf(text, "\t\t'*'{-%c%s,--%s%s}'[", option->letter,
			      option->argument && !optional ? "+" : "", option->name, joint);
	else
		fg_buf_printf(text, "\t\t'*--%s%s[", option->name, joint);
	put_help(text, option->help, "[]\\");
	fg_buf_putc(text, ']');
	if (option->argument) {
		fg_buf_puts(text, optional ? "::" : ":");
		put_help(text, option->argument, ":\\");
		fg_buf_putc(text, ':');
	}
	if (flag->offer == OFFER_FILES)
		fg_buf_puts(text, "_files");
	if (flag->offer == OFFER_FOLDERS)
		fg_buf_puts(text, "_files -/");
	if (flag->offer == OFFER_WORD)
		put_words(text, "(", flag->words, ' ', ")");
	if (flag->offer == OFFER_LIST)
		put_words(text, "_sequence compadd - ", flag->words, ' ', "");
	fg_buf_puts(text, "' \\\n");
}

/* It works both from a folder of $fpath and when it is sourced. */
static void write_zsh(const struct script *script)
{
	const char *name = script->command;
	fg_buf_printf(script->text, "#compdef %s\n_%s() {\n\t_arguments -s -S \\\n", name, name);
	for (size_t i = 0; i < script->count; i++)
		write_zsh_flag(script->text, &script->flags[i]);
	fg_buf_printf(script->text,
		      "\t\t'%s'\n"
		      "}\n"
		      "if [[ $funcstack[1] == _%s ]]; then _%s \"$@\"; else compdef _%s %s; fi\n",
		      script->runs_command ? "(-)*::COMMAND:_normal" : "*:FILE:_files", name, name,
		      name, name);
}

static void write_fish_flag(struct fg_buf *text, const struct flag *flag)
{
	const struct cli_option *option = flag->option;
	if (option->letter)
		fg_buf_printf(text, " -s %c", option->letter);
	fg_buf_printf(text, " -l %s", option->name);
	if (option->argument && !cli_option_is_optional(option))
		fg_buf_puts(text, " -r");
	if (option->argument)
		fg_buf_puts(text, flag->offer == OFFER_FILES ? " -F" : " -f");
	if (flag->offer == OFFER_FOLDERS)
		fg_buf_puts(text, " -a '(__fish_complete_directories (commandline -ct | "
				  "string replace -r \"^--[^=]*=\" \"\"))'");
	if (flag->offer == OFFER_WORD)
		put_words(text, " -a '", flag->words, ' ', "'");
	if (flag->offer == OFFER_LIST)
		put_words(
			text,
			" -a '(commandline -ct | string replace -ra \"^--[^=]*=|[^,]+\\$\" \"\"){",
			flag->words, ',', "}'");
	fg_buf_puts(text, " -d '");
	put_help(text, option->help, "\\");
	fg_buf_puts(text, "'\n");
}

static void write_fish(const struct script *script)
{
	for (size_t i = 0; i < script->count; i++) {
		fg_buf_printf(script->text, "complete -c %s", script->command);
		write_fish_flag(script->text, &script->flags[i]);
	}
	if (script->runs_command)
		fg_buf_printf(script->text,
			      "complete -c %s -n 'test (commandline -opc)[-1] = --' -a "
			      "'(__fish_complete_command)'\n",
			      script->command);
}

void cli_completion_write(enum cli_shell shell, const char *command, bool runs_command,
			  const struct cli_option *const *tables, const struct cli_hint *hints,
			  struct fg_buf *text)
{
	static void (*const writers[])(const struct script *) = {
		[CLI_BASH] = write_bash,
		[CLI_ZSH] = write_zsh,
		[CLI_FISH] = write_fish,
	};
	const struct cli_option *options[CLI_MAX_OPTIONS];
	struct script script = { .command = command, .runs_command = runs_command, .text = text };
	script.count = cli_options_gather(tables, options);
	for (size_t i = 0; i < script.count; i++)
		script.flags[i] = flag_of(options[i], hints);
	writers[shell](&script);
}
