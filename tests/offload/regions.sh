#!/bin/bash
# Programs that ptxio-cc builds with the host's GCC.

# shellcheck source=tests/offload/lib.sh
. "$PTXIO_SOURCE/tests/offload/lib.sh"

# matches_glibc COMPILER OPTION...
matches_glibc() {
	build "$@" "$programs/libc.c"
	export GREETING=hello
	mkdir host device
	(cd host && without_device ../program <<<'7 wordsX' >out 2>err)
	(cd device && on_device ../program <<<'7 wordsX' >out 2>err)
	expect_lines host/err host 'last: Directory not empty'
	expect_lines device/err device 'last: Directory not empty'
	diff -u host/out device/out
	cmp host/s device/s
}

test_openmp_calls_give_what_glibcs_do() {
	matches_glibc gcc -fopenmp -O0
}

test_openacc_calls_give_what_glibcs_do() {
	matches_glibc gcc -fopenacc -O2
	is_prebuilt || judge_image program
}

test_fortified_and_large_file_names_work() {
	matches_glibc gcc -fopenmp -O2 -w -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64
}

each_call_happens_once() {
	build gcc -O2 "$1" "$programs/threads.c"
	seq 400 >numbers
	expect_status 0 on_device ./program
	expect_lines err device
	printf '%s\n' {thread,lane}\ {0..199} | sort >wanted
	sort out | cmp - wanted
	sort records | cmp - wanted
	sort -n copied | cmp - numbers
}

test_openmp_threads_and_simd_lanes_act_for_themselves() {
	each_call_happens_once -fopenmp
}

test_openacc_workers_and_vector_lanes_act_for_themselves() {
	each_call_happens_once -fopenacc
}

# ends STATUS HOW [LAST_LINE]
ends() {
	expect_status "$1" on_device ./program "$2"
	expect_match err '^device$'
	expect_lines out 'host 1' 'device 2, host 3, 4' "${@:3}"
	expect_lines host.log 'never flushed'
	expect_lines device.log 'never closed'
}

keeps_order_and_ends() {
	build "$@" -O2 "$programs/ending.c"
	ulimit -c 0
	ends 0 return 'host 5'
	ends 42 exit
	ends 134 abort
	expect_match err '^program: thread .* aborted: abort\(\) was called'
	ends 134 assert
	expect_match err 'ending.c:[0-9]+: .*main.*: Assertion .!asserts. failed'
	expect_equal "$(on_device ./program exit 2>&1 | tr '\n' /)" \
		'host 1/device/device 2, host 3, 4/'
}

test_openmp_output_is_in_order_however_the_program_ends() {
	keeps_order_and_ends gcc -fopenmp
}

test_openacc_output_is_in_order_however_the_program_ends() {
	keeps_order_and_ends g++ -fopenacc
}

test_cxx_streams_and_redirections_are_followed() {
	cat >main.cc <<-'EOF'
		#include <iostream>
		#include "region.h"
		int main() {
			std::ios::sync_with_stdio(false);
			std::cout << "host\n";
			REGION { SAY_WHERE(); puts("region"); }
			if (!freopen("later", "w", stdout)) return 1;
			REGION puts("redirected");
		}
	EOF
	build g++ -fopenmp main.cc
	expect_status 0 on_device ./program
	expect_lines err device
	expect_lines out host region
	expect_lines later redirected
}

fortran_works() {
	local place on_host=T
	build gfortran "$1" -O1 "$programs/module.F90"
	for place in without_device on_device; do
		rm -rf folder ./*.npy table.*
		expect_status 3 $place ./program
		expect_lines err $on_host
		expect_lines out 'host 42' \
			'100% -1 1099511627776 0.100000001 0.5 (1,2) T' 'host again'
		expect_lines table.csv 1,2,3 4,5,6
		printf 'P5\n3 2\n255\n\0\063\146\231\314\377' | cmp - table.pgm
		on_host=F
	done
	! is_prebuilt || return 0
	need_numpy
	"$python" -c 'from numpy import load
cube, row = load("cube.npy"), load("row.npy")
assert cube.dtype == "i2" and cube.shape == (2, 3, 4) and cube[1, 0, 2] == 213
assert row.dtype == "f4" and list(row) == [2, 5]
assert (load("section.npy") == cube[1, ::-1, ::2]).all()
assert load("steps.npy").tolist() == [[[1, 4], [2, 5], [3, 6]]] * 2'
}

test_the_fortran_module_works_under_openmp() {
	fortran_works -fopenmp
}

test_the_fortran_module_works_under_openacc() {
	fortran_works -fopenacc
}

test_host_and_device_share_the_descriptors_of_device_h() {
	cat >main.c <<-'EOF'
		#include <ptxio/device.h>
		#include "region.h"
		int main(void) {
			int fd = ptxio_open("both", PTXIO_O_WRONLY | PTXIO_O_CREAT, 0666);
			ptxio_write(fd, "host\n", 5);
			REGION {
				double ramp[] = { 0, 1 };
				SAY_WHERE();
				dprintf(fd, "device\n");
				ptxio_dump_pgm("ramp.pgm", ramp, "f8", 1, 2, 0, 0, 5);
			}
			return ptxio_close(fd);
		}
	EOF
	build gcc -fopenmp main.c
	expect_status 0 on_device ./program
	expect_lines both host device
	printf 'P5\n2 1\n255\n\0\063' | cmp - ramp.pgm
}

test_a_stream_of_the_hosts_is_refused_under_openmp() {
	cat >main.c <<-'EOF'
		#include "region.h"
		int main(void) {
			FILE *file = fopen("file", "w");
			REGION if (fputs("text", file) == EOF) perror("fputs");
		}
	EOF
	build gcc -fopenmp main.c
	[ "$(gcc_release)" -le 12 ] ||
		skip "later releases of GCC leave the host's pointer as it is"
	expect_status 0 on_device ./program
	expect_lines err 'fputs: Bad file descriptor'
}

test_libgomp_keeps_newlibs_write_beside_the_programs() {
	cat >main.c <<-'EOF'
		#include <unistd.h>
		#include "region.h"
		int main(void) {
			REGION {
				SAY_WHERE();
				omp_display_affinity("thread %n");
				write(1, "mine\n", 5);
			}
		}
	EOF
	build gcc -fopenmp main.c
	expect_status 0 on_device ./program
	expect_lines err device 'thread 0'
	expect_lines out mine
}

test_the_server_outlives_acc_shutdown() {
	cat >main.c <<-'EOF'
		#include <fcntl.h>
		#include "region.h"
		int main(void) {
			int fd;
			#pragma acc parallel num_gangs(1) copyout(fd)
			fd = creat("kept", 0666);
			for (int i = 0; i < 2; i++) {
				acc_shutdown(acc_device_nvidia);
				acc_init(acc_device_nvidia);
				#pragma acc parallel num_gangs(1) async(1)
				{ SAY_WHERE(); dprintf(fd, "%d\n", i); }
				acc_wait(1);
			}
		}
	EOF
	build gcc -fopenacc main.c
	expect_status 0 on_device ./program
	expect_lines err device device
	expect_lines kept 0 1
}

test_regions_work_from_host_threads_and_exit_handlers() {
	cat >main.c <<-'EOF'
		#include "region.h"
		static void region(void) { REGION SAY_WHERE(); }
		int main(void) {
			/* This starts libgomp's device, and not the server. */
			omp_target_free(omp_target_alloc(1, 0), 0);
			atexit(region);
			#pragma omp parallel num_threads(3)
			region();
		}
	EOF
	build gcc -fopenmp main.c
	expect_status 0 on_device ./program
	expect_lines err device device device device
}

test_objects_archives_and_shared_libraries_link() {
	local name
	for name in main archived shared; do
		printf '#include "region.h"\nvoid %s_part(void) { REGION { %s } }\n' \
			$name "SAY_WHERE(); puts(\"$name\");" >$name.c
	done
	echo 'void archived_part(void), shared_part(void);
		int main(void) { shared_part(); main_part(); archived_part(); shared_part(); }' >>main.c
	build gcc -fopenmp -shared -fPIC shared.c
	mv program libshared.so
	for name in main archived; do
		build gcc -fopenmp -O2 -c $name.c
		mv program $name.o
	done
	ar rcs libarchived.a archived.o
	# As CMake does it, with no -fopenmp.
	build gcc main.o libarchived.a ./libshared.so -lgomp
	[ "$(gcc_release)" -ne 14 ] ||
		skip "libgomp 14 hangs if two images call omp_is_initial_device"
	expect_status 0 on_device ./program
	expect_lines out shared main archived shared
	expect_lines err device device device device
}

test_variables_that_are_declared_link_keep_their_places() {
	cat >main.c <<-'EOF'
		#include "region.h"
		int first = 1, second = 2;
		#pragma omp declare target link(first, second)
		int main(void) {
			#pragma omp target map(first, second)
			{ SAY_WHERE(); printf("%d %d\n", first, second); }
		}
	EOF
	build gcc -fopenmp -O2 main.c
	expect_status 0 on_device ./program
	expect_lines err device
	expect_lines out '1 2'
}

test_each_device_is_served() {
	need_simulator
	cat >main.c <<-'EOF'
		#include "region.h"
		int main(void) {
			for (int device = 1; device >= 0; device--)
				#pragma omp target device(device)
				{ SAY_WHERE(); fprintf(stdout, "%d\n", omp_get_device_num()); }
		}
	EOF
	build gcc -fopenmp main.c
	PTXIO_SIM_DEVICES=2 expect_status 0 on_device ./program
	expect_lines err device device
	expect_lines out 1 0
}

test_a_closed_pipe_ends_the_program() {
	cat >main.c <<-'EOF'
		#include "region.h"
		int main(void) { REGION for (SAY_WHERE();;) puts("yes"); }
	EOF
	build gcc -fopenmp main.c
	on_device env --default-signal=PIPE ./program 2>err | head -n 1 >out
	expect_equal "${PIPESTATUS[0]}" 141
	expect_lines err device
}

test_a_program_gets_only_what_it_calls() {
	echo 'int main(void) { int x;
		_Pragma("acc parallel num_gangs(1) copyout(x)") x = 7;
		return x; }' >quiet.c
	build gcc -fopenacc quiet.c
	expect_status 7 on_device ./program
	expect_no_match program '\.func.*ptxio_'
	build gcc -fopenacc "$programs/ending.c"
	expect_match program '\.func.*ptxio_glibc_fopen'
	expect_no_match program '\.func.*(scanf|fgets|dump)'
}

test_no_device_is_started_for_a_region_on_the_host() {
	echo '#include "region.h"
		int main(int argc, char **argv) {
			_Pragma("omp target if (argc > 1)") SAY_WHERE(); }' >main.c
	build gcc -fopenmp main.c
	GOMP_DEBUG=1 expect_status 0 on_device ./program
	expect_match err '^host$'
	expect_no_match err '^Loading'
	GOMP_DEBUG=1 expect_status 0 on_device ./program offload
	expect_match err '^Loading'
}

test_an_unknown_function_is_named() {
	echo '#include <stdio.h>
		int main(void) { _Pragma("omp target") popen("ls", "r"); }' >main.c
	build gcc -fopenmp -c main.c
	expect_status 1 ptxio-cc gcc -fopenmp main.c
	expect_match err 'unresolved symbol popen'
}

run_tests "$@"
