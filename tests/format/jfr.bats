# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/manual

# recording CHUNK...: writes ./in from chunks as make-jfr.js takes them.
recording() {
	local IFS=,
	node "$TESTS_DIR/support/make-jfr.js" <<<"[$*]" >in
}

# chunk EVENT...
chunk() {
	local IFS=,
	echo "{${MEMBERS:-} \"events\": [$*]}"
}

# event TYPE METHOD [MEMBERS]: with a stack of that one method.
event() {
	echo "[\"$1\", {\"stackTrace\": [\"A $2 ()V 1 Interpreted\"] ${3:+, $3}}]"
}

setting() {
	echo "[\"jdk.ActiveSetting\", {\"name\": \"$1\", \"value\": \"$2\"}]"
}

@test "the manual's recipe: a real recording agrees with jfr print, stack for stack" {
	cat >App.java <<-'END'
		import java.util.*;
		import java.util.concurrent.locks.LockSupport;
		public class App {
			static volatile Object kept;
			static void work(int depth) {
				if (depth > 0) work(depth - 1);
				else kept = new TreeSet<>(List.of(new Random().nextInt(), 2, 3)).stream().map(n -> new long[99]).toList();
			}
			public static void main(String[] args) throws Exception {
				Thread waiter = new Thread(() -> { synchronized (App.class) { LockSupport.parkNanos(50_000_000); } }, "wä😀");
				synchronized (App.class) { waiter.start(); Thread.sleep(100); }
				for (long end = System.nanoTime() + 700_000_000; System.nanoTime() < end;) work(80);
			}
		}
	END
	export JAVA_TOOL_OPTIONS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'
	javac -encoding UTF-8 App.java
	follow jfr fg-formats.7
	jfr -J-Dfile.encoding=UTF-8 print --json --stack-depth 2048 \
		--events ExecutionSample,ObjectAllocationSample,JavaMonitorEnter,ThreadPark app.jfr >events.json
	node - >expected <<-'END'
		const metrics = { ExecutionSample: "cpu", ObjectAllocationSample: "alloc_space", JavaMonitorEnter: "lock", ThreadPark: "park" };
		for (const { type, values } of JSON.parse(require("fs").readFileSync("events.json")).recording.events) {
			const thread = values.sampledThread ?? values.eventThread;
			const name = thread.javaName.replace(/\uFFFD+/, "😀"); // which jfr print cannot decode
			const frames = (values.stackTrace?.frames ?? []).reverse().map(({ method, lineNumber }) =>
				`${method.type.name.replaceAll("/", ".")}.${method.name}${lineNumber > 0 ? `:${lineNumber}` : ""}`);
			const weight = values.weight ?? (values.duration ? Math.round(parseFloat(values.duration.slice(2)) * 1e9) : 1);
			console.log(`@metric=${metrics[type.slice(4)]};@comm=${name};@tid=${thread.osThreadId};${frames.join(";")} ${weight}`);
		}
	END
	fg-collapse --labels metric,comm,tid --lines app.jfr | sed -E 's/@unit=[a-z]*;//; s/ \([^;:]*(:[0-9]+)\)/\1/g' |
		fg-filter --label 'metric=cpu|alloc_space|lock|park' | fg-collapse >ours
	fg-collapse expected | diff -u - ours
	grep -q '^@metric=cpu;@comm=main;.*;App.main:12;App.work:6;' ours
	grep -q '^@metric=alloc_space;' ours
	grep -q '^@metric=lock;@comm=wä😀;' ours
	grep -q '^@metric=park;@comm=wä😀;' ours
	fg-collapse --modules app.jfr | grep -F ';java.base`java.util.' >/dev/null
	diff <(fg-collapse --full --labels time,state app.jfr | fg-collapse) <(fg-collapse app.html)
}

@test "each kind of frame has its mark, and a native one its library" {
	recording "$(chunk '["jdk.ExecutionSample", {"stackTrace": [
		"kernel vfs_read (Lk;)L; 0 Kernel", "libjvm.so Os::read(int) ()L; 0 C++", " /lib/libz.so ()L; 0 Native",
		"a/B read ()V 0 Native", "a/B$C d (I)V 9 Inlined", "a/B c ()V 7 C1 compiled",
		"a/B b ()V 5 JIT compiled", "a/B a ()V 3 Interpreted"]}]')"
	exits 0 fg-collapse in
	out_is 'a.B.a;a.B.b;a.B.c;a.B$C.d;a.B.read;[libz.so];Os::read;vfs_read 1'
	exits 0 fg-collapse --all --mark-inline --modules in
	out_is 'a.B.a_[0];a.B.b_[j];a.B.c_[1];a.B$C.d_[i];a.B.read;libz.so`[unknown];libjvm.so`Os::read;kernel`vfs_read_[k] 1'
	fg-collapse --lines --signatures in | grep -F ';a.B$C.d(I)V (a/B.java:9);'
	fg-collapse --no-inline in | grep -F ';a.B.c;a.B.read;'
}

@test "chunks have ids of their own, and the CPU is the default wherever it comes" {
	recording "$(chunk "$(event jdk.JavaMonitorEnter f '"duration": 3')")" \
		"$(MEMBERS='"firstId": 900,' chunk "$(event jdk.ExecutionSample g '"loads": [{"name": "x"}, {}]')")"
	exits 0 fg-collapse in
	out_is 'A.g 1'
	exits 0 fg-collapse --labels metric < <(gzip <in)
	out_is '@metric=cpu;@unit=samples;A.g 1' '@metric=lock;@unit=nanoseconds;A.f 3000000'
}

@test "the two kinds of allocation event are never added" {
	local tlab
	tlab=$(event jdk.ObjectAllocationInNewTLAB f '"tlabSize": 5, "objectClass": "[[I"')
	recording "$(chunk "$tlab")"
	exits 0 fg-collapse --labels metric,class in
	out_is '@metric=alloc_space;@unit=bytes;@class=int[][];A.f 5'
	recording "$(chunk "$tlab" "$(event jdk.ObjectAllocationSample f '"weight": 7')")"
	exits 0 fg-collapse --labels metric in
	out_is '@metric=alloc_space;@unit=bytes;A.f 7' '@metric=tlab_space;@unit=bytes;A.f 5'
}

@test "async-profiler's settings say what its samples are" {
	local asleep busy
	asleep=$(event jdk.ExecutionSample f '"state": "STATE_SLEEPING"')
	busy=$(event jdk.ExecutionSample g '"state": "STATE_DEFAULT"')
	recording "$(chunk "$(setting event cpu)" "$(setting wall 0)" "$asleep" "$busy")"
	exits 0 fg-collapse --labels metric,state in
	out_is '@metric=cpu;@unit=samples;A.g 1' '@metric=wall;@unit=samples;@state=blocked;A.f 1'
	recording "$(chunk "$(setting event cache-misses)" "$asleep")"
	exits 0 fg-collapse --labels metric,state in
	out_is '@metric=cache-misses;@unit=samples;@state=SLEEPING;A.f 1'
}

@test "a batch of wall-clock samples is spread over its time, in order with the others" {
	recording "$(MEMBERS='"start": 100,' chunk \
		"$(event profiler.WallClockSample f '"startTime": 10, "samples": 3, "timeSpan": 40')" \
		"$(event profiler.WallClockSample g '"startTime": 20, "samples": 1')")"
	exits 0 fg-collapse --labels time in
	out_is '@time=100.010000;A.f 1' '@time=100.020000;A.g 1' '@time=100.030000;A.f 1' '@time=100.050000;A.f 1'
}

@test "samples that repeat are summed with their own weights and threads" {
	local i events=()
	for i in {1..60}; do
		events+=("[\"jdk.ObjectAllocationSample\", {\"startTime\": $((i * i * i)), \"weight\": $((i % 3 + 1)),
			\"eventThread\": {\"osName\": \"t\", \"osThreadId\": $((i % 2 + 1))}}]")
	done
	recording "$(chunk "${events[@]}")"
	exits 0 fg-collapse --labels tid in
	out_is '@tid=1;[unknown] 60' '@tid=2;[unknown] 60'
}

@test "even one truncated stack is reported, and lost events" {
	local events=('["jdk.ExecutionSample", {"stackTrace": {"truncated": true, "frames": ["A g ()V 1 Inlined"]}}]') whole
	whole=$(event jdk.ExecutionSample f)
	for _ in {1..49}; do events+=("$whole"); done
	recording "$(chunk "${events[@]}" '["jdk.DataLoss", {"amount": 12}]')"
	exits 0 fg-collapse --mark-truncated in
	out_is 'A.f 49' '[truncated];A.g 1'
	err_has '2% of stacks stop early: the JVM truncated them; record with -XX:FlightRecorderOptions:stackdepth'
	err_has 'lost 12 bytes of events'
	recording "$(chunk "$(setting jstackdepth 1)" "$whole" '["jdk.ExecutionSample", {"stackTrace": ["l.so g ()L; 0 Native"]}]')"
	exits 0 fg-collapse --mark-truncated in
	out_is '[truncated];A.f 1' 'g 1'
}

@test "a recording that is cut gives its whole chunks, aloud" {
	recording "$(chunk "$(event jdk.ExecutionSample f)")"
	local size kept
	size=$(wc -c <in)
	for kept in 2 30 70 $((size - 1)); do
		{ cat in && head -c "$kept" in; } >short
		exits 0 fg-collapse short
		out_is 'A.f 1'
		err_has "short: byte $size: the recording is cut short, as by a crash; read the 1 chunk before that"
		exits 2 fg-collapse --strict short
	done
	exits 2 fg-collapse < <(head -c -1 in)
	err_is 'fg-collapse: stdin: the recording is cut short, and has no whole chunk'
}

@test "so does one whose JVM was killed after a flush; other bytes after a chunk are damage" {
	recording "$(MEMBERS='"unfinished": true,' chunk "$(event jdk.ExecutionSample f)")"
	exits 0 fg-collapse < <(cat in && repeat 50 events)
	out_is 'A.f 1'
	err_has 'as by a crash'
	recording "$(chunk "$(event jdk.ExecutionSample f)")"
	exits 2 fg-collapse < <(cat in && repeat 50 events)
	err_is "fg-collapse: stdin: byte $(wc -c <in): no chunk of JFR starts here"
}

@test "damage and the format of Oracle's JDK 8 are named" {
	recording "$(chunk "$(event jdk.ExecutionSample f)")"
	exits 2 fg-collapse < <(head -c 68 in && printf '\0' && tail -c +70 in)
	err_is "fg-collapse: stdin: byte 68: an event's size is damaged"
	exits 2 fg-collapse < <(printf 'FLR\0\0\0\0\11' && tail -c +9 in)
	err_has 'JFR 0.9 is not read'
	exits 2 fg-collapse < <(head -c 8 in && printf '\0\0\2\0\0\0\0\0%.0s' 1 2 && printf '\0\0\1\0\0\0\0\0' && tail -c +33 in)
	err_has 'over the limit of 2 GiB'
}

@test "a lambda's class loses both its numbers with --strip generated" {
	lines 'A$$Lambda$7+0x0000000800c01234.543846639.run 1' | exits 0 fg-filter --strip generated
	out_is 'A$$Lambda.run 1'
}
