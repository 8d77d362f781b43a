# Joins ES modules into one script that starts main.js. A page opened from disk cannot import, and
# one script can be allowed by its hash. Each module keeps its own scope, as a function that runs
# once. Imports are one line, `import { a, b } from "./file.js";`, and form no cycle; exports are
# declarations. A module may come from ../shared too, and no two have the same name. Comments that
# have lines of their own, and indentation, are left out, so no string may span lines.

function fail(why) {
	printf "%s:%d: %s\n", FILENAME, FNR, why >"/dev/stderr"
	exit 1
}

function close_module() {
	print "return { " exports "};\n};"
	exports = ""
}

BEGIN {
	print "const sources = {}, modules = {};"
	print "const load = (name) => (modules[name] ??= sources[name]());"
}

FNR == 1 {
	if (NR > 1)
		close_module()
	name = FILENAME
	sub(/.*\//, "", name)
	print "sources[\"./" name "\"] = () => {"
}

/<\/script|<!--/ { fail("this would end the script inside a page") }

{ sub(/^\t+/, "") }

in_comment || /^\/[*]/ && (!index($0, "*/") || index($0, "*/") == length($0) - 1) {
	in_comment = !index($0, "*/")
	next
}

/^\/\// || !length($0) { next }

/^import / {
	if ($0 !~ /^import [{][A-Za-z0-9_, ]*[}] from "[.]([.]\/shared)?\/[a-z-]*[.]js";$/)
		fail("an import of another form")
	sub(/"[.][.]\/shared/, "\".")
	sub(/^import/, "const")
	sub(/ from /, " = load(")
	sub(/;$/, ");")
}

/^export / {
	sub(/^export /, "")
	name = $0
	if (!sub(/^(async function|function[*]?|class|const) /, "", name))
		fail("an export of another form")
	sub(/[^A-Za-z0-9_].*/, "", name)
	exports = exports name ", "
}

{ print }

END {
	close_module()
	print "load(\"./main.js\");"
}
