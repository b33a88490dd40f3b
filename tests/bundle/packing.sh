# shellcheck shell=bash
# The scripts behind `make gpu-bundle` and `make check-gpu`, on a small bundle.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

# pack TEST...: leaves a bundle in a folder that it was not packed in.
pack() {
	[ -e "$PTXIO_BUILD/tests/cuda/session.test" ] || skip "cmocka is missing"
	TESTS="$*" BENCHMARKS='' env -C "$PTXIO_BUILD" bash \
		"$PTXIO_SOURCE/tests/bundle/pack" "$PTXIO_SOURCE" "$PWD/packed" \
		bin/ptxio-sim lib/{libptxio.so.0,ptxio} \
		tests/bundle/device-name tests/cuda/{session.test,kernels.ptx}
	mv packed 'moved here'
}

test_a_moved_bundle_runs_its_tests() {
	pack tests/cuda/session.test
	expect_status 0 'moved here/run' --rehearse
	expect_match out '^PASS tests/cuda/session.test: ([1-9][0-9]*) of \1 passed'
	expect_match out 'nothing ran on a GPU'

	echo 'echo 1..2; echo ok - one; echo not ok - two' >'moved here/fails.sh'
	echo 'echo 1..2; echo ok - one' >'moved here/stops.sh'
	expect_status 1 'moved here/run' --rehearse fails.sh stops.sh
	expect_match out '^2 failed'
}

test_neither_no_device_nor_the_simulator_passes_for_a_gpu() {
	pack
	CUDA_VISIBLE_DEVICES=-1 expect_status 1 'moved here/run'
	expect_match err 'there is no GPU to test$'
	expect_status 1 ptxio-sim 'moved here/run'
	expect_match err 'the driver is the simulator'
}

run_tests "$@"
