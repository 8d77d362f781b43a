# fg-view and source lines: merging them, and the source pane.
load ../support/helpers
load ../support/terminal

# Of 100, work has 70: 60 called from main's line 10, and 10 from its line 11, which also calls rare.
profile_with_lines() {
	lines 'main (app.c:10);work (app.c:3) 20' \
		'main (app.c:10);work (app.c:4:1) 25' \
		'main (app.c:10);work (app.c:4:9) 15' \
		'main (app.c:11);work (app.c:3) 9' \
		'main (app.c:11);work (app.c:5);rare (lib.c:7)_[i] 1' \
		'main (app.c:12);other (app.c:8);work (app.c:5) 5' \
		'main (app.c:12);bare 25' >in
}

source_files() {
	seq -f 'app line %g' 14 >app.c
	seq -f 'lib line %g' 9 >lib.c
}

pane_has_rows() {
	screen_has ' Line ' || return
	sed -n '/ Line /,$p' screen | awk '$1 ~ /%$/ { print $3, $1, $2 }' >rows
	lines "$@" | cmp -s - rows
}

# pane_is 'LINE TOTAL SELF'...: waits until these are the pane's rows that have a weight.
pane_is() {
	eventually pane_has_rows "$@" || {
		cat screen
		return 1
	}
}

view() {
	[[ -e in ]] || profile_with_lines
	in_terminal "${VARIABLES:-} fg-view in ${1:-}" "${@:2}"
	shows "${FIRST:-all  total}"
}

@test "a function's lines are one frame, and L parts them and keeps the place" {
	view
	press j
	shows 'main (app.c)  total 100 (100.00%)'
	press j
	shows 'work (app.c)  total 70 (70.00%)  self 69 ('
	press L
	shows 'work (app.c:4:1)  total 25 ('
	press L
	shows 'work (app.c)  total 70 ('
	# The way to rare is not through the heaviest line of main, or of work.
	press Enter j L
	shows 'rare (lib.c:7)_[i]  total 1 ('
	screen_has '▏work (app.c:5)'
	screen_lacks 'app.c:3'
	press x u L
	shows '▏work (app.c) '
}

@test "text keeps frames as written, and P says which way it was" {
	profile_with_lines
	fg-view in | grep -F '[main (app.c:10)'
	exits 2 fg-view --merge-lines --part-lines in
	view '' 200
	press j j Enter P
	shows 'finished 0'
	head -n 1 screen >pipeline
	bash pipeline | grep -E '^\[work \(app.c\) +70.00%\]$'
	close_terminal
	FIRST='main (app.c:11)  total 10' view "--zoom 'main (app.c:11)'" 200
	press P
	shows 'fg-view --part-lines --zoom'
}

@test "a search for one line of a merged frame finds the frame, and counts only that line" {
	view "--search 'app.c:3'"
	screen_has 'matches 29.00%'
	press n
	shows 'work (app.c)  total 70 ('
}

@test "on a recording of one hot loop, the pane equals fg-report --annotate" {
	needs_recording
	cp "$DATA/programs/spin.c" .
	cc -O0 -g -o spin spin.c
	fg-record -e cpu-clock:u -F 4000 -o in.data ./spin
	mv in.data in
	FIRST=Function view '--tab top' 200 60
	eventually screen_lacks reading
	local function changed='spin.c (has changed|is newer)'
	for function in inner outer; do
		type_text "/^$function\$"$'\rna'
		shows "Line  spin\`$function"
		run ! styled_has "$changed"
		fg-report --annotate "^$function\$" in | sed -E 's/ (ms|µs|ns) /\1 /g' |
			awk '$2 ~ /%$/ && $5 != "line" { print $5, $4, $2, $3, $1 }' >expected
		sed -nE '/ Line /,$ { s/▸//; s/ 0 ns / 0 /g; s/ (ms|µs|ns) /\1 /g; p }' screen |
			awk '$1 ~ /%$/ { print $5, $1, $2, $3, $4 }' | diff -u expected -
		(($(wc -l <expected) >= 2))
		[[ $function == outer ]] || grep -qE '(9▸ +for \(unsigned|10▸ +sum \+= i;)' screen
		[[ $function == inner ]] || grep -qE '15▸ +inner\(\);' screen
		press a
	done

	sed -i '1i /* Every line is now one further down. */' spin.c
	press a
	styled_shows "$changed"
}

@test "the pane follows the selection, the zoom, a filter and an inversion" {
	source_files
	view '' 80 24
	press a
	shows 'Select a function'
	press j
	pane_is 'all 100.00% 0.00%' '10▸ 60.00% 0.00%' '11 10.00% 0.00%' '12 30.00% 0.00%'
	# All calls of work count, and two columns of line 4 are one line.
	press j
	pane_is 'all 75.00% 74.00%' '3 29.00% 29.00%' '4▸ 40.00% 40.00%' '5 6.00% 5.00%'
	grep -qE '4▸ app line 4$' screen
	press Enter
	pane_is 'all 70.00% 69.00%' '3 29.00% 29.00%' '4▸ 40.00% 40.00%' '5 1.00% 0.00%'
	screen_has 'in the zoom'
	press Escape j x
	pane_is 'all 75.00% 75.00%' '3 29.00% 29.00%' '4▸ 40.00% 40.00%' '5 6.00% 6.00%'
	press u i
	pane_is 'all 75.00% 74.00%' '3 29.00% 29.00%' '4▸ 40.00% 40.00%' '5 6.00% 5.00%'
	press u
	type_text $'/other\rnfj'
	pane_is 'all 100.00% 100.00%' '5▸ 100.00% 100.00%'
}

@test "it opens from a row, and with lines parted at the selected line" {
	source_files
	view '--part-lines' 80 30
	press 2 j j a
	pane_is 'all 100.00% 0.00%' '10 60.00% 0.00%' '11 10.00% 0.00%' '12▸ 30.00% 0.00%'
	press 3
	pane_is 'all 100.00% 0.00%' '10▸ 60.00% 0.00%' '11 10.00% 0.00%' '12 30.00% 0.00%'
}

@test "it jumps between hot lines, scrolls, and takes the whole screen" {
	seq -f 'app line %g of the file' 300 >app.c
	lines 'f (app.c:200) 5' 'f (app.c:20) 3' 'f (app.c:100) 1' 'f (app.c:0) 1' >in
	view '' 80 24
	press j a
	shows '200▸ app line 200'
	screen_has 'hot 1/4'
	press ']'
	shows '20▸ app line 20 '
	press ']'
	shows '0▸ (code that has no line)'
	press ']' ']' '['
	shows '100▸'
	screen_has 'line 95 '
	press J
	eventually screen_lacks 'line 95 '
	type_text $'\e[<64;5;18M'
	shows 'line 93 '
	press '>'
	shows '100▸  100 of the file'
	press '<' A G
	shows 'app line 300'
	screen_has 'app line 282'
	screen_lacks '▏f'
	press Escape
	shows '▏f'
	press a
	eventually screen_lacks 'app line'
}

@test "it follows live input and the metric, and stays where it was moved to" {
	source_files
	mkfifo in
	in_terminal 'fg-view in'
	exec 5>in
	lines '@metric=cycles;f (app.c:2) 1' '@metric=faults;f (app.c:1) 1' >&5
	press j a
	pane_is 'all 100.00% 100.00%' '2▸ 100.00% 100.00%'
	lines '@metric=cycles;f (app.c:3) 3' >&5
	pane_is 'all 100.00% 100.00%' '2 25.00% 25.00%' '3▸ 75.00% 75.00%'
	press m
	pane_is 'all 100.00% 100.00%' '1▸ 100.00% 100.00%'
	press m ']'
	shows 'hot 2/2'
	lines '@metric=cycles;f (app.c:4) 6' >&5
	pane_is 'all 100.00% 100.00%' '2▸ 10.00% 10.00%' '3 30.00% 30.00%' '4 60.00% 60.00%'
}

@test "in a butterfly it weighs the selection's side, and differential lines show their change" {
	source_files
	view
	press j j p a
	pane_is 'all 100.00% 98.67%' '3 38.67% 38.67%' '4▸ 53.33% 53.33%' '5 8.00% 6.67%'
	press g k k
	pane_is 'all 100.00% 0.00%' '10▸ 80.00% 0.00%' '11 13.33% 0.00%' '12 6.67% 0.00%'
	close_terminal
	lines 'f (app.c:1) 70 0' 'f (app.c:2) 10 20' 'f (app.c:2);g 20 30' >in
	view '' 80 24
	press j a
	shows 'Self+-'
	grep -qE '^ +0.00% +0.00% +-70.00% +-70.00% +1▸ app line 1$' screen
	grep -qE '^ +100.00% +40.00% +\+20.00% +\+10.00% +2  app line 2$' screen
}

@test "it says why there is no source, and each remedy works" {
	view '' 80 24
	press j j a
	shows 'cannot find the source file app.c; --source-dir'
	grep -qE '^ +40.00% +40.00% +40 +40 +4▸$' screen
	press l
	shows 'This function has no source lines'
	echo short >app.c
	press h a a
	shows 'app.c has no line 5'
	close_terminal
	mkdir src
	(cd src && source_files)
	touch in
	view '--source-dir src'
	press j j a
	shows '4▸ app line 4'
	screen_has 'from src/app.c'
	press P
	shows 'fg-view --source-dir src'
	close_terminal

	fg-collapse "$DATA/shop.perf.txt" >in
	view
	press j L
	shows 'No frame has a source line'
	press a
	shows 'This folded text has no source lines'
	close_terminal
	fg-collapse --lines "$DATA/shop.perf.txt" >in
	view
	type_text $'/^scan$\rna'
	shows '9▸'
}

@test "a file that is newer than the profile is shown under a warning" {
	profile_with_lines
	touch -d '1 hour ago' in
	source_files
	view '' 80 24
	press j j a
	shows 'app.c is newer than in'
	screen_has '4▸ app line 4'
}

@test "source stays text, with colour and without" {
	printf '\t日本語 \e[2J\e]0;title\a\xff\0.\r\n%s\n' "$(printf '語%.0s' {1..40})" >app.c
	lines 'f (app.c:1) 2' 'f (app.c:2) 1' >in
	view '' 60 24
	press j a
	shows '1▸         日本語 �[2J�]0;title���.'
	grep -qE '2  (語){17}…$' screen
	styled_shows '48;5;\d+m *33.33%'
	close_terminal
	VARIABLES=NO_COLOR=1 view '' 60 24
	press j a
	styled_shows '7m.*66.67%'
	run ! grep -qP '\e\[[34][0-8]' styled
}
