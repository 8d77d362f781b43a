load ../support/helpers

MAN=$TESTS_DIR/../man

setup_file() {
	export SURFACE=$BATS_FILE_TMPDIR/surface
	"$TESTS_DIR/surface" >"$SURFACE"
}

@test "the commands, their flags, fg.h and the exported symbols are those of tests/surface.txt" {
	diff -u "$TESTS_DIR/surface.txt" "$SURFACE" || {
		echo "If this is meant, run 'make surface'. Users rely on each line of a release."
		return 1
	}
}

@test "the shared library exports just the functions of fg.h, and the static one only fg_ names" {
	grep -oE '\bfg_[a-z0-9_]+\(' "$TESTS_DIR/../lib/fg.h" | tr -d '(' | sort >declared
	sed -n 's/^exports //p' "$SURFACE" | sort | diff -u declared -
	nm -g --defined-only -P "$FG_BUILD/libfg.a" >symbols
	grep -q '^fg_version ' symbols
	# Names with __ are the compiler's.
	run ! grep -vE '^(fg_|__)|:$' symbols
}

# flags_in: those that the mdoc on stdin names, as "--name" and "-n".
flags_in() {
	grep -oE '\bFl -?[A-Za-z0-9][a-z0-9-]*' | sed 's/^Fl /-/' | sort -u
}

@test "each command has --version, and --help and a manual that name the same flags" {
	local command name
	for command in "$FG_BUILD"/bin/*; do
		name=${command##*/}
		exits 0 "$name" --version
		grep -qxE "$name \(fg-tools\) [0-9.]+" out
		exits 0 "$name" --help
		grep -q "^Usage: $name " out
		grep -q '^Examples:' out

		grep "^$name --" "$SURFACE" | grep -oE ' --?[A-Za-z0-9-]+' | tr -d ' ' | sort -u >helped
		grep -qx -- --strict helped
		# A page names these common ones in their other form, and fg-tools(7) in both.
		{ flags_in <"$MAN/$name.1" && lines -h --output --jobs; } | sort -u |
			comm -23 helped - | sed "s/^/$name.1 lacks /" >out
		grep '^\.It Fl' "$MAN/$name.1" | flags_in | comm -13 helped - |
			sed "s/^/$name --help lacks /" >>out
		out_is
	done
}

@test "fg-tools(7) describes each common option" {
	fg-invert --help | sed -n '/^Common options:/,/^$/p' | grep -oE ' --?[a-z-]+' | tr -d ' ' | sort >common
	sed -n '/^\.Sh COMMON OPTIONS/,/^\.El/ { /^\.It/p }' "$MAN/fg-tools.7" | flags_in | diff -u common -
}
