#include "symbol/unwind/entry.h"

static const char *const entries[] = {
	/* Processes. A C library without frame pointers hides what is above main's caller. */
	"_start",
	"__libc_start_main",
	"__libc_start_main_impl",
	"__libc_start_call_main",
	"libc_start_main_stage2",
	"__libc_init",
	"main",
	"_dl_start",
	"_dl_start_user",
	"_start_main",
	"__dl__start",
	/* Threads and coroutines. */
	"clone",
	"clone3",
	"__clone",
	"__clone3",
	"__GI___clone",
	"__GI___clone3",
	"start_thread",
	"thread_start",
	"__bionic_clone",
	"__start_thread",
	"__pthread_start",
	"__start_context",
	"make_fcontext",
	/* Go. */
	"runtime.goexit",
	"runtime.mstart",
	"runtime.mcall",
	"runtime.morestack",
	"runtime.rt0_go",
	/* The kernel's own threads. */
	"ret_from_fork",
	"ret_from_fork_asm",
	"kthread",
	"common_startup_64",
	"start_secondary",
	"secondary_startup_64",
	"secondary_startup_64_no_verify",
	"start_kernel",
	"__primary_switched",
	"__secondary_switched",
};

bool fg_is_thread_entry(struct fg_str function)
{
	struct fg_str unversioned = function;
	fg_str_next(&function, '@', &unversioned);
	if (fg_str_is(function, "plt"))
		return false;
	fg_str_drop_suffix(&unversioned, ".abi0");
	for (size_t i = 0; unversioned.len && i < FG_COUNT(entries); i++)
		if (unversioned.data[0] == entries[i][0] && fg_str_is(unversioned, entries[i]))
			return true;
	return false;
}

bool fg_is_go_stack_switch(struct fg_str function)
{
	fg_str_drop_suffix(&function, ".abi0");
	return fg_str_is(function, "runtime.systemstack") ||
	       fg_str_is(function, "runtime.asmcgocall");
}
