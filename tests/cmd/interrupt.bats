load ../support/helpers
load ../support/terminal

# Ctrl-C in a real terminal, which signals every command of a pipeline at once.

LAST=(fg-collapse 'fg-filter main' fg-invert 'fg-group stack' 'fg-pivot main' fg-report fg-render
	'fg-render --format html' fg-view)

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkfifo gate
}

# interrupt PIPELINE [LINE]...: presses Ctrl-C once a command has opened ./gate, and only then
# writes the lines to that.
interrupt() {
	echo old >result
	close_terminal
	in_terminal "$1" 200
	exec 5>gate
	press C-c
	shows '^C'
	lines "${@:2}" >&5
	exec 5>&-
	shows finished
}

@test "behind a command that reads files, -o stays untouched though lines have come" {
	seq -f 'main;f%.0f 1' 200000 >in # more than a pipe holds, so the first command cannot finish
	local last
	for last in "${LAST[@]}" fg-diff; do
		interrupt "fg-filter main in | (read -r && exec $last gate - -o result)" 'main;a 1'
		screen_has 'interrupted before the input was complete, so there is no result'
		screen_has 'finished 130'
		[[ $(<result) == old ]]
	done
}

@test "the word passes down a pipeline, and nothing reaches a redirected stdout" {
	seq -f 'main;f%.0f 1' 200000 >in
	interrupt 'fg-collapse in | (read -r && exec fg-invert gate -) | fg-render >picture' 'a 1'
	screen_has 'finished 130'
	[[ ! -s picture ]]
}

@test "what a profiler wrote until Ctrl-C is kept, with a word" {
	local last
	for last in "${LAST[@]}"; do
		interrupt "$last gate -o result" 'main;a 1'
		screen_has "${last%% *}: interrupted, so the result may be partial"
		screen_has 'finished 0'
		lines 'main;a 1' | $last | cmp - result
	done
}

@test "having got no stack, -o stays untouched" {
	local last
	for last in "${LAST[@]}"; do
		interrupt "$last gate -o result"
		screen_has 'interrupted before any stack came, so there is no result'
		screen_has 'finished 130'
		[[ $(<result) == old ]]
	done
}
