#!/usr/bin/env bash
# However a run is stopped, its dumps leave a whole file and nothing else.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

endless=$PTXIO_BUILD/tests/extensions/endless.ptx

# stop_with SIGNAL COUNT: SIGALRM is what --timeout sends.
stop_with() {
	local status=0 wanted=$((128 + $(kill -l "$1")))
	mkdir run
	cd run
	start --timeout 300 "$endless" "$2"
	await test -e dump.csv
	[ -z "${LD_PRELOAD:-}" ] || await compgen -G '.ptxio-*.part'
	kill -"$1" $!
	wait $! || status=$?
	[ "$1" != ALRM ] || wanted=124
	expect_equal $status $wanted
	expect_equal "$(ls -A) $(wc -l <dump.csv)" "dump.csv $2"
	cd ..
	rm -r run
}

stop_in_each_way() {
	local signal
	for signal in INT TERM HUP ALRM; do
		stop_with $signal "$1"
	done
}

test_small_dumps_leave_nothing() {
	for _ in 1 2 3 4 5; do
		stop_in_each_way 10
	done
}

test_large_dumps_leave_nothing() {
	need_speed
	stop_in_each_way 300000
}

test_nor_do_they_where_a_file_must_have_a_name() {
	need_speed
	[ -z "$SANITIZERS" ] || skip "the sanitizers' library must be loaded first"
	# shellcheck disable=SC2086 # CC may have several words.
	$CC -shared -fPIC "$PTXIO_SOURCE/tests/extensions/no-tmpfile.c" -o no-tmpfile.so
	LD_PRELOAD=$PWD/no-tmpfile.so stop_in_each_way 300000
}

run_tests "$@"
