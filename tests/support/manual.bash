# Runs what the manual prints.

MAN=$TESTS_DIR/../man

unescape() {
	sed "s/\\\\(aq/'/g; s/\\\\&//g; s/\\\\e/\\\\/g"
}

# recipe TITLE [PAGE]: its literal block.
recipe() {
	sed -n "/^\.Ss $1\$/,/^\.Ed/ { /^\.Bd/,\$ { /^\./!p } }" "$MAN/${2:-fg-tools.7}" | unescape | grep .
}

# follow TITLE [PAGE]: runs it, with ./out and ./err.
follow() {
	recipe "$@" >recipe.sh
	exits 0 bash -eo pipefail recipe.sh
}
