#include "symbol/elf/watch.h"

#include <errno.h>
#include <setjmp.h>

static _Thread_local struct {
	jmp_buf *way_out; /* NULL unless a watch runs */
	struct fg_error *failure;
} watch;

void fg_watch_fail(struct fg_error *err)
{
	if (watch.way_out && !watch.failure)
		watch.failure = err;
	else
		fg_error_free(err);
}

/* errno alone is not enough: malloc leaves ENOMEM also when brk failed and mmap then succeeded. */
void fg_watch_look(void)
{
	bool failed = elf_errno() | dwarf_errno();
	if (failed && errno == ENOMEM)
		fg_watch_fail(fg_error_no_memory());
	errno = 0;
}

__attribute__((noreturn)) static void leave_libdw(void)
{
	fg_watch_fail(fg_error_no_memory());
	longjmp(*watch.way_out, 1);
}

Dwarf *fg_watch_dwarf(Dwarf *dwarf)
{
	if (dwarf)
		dwarf_new_oom_handler(dwarf, leave_libdw);
	return dwarf;
}

static struct fg_error *run(struct fg_error *(*job)(void *context), void *context, jmp_buf *way_out)
{
	return setjmp(*way_out) ? NULL : job(context);
}

struct fg_error *fg_watch(struct fg_error *(*job)(void *context), void *context)
{
	jmp_buf way_out;
	fg_watch_look(); /* forgets what came before */
	watch.way_out = &way_out;
	struct fg_error *err = run(job, context, &way_out);
	fg_watch_look();
	if (watch.failure) {
		fg_error_free(err);
		err = watch.failure;
	}
	watch.way_out = NULL;
	watch.failure = NULL;
	return err;
}
