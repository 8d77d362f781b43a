# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

# What is said of pasted text, and what must not be taken for it. variants.bats pastes each format.

SEEDS=$TESTS_DIR/fuzz/seeds

stack() { lines '@[' "    $1+1" '    main+2' "]: $2"; }
unindented() { sed 's/^[ \t]*//' "$@"; }

@test "an indentation goes in silence, also below a banner, and lines keep their numbers" {
	{ lines 'See this:' && { stack f 3 && stack g many; } | sed 's/^/    /'; } >in
	exits 0 fg-collapse in
	out_is 'main;f 3'
	err_has 'in:9: the value is no count'
	run ! grep prefix err
}

@test "a prefix is named, and so is the first line without it" {
	{ { stack f 3 && stack g 4; } | sed 's/^/web | /' && lines 'db | ready'; } >in
	exits 0 fg-collapse in
	out_is 'main;f 3' 'main;g 4'
	err_has "in: took a prefix like 'web | ' off each line"
	err_has 'in:9: the first line without that prefix'
}

@test "the prefixes of cat -n, grep -n, a patch and logcat" {
	stack f 3 >in
	cat -n in | exits 0 fg-collapse && out_is 'main;f 3'
	grep -n '' in | exits 0 fg-collapse && out_is 'main;f 3'
	sed 's/^/+/' in | exits 0 fg-collapse && out_is 'main;f 3'
	sed 's/^/03-01 10:00:00.123  812  812 I trace: /' in | exits 0 fg-collapse
	out_is 'main;f 3'
}

@test "a paste of many blocks, from a pipe and compressed" {
	awk 'BEGIN { for (i = 0; i < 9000; i++) printf "app 1 1.%06d: 2 cycles:\n\t1 f (/app)\n\t2 main (/app)\n\n", i }' |
		sed 's/^/10:00:00 /; G' | gzip | exits 0 fg-collapse --strict -j2
	out_is 'app;main;f 18000'
	err_has 'stdin: the text is double-spaced'
}

@test "samples of one line keep what they have in common" {
	repeat 3 '             app     7 [000]  1.000001:          2 cycles:            401000 f+0x1 (/app)' >in
	exits 0 fg-collapse --labels tid,cpu in
	out_is '@tid=7;@cpu=0;app;f 6'
	err_is
	sed 's/^/Mar  1 10:00:00 host perf[9]: /' in | exits 0 fg-collapse --labels tid,cpu
	out_is '@tid=7;@cpu=0;app;f 6'
}

@test "a log around a dump is no prefix of it" {
	{
		repeat 20 '2001-09-09 01:46:39 INFO waiting'
		lines '2001-09-09 01:46:40' 'Full thread dump OpenJDK:' '"main" #1' $'\tat A.f(A.java:1)'
	} | exits 0 fg-collapse --labels time
	out_is '@time=1000000000.000000;A.f 1'
	err_is
}

@test "folded text keeps its prefix, aloud" {
	lines '10:00:01 main;f 1' '10:00:02 main;g 2' | exits 0 fg-collapse
	out_is '10:00:01 main;f 1' '10:00:02 main;g 2'
	err_has "stdin: lines start like '10:00:02 ', which is kept in their first frame"
	lines 'Thread 1;a | b 1' 'Thread 2;f 2' '[GC worker];f 2' | exits 0 fg-collapse
	err_is
}

@test "text without its indentation is read where that means nothing" {
	local sample
	for sample in "$SEEDS"/{bpftrace/text,gdb/threads,gdb/eu-stack,jstack/dump,jstack/other-forms} \
		"$DATA"/cases/perf-dso-deleted.in; do
		fg-collapse --full "$sample" >clean
		unindented "$sample" | fg-collapse --full | diff -au clean -
	done
}

@test "and the loss is named where it does" {
	unindented "$SEEDS/macos-sample/report" | exits 2 fg-collapse
	err_has 'a function under no thread: the blanks that make the tree are lost'
	unindented "$SEEDS/vtune/commas.csv" | exits 2 fg-collapse
	err_has 'the blanks that make the tree are lost'
	lines sh 'app`f+0x1' 3 | exits 0 fg-collapse
	err_has 'stdin:1: a key or a frame: the indentation that tells which is lost'
}

@test "a Markdown fence is no frame of DTrace, and simpleperf's tabs may be blanks" {
	lines '```' '              app`f+0x1' '                3' | exits 0 fg-collapse
	out_is 'app`f 3'
	printf 'Gecko\t25122 [007] 115539.936601:\t\t1000 task-clock:\n\tb3cea6c4 f (/libc.so)\n' | expand |
		exits 0 fg-collapse
	out_is 'Gecko;f 1000'
}

@test "a paste is undone when the format is named too" {
	exits 0 fg-collapse --format dtrace "$DATA/cases/more-dtrace-double-spaced.in"
	diff -u "$DATA/cases/more-dtrace-double-spaced.expected" out
	stack f 3 | sed 's/^/> /' | exits 0 fg-collapse --format bpftrace
	out_is 'main;f 3'
	lines '> a;b 1' | exits 0 fg-collapse --format folded
	err_is
}

@test "perf's samples without times, behind a tab" {
	local f='            401000 f (/app)' main='            402000 main (/app)'
	lines 'app 31912 cycles: ' "$f" "$main" '' 'app 31912 cycles: ' "$main" |
		sed 's/^/\t/' | exits 0 fg-collapse --strict
	out_is 'app;main 1' 'app;main;f 1'
}
