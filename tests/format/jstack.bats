# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

teardown() {
	[[ -z ${jvm:-} ]] || kill "$jvm"
}

dump() {
	cat <<-END
		$1
		Full thread dump OpenJDK 64-Bit Server VM (17.0.1+12 mixed mode):

		"pool "a";1" #12 daemon prio=5 os_prio=0 tid=0x00007f01 nid=0x1f waiting on condition  [0x7f]
		   java.lang.Thread.State: $2
		    at java.lang.Thread.sleep(java.base@17.0.1/Native Method)
		    - locked <0x01> (a java.lang.Object)
		    at shop.Cart\$\$Lambda\$1/0x0800.run(Unknown Source)
		    at java.lang.Thread.run(java.base@17.0.1/Thread.java:833)

		"VM Thread" os_prio=0 tid=0x00007f02 nid=0x20 runnable

		Java stack information for the threads listed above:
		"pool":
		    at shop.Cart.add(Cart.java:5)
	END
}

@test "each dump in a log counts, with its time, and each thread with its state" {
	{
		dump '2001-09-09 01:46:40' RUNNABLE
		lines 'INFO next; 5 more'
		dump '2001-09-09 01:46:42' 'TIMED_WAITING (sleeping)'
	} >in
	exits 0 fg-collapse in
	out_is 'java.lang.Thread.run;shop.Cart$$Lambda$1/0x0800.run;java.lang.Thread.sleep 2'
	err_is
	local stack='java.base`java.lang.Thread.run (Thread.java:833);shop.Cart$$Lambda$1/0x0800.run;java.base`java.lang.Thread.sleep 1'
	exits 0 fg-collapse --labels comm,tid,time,state --modules --lines in
	out_is "@comm=pool \"a\":1;@tid=31;@time=1000000000.000000;@state=RUNNABLE;$stack" \
		"@comm=pool \"a\":1;@tid=31;@time=1000000002.000000;@state=TIMED_WAITING;$stack"
	[[ $(fg-collapse --labels state in | fg-filter -c --label state=RUNNABLE) == 1 ]]
	as_saved in --labels all
}

@test "a logged exception joins no thread" {
	lines '"main" prio=5 tid=0x1 nid=0x2 runnable' $'\tat a.B.c(B.java:1)' '' \
		'java.io.IOException: closed' $'\tat x.Y.z(Y.java:1)' $'\tat x.Y.main(Y.java:2)' >in
	exits 0 fg-collapse --labels state in
	out_is '@state=RUNNABLE;a.B.c 1'
	err_has 'in:5: a stack trace outside any thread'
}

@test "a dump whose threads have no frames is empty, but other text is an error" {
	lines 'Full thread dump OpenJDK:' '"VM Thread" os_prio=0 tid=0x1 nid=0x2 runnable' | exits 1 fg-collapse
	lines 'Dear diary' | exits 2 fg-collapse --format jstack
	err_has 'stdin: no stack in this text'
}

@test "the forms of ThreadMXBean and jcmd, and a mounted virtual thread" {
	lines '"a" Id=7 BLOCKED on x.Y@1 owned by "b" Id=8' $'\tat app//x.Y.z(Y.java:1)' '' \
		'#9 "c"' '      java.base/java.lang.Thread.run(Thread.java:2)' '' \
		'"d" #10 [11] daemon prio=5 tid=0x1 nid=11' '   Carrying virtual thread #12' \
		$'\tat Carrier.mount(C.java:1)' $'\tat Carrier.run(C.java:1)' \
		'   Mounted virtual thread #12' $'\tat Task.step(T.java:1)' $'\tat Task.run(T.java:1)' >in
	exits 0 fg-collapse --labels comm,tid,state --modules in
	out_is '@comm=a;@tid=7;@state=BLOCKED;x.Y.z 1' '@comm=c;@tid=9;java.base`java.lang.Thread.run 1' \
		'@comm=d;@tid=11;Carrier.run;Carrier.mount;Task.run;Task.step 1'
}

@test "the real jstack, on a deadlock" {
	{ command -v jstack && command -v javac; } >/dev/null || skip "no JDK is installed"
	java "$DATA/Deadlock.java" >ready 3>&- &
	jvm=$!
	eventually test -s ready
	jstack -l "$jvm" >dumps || skip "jstack may not attach here"
	jstack "$jvm" >>dumps
	grep -q 'Found one Java-level deadlock' dumps
	fg-collapse --strict --labels comm,state --lines dumps | fg-filter --label state=BLOCKED >out
	out_is '@comm=left;@state=BLOCKED;Deadlock.run (Deadlock.java:16);Deadlock.cross (Deadlock.java:25) 2' \
		'@comm=right;@state=BLOCKED;Deadlock.run (Deadlock.java:16);Deadlock.cross (Deadlock.java:25) 2'
}

@test "Thread.dump_to_file gives times, ids and states, as text and as JSON" {
	lines 7 2001-09-09T01:46:40.25Z 25.0.2 '' '#23 "a' '' 'b" virtual WAITING 2001-09-09T01:46:40.3Z' \
		'    at A.f(A.java:1)' '' '#24 "c"' '      java.base/B.g(B.java:2)' >in
	exits 0 fg-collapse --strict --labels comm,tid,time,state in
	out_is '@comm=a  b;@tid=23;@time=1000000000.250000;@state=WAITING;A.f 1' \
		'@comm=c;@tid=24;@time=1000000000.250000;B.g 1'
	cat "$TESTS_DIR"/fuzz/seeds/jstack/json{,} | exits 0 fg-collapse --labels comm,pid,tid,time,state --lines
	local thread='@comm=main;@pid=7;@tid=3;@time=1000000000.250000;@state=RUNNABLE;A.main (A.java:2);A.f 1'
	out_is "$thread" "$thread"
}

@test "a name may have line breaks and quotes, and a carrier has the system's id" {
	lines 'Full thread dump OpenJDK:' '"a "b"' c '" #1 nid=0x2 runnable' $'\tat A.f(A.java:1)' '' \
		'"stray quote' '"d" #3 [44] daemon tid=0x1  [0x7f]' '   Carrying virtual thread #5' \
		$'\tat A.g(A.java:1)' | exits 0 fg-collapse --strict --labels comm,tid
	out_is '@comm=a "b" c ;@tid=2;A.f 1' '@comm=d;@tid=44;A.g 1'
}

@test "jstack -F has a state only for threads that run, and native frames are refused" {
	exits 0 fg-collapse --strict --labels tid,state "$TESTS_DIR/fuzz/seeds/jstack/forced"
	out_is '@tid=11;@state=RUNNABLE;A.run;A.f 1' '@tid=12;java.lang.Thread.sleep 1'
	lines '"main" #1 nid=0x2' '   java.lang.Thread.State: RUNNABLE' $'0x00007fee31ff0f16\tpoll + 0xc6' |
		exits 2 fg-collapse
	err_has "stdin:3: native frames are not read; dump the threads without jhsdb's --mixed"
}
