# awk -f layers.awk .make/packages lib/README.md FILE...: reports each include of these files that the
# table of layers in lib/README.md does not allow. .make/packages says whose a header is.

BEGIN {
	split("aio alloca assert byteswap complex ctype dirent dlfcn elf endian err errno execinfo " \
		"fcntl fenv float fnmatch ftw getopt glob grp iconv immintrin arm_neon inttypes " \
		"langinfo libgen limits link locale malloc math poll pthread pwd regex sched search " \
		"semaphore setjmp signal spawn stdalign stdarg stdatomic stdbool stddef stdint stdio " \
		"stdio_ext stdlib string strings termios threads time uchar ucontext unistd wchar wctype",
		names)
	for (i in names)
		is_system[names[i] ".h"] = 1
}

function complain(text) {
	printf "%s:%d: %s\n", FILENAME, FNR, text
	failed = 1
}

function allow(layer, used,    other) {
	if (!(used in is_layer) && !(used in is_library))
		complain(used " is neither a layer of a row above nor a library of .make/packages")
	may[layer, used] = 1
	for (other in is_layer)
		if ((used, other) in may)
			may[layer, other] = 1
	for (other in is_library)
		if ((used, other) in may)
			may[layer, other] = 1
}

FILENAME == ARGV[1] {
	if ($1 == "build" && NF > 5)
		is_library[$4] = 1
	for (i = 6; $1 == "build" && i <= NF; i++)
		library_of[$i] = $4
	next
}

FILENAME == ARGV[2] {
	if (/^## /)
		in_layers = $0 == "## Layers"
	if (in_layers && /^\| `[a-z]+\/` \|/) {
		gsub(/[` ]/, "")
		cells = split($0, cell, "|")
		sub(/\/$/, "", cell[2])
		count = split(cell[cells - 1], used, ",")
		for (i = 1; i <= count; i++)
			allow(cell[2], used[i])
		is_layer[cell[2]] = may[cell[2], cell[2]] = may["cmd", cell[2]] = 1
	}
	next
}

FNR == 1 {
	split(FILENAME, part, "/")
	layer = part[1] == "cmd" ? "cmd" : part[2]
	if (layer != "cmd" && layer != "fg.h" && !(layer in is_layer))
		complain(layer " is not in the table of layers")
}

/^[ \t]*#[ \t]*include/ {
	if (!match($0, /["<][^">]+[">]/)) {
		complain("an include must name its file")
		next
	}
	header = substr($0, RSTART + 1, RLENGTH - 2)
	split(header, part, "/")
	if (header ~ /(^|\/)\.\.?\//)
		complain(header " must be named from lib/ or cmd/")
	else if (header in is_system || header ~ /^(sys|linux|asm)\// || header == "fg.h")
		next
	else if (header ~ /\.inc$/)
		check("render") # the embedded files of render/web
	else if (header in library_of)
		check(library_of[header])
	else if (part[1] == "cli")
		check("cmd")
	else if (part[1] in is_layer)
		check(part[1])
	else
		complain(header " is of no layer, of no library in .make/packages, and not the C library's")
}

function check(owner) {
	if (owner != layer && !((layer, owner) in may))
		complain(layer " may not use " owner ", and so not " header)
}

END { exit failed }
