#!/usr/bin/env bash
# ptxio-check-gcc, under real runtest, on a suite of a few tests.
# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

suite=source/gcc/testsuite

# add NAME BODY [DIRECTIVE]: a test whose main() has that body.
add() {
	printf '/* { dg-do %s } */\n#include <stdio.h>\nint main(void) { %s }\n' \
		"${3:-run}" "$2" >"$suite/gcc.dg/$1.c"
}

make_suite() {
	need_toolchain
	need runtest python3
	mkdir -p "$suite"/{lib,config,gcc.dg}
	touch "$suite/config/default.exp"
	cat >"$suite/lib/gcc.exp" <<-'EOF'
		load_lib dg.exp
		proc gcc-dg-test { test what flags } {
		    set program ./[file rootname [file tail $test]].exe
		    file copy -force $test test.c
		    list [target_compile test.c $program executable [list additional_flags=$flags]] $program
		}
		proc gcc_load { program args } { remote_load target $program }
	EOF
	# shellcheck disable=SC2016 # The dollars are Tcl's.
	echo 'dg-runtest [lsort [glob $srcdir/$subdir/*.c]] $TORTURE_OPTIONS {}' >"$suite/gcc.dg/dg.exp"
	add good 'return 0;'
}

# run STATUS RESULTS OPTION...
run() {
	expect_status "$1" ptxio-check-gcc run "$2" --source source --suite gcc "${@:3}"
}

test_failures_are_sorted_by_their_cause() {
	make_suite
	need ptxas nvlink
	add file 'return !fopen("made", "w");'
	add aborts '__builtin_abort();'
	add unlinked 'void absent(void); absent();'
	add register1 'asm("mov.u32 %x1, 0;");'
	add register2 'asm("mov.u32 %y2, 0;");'
	add skipped '' 'run { target other-*-* }'
	add compiled '' compile
	run 0 results
	expect_match out '^gcc +7 +1 +1 +2 +0 +3 +2 +0 +66.7%$'
	expect_match results/gcc/gcc.sum '^FAIL: gcc.dg/aborts.c .*execution test$'
	expect_status 0 ptxio-check-gcc report results
	expect_match out '^2 × ptxas: '
	expect_match out '^1 × unresolved symbol absent$'
	expect_match out '^1 × abort\(\) was called$'
}

test_without_ptxio_only_the_test_with_a_file_fails() {
	make_suite
	need nvptx-none-run
	[ -z "$SANITIZERS" ] || skip "a sanitized simulator needs a sanitized launcher"
	add file 'return !fopen("made", "w");'
	run 0 with
	run 0 without --board stock-sim
	expect_status 0 ptxio-check-gcc compare without with
	expect_lines out 'Newly passing: 1' \
		'  gcc gcc.dg/file.c: run (the exit status was not 0) -> pass' '' \
		'1 of 2 tests are unchanged; 0 are only in the old run, and 0 only in the new.'
	expect_status 1 ptxio-check-gcc compare with without
	expect_match out '^Newly failing: 1$'
}

test_an_interrupted_run_resumes() {
	make_suite
	add good "fputs(\"ran\\n\", fopen(\"$PWD/runs\", \"a\"));"
	add waits "fclose(fopen(\"$PWD/waiting\", \"w\")); while (!fopen(\"$PWD/go\", \"r\"));"
	ptxio-check-gcc run results --source source --suite gcc --jobs 1 2>stopped &
	await test -e waiting
	kill $!
	wait $! || expect_equal $? 130
	touch go
	expect_match stopped 'the same command resumes'
	expect_status 1 ptxio-check-gcc report results
	expect_match err '^gcc: the run did not finish'
	run 0 results
	expect_match out '^gcc: 1 of 2 tests to run$'
	expect_match out '^gcc +2 .* 2 +0 +100.0%$'
	expect_lines runs ran
	run 2 results --level 1
	expect_match err 'holds a run of other tests'
}

test_only_failures_are_retried() {
	make_suite
	add mended 'return 1;'
	run 0 results
	add mended 'return 0;'
	run 0 results --retry
	expect_match out '^gcc: 1 of 2 tests to run$'
	expect_match out '100.0%$'
}

# against STATUS LINE...: holds ./results against a list of these lines.
against() {
	printf '%s\r\n' "${@:2}" >list
	expect_status "$1" ptxio-check-gcc report results --expected list --whole
}

test_any_departure_from_the_expected_results_fails() {
	local listed=('test: some cause' 'gcc run gcc.dg/bad.c')
	make_suite
	add bad 'return 1;'
	run 0 results
	against 0 'passes gcc 1' "${listed[@]}"
	expect_match out '^1 × test: some cause$'
	against 0 'passes gcc 1' "${listed[@]/test:/exceptions:}"
	expect_match out '^gcc +2 +0 +0 +0 +1 +1 +1 '
	against 1 'passes gcc 1'
	expect_lines err 'gcc gcc.dg/bad.c: run, where pass was expected'
	against 1 'passes gcc 0' "${listed[@]}" 'gcc build gcc.dg/good.c'
	expect_lines err 'gcc gcc.dg/good.c: pass, where build was expected'
	against 0 'passes gcc 0' "${listed[@]}" 'gcc chance gcc.dg/good.c'
	against 1 'passes gcc 2' "${listed[@]}"
	expect_lines err 'gcc: 1 passed, where 2 were expected'
	against 1 "${listed[@]}"
	against 2 "${listed[1]}"
	expect_match err 'list:1: gcc.dg/bad.c is given no cause'
}

test_a_run_that_tries_nothing_fails() {
	make_suite
	add good '' 'run { target other-*-* }'
	run 1 skipped
	expect_lines err 'gcc: every test was skipped'
	run 2 none --tests absent
	expect_match err 'no test in .* matches'
	cp -r source 'a b'
	expect_status 2 ptxio-check-gcc run spaced --source 'a b' --suite gcc
	expect_match err 'DejaGnu cannot work in'
	echo 'error broken' >>"$suite/gcc.dg/dg.exp"
	run 1 broken
	expect_match err 'tcl error sourcing'
}

run_tests "$@"
