# A real terminal for tests: a tmux server of the test's own. Load it after helpers.

teardown() {
	close_terminal
}

close_terminal() {
	[[ ! -S tmux ]] || tmux -S tmux kill-server || :
	rm -f tmux
}

# in_terminal COMMAND [COLUMNS LINES]: runs it there, and then prints "finished STATUS".
in_terminal() {
	env -u COLORTERM -u COLORFGBG -u NO_COLOR LC_ALL=C.UTF-8 SHELL=/bin/bash \
		tmux -u -S tmux -f /dev/null new-session -d -x "${2:-100}" -y "${3:-20}" \
		"trap : INT; $1; echo finished \$?; sleep 600" 3>&-
}

press() {
	tmux -S tmux send-keys "$@"
}

type_text() {
	press -l -- "$1"
}

# screen_has TEXT: also leaves the screen in ./screen.
screen_has() {
	tmux -S tmux capture-pane -p >screen
	grep -qF -- "$1" screen
}

screen_lacks() {
	! screen_has "$1"
}

# shows TEXT: waits for it.
shows() {
	eventually screen_has "$1" || {
		cat screen
		return 1
	}
}

styled_has() {
	tmux -S tmux capture-pane -pe >styled
	grep -qP -- "$1" styled
}

# styled_shows PATTERN: waits for it in the screen with its escapes, which ./styled then has.
styled_shows() {
	eventually styled_has "$1" || {
		cat -v styled
		return 1
	}
}
