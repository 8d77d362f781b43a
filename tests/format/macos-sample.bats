# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

report() {
	cat <<-'END'
		Analysis of sampling app (pid 42) every 1 millisecond
		Path:            /opt/app

		Call graph:
		    10 Thread_7: pool  one
		    + 10 main  (in app) + 41  [0x1001]  main.c:9
		    +   6 ns::f(int) const  (in app) + 10,20  [0x1002,0x1003]
		    +   ! 4 -[View draw:]  (in My (old) Kit) + 1  [0x1004]
		    +   ! : 4 ???  (in libx.dylib)  load address 0x1000 + 0x5  [0x1005]
		    +   3 ???  [0x1006]
		    2 Thread_8
		      2 wait  (in libc.dylib) + 10  [0x1007]

		Total number in stack (recursive counted multiple, when >=5):
		        6       ns::f(int) const  (in app) + 10  [0x1002]
	END
}

@test "a row weighs what its callees leave, under its thread" {
	report >in
	exits 0 fg-collapse in
	out_is 'Thread_7:_pool_one;main 1' 'Thread_7:_pool_one;main;[unknown] 3' \
		'Thread_7:_pool_one;main;ns::f 2' \
		'Thread_7:_pool_one;main;ns::f;-[View draw:];[libx.dylib] 4' 'Thread_8;wait 2'
	fg-collapse --labels comm,pid,tid --modules --lines in |
		grep -Fx '@comm=Thread_7: pool one;@pid=42;@tid=7;app`main (main.c:9);app`ns::f;My (old) Kit`-[View draw:];libx.dylib`[unknown] 4'
	cat in in | fg-collapse | grep -x 'Thread_8;wait 4'
	as_saved in --full
}

@test "counts that do not add up are an error, and a cut report a warning" {
	report | sed 's/ 3 ???/ 5 ???/' | exits 2 fg-collapse
	err_has 'stdin:10: the callees have more samples than their caller'
	report | sed '/View/d' | exits 0 fg-collapse
	err_has 'stdin:8: rows are missing before this one'
	report | sed -n 1,7p | exits 0 fg-collapse
	err_has 'the report ends within its call graph'
}
