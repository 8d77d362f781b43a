load ../support/helpers
load ../support/library

ROOT=$TESTS_DIR/..
MANUAL=$ROOT/man/libfg.3

# build_example N: compiles the manual's Nth program to ./example, linked as the manual
# says, and with no header of ours but fg.h in reach.
build_example() {
	local compiler libraries
	read -ra compiler <<<"${FG_CC:-cc}"
	read -ra libraries < <(sed -n 's/^\.Dl \(-lfg .*\)/\1/p' "$MANUAL")
	write_example "$1"
	cp "$ROOT/lib/fg.h" "$FG_BUILD"/libfg*.a .
	"${compiler[@]}" -std=c99 -pedantic -Wall -Wextra -Werror -I. -o example example.c \
		-L. "${libraries[@]}"
}

@test "the manual's example of a forest prints what the manual says" {
	build_example 1
	example_1_works
}

@test "the manual's example of a profile reads, adds, walks, pivots and draws" {
	build_example 2
	printf '@metric=cycles;%s\n' 'main;parse;read 3' '@pid=1;main;draw 1' '@pid=2;main;draw 1' >in
	exits 0 ./example <in
	err_is '4 stacks' 'parse: 3 cycles' 'startup: 5 cycles'
	lines '@metric=cycles;startup;read 5' | fg-render --title App in - | cmp - out
	printf 'app 7 1.0: 9 cycles:\n\t10 read (/bin/app)\n\t20 main (/bin/app)\n\n' >perf.txt
	exits 0 ./example <perf.txt
	err_is '2 stacks' 'app`main: 9 cycles' 'startup: 5 cycles'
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
