load ../support/helpers

# The format of fg-folded(5), as fg-collapse reads and writes it.

merge() {
	fg-collapse --format folded "$@"
}

@test "readers take blanks, tabs, comments, empty fields and a byte-order mark on any line" {
	printf '# note 5\n\n  a;b\t1 \r\n\xef\xbb\xbfa;;b;   2\n#\n;a;b 3\n#x 4' | exits 0 merge
	out_is '#x 4' 'a;b 6'
	err_is
}

@test "a line with no frame has the frame [unknown]" {
	lines ' 1' '2' ';; 3' '@pid=7 4' '@pid=7; 5' | exits 0 merge
	out_is '@pid=7;[unknown] 9' '[unknown] 6'
}

@test "frames are bytes" {
	printf 'a\0b;\xff\x1b[31m;c\rd 1\n' >in
	merge in | cmp in -
}

@test "lines sort bytewise by their text before the weight" {
	lines 'a;b 1' 'a.x 1' 'a 9' 'a b 1' '@k=1;z 1' '1 1' 'B 1' 'é 1' 'a;b.x 1' 'a;b;c 1' | exits 0 merge
	out_is '1 1' '@k=1;z 1' 'B 1' 'a 9' 'a b 1' 'a.x 1' 'a;b 1' 'a;b.x 1' 'a;b;c 1' 'é 1'
}

@test "labels are put in order before lines are compared" {
	lines '@z=1;@time=2;@a=3;@tid=4;@cpu=5;@pid=6;@comm=c;@side=callers;@unit=u;@metric=m;f 1' \
		'@metric=m;@unit=u;@side=callers;@comm=c;@pid=6;@tid=4;@cpu=5;@time=2;@z=1;@a=3;f 2' |
		exits 0 merge
	out_is '@metric=m;@unit=u;@side=callers;@comm=c;@pid=6;@tid=4;@cpu=5;@time=2;@a=3;@z=1;f 3'
}

@test "labels end at an empty field, and at a field that is no label" {
	lines '@b=1;;@a=2;f 1' '@b=1;@1=x;@a=2 1' | exits 0 merge
	out_is '@b=1;@1=x;@a=2 1' '@b=1;;@a=2;f 1'
}

@test "times are compared and sorted as numbers" {
	lines '@time=10;a 1' '@time=9.50;a 1' '@time=-1;a 1' '@time=9.5;a 2' | exits 0 merge
	out_is '@time=-1;a 1' '@time=9.50;a 3' '@time=10;a 1'
}

@test "weights are rounded half-even to nine places, and summed exactly" {
	lines 'a 0.0000000005' 'b 0.0000000015' 'c 0.00000000050001' 'd 5.' 'e 0e999999999999' \
		'f 99999999999999999999999999998.5' 'f 0.499999999' 'g 18446744073709551615' 'g 1' |
		exits 0 merge
	out_is 'a 0' 'b 0.000000002' 'c 0.000000001' 'd 5' 'e 0' \
		'f 99999999999999999999999999998.999999999' 'g 18446744073709551616'
}

@test "a weight or a sum of 10^29 is an error with its place" {
	lines 'a 1' 'b 1e29' | exits 2 merge
	err_is 'fg-collapse: stdin:2: a weight reaches the limit of 10^29'
	lines 'a 5e28' '' 'a 5e28' | exits 2 merge
	err_is 'fg-collapse: stdin:3: a weight reaches the limit of 10^29'
	out_is
}

@test "a file is differential if each of its first 1,000 lines has two weights" {
	{ repeat 1000 'a 1 2' && echo 'b 3'; } >in
	exits 0 merge in
	out_is 'a 1000 2000'
	err_has 'in:1001: one weight where differential lines have two'
	{ repeat 999 'a 1 2' && echo 'b 3'; } | exits 0 merge
	out_is 'a 1; 1998' 'b 3'
	err_has 'stdin:1000: one weight after 999 lines with two'
	lines 'Thread 1 2' 'Thread 2 2' 'b 3' | exits 0 merge
	err_is
}

@test "two numbers alone are a frame and a weight" {
	lines '9 5' '9 5' | exits 0 merge
	out_is '9 10'
}

@test "--counts overrides what the file seems to be" {
	lines 'Thread 1 5' | exits 0 merge --counts 1
	out_is 'Thread 1; 5'
	lines 'a 3' 'b 1 2' | exits 0 merge --counts 2
	out_is 'b 1 2'
}

@test "plain and differential files do not mix, but an empty one goes with either" {
	lines 'a 1' >plain
	lines 'a 1 2' >differential
	local command
	for command in fg-collapse fg-invert 'fg-collapse --keep-order' 'fg-invert --keep-order'; do
		# shellcheck disable=SC2086
		exits 2 $command plain differential
		err_has 'plain and differential lines cannot be mixed'
	done
	exits 0 fg-invert /dev/null differential
	out_is 'a 1 2'
}

@test "guards keep a line from being misread" {
	lines ';# a 1' ';@k=v 1' '; a 1' ';# 1' 'a;b ; 1' 'a;b 1e3; 1' 'a;b1 1' 'a;7 1' >in
	exits 0 merge --keep-order in
	diff -u in out
}

@test "malformed lines are skipped aloud: the first few by place, then a count" {
	lines 'a 1' 'b' 'c -1' '@k=1;@k=2;d 1' 'e .5' 'f 2' >in
	exits 0 merge in
	out_is 'a 1' 'f 2'
	err_is 'fg-collapse: in:2: no weight at the end of the line' \
		'fg-collapse: in:3: the weight is negative' \
		"fg-collapse: in:4: a label's key is repeated" \
		'fg-collapse: in: skipped 4 malformed lines of 6; --strict makes that an error'
	exits 2 merge --strict in
	err_is 'fg-collapse: in:2: no weight at the end of the line'
}

@test "a line's number is right far into the input, on any number of threads" {
	{ repeat 300000 'main;work 1' && echo 'bad'; } >in
	exits 2 fg-invert --strict -j 8 in
	err_is 'fg-invert: in:300001: no weight at the end of the line'
}

@test "input with only bad lines is an error" {
	lines 'hello' 'world' | exits 2 fg-invert
	err_has 'stdin: no well-formed line, and 2 malformed'
}

@test "lines that end in a carriage return alone are not taken for one stack" {
	printf 'a;b 1\ra;c 2\r' | exits 2 fg-invert
	err_has 'lines end in a carriage return alone'
	printf 'a;b 1\ra;c 2' | exits 2 merge
	tr '\n' '\r' <"$DATA/cases/perf-no-callchain.in" | exits 2 fg-collapse
	err_has 'lines end in a carriage return alone'
}

@test "gzip and zstd are read through all their members" {
	{ lines 'a 1' | gzip && lines 'a 2' | gzip && head -c 512 /dev/zero; } | exits 0 merge
	out_is 'a 3'
	{ lines 'a 1' | zstd && lines 'a 2' | zstd; } | exits 0 merge
	out_is 'a 3'
}

@test "cut or damaged compressed data is an error" {
	seq -f 'main;f%g 1' 50000 >in
	gzip <in | head -c -1 | exits 2 merge
	err_has 'the gzip data is cut short'
	zstd <in | head -c -1 | exits 2 merge
	err_has 'the zstd data is cut short'
	{ gzip <in && echo 'b 1'; } | exits 2 merge
	err_has 'damaged gzip data'
	out_is
}

@test "UTF-16 of either order is read whole, across blocks" {
	seq -f 'größe;😀%06g 1' 40000 >in
	{ printf '\xff\xfe' && iconv -f UTF-8 -t UTF-16LE in; } | merge | cmp in -
	{ printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE in; } | merge | cmp in -
	printf '\xff\xfea\0 \0001\0\n' | exits 2 merge
	err_has 'the UTF-16 data is cut short'
}

@test "a stack may have 100,000 frames and no more" {
	{ repeat 99999 'f;' | tr -d '\n' && echo 'g 1'; } >in
	merge in | cmp in -
	sed 's/^/e;/' in | exits 2 merge
	err_is 'fg-collapse: stdin:1: the stack is over the limit of 100,000 frames'
}

@test "an endless line is refused by name" {
	exits 2 fg-invert < <(echo 'a 1' && tr '\0' x </dev/zero)
	err_is 'fg-invert: stdin:2: the line or record is over the limit of 64 MiB'
	exits 2 fg-collapse < <(tr '\0' x </dev/zero)
	err_is 'fg-collapse: stdin:1: the line or record is over the limit of 64 MiB'
}

@test "a large file gives what its pipe does, long lines and their limit included" {
	{ seq -f 'main;f%07g 1' 600000 && head -c 9000000 /dev/zero | tr '\0' x && printf ' 1'; } >in
	fg-filter '' <(cat in) >expected
	fg-filter '' in | cmp expected -
	truncate -s 100M in
	exits 2 fg-invert in
	err_has 'in:600001: the line or record is over the limit of 64 MiB'
}

@test "a file that shrinks while it is read is an error" {
	local count status
	for count in 200000 1500000; do
		seq -f 'main;f%07g 1' "$count" >in
		# The pipe holds the command up until the file is cut.
		status=$({ { fg-filter '' -j 2 in 2>err || echo $? >&4; } |
			{ head -c 1 && truncate -s 1000 in && cat; } >/dev/null; } 4>&1)
		[[ $status == 2 ]]
		err_has 'the file shrank while it was read'
	done
}
