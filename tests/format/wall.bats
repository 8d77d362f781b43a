load ../support/helpers
load ../support/perf-data

# Wall time from made-up recordings. Times are in nanoseconds, and a sample stands for 1 ms.

APP='comm time=0 name=app
mmap time=0 start=0x1000 path=/none/a
mmap time=0 start=0x2000 path=/none/b
mmap time=0 start=0x3000 path=/none/c'
FIELDS=fields=identifier,ip,tid,time,cpu,period,chain
CLOCK="event name=cpu-clock type=1 period=1000000 $FIELDS flags=sample_id_all,context_switch"
EVENTS="$CLOCK
event name=context-switches type=1 config=3 $FIELDS"
A=chain=user,0x1010 B=chain=user,0x2010 C=chain=user,0x3010

exec_at() {
	sed "s/time=0/time=$1/; 1s/\$/ exec/" <<<"$APP"
}

@test "a thread's life is tiled by what it ran, and where it was blocked or preempted" {
	make_data "$EVENTS" "$APP" <<-END
		$(exec_at 1000000)
		sample time=2000400 $A
		sample time=2300000 id=2 $B
		switch time=2301000 out
		switch time=7000000
		sample time=7200000 id=2 $C
		switch time=7201000 out preempt
		switch time=9000000
		sample time=9500000 $C
		exit time=9600000
		switch time=20000000 pid=-1
	END
	# The runs of 0.3 and 0.2 ms hold no sample, and go to the next.
	gives --wall --labels time -- \
		'@time=0.001000;@state=running;app;[a] 1000000' \
		'@time=0.002300;@state=blocked;app;[b] 4700000' \
		'@time=0.007200;@state=preempted;app;[c] 1800000' \
		'@time=0.002000;@state=running;app;[c] 300000' \
		'@time=0.007000;@state=running;app;[c] 200000' \
		'@time=0.009000;@state=running;app;[c] 500000' \
		'@time=0.009500;@state=running;app;[c] 100000'
	run ! grep 'wall time' err
	gives --wall --time 0.002,0.003 -- '@state=blocked;app;[b] 700000' '@state=running;app;[c] 300000'
	fg-collapse --metric wall --time 0.002,0.003 data | cmp - out
	fg-collapse --wall --full data | cut -d';' -f1,2 | uniq >out
	out_is '@metric=wall;@unit=nanoseconds'
	fg-report --metric wall --format csv data | grep -Fx 'b`[unknown],4700000,4700000'
}

@test "threads that were there at the start, or still wait at the end, cover the whole recording" {
	make_data "$EVENTS" "$APP" <<-END
		comm time=0 tid=2 name=idle
		comm time=0 tid=3 name=late
		switch time=1000000 pid=-1
		sample time=2000000 $A
		sample time=2000000 id=2 $B
		switch time=2001000 out
		switch time=8000000 tid=3
		sample time=8500000 tid=3 $C
		switch time=9000000 pid=-1
	END
	gives --wall -- '@state=blocked;app;[b] 7000000' '@state=blocked;idle;[blocked] 8000000' \
		'@state=blocked;late;[blocked] 7000000' '@state=running;app;[a] 1000000' \
		'@state=running;late;[c] 1000000'
	err_has '62% of the wall time is waits with no stack'
	err_has 'they began before their thread was first seen to run'
}

@test "a life runs from fork to exit, an id may be used again, and exec ends the other threads" {
	make_data "$EVENTS" "$APP" <<-END
		$(exec_at 1000000)
		fork time=1000000 tid=2
		switch time=1100000 tid=2
		comm time=1200000 tid=2 name=worker
		exit time=1300000 tid=2
		switch time=1400000 tid=2 out
		fork time=2000000 tid=2
		switch time=2000000 tid=2
		exit time=2100000
		comm time=2500000 name=next exec
		exit time=3000000
		switch time=9000000 pid=-1
	END
	gives --wall --labels tid -- '@tid=1;@state=running;app;[not sampled] 1100000' \
		'@tid=1;@state=running;next;[not sampled] 500000' '@tid=2;@state=blocked;worker;[blocked] 100000' \
		'@tid=2;@state=running;app;[not sampled] 500000' '@tid=2;@state=running;worker;[not sampled] 200000'
}

@test "without the kernel's side, waits and time in the kernel go to no function" {
	make_data "$CLOCK,exclude_kernel" "$APP" <<-END
		$(exec_at 1000000)
		sample time=2000000 $A
		sample time=7000000 $B
		switch time=7000000 out
		switch time=11000000
		exit time=11000000
	END
	gives --wall -- '@state=blocked;app;[blocked] 4000000' '@state=running;app;[a] 1000000' \
		'@state=running;app;[b] 1000000' '@state=running;app;[not sampled] 4000000'
	err_has '40% of the wall time is waits with no stack, charged to their threads alone'
	err_has 'kernel.perf_event_paranoid=1'
	err_has '40% of the wall time is running time that is [not sampled]: time in the kernel'
}

@test "time that lost records may have changed gets no state and no stack" {
	make_data "$EVENTS" "$APP" <<-END
		$(exec_at 1000000)
		comm time=1000000 pid=2 cpu=1 name=other exec
		sample time=1000000 id=2 $A
		switch time=2000000 out
		lost time=5000000 count=4
		switch time=6000000
		switch time=8000000
		exit time=8000000
		exit time=8000000 pid=2 cpu=1
	END
	gives --wall -- '@state=blocked;app;[a] 1000000' '@state=running;other;[not sampled] 7000000' 'app;[lost] 6000000'
	err_has '42.9% of the wall time is [lost]'
}

@test "a stream shows a long wait before it ends" {
	make_data 'format pipe' "$EVENTS" "$APP" <<-END
		$(exec_at 1000000000)
		sample time=1000000000 id=2 $A
		switch time=1000001000 out
		switch time=1300000000 pid=-1
		switch time=1600000000 pid=-1
		switch time=1700000000
	END
	gives --wall --labels time -- '@time=1.000000;@state=blocked;app;[a] 300000000' \
		'@time=1.300000;@state=blocked;app;[a] 300000000' '@time=1.600000;@state=blocked;app;[a] 100000000'
}

@test "the sums of perf record --off-cpu are blocked time, beside a clock's samples" {
	make_data 'event name=cpu-clock type=1' 'event name=offcpu-time type=1 config=10' "$APP" <<-END
		sample time=5000000 period=300 $B
		sample id=2 time=0xffffffff00000000 period=700 $A
	END
	gives --wall -- '@state=blocked;app;[a] 700' '@state=running;app;[b] 300'
	err_has 'leave out the time that threads were preempted'
}

@test "simpleperf's waits end at the next sample where its kernel records no switch" {
	make_data 'format simpleperf=2' 'event name=cpu-clock type=1 period=1000000' \
		'event name=sched:sched_switch type=2 config=91' 'comm time=0 name=app' <<-END
			meta key=trace_offcpu value=true
			sample time=1000000 $A
			sample time=1500000 id=2 $A
			sample time=4000000 $A
		END
	gives --wall -- '@state=blocked;app;[unknown] 2500000' '@state=running;app;[unknown] 500000'
	err_has 'preempted threads count as blocked'
}

@test "input without switches is refused, with a remedy" {
	make_data "$APP" <<<"sample $A"
	exits 2 fg-collapse --wall data
	err_has 'no context switch was recorded: record with fg-record --wall, or with perf record -g --switch-events'
	exits 2 fg-render --metric wall data
	err_has 'no context switch was recorded'
	exits 2 fg-collapse --wall "$DATA/shop.perf.txt"
	err_has '--wall needs a perf.data itself'
}
