load ../support/helpers
load ../support/terminal

# No output destroys or feeds an input, or passes for what it is not.

REWRITERS=(fg-collapse 'fg-collapse --keep-order' 'fg-filter main' 'fg-pivot main' fg-invert
	'fg-group stack' 'fg-diff other')
OTHERS=('fg-collapse --list' 'fg-filter -c main' 'fg-filter -q main' fg-report fg-view)

setup() {
	mkdir "$BATS_TEST_TMPDIR/files" && cd "$BATS_TEST_TMPDIR/files" || return
	lines 'main;a 1' | tee other >in
}

# refused MESSAGE COMMAND: a line for the shell, which exits 2 and changes no file.
refused() {
	local before status=0
	before=$(find . -type f -exec cksum {} +)
	eval "$2" 2>../err || status=$?
	[[ $status == 2 && $(<../err) == *": $1" && $(find . -type f -exec cksum {} +) == "$before" ]] || {
		echo "$2: status $status: $(<../err)"
		return 1
	}
}

@test "no command replaces a profile that it reads, unless that is folded text" {
	gzip -dc "$DATA/recordings/file.data.gz" >perf.data
	cp "$DATA/shop.perf.txt" "$DATA/demo.perf.txt.gz" .
	fg-render in -o page.html
	local command file why='it is the input, and only folded text may be rewritten in place'
	for command in "${REWRITERS[@]}"; do
		refused "$why" "$command perf.data -o perf.data"
	done
	for file in shop.perf.txt demo.perf.txt.gz page.html; do
		refused "$why" "fg-collapse in $file -o $file"
	done
	ln perf.data hard
	ln -s perf.data soft
	for command in 'perf.data -o hard' 'perf.data -o soft' 'soft -o ./perf.data' '-o soft <perf.data' \
		'-i perf.data -o perf.data' '--files-from <(echo perf.data) -o perf.data'; do
		refused "$why" "fg-collapse $command"
	done
	in_terminal 'fg-collapse -o perf.data' 200
	shows "perf.data: cannot write perf.data: $why"
}

# shellcheck disable=SC2086
@test "folded text may be rewritten in place, but not replaced by a table or a picture" {
	local command
	for command in "${OTHERS[@]}" fg-render; do
		refused 'it is the input, which the result would destroy' "$command in -o in"
	done
	refused 'it is the input, which the result would destroy' 'fg-diff --fail-above 1 other in --summary in'
	for command in "${REWRITERS[@]}"; do
		cp other in
		$command in -o in
		$command other | cmp - in
	done
	cp other in
	fg-diff --before other --after in -o in
	[[ $(<in) == 'main;a 1 1' ]]
}

@test "the files of a recording's folder are input too" {
	mkdir folder
	gzip -dc "$DATA/recordings/file.data.gz" >folder/data
	touch folder/data.0 folder/data.1
	local command
	for command in 'folder -o folder/data' 'folder/ -o folder/data.1' 'folder/data -o folder/data.0' \
		'folder >>folder/data.0'; do
		refused 'it is a part of the input' "fg-collapse $command"
	done
	fg-collapse folder -o folder/notes
}

@test "no command appends to its input" {
	local command
	for command in "${REWRITERS[@]}" "${OTHERS[@]}" fg-render; do
		refused 'in: cannot write to stdout: it is also the input' "$command in >>in"
	done
	refused 'it is also the input' 'fg-filter main <in >>in'
	refused 'it is also the input' 'fg-invert in -o /dev/stdout 1<>in'
	refused 'it is also the input' 'fg-diff --fail-above 1 other in -o result --summary - >>in'
	mkfifo pipe
	refused 'it is also the input' 'fg-invert pipe -o pipe'
}

# shellcheck disable=SC2094
@test "a result that the shell has emptied may be among the files, unless the command streams" {
	fg-collapse in other merged >merged
	[[ $(<merged) == 'main;a 2' ]]
	: >merged
	refused 'it is also the input' 'fg-filter main in merged >merged'
	refused 'it is also the input' 'fg-collapse merged >merged'
}

@test "no output replaces a file that an option reads" {
	local command
	for command in 'fg-filter --file' 'fg-render --nameattr' 'fg-collapse --kallsyms' 'fg-collapse --vmlinux'; do
		refused "cannot write other: ${command#* } reads it" "$command other in -o other"
	done
	refused '--perf-map reads it' 'fg-collapse --perf-map 7=other in >>other'
	lines in >list
	refused '--files-from reads it' 'fg-collapse --files-from list -o list'
	lines $'worker\tmain' >roles
	refused '--roles reads it' 'fg-group --roles roles role in -o roles'
}

@test "two outputs may not have one name" {
	ln -s result link
	local name
	for name in result ./result link ../files/result; do
		refused "cannot write $name: two outputs have that name" "fg-diff --fail-above 1 in other -o result --summary $name"
	done
	refused 'two outputs have that name' 'fg-render --cp in -o palette.map'
	fg-diff --fail-above 1 in other --summary /dev/stdout >both
	[[ $(head -n 1 both) == 'main;a 1 1' && $(wc -l <both) -gt 1 ]]
}

# shellcheck disable=SC2086
@test "text under the name of a picture or a page is written, with a warning" {
	local command name
	for command in "${REWRITERS[@]}" "${OTHERS[@]}"; do
		exits 0 $command in -o x.svg
		err_has 'x.svg gets '
		$command in | cmp - x.svg
	done
	for name in x.html x.PNG x.pdf x.pb.gz; do
		exits 0 fg-invert in -o $name
		err_is "fg-invert: $name gets folded text, whatever its name says; fg-render writes SVG, HTML and pprof"
	done
	exits 0 fg-diff --fail-above 1 in other --summary x.html
	err_has 'x.html gets plain text'
	exits 0 fg-render in -o x.svg
	err_is
	exits 0 fg-invert in -o svg
	err_is
}
