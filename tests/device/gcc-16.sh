#!/bin/bash
# What only GCC 16's toolchain can build, whichever the other tests use.

[ -e "${GCC_TOOLCHAIN-}/bin/nvptx-none-g++" ] ||
	GCC_TOOLCHAIN=${XDG_CACHE_HOME:-$HOME/.cache}/ptxio/toolchain-16
# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

programs=$PTXIO_SOURCE/tests/device/gcc

test_cxx_streams_work() {
	need_toolchain
	prebuilt ptxio-cc nvptx-none-g++ -O2 -mfake-exceptions "$programs/streams.cc" -o streams
	expect_status 5 launch streams b <<<'b a b'
	expect_lines out 'a 0.5' 'b 1.5'
	expect_lines err destroyed
}

test_fortran_has_every_kind_of_file() {
	need_toolchain
	prebuilt ptxio-cc nvptx-none-gfortran -O2 "$programs/files.f90" -o files
	expect_status 7 launch files word <<<17
	expect_lines out 'word 17'
	expect_lines formatted ' 12  2.50'
}

# A block's first line is a comment with the command, and its second with what
# the compiler, NVIDIA's tools or the run then say.
test_the_reproducers_of_the_docs_fail_as_they_say() {
	local source command said count=0
	need_toolchain
	need ptxas nvlink
	awk -v RS='```' 'NR % 2 == 0 { sub(/[^\n]*\n/, ""); printf "%s", $0 >("block" NR) }' \
		"$PTXIO_SOURCE/docs/gcc-failures.md"
	for source in block*; do
		{ read -r _ command && read -r _ said; } <"$source"
		cp "$source" "$(grep -oE 'bug\.[a-z0-9]+' <<<"$command")"
		# shellcheck disable=SC2086 # It is a list of words.
		{ $command -mmainkernel -o bug && "$PTXIO_BUILD/share/ptxio/boards/judge" bug &&
			launch bug; } >result 2>&1 || :
		grep -qF -- "$said" result || fail "$command: no '$said' in: $(cat result)"
		count=$((count + 1))
	done
	[ $count -ge 5 ]
}

run_tests "$@"
