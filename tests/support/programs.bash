# For tests that build the programs in data/programs, record them, and look at their stacks.

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD # for perf's ~/.debug
}

# needs COMMAND...
needs() {
	local command
	for command; do
		command -v "$command" >/dev/null || skip "$command is not installed"
	done
}

needs_x86_64() {
	[[ $(uname -m) == x86_64 ]] || skip "this is no x86-64 machine"
}

# build [FLAG]...: makes ./app of chain.c, with debug information and frame pointers.
build() {
	"${COMPILER:-cc}" -O1 -g -fno-omit-frame-pointer -fno-builtin -pthread -Wl,--build-id \
		"$DATA/programs/${PROGRAM:-chain.c}" -o app "$@"
}

# record [PERF_FLAG]... COMMAND...: makes ./perf.data, and keeps nothing in ~/.debug.
record() {
	user_perf record -q -N --no-bpf-event -e cpu-clock:u -c 1000000 -o perf.data "$@" && return
	needs_perf # skips the test, unless the fault was the program's
	return 1
}

# collapse [FLAG]...: ./perf.data to ./out and ./err.
collapse() {
	exits 0 fg-collapse "$@" perf.data
}

# heaviest: the heaviest stack in ./out.
heaviest() {
	awk '$NF > most { most = $NF; $NF = ""; stack = $0 } END { sub(/ $/, "", stack); print stack }' out
}

# heaviest_is GLOB
heaviest_is() {
	# shellcheck disable=SC2053
	[[ $(heaviest) == $1 ]] || {
		echo "the heaviest stack is not $1"
		cat out err
		return 1
	}
}

build_id() {
	readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

# address_of FILE SYMBOL: with 0x.
address_of() {
	nm "$1" | awk -v name="$2" '$3 == name { print "0x" $1 }'
}

# make_up LINE...: makes ./perf.data as make-perf-data.js describes, of samples that weigh 1.
make_up() {
	lines "event name=cycles fields=ip,tid,time,chain,regs,stack registers=$(((1 << 33) - 1))" "$@" |
		node "$TESTS_DIR/support/make-perf-data.js" >perf.data
}

# return_into FUNCTION: the address after its first call in ./app.
return_into() {
	objdump -d --disassemble="$1" app | awk 'called && !found++ { print "0x" substr($1, 1, length($1) - 1) } /\tcall/ { called = 1 }'
}

# make_up_spin [LINE]...: ./perf.data, whose last line is a sample to be unwound in ./app, just after
# outer has called spin.
make_up_spin() {
	needs_x86_64
	make_up 'comm name=app' "mmap start=0 len=0x10000 path=$PWD/app" "$@" \
		"sample r7=0x7f000 r8=$(address_of app spin) s0=$(return_into outer)"
}
