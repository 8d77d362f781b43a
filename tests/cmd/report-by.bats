# fg-report --by line, file and module.
# shellcheck disable=SC2016 # the backticks are those of frames
load ../support/helpers

# Line 2 of a.c is in two functions, and recurs.
profile() {
	printf '%s\n' 'one' $'\t two' 'three' >a.c
	lines 'app`main (a.c:1);app`f<int> (a.c:2:7) 3' 'app`main (a.c:1);app`f<long> (a.c:2);app`f<int> (a.c:2)_[i] 1' \
		'app`main (a.c:3);libc`qsort (gone/q.c:9);app`f<long> (a.c:2) 1' 'app`main (a.c:3);libc`qsort (gone/q.c:9) 2' \
		'app`main (a.c:3);libc`memcpy 2' 'idle 1' >in
}

@test "a line is one row with its text, whatever functions it is in" {
	profile
	exits 0 fg-report --by line in
	out_is 'self   self%  total  total%  line        source' \
		'   5  50.00%      5  50.00%  a.c:2       two' \
		'   2  20.00%      3  30.00%  gone/q.c:9  in libc`qsort' \
		'   2  20.00%      2  20.00%  [none]      in libc`memcpy' \
		'   1  10.00%      1  10.00%  [none]      in idle' \
		'   0   0.00%      5  50.00%  a.c:3       three' \
		'   0   0.00%      4  40.00%  a.c:1       one'
	err_is 'fg-report: cannot find 1 source file, gone/q.c, for rows with 20.00% of the self weight; --source-dir says where to look'
	exits 0 fg-report --by line -n 1 --format markdown in
	out_is '| self | self% | total | total% | line | source |' '|--:|--:|--:|--:|:--|:--|' '| 5 | 50.00% | 5 | 50.00% | a.c:2 | two |'
	err_is
}

@test "programs get a line's file, number and heaviest function" {
	mkdir src
	seq -f 'q%g' 9 >src/q.c
	profile
	exits 0 fg-report --by line -n 3 --format json --source-dir src in
	err_is
	node -p 'JSON.parse(fs.readFileSync("out")).map((row) => JSON.stringify(Object.values(row))).join("\n")' >rows
	lines '["app`f<int>","a.c",2,5,5,"\t two"]' '["libc`qsort","gone/q.c",9,2,3,"q9"]' '["libc`memcpy","",null,2,2,""]' |
		diff -u - rows
}

@test "files and modules count a stack once" {
	profile
	exits 0 fg-report --by file --format csv in
	out_is name,selfValue,cumulativeValue a.c,5,9 '[none],3,3' gone/q.c,2,3
	exits 0 fg-report --by module in
	out_is 'self   self%  total  total%  module' '   5  50.00%      9  90.00%  app' '   4  40.00%      5  50.00%  libc' \
		'   1  10.00%      1  10.00%  [none]'
	fg-report --by function in | diff -u - <(fg-report in)
}

@test "rows have the columns of several metrics and of differential input" {
	echo one >a.c
	lines '@metric=m;x`f (a.c:1) 1 2' '@metric=n;x`f (a.c:1);y`g 3 0' >in
	exits 0 fg-report --by line -n 1 --format csv in
	[[ $(tail -n 1 out) == 'x`f,a.c,1,2,2,1,1,1,1,0,0,0,3,0,-3,one' ]]
	exits 0 fg-report --by module -n 1 --format csv in
	[[ $(tail -n 1 out) == 'x,2,2,1,1,1,1,0,0,0,3,0,-3' ]]
}

@test "lines sort by number, and a terminal gets the end of a long path" {
	lines 'f (/a/long/way/down/a.c:10) 1' 'f (/a/long/way/down/a.c:9) 1' | exits 0 fg-report --by line --sort name --width 60
	out_is 'self   self%  total  total%  line           source' '   1  50.00%      1  50.00%  …/down/a.c:9   in f' \
		'   1  50.00%      1  50.00%  …/down/a.c:10  in f'
}

@test "a file that lacks a line gives no text, even to the rows that it has" {
	echo one >a.c
	lines 'f (a.c:1) 2' 'g (a.c:7) 1' | exits 0 fg-report --by line -n 1 --format csv
	out_is name,file,line,selfValue,cumulativeValue,source f,a.c,1,2,2,
	err_has 'a.c has no line 7'
}

@test "--by names what the input lacks" {
	lines 'a;b 1' >in
	exits 2 fg-report --by line in
	err_has 'fg-collapse --lines'
	exits 2 fg-report --by module in
	err_has 'fg-collapse --modules'
	exits 2 fg-report --by file --tree in
	err_has fg-group
	exits 1 fg-report --by line /dev/null
}
