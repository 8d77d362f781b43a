# For tests of made-up recordings.

# make_data [LINE]...: writes ./data from these lines and those on stdin; see make-perf-data.js.
make_data() {
	{
		lines "$@"
		cat
	} | node "$TESTS_DIR/support/make-perf-data.js" >data
}

# gives [OPTION]... -- LINE...: ./data gives these lines.
gives() {
	local options=()
	while [[ $1 != -- ]]; do
		options+=("$1")
		shift
	done
	exits 0 fg-collapse "${options[@]}" data
	out_is "${@:2}"
}
