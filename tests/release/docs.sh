#!/usr/bin/env bash
# The README's commands work, and the documentation's references lead somewhere.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

# run_from_readme WORD: runs the block of commands that has the word in it.
run_from_readme() {
	awk -v RS='```' -v word="$1" '/^sh\n/ && index($0, word) { print substr($0, 4) }' \
		"$PTXIO_SOURCE/README.md" >commands
	expect_match commands "$1"
	ln -s "$PTXIO_SOURCE/examples" "$PTXIO_SOURCE/README.md" .
	expect_status 0 bash -e commands
}

test_the_readmes_standalone_program_runs() {
	need clang-19
	run_from_readme wc.c
	expect_match out "^$(wc -l <README.md) [0-9]+ $(wc -c <README.md) README.md\$"
	expect_match err 'open\("README.md", O_RDONLY\) = 3'
}

test_the_readmes_offloaded_program_runs() {
	need_simulator
	need gcc x86_64-linux-gnu-accel-nvptx-none-gcc-12
	[ -z "$SANITIZERS" ] || skip "a sanitized library needs a sanitized program"
	run_from_readme primes.c
	expect_match out device
}

test_links_lead_to_pages() {
	local page target links=0
	for page in "$PTXIO_SOURCE"/README.md "$PTXIO_SOURCE"/docs/*.md; do
		while read -r target; do
			[ -e "${page%/*}/$target" ] || fail "$page links to $target"
			links=$((links + 1))
		done < <(grep -oE '\]\([^):#]+' "$page" | cut -c 3-)
	done
	[ $links -gt 20 ]
}

test_files_that_the_docs_name_exist() {
	local file
	# shellcheck disable=SC2016 # These are Markdown's backquotes.
	grep -ohE '`(build-aux|device|examples|host|include|src|tests)/[a-z_/.-]+\.[a-z]{1,3}`' \
		"$PTXIO_SOURCE"/docs/*.md | tr -d '`' | sort -u >named
	expect_match named host/server/call.c
	while read -r file; do
		[ -e "$PTXIO_SOURCE/$file" ] || fail "the docs name $file"
	done <named
}

run_tests "$@"
