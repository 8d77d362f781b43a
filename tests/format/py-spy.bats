load ../support/helpers

@test "the real py-spy's raw output is folded text, with files and lines" {
	{ command -v py-spy && command -v python3; } >/dev/null || skip "py-spy is not installed"
	cat >spin.py <<-'END'
		import time
		def spin():
		    while time.process_time() < 0.5: pass
		spin()
	END
	# Its status is no guide: it may fail to reap a program that it has profiled.
	py-spy record --format raw -o raw -- python3 spin.py >log 2>&1 || true
	[[ -s raw ]] || skip "py-spy may not attach here"
	exits 0 fg-collapse raw
	# A sample between frames has no stack, and py-spy writes only its count.
	grep -v '^ [0-9]*$' raw | LC_ALL=C sort | diff -u - <(grep -v '^\[unknown\] ' out | LC_ALL=C sort)
	fg-filter --strip lines out | grep -E '^<module>;spin [0-9]+$'
}
