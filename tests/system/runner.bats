load ../support/helpers

# tests/run itself, on made-up tests: whatever goes wrong must fail the run.

# make_test NAME BODY: ./NAME.bats, with one test that runs in this folder.
make_test() {
	lines "load '$TESTS_DIR/support/helpers'" "@test '$1' {" "cd '$PWD'" "$2" '}' >"$1.bats"
}

# run_tests STATUS NAME...: outside the bats that runs this file. Times and the folder leave ./out.
run_tests() {
	local files=("${@:2}")
	files=("${files[@]/#/$PWD/}")
	exits "$1" env -i PATH="${PATH//"$BATS_LIBEXEC:"/}" TEST_JOBS=2 "$TESTS_DIR/run" "${files[@]/%/.bats}" 3>&-
	sed -i "s/ (.* of CPU)\$//; s|$PWD/||g" out
}

@test "files run side by side" {
	make_test first 'touch first; eventually test -e second'
	make_test second 'touch second; eventually test -e first'
	run_tests 0 first second
	sort -o out out
	out_is '2 passed, 0 failed' 'pass first.bats: 1' 'pass second.bats: 1'
}

@test "a failure within a pipeline, and a file that is empty or missing, fail; a skip is told" {
	make_test piped 'false | cat'
	make_test skipped 'skip "not today"'
	touch empty.bats
	run_tests 1 piped skipped empty missing
	grep -qx 'ok 1 skipped # skip not today' out
	grep -E '^FAIL|passed' out | sort >verdicts
	lines '0 passed, 3 failed, 1 skipped' 'FAIL '{empty,missing,piped}'.bats: 1 of 1' | diff -u - verdicts
}

@test "a failure names its line, those of its callers, and its status" {
	make_test nested "$(lines 'inner() {' true '(exit 3)' true '}' inner true)"
	run_tests 1 nested
	grep -A 2 '^# (from function' out >trace
	lines "# (from function \`inner' in file nested.bats, line 6," '#  in test file nested.bats, line 9)' \
		"#   \`inner' failed with status 3" | diff -u - trace
}

@test "a sanitizer's report fails the run, though no status tells of it" {
	cat >faulty.c <<-'END'
		#include <limits.h>
		#include <stdlib.h>
		char *volatile block;
		volatile int number = INT_MAX;
		int main(int count, char **words) {
			block = malloc(words[1][0] == 'h' ? -1 : 1);
			switch (words[1][0]) {
			case 'o': block[1] = 0; break;
			case 'u': number += count; break;
			case 'l': for (int i = 0; i < 9; i++) block = malloc(1);
			}
			free(block);
		}
	END
	cc -g -fsanitize=address,undefined -fno-sanitize-recover=all faulty.c -o faulty
	local fault
	for fault in overflow undefined leak huge; do
		make_test "$fault" "cat <(./faulty $fault 2>/dev/null)"
	done
	run_tests 1 overflow undefined leak huge
	grep -E '^(FAIL|pass) ' out | sort >verdicts
	lines 'FAIL '{leak,overflow,undefined}'.bats: 1 of 2' 'pass huge.bats: 1' | diff -u - verdicts
	grep -q 'heap-buffer-overflow .*faulty.c:8' out
	grep -qE 'faulty.c:9\b' out
	grep -q 'detected memory leaks' out
}
