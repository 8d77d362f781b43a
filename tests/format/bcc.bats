# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/manual

WAITS=$DATA/cases/more-bcc-offcputime-multiline.in

@test "the heading gives the metric, and the delimiter the kernel's frames" {
	exits 0 fg-collapse --labels metric,tid --kernel < <(head -n 13 "$WAITS")
	out_is '@metric=offcpu-time;@unit=microseconds;@tid=640;ferry;main;await_ticket;read;do_syscall_64_[k];pipe_read_[k];schedule_[k];finish_task_switch_[k] 1520'
	lines '$ profile' '    f' '    -                a b (7)' '        3' '$' | exits 0 fg-collapse --labels metric,pid
	out_is '@metric=weight;@pid=7;a_b;f 3'
	err_is
}

@test "the manual's recipe" {
	cp "$WAITS" waits.txt
	follow bcc fg-formats.7
	grep -F '<title>all (3,242.044 ms, 100%)' waits.svg
}

@test "verbose frames lose their addresses, and the tool's warnings are passed on" {
	exits 0 fg-collapse --modules "$TESTS_DIR/fuzz/seeds/bcc/verbose"
	out_is 'app;[unknown];libc.so.6`read;vfs_read 3'
	err_has 'it says WARNING: 1 stack traces could not be displayed.'
}

@test "a stack that is cut is left out, aloud" {
	head -n 17 "$WAITS" | exits 0 fg-collapse
	[[ $(wc -l <out) == 1 ]]
	err_has 'stdin:17: the text is cut short within a stack'
}
