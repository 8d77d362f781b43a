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

# promises: the surface on stdin, as lines that may never go. A short flag is a line of its own, so
# that a flag may gain one. A struct may grow if it begins with its size, or the library makes it.
promises() {
	awk '$3 ~ /^-/ && /^fg-/ { print $1, $2, $3; sub(/ -[^- ]/, "") }
		/: at 0, size_t size$/ { may_grow[$2] }
		/^const struct [a-z_]+ \*fg_/ { may_grow[$3 ":"] }
		/ bytes$/ { sizes[$2] = $0; next }
		{ print }
		END { for (name in sizes) if (!(name in may_grow)) print sizes[name] }' | sort
}

# lost_since OLD NEW: prints the promises of one surface that the other lacks.
lost_since() {
	comm -23 <(promises <"$1") <(promises <"$2")
}

@test "the surface has only grown since each release" {
	local release
	for release in "$DATA"/releases/*; do
		[[ -s $release/surface.txt ]]
		exits 0 lost_since "$release/surface.txt" "$SURFACE"
		out_is
	done
}

@test "to lose or change a flag, a field or a value is not growth" {
	lines 'fg-x --a' 'fg-x --b -b ARG' 'fg-x --c ARG' 'fg-x --d' 'struct opts: at 0, size_t size' \
		'struct opts: 8 bytes' 'struct row: at 0, int id' 'struct row: 4 bytes' 'enum e: FG_A = 0' >old
	lines 'fg-x --a -a' 'fg-x --b ARG' 'fg-x --c' 'fg-x --new' 'struct opts: at 0, size_t size' \
		'struct opts: 16 bytes' 'struct row: at 4, int id' 'struct row: 8 bytes' 'enum e: FG_A = 1' >new
	lines 'struct made: 8 bytes' 'const struct made *fg_make(void)' >>old
	lines 'struct made: 16 bytes' 'const struct made *fg_make(void)' >>new
	exits 0 lost_since old new
	out_is 'enum e: FG_A = 0' 'fg-x --b -b' 'fg-x --c ARG' 'fg-x --d' 'struct row: 4 bytes' \
		'struct row: at 0, int id'
}

@test "the shared library exports just the functions of fg.h, and the static one only fg_ names" {
	grep -oE '\bfg_[a-z0-9_]+\(' "$TESTS_DIR/../lib/fg.h" | tr -d '(' | sort >declared
	sed -n 's/^exports //p' "$SURFACE" | sort | diff -u declared -
	nm -g --defined-only -P "$FG_BUILD/libfg-objects.a" >symbols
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
