#!/bin/bash
# Runs the commands of docs/tutorial.md, and compares what they print.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

# Writes N.command and N.wanted for each "$ " line of a console block.
split_tutorial() {
	awk '/^```/ { inside = $0 == "```console"; next }
		inside && /^\$ / {
			name = sprintf("steps/%02d", ++count)
			print substr($0, 3) >(name ".command")
			printf "" >(name ".wanted")
			next
		}
		inside { print >(name ".wanted") }' "$PTXIO_SOURCE/docs/tutorial.md"
}

# In what is wanted, "..." stands for any text.
expect_like() {
	local pattern
	pattern=$(sed 's/[][*?\\()]/\\&/g; s/\.\.\./*/g' "$2")
	# shellcheck disable=SC2053 # It is meant as a pattern.
	[[ $(<"$1") == $pattern ]] || fail "$(diff -u "$2" "$1")"
}

python3() {
	command "$python" "$@"
}

clang_commands() {
	sed "s|clang-19|$CLANG|" "$1"
}

test_the_tutorial_finds_its_bug() {
	local step
	need_simulator
	need_clang
	need_numpy
	mkdir steps
	ln -s "$PTXIO_SOURCE/examples" .
	split_tutorial
	for step in steps/*.command; do
		cat "$step"
		eval "$(clang_commands "$step")" >printed 2>&1 ||
			grep -q '^nvptx-run: error' "${step%.*}.wanted" ||
			fail "$(cat printed)"
		expect_like printed "${step%.*}.wanted"
	done
}

run_tests "$@"
