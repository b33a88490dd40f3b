#!/usr/bin/env bash
# Whatever fails, the launcher ends, and says so or does the job all the same.
# Under AddressSanitizer a leak fails these tests too.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

program=$PTXIO_BUILD/tests/release/errands.ptx

# run_failing KIND N: in ./run, with the status in $status.
run_failing() {
	rm -rf run
	mkdir run
	status=0
	(cd run && echo input | FAIL_KIND=$1 FAIL_AT=$2 timeout -s KILL 60 \
		ptxio-sim "$PTXIO_BUILD/tests/release/failing-run" --device gpu --server-thread \
		--dir . "$program" >out 2>err) || status=$?
}

# fail_each KIND LEAST [LAST]: fails each call in turn, up to the one named LAST.
fail_each() {
	local at=1 name=''
	need_speed
	run_failing none 0
	expect_equal $status 0
	mv run/out expected
	for (( ; ; at++)); do
		run_failing "$1" $at
		name=$(readlink run/failed) || break
		expect_no_match run/err 'Sanitizer|runtime error'
		case $status in
		0) cmp expected run/out ;;
		3) expect_match run/err ': (Input/output error|Cannot allocate memory)$' ;;
		127) expect_match run/err '^nvptx-run: .' ;;
		*) false ;;
		esac || fail "status $status when $name, call $at, failed: $(cat run/err)"
		[ "$name" != "${3-}" ] || break
	done
	[ $at -gt "$2" ] || fail "only $at calls were tried"
}

test_each_allocation_may_fail() {
	not_under_gcov
	fail_each allocation 50
}

test_each_system_call_may_fail() {
	fail_each system 20
}

# The number of queries depends on timing, so the first is the last one tried.
test_each_driver_call_may_fail() {
	fail_each driver 40 cuStreamQuery
}

test_every_write_that_returned_survives_sigkill() {
	local delay written
	for delay in 0 0.01 0.03 0.1; do
		rm -f log
		start "$PTXIO_BUILD/tests/release/journal.ptx" log >confirmed
		await test -s log
		sleep $delay
		kill -KILL $!
		wait $! || :
		written=$(wc -l <log)
		seq "$written" | cmp - log
		[ "$written" -ge "$(wc -l <confirmed)" ] || fail "a write was lost"
	done
}

run_tests "$@"
