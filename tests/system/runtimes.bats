load ../support/helpers
load ../support/manual

# fg-record on each language: the recipes of fg-tools(7), and what it does for the runtimes.

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	unset NODE_OPTIONS PYTHONPERFSUPPORT JDK_JAVA_OPTIONS JAVA_TOOL_OPTIONS
	needs_recording
}

teardown() {
	touch finished
}

# fetched PROGRAM: puts Python 3.13, JDK 8 or Node 10 on the PATH.
fetched() {
	[[ -x ${FG_RUNTIMES:-}/$1 ]] || skip "'make runtimes' fetches the $1 that this needs"
	mkdir -p bin
	ln -s "$FG_RUNTIMES/$1" bin
	PATH=$PWD/bin:$PATH
}

copy() {
	cp "$DATA/languages/$1" .
}

build_jar() {
	local jar=$BATS_FILE_TMPDIR/app.jar
	[[ -e $jar ]] || {
		javac -J-XX:TieredStopAtLevel=1 -d . "$DATA/languages/App.java"
		mkdir META-INF
		echo 'Main-Class: App' >META-INF/MANIFEST.MF
		zip -qm "$jar" App.class META-INF/MANIFEST.MF
	}
	cp "$jar" .
}

# whole FILE FUNCTION STACK: FUNCTION has a tenth of the weight, and 90% of that matches STACK. Both are
# regular expressions over a folded line without modules.
whole() {
	fg-filter --strip labels,modules "$1" -o "$BATS_TEST_TMPDIR/.stacks" --no-warnings
	FUNCTION=$2 STACK=$3 awk '
		$0 ~ ENVIRON["FUNCTION"] { all += $NF; if ($0 ~ ENVIRON["STACK"]) good += $NF; else print }
		{ total += $NF }
		END { exit !(all > 0.1 * total && good >= 0.9 * all) }' "$BATS_TEST_TMPDIR/.stacks"
}

# remedy TITLE: the literal block under that title of fg-record(1).
remedy() {
	recipe "$1" fg-record.1
}

# attach_to COMMAND...: records it into ./x once it prints. It must run until ./finished exists.
attach_to() {
	rm -f finished warm
	"$@" >warm 3>&- &
	local pid=$!
	eventually test -s warm
	exits 0 fg-record -p "$pid" --duration 0.3 -o x
	touch finished
	wait "$pid"
	rm -f "/tmp/perf-$pid.map" "/tmp/jit-$pid.dump"
}

NODE_STACK='node::Start.*;JS:.main [^;]*;JS:.outer [^;]*;JS:.inner '
PYTHON_STACK='Py_BytesMain;.*py::<module>:.*;py::main:.*;py::outer:.*;py::inner:'
JAVA_STACK='JavaMain;.*App.outer[^;]*;[^;]*App.inner'

@test "recipe: C and C++" {
	copy app.cc
	follow 'C and C++'
	whole profile.html inner '_start;.*;main;shop::outer;shop::inner'
}

@test "recipe: Rust" {
	cargo --version || skip 'cargo is not installed'
	mkdir src
	cp "$DATA/languages/app.rs" src/main.rs
	lines '[package]' 'name = "app"' 'version = "1.0.0"' 'edition = "2021"' >Cargo.toml
	follow Rust
	whole profile.html inner '_start;.*;app::main;app::outer;app::inner'
}

@test "recipe: Go" {
	copy app.go
	follow Go
	whole profile.html main.inner 'runtime.main;main.main;main.outer;main.inner'
}

@test "recipe: Node" {
	copy app.js
	follow Node
	whole profile.html inner "$NODE_STACK"
}

@test "recipe: Python" {
	fetched python3
	copy app.py
	follow Python
	whole profile.html py::inner "$PYTHON_STACK"
	grep -q '<title>[^<]*py::inner' python.svg
	run ! grep -E '<title>[^<]*_PyEval|only its interpreter' python.svg err
}

@test "recipe: Java, which keeps the user's options and leaves no map" {
	build_jar
	JDK_JAVA_OPTIONS='-XX:-Inline -Xbatch -Xlog:gc:gc-%p' follow Java
	whole profile.html App.inner "$JAVA_STACK"
	local log=(gc-[0-9]*)
	[[ -e ${log[0]} && ! -e /tmp/perf-${log[0]#gc-}.map ]]
}

@test "a stream says that a JVM's names come at exit, and each kind of file waits for them" {
	build_jar
	local java=(--no-inline --call-graph fp java -XX:-Inline -Xbatch -jar app.jar) file
	fg-record "${java[@]}" finished >out 2>err 3>&- &
	eventually awk '/map.\[unknown\] [0-9]+$/ { n++ } END { exit n < 100 }' out
	touch finished
	wait $!
	err_has 'of stacks lack names: a JVM names its code only at exit or when asked: write a file with fg-record -o'
	for file in x.pb.gz x.folded; do
		exits 0 fg-record -o "$file" "${java[@]}"
		whole "$file" App.inner "$JAVA_STACK"
	done
	exits 0 fg-record -o x.svg "${java[@]}"
	grep -q '<title>[^<]*App.inner' x.svg
}

@test "Node as a grandchild in another folder is named with fp, and leaves nothing" {
	mkdir -p work/deeper
	copy app.js
	echo 'console.log(process.pid)' >pid.js
	(cd work && NODE_OPTIONS="--require $BATS_TEST_TMPDIR/pid.js" fg-record --call-graph fp \
		-o x.folded -- sh -c 'cd deeper; sh -c "node ../../app.js; :"; :') >pid
	whole work/x.folded inner "$NODE_STACK"
	find work -type f >out
	out_is work/x.folded
	[[ -s pid && ! -e /tmp/perf-$(<pid).map ]]
}

@test "a perf.data keeps its maps, but not Node's log" {
	copy app.js
	fg-record --call-graph fp -o x.data -- sh -c 'echo $$; exec node app.js' >pid
	whole x.data inner "$NODE_STACK"
	rm "/tmp/perf-$(<pid).map"
	run ! compgen -G 'isolate*'
}

@test "files that the user asked for stay, and so do those of others" {
	echo 'v8-version,11' >isolate-0x1-1-v8.log
	fg-record -o x -- sh -c 'echo $$; exec node --prof -e 0' >pid
	grep -q '^profiler,' isolate-*-"$(<pid)"-v8.log
	rm isolate-0x1-1-v8.log

	NODE_OPTIONS=--perf-basic-prof fg-record -o x -- node -p process.pid >pid
	rm "/tmp/perf-$(<pid).map" isolate-*-"$(<pid)"-v8.log

	fg-record -o x -- sh -c 'echo $$; echo "1000 10 trace" >/tmp/perf-$$.map' >pid
	rm "/tmp/perf-$(<pid).map"
}

@test "Node's log stays out of its output in a read-only folder" {
	local drop=()
	((EUID)) || drop=(setpriv --bounding-set -dac_override)
	mkdir -m 555 read-only
	(cd read-only && "${drop[@]}" fg-record -o ../x -- node -p 1) >out
	out_is 1
}

@test "Node 10 and JDK 8 still start" {
	fetched node
	fetched java
	exits 0 fg-record -o x -- sh -c 'node -p process.version && java -version'
	grep -q '^v10\.' out
	err_has 'version "1.8'
	run ! compgen -G 'isolate*'
}

@test "--no-runtime-env adds nothing, and Python's own settings are kept" {
	local show=(sh -c 'env | grep -E "^(NODE_OPTIONS|JDK_JAVA_OPTIONS|PYTHONPERFSUPPORT)=" | sort')
	NODE_OPTIONS=--jitless fg-record --no-runtime-env -o x -- "${show[@]}" >out
	out_is NODE_OPTIONS=--jitless
	NODE_OPTIONS=--jitless PYTHONPERFSUPPORT=0 fg-record -o x -- "${show[@]}" | grep -v JDK >out
	out_is 'NODE_OPTIONS=--jitless --perf-basic-prof' PYTHONPERFSUPPORT=0
}

@test "Python is named in a stream and after a kill, and leaves no map" {
	fetched python3
	copy app.py
	lines 'import os' 'print(os.getpid(), file=open("pid", "w"), flush=True)' \
		'os.kill(os.getpid(), 9)' >>app.py
	exits 137 fg-record -- python3 app.py
	whole out py::inner "$PYTHON_STACK"
	[[ ! -e /tmp/perf-$(<pid).map ]]
}

@test "a child that Python forks has the names of its parent's callers, and its own" {
	fetched python3
	sed 's/^import time/import os, time/; s/^    outer()/    os.wait() if os.fork() else outer()/' \
		"$DATA/languages/app.py" >app.py
	exits 0 fg-record -o x -- python3 app.py
	whole x py::inner "$PYTHON_STACK"
}

@test "a Python that gives no names gets a remedy, which works" {
	fetched python3
	copy app.py
	exits 0 fg-record -o x -- python3 -E app.py
	err_has "Python 3.13 shows only its interpreter's C functions: for your own, start it with -X perf"
	exits 0 fg-record --no-runtime-env -o x -- sh -c "echo \$\$; exec $(remedy Python)"
	rm "/tmp/perf-$(<out).map"
	whole x py::inner "$PYTHON_STACK"
	run ! grep 'only its interpreter' err
}

@test "perf's stacks of Python's -X perf get a remedy, which works" {
	fetched python3
	needs_perf
	copy app.py
	local mode
	for mode in fp dwarf; do
		user_perf record -qN --no-bpf-event -e cpu-clock:u -F 499 --call-graph $mode \
			sh -c 'echo $$; exec python3 -X perf app.py' >pid
		fg-collapse perf.data >$mode 2>$mode.err
		rm "/tmp/perf-$(<pid).map"
	done
	grep 'of stacks stop early.*: record with --call-graph dwarf' fp.err
	whole dwarf py::inner "$PYTHON_STACK"
}

@test "a Python before 3.12 gets a warning" {
	[[ $(readlink -f /usr/bin/python3) == *3.11 ]] || skip 'the system has no Python 3.11'
	exits 0 fg-record -o x -- /usr/bin/python3 "$DATA/languages/app.py"
	err_has "Python 3.11 shows only its interpreter's C functions: for your own, use Python 3.12"
}

@test "the manual's way to start Node names it, with no log" {
	copy app.js
	exits 0 fg-record --no-runtime-env -o x -- sh -c "echo \$\$; exec $(remedy Node)"
	rm "/tmp/perf-$(<out).map"
	whole x inner "$NODE_STACK"
	run ! compgen -G '*.log'
}

@test "a running Node gets a remedy, which works" {
	sed 's/process.cpuUsage().user < 250000/!require("fs").existsSync("finished")/
		s/let sum = 0;/& console.log("warm");/' "$DATA/languages/app.js" >app.js
	attach_to node app.js
	local flags
	flags=$(sed -n "s/.*Node names its code only if it is started with NODE_OPTIONS='\\(.*\\)'/\\1/p" err)
	NODE_OPTIONS=$flags attach_to node app.js
	whole x inner "$NODE_STACK"
}

@test "a running Python whose jitdump is in its buffer gets a remedy, which works" {
	fetched python3
	sed 's/import time/import os/; s/time.process_time() < 0.2/not os.path.exists("finished")/
		s/^def inner():/&\n    print("warm", flush=True)/' "$DATA/languages/app.py" >app.py
	attach_to python3 -X perf_jit app.py
	err_has 'of stacks lack names: Python keeps the end of its jitdump in a buffer until it exits: start it with -X perf,'
	attach_to python3 -X perf app.py
	whole x py::inner "$PYTHON_STACK"
	run ! grep 'lack names' err
}

@test "a running JVM without flags is told how to get names and callers" {
	build_jar
	attach_to java -XX:-Inline -Xbatch -jar app.jar finished
	grep -E 'of stacks lack names: .* run jcmd [0-9]+ Compiler.perfmap' err
	grep -E 'stop early, .*map: start the JVM with -XX:\+PreserveFramePointer$' err
}

@test "JDK 8 is said to have no names, and the manual's thread dumps have them" {
	fetched java
	fetched jstack
	javac -J-XX:TieredStopAtLevel=1 --release 8 -d . "$DATA/languages/App.java"
	java App finished >warm 3>&- &
	local pid=$!
	eventually test -s warm
	exits 0 fg-record --call-graph fp -p "$pid" --duration 0.3 -o x
	remedy 'A JVM before JDK 17' >remedy.sh
	PID=$pid bash -eo pipefail remedy.sh
	touch finished
	wait "$pid"
	err_has 'of stacks lack names: JDK 8 cannot name its code'
	grep -q '<title>App.main' dumps.svg
}

@test "the manual's way to record a running JVM names it" {
	build_jar
	java -XX:+PreserveFramePointer -XX:-Inline -Xbatch -jar app.jar finished >warm 3>&- &
	local pid=$!
	eventually test -s warm
	remedy 'The JVM' >remedy.sh
	PID=$pid bash -e remedy.sh
	touch finished
	wait "$pid"
	rm "/tmp/perf-$pid.map"
	whole profile.html App.inner "$JAVA_STACK"
}
