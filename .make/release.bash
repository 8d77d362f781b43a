# What the tarball and the package share. Both run at the top of the source.

is_checkout() {
	[[ -e .git ]]
}

# One time for every file, so that the same source gives the same bytes. In an unpacked tarball the
# files still have it.
if [[ -z ${SOURCE_DATE_EPOCH:-} ]]; then
	SOURCE_DATE_EPOCH=$(if is_checkout; then git log -1 --format=%ct; else stat -c %Y LICENSE; fi)
fi
export SOURCE_DATE_EPOCH LC_ALL=C
