load ../support/helpers

@test "fg-invert reverses frames, leaves labels in front, merges and sorts" {
	lines 'a;c 2' '@pid=7;a;b 1' '@pid=7;a;b 0.5' | exits 0 fg-invert
	out_is '@pid=7;b;a 1.5' 'c;a 2'
	err_is
}

@test "fg-invert swaps a side, and writes one only with --mark-side" {
	lines '@side=callers;a;b 1' '@side=callees;c;d 2' '@metric=m;@pid=1;e;f 3' >in
	exits 0 fg-invert in
	out_is '@metric=m;@pid=1;f;e 3' '@side=callees;b;a 1' '@side=callers;d;c 2'
	exits 0 fg-invert --mark-side in
	out_is '@metric=m;@side=callers;@pid=1;f;e 3' '@side=callees;b;a 1' '@side=callers;d;c 2'
}

@test "fg-invert keeps both weights of differential lines" {
	lines 'a;b 1 2' 'a;b 3 0' | exits 0 fg-invert
	out_is 'b;a 4 2'
}

@test "reversed differential lines without a side get a warning, whose remedy finds what grew" {
	lines 'main;parse;grew 100 400' 'main;rest 900 900' >in
	exits 0 fg-invert in
	err_has '--mark-side prevents it'
	exits 0 fg-pivot --callers grew in
	err_has '--mark-side prevents it'
	exits 0 fg-invert --mark-side in
	err_is
	mv out marked
	exits 0 fg-report --sort change -n 1 --format csv marked
	[[ $(tail -1 out) == grew,400,400,100,100,300,300 ]]
	exits 0 fg-report --tree --format csv marked
	[[ $(awk -F, '$9 > 0 { print $4 }' <(tail -n +2 out)) == grew ]]
	exits 0 fg-invert marked
	err_is
}

@test "fg-invert --keep-order neither merges nor sorts" {
	lines 'a;z 1' 'a;b 2' 'a;z 3' | exits 0 fg-invert --keep-order
	out_is 'z;a 1' 'b;a 2' 'z;a 3'
}

@test "fg-invert guards the frames that it moves to either end" {
	lines 'Thread 1;@x=1 5' 'a;# b 1' | exits 0 fg-invert
	out_is ';# b;a 1' ';@x=1;Thread 1; 5'
}

@test "fg-invert says no to an empty input" {
	exits 1 fg-invert /dev/null
	out_is
	err_is 'fg-invert: no stacks in the input'
}

@test "a long result is the same in a file as in a pipe, with any number of threads" {
	awk 'BEGIN {
		for (i = 0; i < 60000; i++) print "leaf" i * 7919 % 60000 ";root " i + 1
		for (wide = "w"; length(wide) < 600000;) wide = wide wide
		print wide ";root 1"
	}' >in
	sed -E 's/(.*);root/root;\1/' in | LC_ALL=C sort -t ' ' -k 1,1 >sorted
	for jobs in 1 4; do
		fg-invert -j $jobs in >out
		cmp sorted out
		fg-invert -j $jobs in | cmp sorted -
	done
}
