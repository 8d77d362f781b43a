load ../support/helpers

# py_spy OPTION...: records a second of spin() to ./in. py-spy gives up on a Python that is slow to
# start, so it comes second, in the place of Python's parent, which may trace it.
py_spy() {
	command -v py-spy >/dev/null || skip "py-spy is not installed; 'make py-spy' fetches it"
	cat >spin.py <<-'END'
		import os
		def spin(parent):
		    open("ready", "w").close()
		    while os.getppid() == parent: pass
		spin(os.getppid())
	END
	(
		python3 spin.py 3>&- &
		eventually test -e ready
		exec py-spy record --pid $! --duration 1 -o in "$@"
	) >log 2>&1 && return
	! grep -i 'permission denied' log || skip "py-spy may not attach here"
	cat log
	return 1
}

@test "the real py-spy's raw output is folded text, with files and lines" {
	py_spy --format raw
	exits 0 fg-collapse in
	# A sample between frames has no stack, and py-spy writes only its count.
	grep -v '^ [0-9]*$' in | LC_ALL=C sort | diff -u - <(grep -v '^\[unknown\] ' out | LC_ALL=C sort)
	fg-filter --strip lines out | grep -E '^<module>;spin [0-9]+$'
}

@test "its flame graph has the samples that it says it took" {
	py_spy
	grep -F "<title>all ($(kept_weight -e '' in) samples" in >/dev/null
	fg-filter --strip lines in | grep -E '^<module>;spin [0-9]+$'
}
