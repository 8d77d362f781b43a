# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

LINE='@comm=app;@pid=7;@tid=9;@host=h1;app`main;app`load;lib`inner;libc`read (io.c:26)_[k] 3'

# gives KEYS STACK: that is what the keys make of LINE.
gives() {
	lines "$LINE" | exits 0 fg-group "$1"
	out_is "$2 3"
	err_is
}

@test "each key gives its levels" {
	gives comm,pid,tid,host 'app;7;9;h1'
	gives thread 'app 7/9'
	gives module,function 'libc;read'
	gives line 'io.c:26'
	gives file,line 'io.c;26'
	gives root-module app
	gives stack 'app`main;app`load;lib`inner;libc`read (io.c:26)_[k]'
	gives function,callers 'read;lib`inner;app`load;app`main'
	gives modules 'app;lib;libc'
	gives comm,modules 'app;app;lib;libc'
}

@test "what a line lacks is [none]" {
	lines "$LINE" 'f;g 1' '@comm=;@tid=2;f;m`g;h 5' >in
	exits 0 fg-group comm,thread,module,file in
	out_is '[none];[none] [none]/2;[none];[none] 5' '[none];[none];[none];[none] 1' 'app;app 7/9;libc;io.c 3'
	exits 0 fg-group modules in
	out_is '[none] 1' '[none];m;[none] 5' 'app;lib;libc 3'
	lines 'f 1' | exits 0 fg-group callers
	out_is '[none] 1'
}

@test "only metric, unit and side stay, and equal results merge" {
	lines '@metric=m;@unit=u;@side=callees;@pid=1;a;f 1' '@metric=m;@unit=u;@side=callees;@pid=2;b;f 2' \
		'@metric=n;@pid=1;f 4' | exits 0 fg-group function
	out_is '@metric=m;@unit=u;@side=callees;f 3' '@metric=n;f 4'
}

@test "a key of the last frame is the root of a leaf-first stack, aloud" {
	lines '@side=callers;leaf;main 1' >in
	exits 0 fg-group function in
	out_is '@side=callers;main 1'
	err_has 'their last frame is the outermost caller'
	exits 0 fg-group stack in
	err_is
}

@test "differential lines keep both weights, and --keep-order streams" {
	lines 'a;g 1 2' 'b;f 3 4' 'c;g 5 0' >in
	exits 0 fg-group function in
	out_is 'f 3 4' 'g 6 2'
	exits 0 fg-group --keep-order function in
	out_is 'g 1 2' 'f 3 4' 'g 5 0'
}

@test "values that could be misread are guarded" {
	lines '@comm=@a=b;@name=Worker 1;f 2' | exits 0 fg-group comm,name
	out_is ';@a=b;Worker 1; 2'
}

@test "@ makes a key a label" {
	lines '@file=run1;f (a.c:1) 1' | exits 0 fg-group @file,file
	out_is 'run1;a.c 1'
}

@test "a key that no line has is an error that names its flag" {
	lines 'a;b 1' >in
	local pair
	for pair in 'comm:--labels comm' 'cpu:--labels cpu' 'unit:--labels metric' 'thread:--labels comm,pid,tid' \
		module:--modules modules:--modules root-module:--modules file:--lines line:--lines 'host:--labels host'; do
		exits 2 fg-group "function,${pair%%:*}" in
		out_is
		err_has "fg-collapse ${pair#*:}"
	done
	exits 2 fg-group funtion in
	err_has "did you mean 'function'"
}

@test "a list of keys must be one" {
	local keys
	for keys in '' 'comm,' 'comm,,pid' 'a/b'; do
		exits 2 fg-group "$keys" /dev/null
		err_has 'is not a key'
	done
	exits 2 fg-group
	err_has 'missing KEY'
}

@test "an empty input is a no, and a result past the limit an error" {
	exits 1 fg-group comm /dev/null
	err_is 'fg-group: no stacks in the input'
	seq -s ';' 60000 | sed 's/$/ 1/' | exits 2 fg-group stack,callers
	err_has 'over the limit of 100,000 frames'
}

@test "a role is the first rule that any sample of the thread matches" {
	printf '\xef\xbb\xbf# rules\r\n\r\nGC; old\t^collect$\r\nWorker\t\t^run\r\n' >rules
	lines '@comm=app;@pid=1;@tid=1;idle 1' '@comm=app;@pid=1;@tid=1;run 2' '@comm=app;@pid=1;@tid=1;m`collect 4' \
		'@comm=app;@pid=1;@tid=2;runner;idle 8' '@comm=app;@pid=2;@tid=2;idle 16' '@comm=x;run 32' >in
	exits 0 fg-group --roles rules role,function in
	out_is 'GC: old;collect 4' 'GC: old;idle 1' 'GC: old;run 2' 'Worker;idle 8' 'app;idle 16' 'x;run 32'
	err_is
	printf 'Shout\tIDLE\n' >rules
	exits 0 fg-group -i --roles rules role in
	out_is 'Shout 31' 'x 32'
	exits 0 fg-group --roles rules role in
	out_is 'app 31' 'x 32'
	err_has 'no frame matches a rule'
}

@test "mistakes with roles are named" {
	lines '@tid=1;a 1' >in
	printf 'A\ta\nB b\n' >rules
	exits 2 fg-group --roles rules role in
	err_is "fg-group: rules:2: expected NAME, a tab and PATTERN, not 'B b'"
	printf 'A\t(\n' >rules
	exits 2 fg-group --roles rules role in
	err_has 'rules:1: '
	exits 2 fg-group --roles /dev/null role in
	err_has 'no rules'
	printf 'A\ta\n' >rules
	exits 2 fg-group role in
	err_has 'needs --roles'
	exits 2 fg-group --roles rules tid in
	err_has 'needs the key role'
	exits 2 fg-group --roles rules --keep-order role in
	err_has 'cannot take --keep-order'
	exits 2 fg-group --roles rules role < <(lines 'a 1')
	err_has 'fg-collapse --labels comm,pid,tid'
}

@test "the example rules name Chromium's threads" {
	lines '@tid=1;chrome`content::RendererMain;chrome`cc::ProxyImpl::NotifyReadyToCommitOnImpl 1' \
		'@tid=2;chrome`cc::ProxyImpl::ScheduledActionCommit 2' \
		'@tid=3;chrome`base::internal::WorkerThread::RunPooledWorker;chrome`cc::CategorizedWorkerPoolJob::Run 3' \
		'@tid=4;chrome`content::(anonymous namespace)::ChildIOThread::Run 4' |
		exits 0 fg-group --roles "$TESTS_DIR/../man/examples/chromium.roles" role,root-module
	out_is 'Child IO;chrome 4' 'Compositor;chrome 2' 'Renderer main;chrome 1' 'Thread pool;chrome 3'
}

@test "comm,module,function gives the numbers of perf report --hierarchy" {
	needs_perf
	# With no stubs, as perf gives some of their samples to _init.
	cc -O0 -g -fno-plt -no-pie -o spin "$DATA/programs/spin.c"
	perf record -q -e cpu-clock:u -c 200000 -g ./spin
	# Each tool has its own names for addresses without a symbol, so only the program's are compared.
	perf report --stdio --hierarchy --no-children --show-total-period -g none -s comm,dso,sym | awk '
		/^#/ || !NF { next }
		{ depth = int((index($0, "%") - 7) / 3); period = $2; sub(/^ *[^ ]+ +[^ ]+ +(\[.\] )?/, ""); sub(/ +$/, "") }
		{ path[depth] = (depth > 1 ? path[depth - 1] ";" : "") $0 }
		depth < 3 || path[2] ~ /;spin$/ && !/^0x|@plt/ { print path[depth], period }' | LC_ALL=C sort >theirs
	grep '^io: Worker 1;spin;inner ' theirs
	fg-collapse --full perf.data | fg-group comm,module,function | fg-report --tree --format csv | awk -F, '
		NR > 1 { path[$3] = ($3 > 1 ? path[$3 - 1] ";" : "") $4 }
		NR > 1 && ($3 < 3 || path[2] ~ /;spin$/ && !/unknown|@plt/) { print path[$3], $6 }' |
		LC_ALL=C sort | diff -u theirs -
}
