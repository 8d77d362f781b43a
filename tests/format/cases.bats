load ../support/helpers

# Each pair in data/cases is an input after a kind of fault, and the bytes that it must give.
each_case() {
	local input
	for input in "$DATA"/cases/*.in; do
		"$1" "$input" | diff -au "${input%.in}.expected" - || {
			echo "in $input"
			return 1
		}
	done
}

@test "each case gives its expected bytes" {
	each_case fg-collapse
}

@test "each case gives them from a pipe, without its last newline" {
	unended() { printf '%s' "$(<"$1")" | fg-collapse; }
	each_case unended
}

@test "each case gives them with CRLF and a byte-order mark" {
	from_notepad() { { printf '\xef\xbb\xbf' && sed 's/\r\?$/\r/' "$1"; } | fg-collapse; }
	each_case from_notepad
}

@test "each case gives them as compressed UTF-16" {
	from_powershell() { iconv -f UTF-8 -t UTF-16 "$1" | gzip | fg-collapse; }
	each_case from_powershell
}
