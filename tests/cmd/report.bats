# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

# The flat table, the tree, metrics, sides, differential input and budgets.

simple() {
	lines 'main 10' 'main;parse 30' 'main;parse;read 50' 'main;read 10'
}

two_metrics() {
	lines '@metric=instructions;a;b 10' '@metric=instructions;a;c 30' '@metric=cycles;a;b 30' '@metric=cycles;a 1'
}

@test "a row a function, heaviest self first" {
	simple | exits 0 fg-report
	out_is 'self   self%  total   total%  function' \
		'  60  60.00%     60   60.00%  read' \
		'  30  30.00%     80   80.00%  parse' \
		'  10  10.00%    100  100.00%  main'
	err_is
}

@test "a function is module, function and file, and recursion counts once" {
	lines '@pid=1;f (a.c:1);g;f (a.c:2)_[i] 1' '@pid=2;f - a.c:3 2' 'f (b.c:1);m`f_[k];m`f 4' 'zero 0' |
		exits 0 fg-report --format csv
	out_is name,selfValue,cumulativeValue 'm`f,4,4' 'f (a.c),3,3' 'f (b.c),0,4' g,0,1
}

@test "--sort, -n, --min and --total" {
	simple >in
	exits 0 fg-report --format csv --sort total -n 2 in
	out_is name,selfValue,cumulativeValue main,10,100 parse,30,80
	exits 0 fg-report --format csv --sort name --min 60% in
	out_is name,selfValue,cumulativeValue main,10,100 parse,30,80 read,60,60
	exits 0 fg-report --total 400 --min 15.1 in
	out_is 'self  self%  total  total%  function' \
		'  30  7.50%     80  20.00%  parse' \
		'  10  2.50%    100  25.00%  main'
}

@test "weights are exact, however large or small" {
	lines 'a 99999999999999999999999.5' 'a;b 0.000000001' | exits 0 fg-report --format json
	out_is '[' '{"name":"a","selfValue":99999999999999999999999.5,"cumulativeValue":99999999999999999999999.500000001},' \
		'{"name":"b","selfValue":0.000000001,"cumulativeValue":0.000000001}' ']'
	lines 'a 9e28' 'b 9e28' | exits 2 fg-report
	err_has 'limit of 10^29'
}

@test "the tree is heaviest first, parents first" {
	{ simple && lines 'main;idle;deep 0' 'init 100'; } >in
	exits 0 fg-report --tree in
	out_is 'self   self%  total  total%  frame' \
		' 100  50.00%    100  50.00%  init' \
		'  10   5.00%    100  50.00%  main' \
		'  30  15.00%     80  40.00%    parse' \
		'  50  25.00%     50  25.00%      read' \
		'  10   5.00%     10   5.00%    read'
	exits 0 fg-report --tree --format csv in
	out_is id,parentId,depth,name,selfValue,cumulativeValue \
		0,-1,1,init,100,100 1,-1,1,main,10,100 2,1,2,parse,30,80 3,2,3,read,50,50 4,1,2,read,10,10
}

@test "--depth, --min and -n cut the tree and change no number" {
	simple >in
	exits 0 fg-report --tree --format csv --depth 2 in
	out_is id,parentId,depth,name,selfValue,cumulativeValue 0,-1,1,main,10,100 1,0,2,parse,30,80 2,0,2,read,10,10
	exits 0 fg-report --tree --format csv --min 50 in
	out_is id,parentId,depth,name,selfValue,cumulativeValue 0,-1,1,main,10,100 1,0,2,parse,30,80 2,1,3,read,50,50
	exits 0 fg-report --tree --format json -n 1 in
	out_is '[' '{"id":0,"parentId":-1,"depth":1,"name":"main","selfValue":10,"cumulativeValue":100}' ']'
}

@test "the deepest stack gives a tree whose size is in step with it" {
	seq -s ';' 100000 | sed 's/$/ 1/' >in
	exits 0 fg-report --tree in
	[[ $(tail -n 1 out) == "   1  100.00%      1  100.00%  $(printf '%400s' '')[100000] 100000" ]]
	exits 0 fg-report --tree --format csv in
	[[ $(tail -n 1 out) == 99999,99998,100000,100000,1,1 ]]
}

@test "each metric has its columns, and the usual one orders the rows" {
	two_metrics | sed s/instructions/branches/ >in
	exits 0 fg-report --format csv in
	out_is name,selfValue_branches,cumulativeValue_branches,selfValue_cycles,cumulativeValue_cycles \
		b,10,10,30,30 a,0,40,1,31 c,30,30,0,0
	err_is
	exits 0 fg-report --tree in
	out_is '--------- branches ---------  ---------- cycles ----------' \
		'self   self%  total   total%  self   self%  total   total%  frame' \
		'   0   0.00%     40  100.00%     1   3.23%     31  100.00%  a' \
		'  10  25.00%     10   25.00%    30  96.77%     30   96.77%    b' \
		'  30  75.00%     30   75.00%     0   0.00%      0    0.00%    c'
	exits 0 fg-report --format csv --metric branches in
	out_is name,selfValue,cumulativeValue c,30,30 b,10,10 a,0,40
	exits 2 fg-report --metric cache in
	err_is "fg-report: no metric 'cache'; the input has branches, cycles"
	exits 2 fg-report --total 5 in
	err_has 'choose one with --metric'
}

@test "weights that differ in unit, or have no metric, are not added" {
	lines '@metric=t;@unit=ms;a 1' '@metric=t;@unit=ns;a 2' 'a 4' | exits 0 fg-report --format csv
	out_is 'name,selfValue_[none],cumulativeValue_[none],selfValue_t_ms,cumulativeValue_t_ms,selfValue_t_ns,cumulativeValue_t_ns' \
		a,4,4,1,1,2,2
}

@test "people read weights in their unit" {
	lines '@metric=heap;@unit=bytes;a;b 3145728' '@metric=cpu;@unit=nanoseconds;a 1500000' \
		'@metric=io;@unit=blocks;a 1234' | exits 0 fg-report --format markdown
	[[ $(sed -n 1p out) == *'| cpu total% | heap self | '*'| io (blocks) total% | function |' ]]
	[[ $(sed -n 3p out) == '| 1.5 ms | 100.00% | 1.5 ms | 100.00% | 0 | 0.00% | 3 MiB | 100.00% | 1,234 | 100.00% | 1,234 | 100.00% | a |' ]]
}

@test "--ratio divides one metric by another" {
	two_metrics >in
	exits 0 fg-report --ratio instructions/cycles --format csv in
	cut -d, -f1,6- out >ratios
	lines name,selfRatio,cumulativeRatio b,0.333333333,0.333333333 a,0,1.290322581 c,, | diff -u - ratios
	exits 0 fg-report --ratio instructions/cycles --format json in
	grep -F '"selfRatio":null,"cumulativeRatio":null}' out
	exits 0 fg-report --ratio instructions/cycles in
	awk '{ print $(NF - 2), $(NF - 1), $NF }' out | tail -n +2 >ratios
	lines 'self total function' '0.33 0.33 b' '0.00 1.29 a' '- - c' | diff -u - ratios
}

@test "--ratio takes names with modifiers or slashes, and shows small ratios" {
	lines '@metric=cpu/event=1/;a 3' '@metric=cycles:u;a 10000' '@metric=other;a 1' >in
	exits 0 fg-report --metric cycles --ratio cpu/event=1//cycles in
	[[ $(tail -n 1 out | xargs) == '3 100.00% 3 100.00% 10,000 100.00% 10,000 100.00% 0.00030 0.00030 a' ]]
	exits 2 fg-report --ratio cycles/misses in
	err_has "no metric 'misses'"
	exits 2 fg-report --ratio cycles in
	err_has 'expected two metrics as A/B'
}

@test "--ratio brings times to one unit, and names the units of other ratios" {
	lines '@metric=cpu;@unit=nanoseconds;a 2000000' '@metric=wall;@unit=seconds;a 0.004' '@metric=calls;a 4' >in
	exits 0 fg-report --ratio cpu/wall --format csv in
	[[ $(tail -n 1 out) == *,0.5,0.5 ]]
	exits 0 fg-report --ratio wall/cpu --format csv in
	[[ $(tail -n 1 out) == *,2,2 ]]
	exits 0 fg-report --ratio cpu/calls in
	grep -F 'cpu (nanoseconds)/calls' out
	[[ $(tail -n 1 out) == *' 500,000.00  a' ]]
}

@test "metrics whose columns would have one name are refused" {
	lines '@metric=a_b;x 1' '@metric=a;@unit=b;x 2' '@metric=a;@unit=c;x 3' >in
	for format in csv json; do
		exits 2 fg-report --format $format in
		err_has "two metrics would have the column 'selfValue_a_b'"
	done
	exits 0 fg-report in
}

@test "differential input shows both changes, and what vanished" {
	lines 'a;gone 50 0' 'a;grew 30 45' 'a;new 0 20' 'a 20 20' >in
	exits 0 fg-report in
	out_is '------------ self ------------  ----------- total ------------  % of the whole profile before' \
		'before  after  change        %  before  after  change        %  function' \
		'    50      0     -50  -50.00%      50      0     -50  -50.00%  gone' \
		'    30     45     +15  +15.00%      30     45     +15  +15.00%  grew' \
		'    20     20       0    0.00%     100     85     -15  -15.00%  a' \
		'     0     20     +20  +20.00%       0     20     +20  +20.00%  new'
	exits 0 fg-report --sort change --format csv in
	out_is name,selfValue,cumulativeValue,selfBefore,cumulativeBefore,selfChange,cumulativeChange \
		gone,0,0,50,50,-50,-50 new,20,20,0,0,20,20 grew,45,45,30,30,15,15 a,20,85,20,100,0,-15
	exits 0 fg-report --tree --min 48 --format csv in
	[[ $(tail -n +2 out | xargs) == '0,-1,1,a,20,85,20,100,0,-15 1,0,2,gone,0,0,50,50,-50,-50 2,0,2,grew,45,45,30,30,15,15' ]]
	exits 2 fg-report --sort total-change < <(simple)
	err_has 'only differential lines have a change'
}

@test "of a butterfly the flat table has the callees, and the tree both" {
	lines '@side=callees;f;g 3' '@side=callees;f 1' '@side=callers;f;b;a 3' '@side=callers;f;a 1' >in
	exits 0 fg-report --format csv in
	out_is name,selfValue,cumulativeValue g,3,3 f,1,4
	err_is
	exits 0 fg-report --tree --format csv in
	out_is id,parentId,depth,name,selfValue,cumulativeValue \
		0,-1,1,f,1,4 1,0,2,g,3,3 2,-1,-1,f,4,4 3,2,-2,b,0,3 4,3,-3,a,0,3 5,2,-2,a,0,1
	exits 0 fg-report --tree --depth 1 in
	out_is 'self    self%  total   total%  frame' '   1   25.00%      4  100.00%  f' '   4  100.00%      4  100.00%  ← f'
}

@test "a change has one base: with --pivot it is known, and a piped butterfly says that it is not" {
	lines 'main;parse;grew 100 400' 'main;parse 300 300' 'main;rest 600 500' >in
	exits 0 fg-report --tree --pivot '^parse$' in
	out_is '------------ self ------------  ----------- total ------------  % of the whole profile before' \
		'before  after  change        %  before  after  change        %  frame' \
		'   300    300       0    0.00%     400    700    +300  +30.00%  parse' \
		'   100    400    +300  +30.00%     100    400    +300  +30.00%    grew' \
		'   400    700    +300  +30.00%     400    700    +300  +30.00%  ← parse' \
		'     0      0       0    0.00%     400    700    +300  +30.00%    ← main'
	err_is
	tail -n +2 out >expected
	fg-pivot '^parse$' in >halves
	exits 0 fg-report --tree --total 1000 halves
	tail -n +2 out | cmp - expected
	exits 0 fg-report halves
	out_is '------- self --------  ------- total -------' \
		'before  after  change  before  after  change  function' \
		'   100    400    +300     100    400    +300  grew' \
		'   300    300       0     400    700    +300  parse'
	err_has 'use --pivot PATTERN instead'
	exits 0 fg-report --format markdown in
	[[ $(tail -1 out) == '% of the whole profile before' ]]
}

@test "people get the fractions of differential lines rounded, and programs get them whole" {
	lines 'a 0.666666667 1234.0004' 'b 0.000123456 0' >in
	exits 0 fg-report in
	[[ $(awk 'NR > 2 { print $1, $2, $3 }' out | xargs) == '0.667 1,234 +1,233.334 0.000123 0 -0.000123' ]]
	exits 0 fg-report --format csv in
	grep -x 'b,0,0,0.000123456,0.000123456,-0.000123456,-0.000123456' out
}

@test "--pivot gives shares of each metric's whole, and says why nothing matched" {
	two_metrics >in
	exits 0 fg-report --pivot b in
	[[ $(tail -n +3 out | xargs) == '30 96.77% 30 96.77% 10 25.00% 10 25.00% b' ]]
	exits 1 fg-report --pivot nothing in
	err_has "no function matches 'nothing'"
	exits 2 fg-report --pivot b --timeline in
}

@test "thousands of metrics, each with a function of its own, take little memory" {
	needs_no_sanitizer
	seq 3000 | awk '{ print "@metric=m" $1 ";main;f" $1, $1 }' >in
	(ulimit -d 100000 && exits 0 fg-report -j 1 -n 3 in)
	[[ $(awk 'NR > 2 { print $NF }' out | xargs) == 'f1 main f10' ]]
}

@test "among callers, self belongs to the first frame; lines of another side are left out aloud" {
	lines '@side=callers;f;b;a 3' '@side=callers;g;a 1' 'x 9' | exits 0 fg-report --format csv
	out_is name,selfValue,cumulativeValue f,3,3 g,1,1 a,0,4 b,0,3
	err_has 'left out 1 of 3 stacks'
}

@test "a budget fails only above its limit, and the table is still written" {
	simple >in
	exits 0 fg-report --budget 'read=60%' --budget 'parse|read=90' in
	err_is
	exits 1 fg-report --no-warnings --budget 'read=59.99%' --budget main=100% --budget '(?=p)parse=79' -o table in
	err_is "fg-report: over budget: 'read' weighs 60 (60.00%), more than 59.99%" \
		"fg-report: over budget: '(?=p)parse' weighs 80 (80.00%), more than 79"
	fg-report in | cmp - table
	exits 0 fg-report --total 600 -i --budget 'READ=10%' --tree in
}

@test "shares are compared exactly" {
	lines 'a 0.000000001' 'b 0.000000002' >in
	exits 1 fg-report --budget a=33.3% in
	exits 0 fg-report --min 33.4 --format csv in
	out_is name,selfValue,cumulativeValue b,0.000000002,0.000000002
}

@test "a budget judges one metric and side, and the weight after" {
	two_metrics | exits 1 fg-report --budget b=50%
	err_is "fg-report: over budget: 'b' weighs 30 (96.77% of cycles), more than 50%"
	two_metrics | exits 0 fg-report --metric instructions --budget b=50%
	two_metrics | exits 2 fg-report --budget c=50%
	lines '@side=callees;f 2' '@side=callers;f;a 2' | exits 0 fg-report --budget f=2
	lines 'a;b 9 1' 'a 1 9' | exits 0 fg-report --budget b=10%
}

@test "a budget that matches nothing, or is none, is an error" {
	simple | exits 2 fg-report --budget 'parze=10%'
	out_is
	err_is "fg-report: no frame matches the budget for 'parze'; did you mean 'parse'?"
	exits 2 fg-report --budget a=1 /dev/null
	local rule
	for rule in a a= =1 a=x a=-1 a=1%% a=101%; do
		exits 2 fg-report --budget "$rule" /dev/null
		err_has 'expected PATTERN=10% or PATTERN=WEIGHT'
	done
}

@test "a table without rows says why, and is still CSV or JSON" {
	exits 1 fg-report /dev/null
	out_is
	err_is 'fg-report: no stacks in the input'
	exits 1 fg-report --tree --format csv /dev/null
	out_is id,parentId,depth,name,selfValue,cumulativeValue
	lines 'a 0' | exits 1 fg-report --format json
	out_is '[]'
	err_is 'fg-report: every stack weighs 0'
	lines 'a 1' 'b 1' | exits 1 fg-report --min 51
	err_has --min
}

@test "options that do not go together are refused" {
	local options
	for options in '--tree --timeline' '--tree --annotate a' '--depth 1' '--source-dir .' '--timeline -n 1' \
		'--total 0' '--min x' '--timeline=0' '--format xml'; do
		# shellcheck disable=SC2086 # several words
		exits 2 fg-report $options < <(simple)
		out_is
	done
}

@test "a profile gives the times, lines and metric that the flags need" {
	lines 'app 7 1.100000: 30 cycles:' $'\t1 f+0x1 (/bin/app)' '  app.c:4' '' \
		'app 7 3.100000: 10 cycles:' $'\t2 f+0x2 (/bin/app)' '  app.c:9' '' >perf.txt
	exits 0 fg-report --timeline=1 --format csv perf.txt
	out_is time,value,topFunction '1,30,app`f' 2,0, '3,10,app`f'
	exits 0 fg-report --annotate '^f$' --format csv perf.txt
	[[ $(tail -n +2 out | cut -d, -f2-4 | xargs) == 'app.c,4,30 app.c,9,10' ]]
	echo '[{"ph":"X","name":"work","pid":1,"tid":1,"ts":0,"dur":5}]' >trace.json
	exits 0 fg-report --metric wall-time --format csv trace.json
	grep -x work,5,5 out
}

@test "rows are ordered by the profile's own default metric" {
	needs_corpus
	local heap=$FG_CORPUS/pprof/go-heap.pb.gz # its default is alloc_space, not inuse_space
	first_names() { fg-report -n 5 "$@" "$heap" | awk 'NR > 2 { print $NF }'; }
	[[ $(first_names) == "$(first_names --metric alloc_space)" ]]
	[[ $(first_names) != "$(first_names --metric inuse_space)" ]]
}
