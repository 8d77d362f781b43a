#include "cli/interrupt.h"

#include <stdatomic.h>
#include <unistd.h>

#include "base/os.h"
#include "cli/messages.h"
#include "cli/outfile.h"

static atomic_bool interrupted;

void cli_die_of(int number)
{
	cli_outfiles_abandon();
	signal(number, SIG_DFL);
	raise(number);
}

static void put_off(int number)
{
	interrupted = true;
	signal(number, cli_die_of);
}

void cli_catch(int number, void (*handler)(int))
{
	struct sigaction old;
	if (sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
		signal(number, handler);
}

static void do_nothing(int number)
{
	(void)number;
}

void cli_survive(int number)
{
	cli_catch(number, do_nothing);
}

void cli_catch_signals(const struct fg_input *input)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU };
	for (size_t i = 0; i < FG_COUNT(fatal); i++)
		cli_catch(fatal[i],
			  fatal[i] == SIGINT && fg_input_has_pipe(input) ? put_off : cli_die_of);
}

bool cli_was_interrupted(void)
{
	return interrupted;
}

static bool writer_was_killed(const struct fg_input *input)
{
	struct stat status;
	for (size_t i = 0; i < input->path_count; i++)
		if (cli_stat(input->paths[i], STDIN_FILENO, &status) &&
		    fg_os_is_marked_pipe(&status))
			return true;
	return false;
}

void cli_settle_interrupt(const struct fg_input *input, bool got_stacks)
{
	if (!interrupted || (got_stacks && !writer_was_killed(input)))
		return;
	fg_warn(&cli_log, "interrupted before %s, so there is no result",
		got_stacks ? "the input was complete" : "any stack came");
	cli_die_of(SIGINT);
}
