load ../support/helpers
load ../support/terminal

# main has 100: work 60 (hash 40, self 20), draw 30 (hash 10, self 20), self 10.
small_profile() {
	lines 'main 10' 'main;work 20' 'main;work;hash 40' 'main;draw 20' 'main;draw;hash 10' >in
}

view() {
	[[ -e in ]] || small_profile
	in_terminal "${VARIABLES:-} fg-view in ${1:-}" "${@:2}"
	shows "${FIRST:-all  total}"
}

# mouse BUTTON X Y [m]: from 1, as the terminal sends it.
mouse() {
	type_text $'\e'"[<$1;$2;$3${4:-M}"
}

double_click() {
	local click=$'\e'"[<0;$1;$2M"$'\e'"[<0;$1;$2m"
	type_text "$click$click"
}

terminal_is() {
	[[ $(tmux -S tmux display -p '#{alternate_on} #{mouse_any_flag} #{cursor_flag}') == "$1" ]]
}

@test "without a terminal it prints the graph as text" {
	small_profile
	exits 0 fg-view --width 60 in
	out_is 'total: 100' \
		"$(printf '[%-51s100.00%%]' all)" \
		"$(printf '[%-51s100.00%%]' main)" \
		"$(printf '[%-28s60.00%%][%-10s30.00%%]' work draw)" \
		"$(printf '[%-16s40.00%%]%12s[hash]' hash '')"
	LC_ALL=C fg-view --width 60 in | cmp out -
}

@test "the status line says how a frame's wall time divides among the states" {
	printf '@metric=wall;@tid=1;@state=%s\n' 'running;main 1' 'blocked;main 3' >in
	FIRST='running 25.00%  blocked 75.00%' view
}

@test "as text it prints every level of a deep butterfly, in order" {
	lines "$(seq -s ';' -f f%g 3000) 1" | fg-pivot -x f1500 >in
	exits 0 fg-view --width 40 in
	sed -nE 's/^\[(f[0-9]+) .*/\1/p' out | uniq | diff -u <(seq -f f%g 3000) -
}

@test "as text it names other metrics, and refuses what is not there" {
	lines '@metric=cycles;a 1' '@metric=faults;b 2' >in
	exits 0 fg-view in
	err_has 'showing cycles; --metric chooses another: faults'
	exits 0 fg-view --tab top in
	err_has '--tab and --sort need a terminal'
	exits 2 fg-view --metric misses in
	exits 2 fg-view --zoom 'a;b' in
	err_has "no stack starts with 'a;b'"
	exits 2 fg-view --window 1 in
	err_has 'in:1: --window needs a time on each line'
	exits 1 fg-view /dev/null
}

@test "of mixed sides it shows what fg-render does, and says what is left out" {
	lines 'plain 1' '@side=callees;a;b 2' >in
	exits 0 fg-view in
	grep -q '^\[b ' out
	err_has 'left out 1 of 2 stacks'
}

@test "keys walk the flame graph, and zoom in and out" {
	view
	press j Down
	shows 'work  total 60 (60.00%)  self 20 (20.00%)'
	press l Enter
	eventually screen_lacks work
	screen_has 'draw  total 30 ('
	press Escape
	shows work
	press Left k
	shows 'main  total 100 (100.00%)  self 10 (10.00%)'
	press q
	shows 'finished 0'
}

@test "a click selects, a double click zooms, and a click changes the tab" {
	view
	mouse 0 70 4
	shows 'draw  total 30'
	double_click 10 4
	shows 'work  total 60'
	screen_lacks draw
	# The older encoding: button 0 at column 12 of line 1.
	type_text $'\e[M ,!'
	shows 'Call tree'
}

@test "a key that terminfo does not know does nothing" {
	VARIABLES=TERM=screen view
	# Shift-F1, Alt-Right and the keypad's 1, between two moves.
	type_text $'j\e[1;2P\e[1;3C\eOqj'
	shows 'work  total 60'
	screen_lacks 'Call tree'
}

@test "the wheel scrolls, and the view follows the selection" {
	echo "$(seq -s ';' -f 'level%02g' 40) 1" >in
	view
	screen_lacks level18
	mouse 65 1 5
	shows level19
	screen_lacks level02
	press '*'
	shows '▏level40'
	press g
	shows level01
}

@test "Report opens and closes rows, in alternating shades" {
	view
	press 2
	shows '▸ main'
	press j Enter
	shows '▸ work'
	grep -qE '60.00% +20.00% +60 +▸ work' screen
	double_click 50 6
	shows '▾ draw'
	press -
	eventually screen_lacks work
	press '*'
	shows 'hash  total 40'
	screen_has '▸ draw'
	press +
	shows '▾ draw'
	styled_shows '48;5;236m.*main'
}

@test "Top sorts, pivots on Enter, and shares the selection with the other tabs" {
	view
	press j j l Tab Tab
	shows 'draw  total 30'
	shows 'Self▾'
	[[ $(sed -n '3,6s/.* //p' screen | xargs) == 'hash work draw main' ]]
	press s
	shows 'Total▾'
	[[ $(sed -n '3,6s/.* //p' screen | xargs) == 'main work hash draw' ]]
	press k 1
	shows 'hash  total 40'
	press 3 Enter
	shows 'callers above, callees below'
	screen_has 'pivot hash'
	press g k k
	shows 'work  total 40 (80.00%)'
}

@test "a search highlights, counts each sample once, and n and N go through its matches" {
	view
	type_text $'/^(work|hash)$\r'
	shows 'matches 70.00%'
	styled_shows '48;5;177m.?.?.?work'
	press n n
	shows 'hash  total 40'
	press N N
	shows 'hash  total 10'
	type_text $'/(\r'
	shows "bad pattern '('"
	screen_has 'matches 70.00%'
}

@test "invert, hide, focus and undo reshape the graph" {
	view
	press i j
	shows 'hash  total 50 (50.00%)  self 50 (50.00%)'
	press u g j j x
	shows 'hide work'
	shows 'main  total 100 (100.00%)  self 30 ('
	press j f
	shows 'hide work  focus hash'
	screen_has 'total: 50'
	press u u
	eventually screen_lacks 'hide work'
	screen_has '▏work'
}

@test "a filter says when its name matches other frames too" {
	lines "app;app\`main;app\`work;libc\`read 1" >in
	view
	press j p
	shows 'pivot app'
	screen_lacks namesake
	press u g j x
	shows 'hide app and 2 namesakes'
}

@test "m cycles the metrics, and each is a root in Report" {
	lines '@metric=cycles;a 1' '@metric=space;@unit=bytes;a 2097152' >in
	FIRST='cycles  total 1' view
	shows 'm metric'
	press j m
	shows 'a  total 2 MiB'
	press 2
	shows '▾ cycles'
	screen_has '▾ space'
}

@test "a range of time is chosen on the strip, by mouse or keys" {
	lines '@time=0;early 8' '@time=5;middle 4' '@time=9.999999;late 1' >in
	view
	[[ $(sed -n 2p screen) == "█$(printf '%49s▄%48s▁' '' '')" ]]
	mouse 0 41 2
	mouse 32 50 2
	mouse 0 60 2 m
	shows 'time 4.000000 to 6.000000 s'
	screen_has middle
	screen_lacks early
	press T t Enter L Enter
	shows 'time 0.000000 to 1.100000 s'
	screen_lacks middle
}

@test "it says what the strip lacks, and when a range empties the metric" {
	lines '@metric=cycles;@time=0;a 10' '@metric=cycles;b 30' '@metric=faults;@time=9;c 5' >in
	FIRST='cycles: 40, no time for 75.00%' view
	press t L Enter End Enter
	shows 'faults: 5'
	screen_has 'Nothing is left of that metric'
	press m
	shows 'No other metric is in this view'
}

@test "differential input is coloured by change, and says what vanished" {
	lines 'main;grew 10 60' 'main;shrank 70 40' 'main;gone 20 0' >in
	VARIABLES='COLORTERM=truecolor TERM=xterm-256color' view
	screen_has 'vanished 20.00%'
	styled_shows '48;2;238;106;44m▏grew'
	press j j l
	shows 'shrank  total 70 to 40 (-30.00% of the whole profile before)'
	press l
	shows 'gone  total 20 to 0 (-20.00% of the whole profile before)'
	press i
	styled_shows '48;2;238;106;44m▏main'
	lines 'new 0 5' | fg-view | grep -F 'total: 0 to 5 (+5)'
}

@test "a change is a share of the whole profile before, whatever is filtered or split" {
	lines 'main;a;grew 100 400' 'main;b;grew 100 100' 'main;other 800 300' >in
	view '' 200
	press j j j p
	shows 'pivot grew'
	shows 'grew  total 200 to 500 (+30.00% of the whole profile before)'
	press P
	shows 'finished 0'
	head -n 1 screen >pipeline
	bash pipeline | grep -F '200 to 500 (+30.00% of the whole profile before)'
	fg-pivot grew in | fg-view | grep -x 'total: 200 to 500 (+300); --total-before gives percentages'
}

@test "--total-before is for one metric of differential lines" {
	exits 2 fg-view --total-before 9 <<<'a 1'
	err_has 'needs differential lines'
	lines '@metric=a;f 1 2' '@metric=b;f 1 3' >in
	exits 2 fg-view --total-before 8 in
	err_has 'choose it with --metric'
	fg-view --total-before 8 --metric b in | grep -F 'b: 1 to 3 (+25.00% of'
}

@test "the top line names the metric once, and calls nothing samples that is not" {
	[[ $(fg-view <<<'@metric=cycles;a 2' | sed -n 1p) == 'cycles: 2' ]]
	[[ $(fg-view <<<'@metric=samples;a 1' | sed -n 1p) == '1 sample' ]]
	[[ $(fg-view <<<'@metric=heap;@unit=bytes;a 2048' | sed -n 1p) == 'heap: 2 KiB' ]]
}

@test "a range of time and a window count the part of a wait that lies inside" {
	printf '@metric=wall;@unit=s;@tid=%s\n' '1;@time=0;long 10' '2;@time=9;short 1' >in
	fg-view --window 3 in | grep -x 'wall: 4,000 ms'
	FIRST='wall: 11,000 ms' view
	mouse 0 41 2
	mouse 0 60 2 m
	shows 'time 4.000000 to 6.000000 s'
	screen_has 'wall: 2,000 ms'
}

@test "thousands of metrics take little memory" {
	[[ ${FG_CC:-} != *-fsanitize* ]] || skip 'a sanitizer reserves more'
	seq 3000 | sed 's/.*/@metric=m&;@time=&;main;f& 1/' >in
	command time -qf %M -o peak fg-view --metric m7 in >out
	grep -q '^\[f7 ' out
	(($(<peak) < 100000))
	command time -qf %M -o peak fg-report --tree --format csv -n 2 in >out
	(($(<peak) < 100000))
}

@test "Top has fg-report's order and changes, and P keeps the order" {
	lines 'main;a;grew 10 60' 'main;a;shrank 70 45' 'main;b;gone 50 0' 'main;b;c 30 0' >in
	FIRST=Function view '--tab top' 160
	local order
	for order in 'Self▾ self' 'Total▾ total' 'Function▾ name' 'Self+-▾ change' 'Total+-▾ total-change'; do
		[[ $order == *self ]] || press s
		shows "${order% *}"
		fg-report --sort "${order#* }" in | awk '/%/ && /[0-9]/ { print $4, $8, $NF }' >expected
		sed -n 3,9p screen | awk '{ print $4, $3, $NF }' | diff -u expected -
	done
	press P
	shows 'fg-view --tab top --sort total-change in'
}

@test "P prints a pipeline that gives the same view" {
	printf '%s\n' "main;it's \$x;a (a.c:1) 1" "main;it's \$x;a (a.c:2) 2" $'main;\e[1m;b 9' 'main;-c 4' >in
	view '' 200
	press j j x j l l j x g j j Enter P
	shows 'finished 0'
	head -n 1 screen >pipeline
	bash pipeline >out
	lines "main;it's \$x 3" 'main;b 9' 'main;-c 4' | fg-view --zoom 'main;b' | diff -u - out
}

@test "a recording on a pipe brings its times and lines, and starts on its first metric" {
	printf 'app 7 %s: 5 %s:\n\t1210 main+0x10 (/opt/app)\n  app.c:30\n\n' 1.0 faults 2.0 faults 9.0 cycles >in
	fg-view in | grep -x 'faults: 10'
	fg-view --window 1 --metric cycles in | grep -x 'cycles: 5'
	in_terminal 'cat in | fg-view'
	shows 'faults: 10'
	press L
	shows 'app`main (app.c:30)'
	press t Enter L Enter
	shows 'faults: 5'
}

@test "P reads a recording as the viewer did" {
	cp "$DATA/shop.perf.txt" in
	FIRST='cycles:u  total' view '' 400
	press j j Enter
	shows 'shop`scan (scan.h)  total 100'
	press t Enter L Enter f P
	shows 'finished 0'
	grep '^fg-collapse --full --labels time --lines in | fg-filter --time' screen >pipeline
	bash pipeline >out
	[[ $(head -n 1 out) == 'cycles:u: 100' ]]
	grep -F 'scan (scan.h)' out
}

@test "P names the metric that a recording gives only on demand" {
	echo '[{"ph":"X","name":"slice","ts":0,"dur":7,"pid":1,"tid":1}]' >in
	FIRST='wall-time  total' view '--metric wall-time' 200
	press P
	shows '--lines --metric wall-time in | fg-view'
}

@test "a recording without times is no cause for a warning" {
	cp "$DATA/cases/dtrace-short-header.in" in
	FIRST='samples  total' view
	press w
	shows 'There is no warning'
	press t
	shows 'This profile holds no times'
	press P
	shows 'fg-collapse --full --lines in | fg-view'
	exits 2 fg-view --window 1 in
	err_has 'this profile lacks them'
}

@test "with a terminal on stdin it reads perf.data" {
	lines 'recorded 1' >perf.data
	in_terminal fg-view
	shows '▏recorded'
}

@test "it says how much it has read" {
	mkfifo in
	in_terminal 'fg-view in'
	exec 5>in
	awk 'BEGIN { for (i = 0; i < 400000; i++) print "main;work 1" }' >&5
	shows 'reading… 5 MB'
}

@test "P keeps a window that a filter would move, and a zoom among callers" {
	lines '@time=1;old;a 1' '@time=8;kept;a 2' '@time=9;other;a 4' '@time=12;b 1' >in
	view '--window 10' 200
	press j j p g k k l Enter P
	shows 'finished 0'
	head -n 1 screen >pipeline
	bash pipeline >out
	[[ $(head -n 1 out) == 'total: 6' ]]
	grep -qE '^\[kept +33.33%\]$' out
}

@test "P chooses the lines without a metric too" {
	lines '@metric=cycles;a 1' 'b 2' >in
	FIRST='cycles  total' view
	press m P
	shows "fg-view --metric '' in"
	fg-view --metric '' in | grep '^\[b '
}

@test "? lists the keys" {
	view '' 80 24
	press '?'
	shows 'open the hottest path'
	press x
	shows '▏work'
}

@test "it paints while input arrives, keeps the selection, and forgets what leaves the window" {
	mkfifo in
	in_terminal 'fg-view --window 10 in'
	exec 5>in
	press j
	shows 'Waiting for stacks'
	lines '@time=1;main;old 1' '@time=8;main;kept 2' >&5
	shows '▏old'
	press j
	shows 'kept  total 2'
	lines '@time=12;main;new 5' >&5
	shows 'kept  total 2 (28.57%)'
	screen_lacks old
	shows 'nothing new for'
	press q
	shows 'finished 0'
}

@test "it views a live recording" {
	needs_perf
	cc -O0 -o spin "$DATA/programs/spin.c"
	in_terminal "perf record -q -g -o - sh -c 'while ./spin; do :; done' |
		fg-view --window 10"
	shows '`outer'
	screen_has reading
	press C-c
	eventually screen_lacks reading
	screen_has '`outer'
}

@test "it uses the colours that the terminal has" {
	VARIABLES='TERM=screen-256color COLORFGBG=0\;15' view '--tab report'
	styled_shows '48;5;25[45]m'
	teardown
	VARIABLES=TERM=xterm-16color view
	styled_shows '\[4[13]m.*work'
	run ! grep -q '48;' styled
	teardown
	VARIABLES=NO_COLOR=1 view
	styled_shows '\[work .*\]\[draw'
	run ! grep -qP '\e\[[34][0-8]' styled
}

@test "names stay text, wide characters line up, and the C locale gets ASCII" {
	printf '%s\n' '日本語 1' $'z\e[2J\xff 1' >in
	VARIABLES=NO_COLOR=1 view '' 40
	screen_has '[z�[2J�      50.00%][日本語      50.00%]'
	teardown
	VARIABLES=LC_ALL=C view '' 40
	screen_has '|z?[2J?       50.00%|??????       50.00%'
}

@test "it follows a resize, down to 20 columns and less" {
	view
	press j j
	tmux -S tmux resize-window -x 20 -y 10
	shows '▏work       ▏draw'
	press 2
	shows '▸ work'
	tmux -S tmux resize-window -x 2 -y 2
	press 3 1 '?' x
	tmux -S tmux resize-window -x 100 -y 20
	shows 'work  total 60 (60.00%)  self 20 (20.00%)'
}

@test "it gives the terminal back while suspended" {
	small_profile
	in_terminal 'bash --norc -i'
	type_text $'fg-view in\r'
	shows '▏work'
	press C-z
	shows Stopped
	terminal_is '0 0 1'
	type_text $'fg\r'
	shows '▏work'
	eventually terminal_is '1 1 0'
	press j
	shows 'main  total'
}

@test "the terminal is restored on every way out" {
	small_profile
	local way
	for way in 0 TERM HUP INT USR1 ALRM XCPU PIPE BUS SEGV; do
		rm -f pid
		in_terminal "ulimit -c 0; stty -g >before; bash -c 'echo \$\$ >pid; exec fg-view in'; stty -g >after"
		shows '▏work'
		if [[ $way == 0 ]]; then press q; else kill "-$way" "$(<pid)"; fi
		shows finished
		terminal_is '0 0 1'
		cmp before after
		teardown
	done
}

@test "what the commands before it say while it waits is not lost" {
	mkfifo go
	in_terminal 'stty -g >before; { cat go; fg-collapse missing; } | fg-view; stty -g >after'
	shows 'fg-view: waiting for stacks; q quits'
	: >go
	shows finished
	screen_has 'fg-collapse: missing: No such file'
	screen_has 'fg-view: no stacks in the input'
	cmp before after
}

@test "it refuses to read stacks from the keyboard" {
	in_terminal 'fg-view; fg-view -'
	shows 'finished 2'
	screen_has 'no input: name a profile'
	screen_has 'no input: the terminal is for keys'
}

@test "w opens the warnings, which the footer counts" {
	lines 'a 1' 'bad' 'worse' >a_name_that_is_long
	in_terminal 'fg-view a_name_that_is_long' 30
	shows 'Warning (w shows all)'
	press j
	shows ' warnings  q quit'
	press w
	shows 'a_name_that_is_long:2: no'
	screen_has 'a_name_that_is_long:3: no'
	grep -q '^weight' screen
	press j
	eventually screen_lacks ':2:'
	press x
	shows 'a  total 1'
}

@test "errors and warnings outlast the screen" {
	lines 'a 1' 'bad' >in
	view
	press q
	shows 'fg-view: in:2: no weight'
	teardown
	in_terminal 'fg-view --strict in'
	shows 'finished 2'
	screen_has 'fg-view: in:2: no weight'
	terminal_is '0 0 1'
}
