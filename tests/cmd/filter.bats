load ../support/helpers

# gives INPUT OUTPUT FLAG...: one line in, one line out.
gives() {
	lines "$1" | exits 0 fg-filter "${@:3}"
	out_is "$2"
}

@test "selecting keeps the order, and takes grep's flags" {
	lines 'z;b 1' 'a 2' 'z;b 3' >in
	exits 0 fg-filter -i B in
	out_is 'z;b 1' 'z;b 3'
	printf 'q\r\nb\r\nbb\r\n\r\n' >list
	exits 0 fg-filter -v -f list in
	out_is 'a 2'
	exits 0 fg-filter -q a in
	out_is
	exits 2 fg-filter -e a b in
	err_has 'for a pattern, use -e'
}

@test "a pattern matches parts of a frame, and characters beyond ASCII" {
	gives "c\`read (f.c:3)_[k] 1" 1 -c '^read$'
	gives "c\`read (f.c:3) 1" 1 -cxF f.c
	lines "c\`read 1" | exits 1 fg-filter -x --leaf c
	gives 'é 1' 'é 1' '^\S$'
}

@test "-c counts each metric apart, and both weights" {
	lines '@metric=n;a 1 2' '@metric=m;b 3 4' '@metric=n;a;b 5 6' | exits 0 fg-filter -c a
	out_is '@metric=m 0 0' '@metric=n 6 8'
}

@test "an empty result says why" {
	lines 'main;malloc 1' | exits 1 fg-filter mlaloc
	err_is "fg-filter: no frame matches 'mlaloc'; did you mean 'malloc'?"
	lines 'a 1' | exits 1 fg-filter --label pid=1
	err_has "no line has the label 'pid'"
}

@test "a limit of PCRE2 is an error" {
	lines "$(printf 'a%.0s' {1..60})! 1" | exits 2 fg-filter '^(a+)+$'
	err_has 'limit'
}

@test "labels select, and are stripped" {
	lines '@metric=m;@pid=1;@time=1;a 1' '@metric=m;@pid=12;@time=2;a 2' '@metric=n;a 4' >in
	exits 0 fg-filter --strip labels --metric m in
	out_is 'a 3'
	exits 0 fg-filter --strip labels --label pid=1 in
	out_is '@metric=m;a 1'
	exits 0 fg-filter --strip labels --time 2, in
	out_is '@metric=m;a 2'
}

@test "--rename and --strip rewrite frames" {
	gives 'Ab;x;abab 1' 'b&a;b&ab&a 1' --rename 's|a(b)|\1\&a|gi' --rename s/x//
	gives "m\`f (a.c:1)_[k] 1" 'f 1' --strip modules,lines,marks
	gives 'v<a<b>>::operator<< <c>;<module> 1' 'v::operator<<;<module> 1' --strip templates
	gives 'f+0x1a 1' 'f+0x... 1' --strip hex
	gives 'JS:*f;g.isra.0;r::h0123456789abcdef 1' 'JS:f;g;r 1' --strip generated
}

@test "weights are scaled and weighed after merging" {
	lines 'a 1e-9' 'a 1e-9' | exits 0 fg-filter --scale 0.5
	out_is 'a 0.000000001'
	lines 'a 1' 'a 1' 'b 1' 'c 1' | exits 0 fg-filter --min-weight 50%
	out_is 'a 2'
	exits 2 fg-filter --min-weight 1 --keep-order /dev/null
}

@test "each step does to a;b;c;b;d what the manual says" {
	gives 'a;b;c;b;d 1' 'a;c;d 1' --hide-frame b
	gives 'a;b;c;b;d 1' 'b;b 1' --keep-frame b
	gives 'a;b;c;b;d 1' 'b;c;b;d 1' --show-from b
	gives 'a;b;c;b;d 1' 'c;b;d 1' --show-from b --show-from c
	gives 'a;b;c;b;d 1' 'a;b 1' --prune b
	gives 'a;b;c;b;d 1' 'a;b;d 1' --fold-recursion=all
	gives 'a;b;c;b;d 1 2' 'a;b 2 4' --max-depth 2 --scale 2
}

# shellcheck disable=SC2016 # the backticks are those of frames
@test "--keep-frame takes any of its patterns, and keeps the total" {
	lines '@pid=1;libc`start;app`main;libc`read;vmlinux`copy_[k] 4 5' '@pid=1;app`main 1 1' '@pid=1;ld`init 2 0' \
		'@pid=1;ld`init;lib`f (src/f.c:3);ld`g 8 8' >in
	exits 0 fg-filter --keep-frame '^app$' --keep-frame '^src/' in
	out_is '@pid=1;[other] 2 0' '@pid=1;app`main 5 6' '@pid=1;lib`f (src/f.c:3) 8 8'
	err_is
	exits 0 fg-filter --keep-frame '^app$' --hide-stack other in
	out_is '@pid=1;app`main 5 6'
	exits 0 fg-filter --keep-frame '^mian$' in
	out_is '@pid=1;[other] 15 14'
	err_has "--keep-frame left only [other]: no frame that came to it matches '^mian$'"
}

@test "-v inverts only the selection, which sees the original frames" {
	lines 'a;b 1' 'a;c 2' 'x;c 4' | exits 0 fg-filter -v -e b --rename s/c/b/ --show-stack a
	out_is 'a;b 2'
}

@test "a pattern never sees labels or spans frames" {
	lines '@comm=app;a;b 1' >in
	exits 1 fg-filter app in
	exits 1 fg-filter 'a.b' in
}

@test "a bad pattern or rule is named before any input is read" {
	exits 2 fg-filter '(' missing
	err_has "bad pattern '(' at offset 1"
	exits 2 fg-filter --rename s/a /dev/null
	err_has '--rename'
	exits 2 fg-filter --label pid /dev/null
	err_has "expected KEY=PATTERN, not 'pid'"
}

@test "-q stops at the first stack kept, even in endless input" {
	{ yes 'a;b 1' || :; } | exits 0 fg-filter -q b
}

@test "selecting passes a line on while the input is still open" {
	mkfifo pipe
	fg-filter b <pipe >out 3>&- &
	exec 5>pipe
	lines 'a;b 1' >&5
	eventually grep -qx 'a;b 1' out
	exec 5>&-
	wait $!
}

@test "--time cuts a span, which then starts where its part does" {
	local wait='@metric=wall;@unit=ms;@tid=1'
	lines "$wait;@time=1;@state=blocked;a 3000" "$wait;@time=0;ended 2000" "$wait;@time=2.25;b 1000" \
		'@metric=cpu-clock;@unit=ms;@tid=1;@time=1;instant 3000' >in
	exits 0 fg-filter --time 2,2.5 in
	out_is "$wait;@time=2.000000;@state=blocked;a 500" "$wait;@time=2.25;b 250"
	exits 0 fg-filter --time 3.999999999, in
	out_is "$wait;@time=3.999999999;@state=blocked;a 0.000001"
}

@test "a recording gives the labels, metric and lines that the steps name, and is merged unless told otherwise" {
	printf 'app 7/7 [00%s] %s: 5 cycles:\n\t1 %s (/app)\n  a.c:9\n\n' 1 1.000000 z 2 2.000000 a 1 3.000000 z >in
	local app='@metric=cycles;@comm=app;@pid=7;@tid=7'
	exits 0 fg-filter . in
	out_is "$app;app\`a 5" "$app;app\`z 10"
	exits 0 fg-filter --keep-order . in
	out_is "$app;app\`z 5" "$app;app\`a 5" "$app;app\`z 5"
	exits 0 fg-filter --hide-label cpu=2 in
	out_is "$app;@cpu=1;app\`z 10"
	exits 0 fg-filter --time 2.5, in
	out_is "$app;@time=3.000000;app\`z 5"
	exits 0 fg-filter -c -x -e a.c --strip lines in
	out_is '@metric=cycles 15'

	printf 'app 7/7 1.000000: 5 cycles:\n\t1 z (/app)\n\n' | exits 1 fg-filter --label cpu=1
	err_is "fg-filter: no line has the label 'cpu'"
}
