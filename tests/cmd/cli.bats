load ../support/helpers
load ../support/terminal

# What all commands share, mostly seen through fg-invert.

# feed COMMAND...: starts it on a pipe that descriptor 5 writes to, with SIGINT as a user has it.
feed() {
	mkfifo pipe
	env --default-signal=INT "$@" <pipe >out 2>err 3>&- &
	pid=$!
	exec 5>pipe
}

has_draft() {
	compgen -G '.fg-*' >/dev/null
}

# It has made ready, and opened its input a second time.
is_reading() {
	(($(readlink /proc/"$pid"/fd/* | grep -c '/pipe$') > 1))
}

@test "a mistake on the command line is named, with status 2" {
	exits 2 fg-invert --bogus
	err_is "fg-invert: unknown or ambiguous option '--bogus'" "fg-invert: try 'fg-invert --help'"
	exits 2 fg-invert -j 0
	err_has "--jobs: expected a whole number from 1, not '0'"
	exits 2 fg-invert -o
	err_has '--output needs its argument, FILE'
	exits 2 fg-invert --strict=1
	err_has '--strict takes no argument'
}

@test "- is stdin, and options may follow files" {
	lines 'a;b 1' >in
	lines 'c 2' | exits 0 fg-invert - in --keep-order
	out_is 'c 2' 'b;a 1'
}

@test "a file that cannot be read is named" {
	exits 2 fg-invert missing
	err_is 'fg-invert: missing: No such file or directory'
	exits 2 fg-invert .
	err_is 'fg-invert: .: Is a directory'
}

@test "bytes in a message never act as escapes" {
	exits 2 fg-invert $'\e[2J\xff'
	err_is 'fg-invert: �[2J�: No such file or directory'
}

@test "--no-warnings silences warnings and not errors" {
	lines 'a 1' 'bad' | exits 0 fg-invert --no-warnings
	err_is
	lines 'bad' | exits 2 fg-invert --no-warnings
	err_is 'fg-invert: stdin: no well-formed line, and 1 malformed'
}

@test "-o replaces a file on status 0 and 1, and not on an error" {
	echo old >result
	lines 'a 1' 'bad' | exits 2 fg-invert --strict --keep-order -o result
	[[ $(<result) == old ]]
	lines 'a;b 1' | exits 0 fg-invert -o result
	[[ $(<result) == 'b;a 1' ]]
	exits 1 fg-invert /dev/null -o result
	[[ ! -s result ]]
	run ! has_draft
}

@test "-o keeps a file's mode and a link to it, and may name the input" {
	lines 'a;b 1' >file
	chmod 640 file
	ln -s file link
	exits 0 fg-invert link -o link
	[[ -L link && $(<file) == 'b;a 1' && $(stat -c %a file) == 640 ]]
}

@test "-o writes to a device or to stdout in place" {
	lines 'a 1' >in
	{ echo first && fg-invert in -o /dev/stdout; } >out
	out_is 'first' 'a 1'
	exits 0 fg-invert in -o /dev/null
	[[ -c /dev/null ]]
}

@test "an output that cannot be opened is named" {
	exits 2 fg-invert -o nowhere/result /dev/null
	err_is 'fg-invert: cannot write nowhere/result: No such file or directory'
}

@test "the first SIGINT lets a command drain its pipe" {
	feed fg-invert -o result
	eventually is_reading
	lines 'a;b 1' >&5
	kill -INT "$pid"
	lines 'a;b 2' >&5
	exec 5>&-
	wait "$pid"
	[[ $(<result) == 'b;a 3' ]]
}

@test "the second SIGINT ends it" {
	feed fg-invert -o result
	eventually is_reading
	interrupted() { ! kill -INT "$pid" 2>/dev/null; }
	eventually interrupted
	[[ ! -e result ]]
	run ! has_draft
}

@test "--keep-order writes each line once the input goes idle" {
	feed fg-invert --keep-order
	printf 'a;b 1\nc;' >&5
	eventually grep -qx 'b;a 1' out
	printf 'd 2\n' >&5
	eventually grep -qx 'd;c 2' out
	exec 5>&-
	wait "$pid"
}

@test "a long read shows progress on a terminal, and then erases it" {
	in_terminal 'until [ -e stop ]; do echo "a;b 1"; sleep 0.05; done | fg-invert >out'
	shows 'fg-invert: read 0 MB of stdin'
	touch stop
	shows finished
	screen_lacks 'fg-invert:'
}

@test "bytes in a frame never act as escapes on a terminal" {
	printf 'a\e[31mb 1\n' >in
	in_terminal 'fg-invert in'
	shows finished
	screen_has 'a�[31mb 1'
}

@test "with a terminal on stdin every command reads ./perf.data, or says what is missing" {
	local command commands=(fg-collapse 'fg-filter main' 'fg-pivot main' fg-invert 'fg-group stack'
		fg-report fg-render fg-view)
	in_terminal "for c in ${commands[*]@Q}; do \$c -o result 2>>err; echo \$? >>statuses; done"
	shows finished
	[[ $(sort -u statuses) == 2 && ! -e result ]]
	for command in "${commands[@]}"; do
		err_has "${command% *}: no input: name a profile, pipe one in, or make ./perf.data"
	done
	close_terminal
	lines 'main;recorded 1' >perf.data
	in_terminal "for c in ${commands[*]@Q}; do \$c -o \${c% *}.out; done"
	shows finished
	for command in "${commands[@]}"; do
		$command perf.data | cmp - "${command% *}.out"
	done
}

@test "- on a terminal says that it waits" {
	in_terminal 'fg-invert -'
	shows 'fg-invert: reading what you type; Ctrl-D ends it'
	press 'a;b 1' Enter C-d
	shows 'b;a 1'
}
