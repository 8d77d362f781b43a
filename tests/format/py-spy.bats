load ../support/helpers

@test "the real py-spy's raw output is folded text, with files and lines" {
	command -v py-spy >/dev/null || skip "py-spy is not installed; 'make py-spy' fetches it"
	cat >spin.py <<-'END'
		import time
		def spin():
		    while time.process_time() < 0.3: pass
		spin()
	END
	# Its status is no guide: it may fail to reap a program that it has profiled.
	py-spy record --format raw -o raw -- python3 spin.py >log 2>&1 || true
	! grep -i 'permission denied' log || skip "py-spy may not attach here"
	cat log
	exits 0 fg-collapse raw
	# A sample between frames has no stack, and py-spy writes only its count.
	grep -v '^ [0-9]*$' raw | LC_ALL=C sort | diff -u - <(grep -v '^\[unknown\] ' out | LC_ALL=C sort)
	fg-filter --strip lines out | grep -E '^<module>;spin [0-9]+$'
}
