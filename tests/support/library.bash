# The programs of libfg(3). Load it after helpers.

# write_example N: its Nth, to ./example.c.
write_example() {
	awk -v wanted="$1" '/^\.Ed/ { on = 0 } on; /^\.Bd -literal/ { on = ++count == wanted }' \
		"$TESTS_DIR/../man/libfg.3" | sed 's/\\e/\\/g' >example.c
}

# example_1_works: ./example is the first, and prints what the manual says.
example_1_works() {
	exits 0 ./example
	sort -o out out
	out_is 'draw 100' 'parse 300'
}
