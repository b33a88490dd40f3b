# shellcheck shell=bash
# libptxio as an application links it.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

between=$PTXIO_BUILD/tests/cuda/between
kernels=$PTXIO_BUILD/tests/cuda/kernels.ptx

test_device_lines_come_between_the_hosts_in_a_pipe_and_a_file() {
	"$between" "$kernels" say_b 1 | cat >out
	expect_lines out A B C
	CUDA_LAUNCH_BLOCKING=1 "$between" "$kernels" say_b 1 >out
	expect_lines out A B C
}

test_device_lines_come_between_the_hosts_on_a_terminal() {
	need script
	SHELL=/bin/sh script -qec "'$between' '$kernels' say_b 1" /dev/null |
		tr -d '\r' >out
	expect_lines out A B C
}

test_the_static_library_does_the_same() {
	if [ "$PTXIO_DEVICE" = sim ]; then
		PTXIO_DEVICE=gpu ptxio-sim "$between-static" "$kernels" say_b 1 >out
	else
		"$between-static" "$kernels" say_b 1 >out
	fi
	expect_lines out A B C
}

test_the_shared_library_exports_what_the_header_declares() {
	need nm
	nm -D --defined-only "$PTXIO_BUILD/lib/libptxio.so.0" |
		grep -o 'ptxio_\w*' | sort >exported
	grep -E '^\w' "$PTXIO_SOURCE/include/ptxio/host.h" |
		grep -Ev '^(typedef|static)' | grep -Eo 'ptxio_\w*\(' |
		tr -d '(' | sort | diff - exported
}

test_the_library_has_no_global_state_and_cannot_exit_or_print() {
	need nm
	[ -z "${SANITIZERS-}" ] || skip "sanitizers add variables"
	not_under_gcov
	nm -f sysv "$PTXIO_BUILD/lib/libptxio.a" >symbols
	expect_match symbols 'ptxio_server_new.*\|\.text'
	expect_no_match symbols '\|(\.t?(bss|data)(\.rel(\.local)?)?|\*COM\*)$'
	expect_no_match symbols \
		'^(_?exit|abort|__assert_fail|v?(err|warn)x?|perror|puts|v?printf) '
}

run_tests "$@"
