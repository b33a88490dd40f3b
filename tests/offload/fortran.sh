#!/bin/bash
# Fortran's own statements in offload regions, and libgomp's own errors.

# shellcheck source=tests/offload/lib.sh
. "$PTXIO_SOURCE/tests/offload/lib.sh"

export GFORTRAN_ERROR_BACKTRACE=0

# ends_as_on_the_host ARGUMENT... Under AddressSanitizer, a vast allocation must fail as in glibc.
ends_as_on_the_host() {
	local status=0
	ASAN_OPTIONS=$ASAN_OPTIONS:allocator_may_return_null=1 OMP_NUM_THREADS=1 OMP_NUM_TEAMS=1 \
		without_device ./program "$@" >host.out 2>host.err || status=$?
	sed -i '/WARNING: AddressSanitizer failed to allocate/d' host.err
	OMP_TARGET_OFFLOAD=mandatory expect_status $status on_device ./program "$@"
	diff -u host.out out
	diff -u host.err err
}

stops_as_on_the_host() {
	local how statuses=(- 0 35 0 9 1 1 36 2 1 2)
	build gfortran "$1" -O1 -fcheck=bounds "$programs/stops.f90"
	for how in {1..10}; do
		ends_as_on_the_host "$how"
		expect_lines out before
		ACC_DEVICE_TYPE=nvidia expect_status "${statuses[how]}" on_device ./program "$how"
	done
	expect_match err '^Fortran runtime error: .*CSHIFT'
}

test_stops_and_errors_are_the_hosts_under_openmp() {
	stops_as_on_the_host -fopenmp
}

test_stops_and_errors_are_the_hosts_under_openacc() {
	stops_as_on_the_host -fopenacc
}

test_libgomps_messages_and_status_are_the_hosts() {
	cat >main.f90 <<-'EOF'
		program main
		  !$omp target
		  !$omp error at(execution) severity(warning)
		  !$omp error at(execution) severity(warning) message('100% sure')
		  !$omp error at(execution) severity(fatal) message('the end')
		  !$omp end target
		end
	EOF
	build gfortran -fopenmp main.f90
	ends_as_on_the_host
	expect_match err '^libgomp: fatal error: .*: the end$'
}

# keeps_records_whole OPTION...
keeps_records_whole() {
	need_gcc 15 "the device's libgfortran has no I/O"
	build gfortran "$@" -w "$programs/records.F90"
	OMP_TARGET_OFFLOAD=mandatory ACC_DEVICE_TYPE=nvidia expect_status 0 on_device ./program
	expect_lines err
	awk 'BEGIN { for (k = 1; k <= 150; k++) { printf "own%03d %d", k, k
		for (i = 1; i <= k % 4; i++) printf " %d", i; print "" } }' | diff -u - <(sort out)
	seq 150 | sed 's/.*/& &.5/' | diff -u - <(sort -n shared)
	! compgen -G 'own*' || fail "files were not deleted"
	is_prebuilt || judge_image program
}

test_openmp_threads_keep_their_records_whole() {
	keeps_records_whole -fopenmp -O0
}

# GCC gives each lane of a simd loop with calls only 128 bytes of stack.
test_simd_lanes_keep_their_records_whole() {
	keeps_records_whole -fopenmp -O2 -DSIMD -foffload-options=-msoft-stack-reserve-local=1536
}

test_openacc_lanes_keep_their_records_whole() {
	keeps_records_whole -fopenacc -O2
}

test_an_error_in_a_statement_is_the_hosts() {
	need_gcc 15 "the device's libgfortran has no I/O"
	cat >main.f90 <<-'EOF'
		program main
		  !$omp target
		  print '(a)', 'before'
		  open (10, file='missing', status='old')
		  !$omp end target
		end
	EOF
	build gfortran -fopenmp main.f90
	ends_as_on_the_host
	expect_match err "Cannot open file 'missing'"
}

run_tests "$@"
