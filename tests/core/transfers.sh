#!/usr/bin/env bash
# Partial writes, and the same programs natively and on the device.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

programs=$PTXIO_BUILD/tests/core
probe=$PTXIO_BUILD/tests/nvptx-run/probe.ptx
library=$PTXIO_BUILD/tests/device/library

test_a_write_takes_one_message_per_chunk() {
	expect_status 0 launch --chunk-size 1024 --stats "$probe" write file 123456
	expect_match err '^write 123456$'
	expect_match err '^data_messages: 121$'
	expect_match err '^messages: 123$'
	expect_equal "$(wc -c <file)" 123456
}

test_short_io_writes_one_chunk() {
	expect_status 0 launch --chunk-size 1024 --short-io "$probe" write file 123456 0
	expect_lines err 'write 1024' 'write 0'
	expect_equal "$(wc -c <file)" 1024
}

test_a_full_disk_gives_enospc() {
	expect_status 0 launch "$probe" write /dev/full 123456
	expect_lines err 'write -1 No space left on device'
	launch "$probe" print >/dev/full 2>err
	expect_lines err 'printf -1 No space left on device'
}

test_a_file_that_fills_up_gives_the_count_then_the_error() {
	local chunk
	not_under_gcov
	trap '' XFSZ
	ulimit -f 5
	for chunk in 1024 1000 65536; do
		expect_status 0 launch --chunk-size $chunk "$probe" write file 123456 1
		expect_lines err 'write 5120' 'write -1 File too large'
	done
}

test_a_closed_pipe_raises_sigpipe() {
	env --default-signal=PIPE nvptx-run "$probe" write - 999999 | head -c 1 >out
	expect_equal "${PIPESTATUS[0]}" 141
}

test_a_closed_pipe_raises_sigpipe_on_the_service_thread() {
	CUDA_LAUNCH_BLOCKING=1 env --default-signal=PIPE \
		nvptx-run "$probe" write - 999999 1 | head -c 1 >out
	expect_equal "${PIPESTATUS[0]}" 141
}

test_a_closed_pipe_gives_the_count_then_epipe() {
	trap '' PIPE
	launch "$probe" write - 999999 1 2>err | head -c 1 >out
	expect_match err '^write [1-9][0-9]{0,4}$|^write [1-8][0-9]{5}$'
	expect_match err '^write -1 Broken pipe$'
}

test_a_pipe_gets_a_large_write_whole() {
	launch "$probe" write - 999999 2>err | wc -c >out
	expect_lines err 'write 999999'
	expect_lines out 999999
}

# same_as_native SEED COUNT OPTION...
same_as_native() {
	local side
	mkdir native device
	(cd native && "$programs/random-calls" "$@") >native.log
	(cd device && launch "${@:3}" "$programs/random-calls.ptx" "$@") >device.log
	for side in native device; do
		(cd $side && find . -printf '%p %M %n %l\n' -type f \
			-exec cksum {} + | sort) >>$side.log
	done
	expect_match native.log '^p?read [1-9]'
	diff native.log device.log || fail "seed $1 differs with: ${*:3}"
	rm -r native device
}

test_random_calls_match_the_host() {
	same_as_native 1 1500
	same_as_native 2 1500 --chunk-size 4096
	same_as_native 3 1500 --chunk-size 1000
	same_as_native 4 500 --chunk-size 17
	same_as_native 5 300 --chunk-size 1
}

test_confined_random_calls_match_the_host() {
	launch --dir . "$PTXIO_BUILD/tests/core/random-calls.ptx" 1 0 2>err ||
		skip "$(cat err)"
	same_as_native 6 3000 --dir .
}

test_printf_and_the_c_functions_match_the_host() {
	ASAN_OPTIONS=allocator_may_return_null=1 "$library" >native 2>native.err
	expect_status 0 launch "$library.ptx"
	expect_match native ' 62 63  = 182$'
	diff native out
	expect_lines err 'calloc: Cannot allocate memory'
}

run_tests "$@"
