#!/bin/bash
# A release's examples and test programs run today: as that release built them,
# as today's ptxio-cc links that release's objects, and as built today.

# shellcheck source=tests/release/compat/lib.sh
. "$PTXIO_SOURCE/tests/release/compat/lib.sh"

# native NAME: makes ./native.
native() {
	$CC -O2 -w -D_GNU_SOURCE -I"$release/include" "$(source_of "$1")" -o native
}

# same_as_native INPUT ARG...: both print the same, and leave the same files.
same_as_native() {
	local side
	mkdir host device
	(cd host && ../native "${@:2}" <<<"$1" || echo "status $?") >host.log
	(cd device && run ../program "${@:2}" <<<"$1" || echo "status $?") >device.log
	for side in host device; do
		(cd $side && find . -printf '%p %M %n %l\n' -type f \
			-exec cksum {} + | sort) >>$side.log
	done
	[ "$(wc -l <host.log)" -gt 2 ]
	diff host.log device.log
	rm -r host device
}

# clang

examples_work() {
	seq 200000 >numbers
	$1 "$CLANG" cat.c
	run program numbers - < <(cat numbers) | cmp - <(cat numbers numbers)
	$1 "$CLANG" wc.c
	expect_equal "$(run program numbers)" '200000 200000 1288895 numbers'
	$1 "$CLANG" mandelbrot.c
	native mandelbrot.c
	same_as_native '' picture.pgm 64
}

test_clangs_examples_work() {
	need "$CLANG"
	each_way examples_work
}

calls_match_the_host() {
	"$1" "$CLANG" random-calls.c "${@:2}"
	native random-calls.c
	same_as_native '' 1 1500
	# Here most transfers take several messages.
	chunk_size=1000 same_as_native '' 2 1000
	"$1" "$CLANG" library.c "${@:2}"
	native library.c
	same_as_native ''
}

test_clangs_calls_and_c_library_match_the_host() {
	need "$CLANG"
	each_way calls_match_the_host
}

test_they_do_with_the_client_inside_the_program() {
	need "$CLANG"
	by_each calls_match_the_host build "${own_client[@]}"
}

# GCC

newlib_works() {
	$1 nvptx-none-gcc order.c
	native order.c
	same_as_native ''
	same_as_native '' exit
	$1 nvptx-none-gcc stdio.c
	NOW=$(date +%s) run program <<<17
	$1 nvptx-none-gcc process.c
	KEPT=1 GONE=1 expect_status 143 run program
	expect_lines out "$(id -u) $(id -g) $(pwd -P)"
}

test_gccs_c_programs_work() {
	need_toolchain
	each_way newlib_works
}

fortran_works() {
	$1 nvptx-none-gfortran files.f90
	expect_status 7 run program word <<<17
	expect_lines out 'word 17'
	expect_lines err 'STOP 7'
	expect_lines formatted ' 12  2.50'
	expect_equal "$(od -An -td4 unformatted | xargs)" '12 1 2 3 12 4 4 4'
}

test_gccs_fortran_programs_work() {
	need_toolchain
	each_way fortran_works
}

# Offloading. An executable holds its builder's host library, so it meets only
# today's simulator; relinked objects meet today's host too.

need_offloading() {
	need "$1"
	[[ $("$1" -print-prog-name=accel/nvptx-none/mkoffload) == /* ]] ||
		skip "the offload compiler of $1 is not installed"
}

# Runs ./program in ./host with no device and in ./device, and compares the files.
offloads_as_on_the_host() {
	mkdir host device
	(cd host && CUDA_VISIBLE_DEVICES='' timeout 200 ../program) >host.log
	(cd device && PTXIO_SIM_SCHEDULE=lockstep ptxio-sim timeout 200 ../program) >device.log
	expect_lines device.log "$1"
	[ -n "$(find host -type f -size +0)" ]
	diff -r host device
}

openmp_works() {
	$1 gcc primes.c -fopenmp
	PTXIO_SIM_SCHEDULE=lockstep expect_status 0 ptxio-sim timeout 200 ./program
	expect_lines out 'Writing primes.txt from the device.'
	seq 2 10001 | factor | awk '{ n = $1 + 0 }
		NF == 2 { print n " is prime" }
		NF > 2 { print n " = " $2 " * " n / $2 }' | cmp - <(sort -n primes.txt)
}

test_openmp_programs_work() {
	need_offloading gcc
	each_way openmp_works
}

openacc_works() {
	$1 gcc rings.c -fopenacc
	offloads_as_on_the_host 'Writing rings.pgm from the device.'
}

test_openacc_programs_work() {
	need_offloading gcc
	each_way openacc_works
}

offloaded_fortran_works() {
	$1 gfortran heat.f90 -fopenmp
	offloads_as_on_the_host 'On the device: T'
}

test_offloaded_fortran_works() {
	need_offloading gfortran
	each_way offloaded_fortran_works
}

# nvcc, and applications of libptxio.so.0

# kernel FILE OPTION...: makes ./kernel.ptx, which holds the builder's client.
kernel() {
	nvcc -I"$builder/include" -ptx "$@" -o kernel.ptx
}

# application NAME OPTION...: makes ./application, for any libptxio.so.0.
application() {
	$CC -D_GNU_SOURCE -I"$builder/include" "$(source_of "$1")" "${@:2}" \
		-L"$builder/lib" -lptxio -o application
	LD_LIBRARY_PATH=$today/lib ldd application >libraries
	grep -qF "$today/lib/libptxio.so.0" libraries
}

driver_application() {
	application "$1" -I"$CUDA_HOME/include" -L"$today/lib/ptxio" -lcuda
}

run_application() {
	LD_LIBRARY_PATH=$today/lib ptxio-sim timeout 200 ./application "$@"
}

session_serves_nvccs_kernel() {
	local options
	application between.c
	for options in -rdc=false -rdc=true; do
		kernel "$(source_of calls.cu)" $options
		run_application kernel.ptx calls 64 >out
		expect_equal "$(uniq -c out | xargs)" '1 A 64 B -1 2.5 16 1 C'
	done
}

test_a_session_serves_nvccs_kernels() {
	need nvcc
	by_each session_serves_nvccs_kernel
}

driver_examples_work() {
	driver_application records.c
	kernel "$(source_of records-kernel.cu)"
	run_application kernel.ptx records
	seq 0 9999 | awk '{ printf "%7d %15d\n", $1, $1 * $1 }' | cmp - records
	driver_application dump-driver.c
	kernel "$(source_of dump-kernel.cu)"
	run_application kernel.ptx
	head -c 128 squares.npy | grep -aq "'<f4'.*(256,)"
	tail -c +129 squares.npy | od -An -v -tf4 -w4 |
		awk '$1 != (NR - 1) ^ 2 { wrong = 1 } END { exit wrong || NR != 256 }'
}

test_the_driver_api_examples_work() {
	need nvcc
	by_each driver_examples_work
}

host_calls_work() {
	kernel "$(source_of hosted.cu)"
	expect_status 127 run --host-call 'libm.so.6:double cbrt(double)' \
		--host-call 'libm.so.6:double frexp(double, out int exponent[1])' \
		--host-call 'libc.so.6:char *basename(const char *)' ./kernel.ptx
	expect_lines out '0.75 6 kernel.ptx'
	expect_match err 'cbrt: called as double \(int\)'
}

test_nvccs_kernels_call_host_functions() {
	need nvcc
	by_each host_calls_work
}

# Only a GPU can run it.
runtime_example_links() {
	nvcc -I"$builder/include" "$(source_of dump-runtime.cu)" \
		-L"$today/lib" -lptxio -o application
}

test_the_runtime_example_links_with_todays_library() {
	need nvcc
	by_each runtime_example_links
}

# call_stays_with_its_file CALL SIZE: see reused.cu.
call_stays_with_its_file() {
	local how
	kernel "$PTXIO_SOURCE/tests/release/compat/reused.cu"
	mkfifo fifo
	for how in close dup2; do
		echo untouched >data
		chunk_size=4096 expect_status 0 run --grid 2 kernel.ptx "$1" $how
		expect_lines out "$2 $2"
		expect_lines data untouched
	done
}

test_a_blocked_read_or_write_stays_with_its_file() {
	need nvcc
	by_each call_stays_with_its_file read 5
	by_each call_stays_with_its_file write 12
}

test_a_write_of_many_messages_stays_with_its_file() {
	need nvcc
	by_each call_stays_with_its_file chunks 200000
}

test_a_printf_of_many_messages_stays_with_its_file() {
	need nvcc
	by_each call_stays_with_its_file print 200000
}

run_tests "$@"
