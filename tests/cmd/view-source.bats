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
