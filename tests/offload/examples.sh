#!/bin/bash
# The examples, as make has built them. Each says where its regions ran.

# shellcheck source=tests/offload/lib.sh
. "$PTXIO_SOURCE/tests/offload/lib.sh"

# GCC puts no barrier between a vector loop and the code that reads its results.
export PTXIO_SIM_SCHEDULE=lockstep

examples=$PTXIO_BUILD/examples/offload

need_example() {
	[ -x "$examples/$1" ] || skip "$2 was not installed when ptxio was built"
}

test_ten_thousand_iterations_write_ten_thousand_records() {
	need_example primes gcc-12-offload-nvptx
	expect_status 0 on_device "$examples/primes"
	expect_lines out 'Writing primes.txt from the device.'
	seq 2 10001 | factor | awk '{ n = $1 + 0 }
		NF == 2 { print n " is prime" }
		NF > 2 { print n " = " $2 " * " n / $2 }' >wanted
	sort -n primes.txt | cmp - wanted
}

test_openacc_draws_the_same_picture_as_the_host() {
	need_example rings gcc-12-offload-nvptx
	expect_status 0 without_device "$examples/rings"
	expect_lines out 'Writing rings.pgm from the host.'
	expect_equal "$(wc -c <rings.pgm)" $((15 + 128 * 128))
	mv rings.pgm wanted
	expect_status 0 on_device "$examples/rings"
	expect_lines out 'Writing rings.pgm from the device.'
	cmp rings.pgm wanted
}

test_fortran_saves_the_same_snapshots_as_the_host() {
	need_example heat 'gfortran or gcc-12-offload-nvptx'
	expect_status 0 without_device "$examples/heat"
	expect_lines out 'On the device: F'
	mkdir wanted
	mv heat* wanted
	expect_status 0 on_device "$examples/heat"
	expect_lines out 'On the device: T'
	expect_match heat.log '^step 2 total 2200$'
	expect_equal "$(echo heat*)" 'heat-3.npy heat-6.npy heat.log'
	for file in heat*; do
		cmp "$file" "wanted/$file"
	done
}

test_ptxas_and_nvlink_accept_the_images() {
	need_example rings gcc-12-offload-nvptx
	judge_image "$examples/rings"
	judge_image "$examples/primes"
	[ ! -x "$examples/heat" ] || judge_image "$examples/heat"
}

run_tests "$@"
