#!/usr/bin/env bash
# compare.awk, on made-up results.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

unbuilt='UNRESOLVED: a/b.c   -O0  compilation failed to produce executable'
passed='PASS: a/c.c   -O0  execution test'

# compare STATUS SUM_LINE...: against a list that expects a/b.c not to build,
# or to fail as $how says, and has the line $pin.
compare() {
	local status=$1
	shift
	printf '%s\n' "${pin-}" 'compiler: some cause' "${how:-build} a/b.c -O0" >expected
	printf '%s\n' a/b.c a/c.c >tests
	printf '%s\n' "$@" >sum
	expect_status "$status" awk -v expected=expected -v tests=tests \
		-v whole="${whole-}" -v uncounted="${uncounted-}" \
		-f "$PTXIO_SOURCE/tests/suites/compare.awk" sum
}

test_any_departure_from_the_expected_results_fails() {
	compare 0 'FAIL: a/b.c   -O0  (test for excess errors)' "$unbuilt" "$passed"
	expect_match out '^a -O0 +2 +0 +1 +1$'
	compare 1 "$unbuilt" "$passed" 'FAIL: a/c.c   -O0  output pattern test'
	expect_match out 'a/c.c -O0: run, but expected to pass'
	compare 1 'PASS: a/b.c   -O0  execution test' "$passed"
	expect_match out 'a/b.c -O0: pass, but expected to fail'
	compare 1 "$unbuilt"
	expect_match out 'a/c.c: has no result'
	compare 1 "$unbuilt" "$passed" 'ERROR: tcl error sourcing execute.exp'
}

test_an_undefined_run_counts_as_a_failure_either_way() {
	local how=chance result
	for result in PASS FAIL; do
		compare 0 "$result: a/b.c   -O0  execution test" "$passed"
		expect_match out '^a -O0 +2 +0 +2 +1$'
	done
	compare 1 'UNRESOLVED: a/b.c   -O0  compilation failed to produce executable' "$passed"
}

test_a_sample_in_which_nothing_is_tried_fails() {
	compare 1 'UNSUPPORTED: a/b.c   -O0' 'UNSUPPORTED: a/c.c   -O0'
	expect_match out '^every test was skipped$'
}

test_a_whole_run_has_exactly_the_pinned_passes() {
	local whole=1 pin='passes a -O0 2' also='PASS: a/d.c   -O0  execution test'
	compare 0 "$unbuilt" "$passed" "$also"
	compare 1 "$unbuilt" "$passed" 'UNSUPPORTED: a/d.c   -O0'
	expect_match out '^a -O0: 1 passed, but expected 2$'
	compare 1 "$unbuilt" "$passed" "$also" "${also/d.c/e.c}"
	expect_match out '^a -O0: 3 passed, but expected 2$'
	whole='' compare 0 "$unbuilt" "$passed"
}

test_every_suite_has_a_pin_and_every_pin_a_suite() {
	local whole=1
	compare 1 "$unbuilt" "$passed"
	expect_match out '^a -O0: 1 passed, but expected no such suite$'
	pin=$'passes a -O0 1\npasses a -O2 1' compare 1 "$unbuilt" "$passed"
	expect_match out '^a -O2: 0 passed, but expected 1$'
}

test_tests_that_depend_on_the_machine_are_not_counted() {
	local whole=1 pin='passes a -O0 1' uncounted=optional
	echo a/d.c >optional
	compare 0 "$unbuilt" "$passed" 'PASS: a/d.c   -O0  execution test'
	compare 0 "$unbuilt" "$passed" 'UNSUPPORTED: a/d.c   -O0'
	compare 1 "$unbuilt" "$passed" 'FAIL: a/d.c   -O0  execution test'
}

run_tests "$@"
