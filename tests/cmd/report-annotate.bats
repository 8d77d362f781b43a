load ../support/helpers

# source_file PATH COUNT: its lines say their own number.
source_file() {
	mkdir -p "$(dirname "$1")"
	seq -f 'line %g' "$2" >"$1"
}

@test "lines are in order, and callees are charged to the calling line" {
	source_file a.c 40
	lines 'main (a.c:1);f (a.c:10:3) 1' 'f (a.c:10:9) 1' 'f (a.c:9);g (a.c:2)_[i] 4' 'f (a.c:10);f (a.c:10);h 2' \
		'f (a.c:35) 2' >in
	exits 0 fg-report --annotate '^f$' in
	out_is 'self   self%  total   total%  line  f (a.c)' \
		'   4  40.00%     10  100.00%   all' \
		'                                 7  line 7' \
		'                                 8  line 8' \
		'   0   0.00%      4   40.00%     9  line 9' \
		'   2  20.00%      4   40.00%    10  line 10' \
		'                                11  line 11' \
		'                                12  line 12' \
		'                                 …' \
		'                                33  line 33' \
		'                                34  line 34' \
		'   2  20.00%      2   20.00%    35  line 35' \
		'                                36  line 36' \
		'                                37  line 37'
	err_is
	exits 0 fg-report --annotate '^a\.c$' --format csv in
	out_is name,file,line,selfValue,cumulativeValue,source 'f (a.c),a.c,9,0,4,line 9' 'f (a.c),a.c,10,2,4,line 10' \
		'f (a.c),a.c,35,2,2,line 35' 'g (a.c),a.c,2,4,4,line 2' 'main (a.c),a.c,1,0,1,line 1'
}

@test "each function has its table, and source stays text" {
	printf '\xef\xbb\xbfa | *b\r\n\t\x1b<c>\r\n' >a.c
	lines 'f (a.c:1) 3' 'g (a.c:2) 1' >in
	exits 0 fg-report --annotate . --format markdown in
	local rule='|--:|--:|--:|--:|--:|:--|' second
	second="$(printf '&nbsp;%.0s' {1..8})�&lt;c&gt;"
	out_is '| self | self% | total | total% | line | f (a.c) |' "$rule" '| 3 | 75.00% | 3 | 75.00% | all |  |' \
		'| 3 | 75.00% | 3 | 75.00% | 1 | a \| \*b |' "|  |  |  |  | 2 | $second |" '' \
		'| self | self% | total | total% | line | g (a.c) |' "$rule" '| 1 | 25.00% | 1 | 25.00% | all |  |' \
		'|  |  |  |  | 1 | a \| \*b |' "| 1 | 25.00% | 1 | 25.00% | 2 | $second |"
}

@test "--source-dir finds the longest end of a path, and the table says where" {
	lines 'f (/build/src/a.c:1) 1' >in
	mkdir -p one two/src
	echo namesake >one/a.c
	echo right >two/src/a.c
	exits 0 fg-report --annotate f --source-dir one --source-dir two/ in
	out_is 'self    self%  total   total%  line  f (/build/src/a.c)' \
		'   1  100.00%      1  100.00%   all  from two/src/a.c' \
		'   1  100.00%      1  100.00%     1  right'
}

@test "a file that is missing, no regular file or too short is named once, and not shown" {
	source_file short.c 3
	mkfifo pipe.c
	lines 'f (gone.c:1) 4' 'g (gone.c:2) 3' 'h (pipe.c:1) 2' 'i (short.c:2) 0.5' 'i (short.c:4) 0.5' |
		exits 0 fg-report --annotate . --format csv
	out_is name,file,line,selfValue,cumulativeValue,source 'f (gone.c),gone.c,1,4,4,' 'g (gone.c),gone.c,2,3,3,' \
		'h (pipe.c),pipe.c,1,2,2,' 'i (short.c),short.c,2,0.5,0.5,' 'i (short.c),short.c,4,0.5,0.5,'
	err_is 'fg-report: cannot find the source file gone.c; --source-dir says where to look' \
		'fg-report: cannot find the source file pipe.c; --source-dir says where to look' \
		'fg-report: short.c has no line 4, so it is not the source that was profiled; --source-dir says where to look'
}

@test "no match is a no, and no lines an error" {
	source_file a.c 1
	lines 'parse;parser (a.c:1) 1' >in
	exits 1 fg-report --annotate '^parze$' in
	err_has "no frame matches '^parze$'"
	exits 2 fg-report --annotate '^parse$' in
	err_has 'fg-collapse --lines'
	exits 0 fg-report --annotate parse in
	err_has "left out 1 of 2 matching functions, such as 'parse' with a total of 100.00%"
}

@test "lines have the columns of several metrics and of differential input" {
	source_file a.c 1
	lines '@metric=m;f (a.c:1) 1 2' '@metric=n;f (a.c:1);g 3 0' | exits 0 fg-report --annotate f --format csv
	[[ $(tail -n 1 out) == 'f (a.c),a.c,1,2,2,1,1,1,1,0,0,0,3,0,-3,line 1' ]]
}

@test "the hot lines of a real recording are those of the program" {
	needs_perf
	cc -O0 -g -o spin "$DATA/programs/spin.c"
	perf record -q -e cpu-clock:u -c 500000 -g ./spin
	fg-collapse --lines perf.data | exits 0 fg-report --annotate '^(outer|inner)$' --format csv
	grep -E $',15,0,[1-9][0-9]*,"\tinner\\(\\);"$' <(tr -d "'" <out)
	grep -E ',(9|10),[1-9][0-9]*,[0-9]+,.*(for \(unsigned|sum \+= i)' out
}

@test "functions that take turns among many files need few descriptors" {
	local file
	for file in {1..100}; do
		lines "first of $file" "second of $file" >"$file.c"
		lines "f ($file.c:1) $((1000 - file))" "g ($file.c:2) $((500 - file))"
	done >in
	(ulimit -n 32 && exits 0 fg-report --annotate . --format csv in)
	err_is
	cut -d , -f 6 out | diff -u - <(echo source && seq -f 'first of %g' 100 && seq -f 'second of %g' 100)
}
