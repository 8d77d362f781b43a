# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/programs

# Code of a file that looks like a JIT's: text on huge pages, and a library in a memfd.

teardown() {
	rm -f ready
}

build_elsewhere() {
	PROGRAM=elsewhere.c build -no-pie -ldl "$@"
}

# record_running COMMAND...: attaches to it once it is ready, and writes ./out.
record_running() {
	needs_recording
	"$@" 3>&- &
	eventually test -e ready
	exits 0 "${AS[@]}" fg-record -e cpu-clock:u -p $! --duration 0.3 -o stacks
	rm ready
	wait $!
	mv stacks out
}

@test "text that is moved to anonymous memory keeps its names, and is unwound" {
	build_elsewhere
	record --call-graph dwarf ./app moved
	collapse --modules
	heaviest_is '*;app`main;app`work'
}

@test "so does text that was moved before the recording began" {
	build_elsewhere
	record_running ./app moved wait
	heaviest_is '*;app`main;app`work'
}

@test "anonymous memory is a file's only within the program, or on huge pages of a library" {
	make_up 'comm name=app' 'mmap start=0x1000 len=0x3000 path=/no/app' \
		'mmap start=0x1ff000 len=0x402000 path=/no/big.so' 'mmap start=0x8000 path=/no/closed.so' \
		'mmap start=0x1000 path=//anon' 'mmap start=0x3000 len=0x2000 path=//anon' \
		'mmap start=0x200000 len=0x200000 path=/anon_hugepage' 'mmap start=0x400000 path=//anon' \
		'mmap start=0x8000 path=//anon' 'sample chain=user,0x8010,0x400010,0x200010,0x3010,0x1010'
	collapse
	out_is 'app;[app];[perf-1.map];[big.so];[perf-1.map];[perf-1.map] 1'
}

@test "a library from a memfd is named while it is loaded, with or without map_files" {
	build_elsewhere -shared -fPIC
	mv app plugin.so
	build_elsewhere
	record_running ./app memfd plugin.so
	heaviest_is '*;app`main;memfd:plugin`work'
	((EUID == 0)) || return 0
	AS=(setpriv --bounding-set '-sys_admin,-checkpoint_restore')
	record_running "${AS[@]}" ./app memfd plugin.so
	heaviest_is '*;app`main;memfd:plugin`work'
}

@test "in a perf.data it is a missing file, which --symfs gives" {
	build_elsewhere -shared -fPIC
	mv app plugin.so
	build_elsewhere
	record --call-graph dwarf timeout 0.3 ./app memfd plugin.so || [[ -s perf.data ]]
	collapse
	err_has '/memfd:plugin (deleted) was not found'
	mkdir given
	cp plugin.so given/memfd:plugin
	collapse --symfs given --modules
	heaviest_is '*;app`main;memfd:plugin`work'
}

@test "a memfd that is shared, as a JIT's second view of its code is, is named by the map" {
	echo '1000 100 compiled' >map
	make_up 'comm name=app' 'mmap start=0x1000 path=/memfd:doublemapper build_id=00 shared' \
		'sample chain=user,0x1010'
	collapse --perf-map 1=map
	out_is 'app;compiled 1'
}
