load ../support/helpers

# Text that ends in the middle of a line. variants.bats has whole text with no last newline.

SEEDS=$TESTS_DIR/fuzz/seeds

# cut_is_seen LINE... LAST: all is silent, until LAST loses its end from the "|" on.
cut_is_seen() {
	local last=${*: -1}
	{ lines "${@:1:$#-1}" && printf %s "${last/|/}"; } >whole
	exits 0 fg-collapse --strict whole && err_is || return
	{ lines "${@:1:$#-1}" && printf %s "${last%|*}"; } >in
	exits 0 fg-collapse in && err_has "in:$#: the text is cut short" || return
	exits 2 fg-collapse --strict in && err_has "in:$#: the text is cut short"
}

@test "perf script: in a first frame, in an indentation, and in a sample of one line" {
	local header='app 1 1.000001: 1 cycles:' frame=$'\t1 f(int)+0x1 (/bin/app)'
	cut_is_seen "$header" "$frame" "$frame" '' "$header" $'\t1 f(int)|+0x1 (/bin/app)'
	cut_is_seen "$header" "$frame" $'\t   |1 main+0x1 (/bin/app)'
	cut_is_seen "$header 1 f (/bin/app)" "$header 1 f (/bin/app)" "$header 1 ma|in (/bin/app)"
}

@test "perf script: in the line that starts a sample" {
	printf 'app 1 1.000001: 1 cycles:\n\t1 f (/bin/app)\n\napp 1 1.000002: 1 cycles:' >in
	exits 0 fg-collapse in
	out_is 'app;f 1'
	err_has 'in:4: the text is cut short'
}

@test "DTrace and bpftrace: in the last count, which is then not the largest" {
	local indent='              '
	cut_is_seen "${indent}a\`f" "${indent}50" '' "${indent}a\`g" "${indent}1|20"
	cut_is_seen '@[' '    f+1' ']: 50' '@[' '    g+1' ']: 1|20'
}

@test "gdb: in a frame's name, arguments, position or library" {
	local heading='Thread 1 (LWP 7):' frame='#0  f () at a.c:1'
	cut_is_seen "$heading" "$frame" '#1  0x01 in ma|in () at a.c:2'
	cut_is_seen "$heading" "$frame" '#1  0x01 in main (argc=1, |argv=0x2) at a.c:2'
	cut_is_seen "$heading" "$frame" '#1  0x01 in main () at a|.c:2'
	cut_is_seen "$heading" "$frame" '#1  0x01 in start () from /lib/li|bc.so.6'
}

@test "jstack: in a frame, a lock or a heading" {
	local thread=('"main" #1 nid=0x7 runnable' '   java.lang.Thread.State: RUNNABLE' $'\tat A.f(A.java:1)')
	cut_is_seen "${thread[@]}" $'\ta|t A.main(A.java:2)'
	cut_is_seen "${thread[@]}" $'\t- locked <0x0|1> (a A)'
	cut_is_seen "${thread[@]}" '' '"VM Thread" nid=0x|8 runnable'
}

@test "VTune and Visual Studio: in a row" {
	local vtune=('Function Stack,CPU Time:Self,Module' 'Total,0,app.exe' ' main,1.5,app.exe')
	cut_is_seen "${vtune[@]}" '  f,1|2.5,app.exe'
	cut_is_seen "${vtune[@]}" '  f,12.5,ap|p.exe'
	cut_is_seen 'Level,Function Name,Exclusive Samples,Module Name,' '1,"main",3,"app.exe",' '2,"f",1|2,"app.exe",'
}

@test "macOS sample: in a row" {
	head -c -10 < <(sed '/^Total number/,$d' "$SEEDS/macos-sample/report" | grep .) >in
	exits 2 fg-collapse --strict in
	err_has 'the text is cut short'
}
