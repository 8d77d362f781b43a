load ../support/helpers
load ../support/library

ROOT=$TESTS_DIR/..
MANUAL=$ROOT/man/libfg.3

# build_example N: compiles the manual's Nth program to ./example, linked as the manual says, and
# with no header of ours but fg.h in reach.
build_example() {
	local compiler libraries
	read -ra compiler <<<"${FG_CC:-cc}"
	read -ra libraries < <(sed -n 's/^\.Dl \(-lfg .*\)/\1/p' "$MANUAL")
	write_example "$1"
	cp "$ROOT/lib/fg.h" "$FG_BUILD/libfg.a" .
	"${compiler[@]}" -std=c99 -pedantic -Wall -Wextra -Werror -I. -o example example.c \
		-L. "${libraries[@]}"
}

@test "the manual's example of a forest prints what the manual says" {
	build_example 1
	example_1_works
}

@test "the manual's example of a profile draws as fg-render does" {
	build_example 2
	lines 'main;parse 3' '@pid=1;main;draw 1' '@pid=2;main;draw 1' >in
	exits 0 ./example <in
	fg-render --title Heap in | cmp - out
	exits 1 ./example </dev/null
	err_is 'no stacks in the input'
}

@test "the manual names every function, constant and field of fg.h" {
	local name
	cc -fpreprocessed -dD -E -P "$ROOT/lib/fg.h" 2>/dev/null >header
	grep -oE '\b(fg_[a-z_]+\(|FG_[A-Z_]+|[a-z_]+;)' header | tr -d '(;' | sort -u >names
	grep -qx member_starts names
	while read -r name; do
		grep -qw -- "$name" "$MANUAL" || echo "$name"
	done <names >out
	out_is FG_API FG_H
}
