load ../support/helpers

@test "fg-pivot splits at the last match, or the first" {
	lines 'a;b;c;b;d 1' 'x 2' >in
	exits 0 fg-pivot b in
	out_is '@side=callees;b;d 1' '@side=callers;b;c;b;a 1'
	err_is
	exits 0 fg-pivot --callers --outermost --mark-side b in
	out_is '@side=callers;b;a 1'
}

@test "fg-pivot refuses a side, and suggests names" {
	lines '@side=callers;a 1' | exits 2 fg-pivot a
	err_has 'stdin:1: the line has @side=callers'
	lines 'malloc 1' | exits 1 fg-pivot maloc
	err_has "did you mean 'malloc'?"
}

@test "fg-pivot tells a terminal what it kept" {
	lines 'f1 1' 'f2 2' 'g 1' >in
	script -qec 'fg-pivot f in -o result' /dev/null </dev/null >err
	err_has 'kept 75.00% of the weight, at f2 (50.00%), f1 (25.00%)'
}
