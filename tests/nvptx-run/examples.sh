#!/usr/bin/env bash
# The examples do what their namesakes on the host do.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

examples=$PTXIO_BUILD/examples

test_cat_copies_binary_data_from_files_and_pipes() {
	head -c 300001 /dev/urandom >data
	expect_status 0 launch --chunk-size 4099 --short-io "$examples/cat.ptx" data - < <(cat data)
	cat data data | cmp - out
	launch "$examples/cat.ptx" data | cmp - data
}

test_cat_copies_100_mib_exactly() {
	need_speed
	head -c 100M /dev/urandom >data
	expect_status 0 launch "$examples/cat.ptx" data
	cmp data out
}

test_cat_goes_on_after_a_missing_file() {
	echo text >present
	expect_status 1 launch "$examples/cat.ptx" missing present
	expect_lines out text
	expect_lines err 'missing: No such file or directory'
}

test_wc_counts_as_the_hosts_does() {
	local lines words bytes
	seq 20000 | paste - - - >text
	read -r lines words bytes < <(wc <text)
	expect_status 0 launch "$examples/wc.ptx" text
	expect_lines out "$lines $words $bytes text"
}

test_mandelbrot_draws_what_the_host_draws() {
	"$examples/mandelbrot" native.pgm 64
	expect_status 0 launch "$examples/mandelbrot.ptx" device.pgm 64
	expect_equal "$(head -n 2 device.pgm)" $'P5\n64 48'
	cmp native.pgm device.pgm
}

run_tests "$@"
