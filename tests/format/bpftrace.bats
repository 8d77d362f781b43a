# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

@test "the kernel's stack goes on top and is marked, in either order of the keys" {
	lines '@[' '    vfs_read+1' '    do_syscall_64+2' ', ' '    main+3' ', app]: 1' \
		'@[app, ' '    main+3' ', ' '    vfs_read+1' '    do_syscall_64+2' ']: 2' \
		'@[, ' '    main+9' ', app]: 4' '@[, , my app]: 8' '@[]: 16' >in
	exits 0 fg-collapse --kernel in
	out_is '[unknown] 16' 'app;main 4' 'app;main;do_syscall_64_[k];vfs_read_[k] 3' 'my_app 8'
	err_is
}

@test "frames of the mode perf and with positions give their parts" {
	lines '@[77, app, ' $'\t55e7 ns::f(int, char)+12 (/opt/my app (deleted))' \
		$'\t7f92 __libc_start_main+231 (/lib/libc.so.6)' ']: 2' \
		'@[77, app, ' '    [inlined] g@a.c:3' '    X::operator+(X)+4@a.c:9' '    0x7f00' ']: 1' >in
	exits 0 fg-collapse --modules --lines --mark-inline --labels comm in
	out_is '@comm=app;77;0x7f00;X::operator+ (a.c:9);g (a.c:3)_[i] 1' \
		'@comm=app;77;libc.so.6`__libc_start_main;my app`ns::f 2'
}

@test "each map of stacks is a metric, and other maps are left out aloud" {
	lines 'Attaching 3 probes...' 'Tracing. Hit Ctrl-C to end.' '^C' '@by_comm[sh]: 99' '@total: 5' \
		'@bytes[' '    f+1' ']: 4096' '@calls[' '    f+1' ']: 2' >in
	exits 0 fg-collapse in
	out_is 'f 4096'
	err_has 'left out the map @by_comm, which has no stacks'
	err_has 'wrote bytes and left out calls'
	exits 0 fg-collapse --metric calls in
	out_is 'f 2'
}

@test "a histogram and a cut entry are skipped aloud" {
	lines '@[' '    f+1' ']: 2' '@[' '    g+1' ']:' '[2, 4)   3 |@@@@|' '@[' '    h+1' >in
	exits 0 fg-collapse in
	out_is 'f 2'
	err_has 'in:6: the value is no count'
	err_has 'in:9: the text ends within an entry'
	exits 2 fg-collapse --strict in
}

@test "-f json gives what the text would" {
	lines '{"type": "attached_probes", "data": {"probes": 2}}' \
		'{"type": "printf", "data": "Tracing\n"}' '' \
		'{"type": "lost_events", "data": {"events": 12}}' \
		'{"type": "map", "data": {"@n": 3}}' \
		'{"type": "hist", "data": {"@h": {"\n    f+1\n": [{"min": 0, "max": 0, "count": 1}]}}}' \
		'{"type": "map", "data": {"@": {"\n    vfs_read+1\n,\n    g(int, int)+2\n    main+3\n,app": 7, ",\n    main+4\n,app": 2, "": 1}}}' >in
	exits 0 fg-collapse --kernel in
	out_is '[unknown] 1' 'app;main 2' 'app;main;g;vfs_read_[k] 7'
	err_has 'bpftrace reports 12 lost events'
	err_has 'left out the map @n, which has no stacks'
	err_has 'left out the map @h, which has values that are no counts'
	as_saved in --kernel
	head -c -9 in >short
	exits 2 fg-collapse short
	err_has 'short: byte '
}

@test "records and tuples only group parts, and a command keeps its parentheses" {
	lines '@[{ .comm = (sd-pam), .stack = ' '        f+1' ' }]: 1' \
		'@[{ .stack = ' '        f+1' ', .who = (app, { .pid = 7 }) }]: 2' \
		'@[(app, { .k = ' ', .u = ' '        g+1' ' }), 8]: 4' >in
	exits 0 fg-collapse in
	out_is '(sd-pam);f 1' 'app;7;f 2' 'app;8;g 4'
	err_is
	lines '{"type": "map", "data": {"@": {"{.comm=app,.k=\nvfs_read+1\n,.u=(7,\n[inlined]g@a.c:3\nf+1\n)}": 3}}}' |
		exits 0 fg-collapse --mark-inline
	out_is 'app;7;f;g_[i];vfs_read 3'
}

@test "raw addresses and build ids mix, and only the upper half is the kernel's" {
	local id=00112233445566778899aabbccddeeff00112233
	lines '@[' "$id 0x0a" ffff9a001000 ', ' ffffffff81000010 ']: 1' | exits 0 fg-collapse --kernel
	out_is "0xffff9a001000;$id\`0x0a;0xffffffff81000010_[k] 1"
	lines '{"type": "map", "data": {"@": {"\n'$id'0x0a\n401000\n": 2}}}' | exits 0 fg-collapse
	out_is "0x401000;$id\`0x0a 2"
}

@test "JSON's addresses that are joined to names: the kernel's, unnamed ones, and a guess" {
	lines '{"type": "map", "data": {"@": {"\n\tffffffff81000010add_timer+1\n,\n\t55e1f2a0119cface(inlined)\n\t55e1f2a0119cf+1(/app)\n\t7f60d1ca0b470x7f60d1ca0b47([unknown])\n": 2}}}' |
		exits 0 fg-collapse --kernel --mark-inline
	out_is '0x7f60d1ca0b47;f;face_[i];add_timer_[k] 2'
	err_is
	lines '{"type": "map", "data": {"@": {"\n\t40113cfold+1(/app)\n": 2}}}' | exits 0 fg-collapse
	out_is 'fold 2'
	err_has "joins addresses to names, so 'fold' and others may start wrongly"
}
