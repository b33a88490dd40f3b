# shellcheck shell=bash
# The simulator's workers under ThreadSanitizer. `make check-tsan` builds the
# simulator for it, and sets TSAN_FLAGS and SIM_LIBS.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

export TSAN_OPTIONS=halt_on_error=1

# build SOURCE...: makes ./program.
build() {
	# shellcheck disable=SC2086 # Both are lists of words.
	$CC $TSAN_FLAGS "${@/#/$PTXIO_SOURCE/tests/sim/}" "$PTXIO_BUILD"/tests/sim/simulator-tsan.o \
		"$PTXIO_BUILD"/src/lib{ptx,fatbin}.a $SIM_LIBS -o program
}

# GCC 12's runtime cannot cope with all of a recent kernel's layouts.
run_program() {
	expect_status "$1" setarch -R timeout 300 ./program "${@:2}"
}

test_workers_have_no_data_race_unless_the_kernel_has() {
	build workers.c
	run_program 0
	run_program 66 race
	expect_match err 'ThreadSanitizer: data race'
}

test_nor_have_they_with_random_kernels() {
	build interpreters.c random-kernel.c
	SEEDS=20 run_program 0
}

run_tests "$@"
