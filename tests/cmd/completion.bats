load ../support/helpers
load ../support/terminal

# The scripts of --completion, in the shells themselves.

# Each row is what is typed, and the line that Tab makes of it. All complete one word for certain.
CASES=(
	'fg-render --inv|fg-render --inverted'
	'fg-render --colors wa|fg-render --colors wakeup'
	'fg-render --theme=d|fg-render --theme=dark'
	'fg-render --bgcolors y|fg-render --bgcolors yellow'
	'fg-render --title pro|fg-render --title pro'
	'fg-render --title=x pro|fg-render --title=x profile.folded'
	'fg-render -o pro|fg-render -o profile.folded'
	'fg-render --nameattr=pro|fg-render --nameattr=profile.folded'
	'fg-collapse --format spe|fg-collapse --format speedscope'
	'fg-collapse --symfs sy|fg-collapse --symfs symbols/'
	'fg-collapse --symfs=sy|fg-collapse --symfs=symbols/'
	'fg-filter --strip hex,te|fg-filter --strip hex,templates'
	'fg-filter --strip=te|fg-filter --strip=templates'
	'fg-filter --fold-recursion=a|fg-filter --fold-recursion=all'
	'fg-filter --fold-recursion pro|fg-filter --fold-recursion profile.folded'
	'fg-invert --strict pro|fg-invert --strict profile.folded'
)

# The files that compete: --symfs takes only the folder, and --colors not the file "wax".
make_files() {
	mkdir symbols
	touch profile.folded syntax wax
}

# Tabs each case in a shell that has read ./rc, where Ctrl-T must add the line to ./out and clear it.
tab_cases_in() {
	local case count=0
	make_files
	in_terminal "$1"
	shows 'ready>'
	for case in "${CASES[@]}"; do
		type_text "${case%|*}"
		press Tab C-t
		eventually has_lines $((++count))
	done
	sed -i 's/[ ,]$//' out
	out_is "${CASES[@]#*|}"
}

has_lines() {
	[[ -e out && $(wc -l <out) -ge $1 ]]
}

@test "bash completes flags, choices, lists, files and folders" {
	cat >rc <<-'END'
		for script in "$FG_BUILD"/completions/bash/*; do source "$script"; done
		bind -x '"\C-t": echo "$READLINE_LINE" >>out; READLINE_LINE='
		PS1='ready> ' HISTFILE=
	END
	tab_cases_in 'INPUTRC=/dev/null bash --rcfile rc'
}

# zsh_rc LINES: which load the completions.
zsh_rc() {
	cat >.zshrc <<-END
		autoload -U compinit
		$1
		save() { print -r -- \$BUFFER >>out; BUFFER= }
		zle -N save
		bindkey -e '^T' save
		bindkey -e
		PS1='ready> '
	END
}

@test "zsh does, from a folder of its fpath" {
	# shellcheck disable=SC2016
	zsh_rc 'fpath+=($FG_BUILD/completions/zsh); compinit -uD'
	tab_cases_in 'ZDOTDIR=. zsh --no-globalrcs'
}

@test "zsh does, when the scripts are sourced" {
	# shellcheck disable=SC2016
	zsh_rc 'compinit -uD; for c in $FG_BUILD/bin/*; source <($c --completion zsh)'
	tab_cases_in 'ZDOTDIR=. zsh --no-globalrcs'
}

# fish_offers LINE: without the descriptions.
fish_offers() {
	# shellcheck disable=SC2016
	HOME=$PWD/.home fish --no-config -c 'set fish_complete_path $FG_BUILD/completions/fish
		complete --do-complete $argv[1]' -- "$1" | cut -f 1
}

@test "fish does" {
	local case typed offers
	make_files
	for case in "${CASES[@]}"; do
		typed=${case%|*}
		# It also lists looser matches, which Tab takes only if no word begins so.
		offers=$(fish_offers "$typed" | awk -v word="${typed##* }" 'index($0, word) == 1')
		echo "${typed% *} ${offers:-${typed##* }}"
	done >out
	out_is "${CASES[@]#*|}"
}

# flags_of COMMAND: the long ones of --help.
flags_of() {
	"$1" --help | sed -nE '/^Examples:/q; s/^  (-., |    )(--[a-z0-9-]+).*/\2/p' | sort
}

@test "bash and fish offer every flag of every command, and zsh reads every script" {
	local command name
	for command in "$FG_BUILD"/bin/*; do
		name=${command##*/}
		flags_of "$name" >flags
		fish_offers "$name --" | sed 's/=.*//' | sort -u | diff -u flags -
		bash -c 'source <($0 --completion bash); COMP_WORDS=("$0" --) COMP_CWORD=1
			_$0 "$0" -- "$0"; printf "%s\n" "${COMPREPLY[@]}"' "$name" | sort | diff -u flags -
		zsh -fc 'compdef() { :; }; _arguments() { print -rl -- "$@"; }
			source <($0 --completion zsh); _$0' "$name" |
			sed -nE 's/^\*(--[a-z0-9-]+).*/\1/p' | sort | diff -u flags -
	done
}

@test "another shell is refused" {
	exits 2 fg-invert --completion csh
	err_has "--completion: expected bash|zsh|fish, not 'csh'"
}
