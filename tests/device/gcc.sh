#!/bin/bash
# Programs built by nvptx-none-gcc and nvptx-none-gfortran.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

programs=$PTXIO_SOURCE/tests/device/gcc

# with_each_newlib FUNCTION: calls it with the flags that select the library.
with_each_newlib() {
	"$1"
	# Debian's suits only GCC 12's headers.
	is_prebuilt || [ "$(toolchain_release)" = 12 ] || return 0
	"$1" -L"$(debian_libraries)"
}

test_the_glue_agrees_with_newlibs_headers() {
	need_toolchain
	prebuilt ptxio-cc nvptx-none-gcc "$programs/abi.c" -o abi
	launch abi
}

# newlib 4.6's <dirent.h> needs it for posix_getdents.
test_sys_dirent_h_brings_ssize_t() {
	need_toolchain
	printf '#include <sys/dirent.h>\nssize_t size;\n' >types.c
	ptxio-cc nvptx-none-gcc -c types.c
}

run_without_relinking() {
	prebuilt nvptx-none-gcc "$@" -mmainkernel "$programs/stubs.c" -o stubs
	GREETING=world expect_status 42 launch stubs hello
	expect_lines out 'hello world' goodbye
}

test_a_stock_executable_gets_working_calls() {
	need_toolchain
	with_each_newlib run_without_relinking
}

# Its read returns 64 bits, some stubs set errno, and its exit calls _exit.
test_a_current_newlibs_stubs_are_replaced() {
	need_toolchain
	cat >misc.c <<-'EOF'
		extern int errno;
		int close(int fd) { return -1; }
		long lseek(int fd, long offset, int whence) { return 0; }
		long read(int fd, void *buffer, unsigned long count) { return 0; }
		int open(const char *path, int flags, ...) { return -1; }
		int creat(const char *path, int mode) { return open(path, 0x601, mode); }
		int stat(const char *path, void *status) { errno = 13; return -1; }
		int kill(int pid, int signal) { errno = 3; return -1; }
	EOF
	cat >_exit.c <<-'EOF'
		__attribute__((weak)) int *__exitval_ptr;
		void _exit(int status)
		{
			if (!__exitval_ptr)
				__builtin_abort();
			*__exitval_ptr = status;
			asm("exit;");
		}
	EOF
	cat >main.c <<-'EOF'
		long read(int, void *, unsigned long);
		int errno;
		void _exit(int);
		void exit(int status) { _exit(status + 10); }
		int main(void) { char b[9]; return read(9, b, 9L) == -1L ? read(0, b, 9L) : 0; }
	EOF
	for level in -O0 -O2; do
		nvptx-none-gcc -w $level -mmainkernel main.c misc.c _exit.c -o current
		expect_status 14 launch --trace current <<<abc
		expect_match err 'exit\(14\)'
	done
}

# GCC 16 has its literals there, the "%c" of newlib's write among them.
test_stubs_are_replaced_with_their_literals_in_global_memory() {
	need_toolchain
	nvptx-none-gcc -mmainkernel "$programs/stubs.c" -o constant
	sed 's/\.const\b/.global/' constant >global
	GREETING=world expect_status 42 launch global hello
	expect_lines out 'hello world' goodbye
}

# From GCC 15 on, crt0 calls __gbl_ctors, which libgcc defines if need be.
test_constructors_run_once_and_before_any_thread_enters_main() {
	local schedule
	need_toolchain
	cat >crt0.c <<-'EOF'
		int *__exitval_ptr, main(int, char **);
		__attribute__((weak)) void __gbl_ctors(void) {}
		__attribute__((kernel)) void __main(int *status, int argc, char **argv)
		{
			__gbl_ctors();
			__builtin_exit(main(argc, argv));
		}
	EOF
	cat >ctors.c <<-'EOF'
		extern int runs;
		void __gbl_ctors(void) { __builtin_puts("constructing"); runs++; }
	EOF
	echo 'int runs; int main(void) { return 4 + runs; }' >main.c
	nvptx-none-gcc -O2 crt0.c main.c -o without
	expect_status 4 launch without
	nvptx-none-gcc -O2 crt0.c ctors.c main.c -o with
	for schedule in lockstep adversarial; do
		PTXIO_SIM_SCHEDULE=$schedule expect_status 5 launch --grid 3 --block 40 with
		expect_lines out constructing
	done
}

test_a_programs_own_definitions_stay() {
	need_toolchain
	echo '_READ_WRITE_RETURN_TYPE write(int fd, const void *b, unsigned long n) { return 30; }' >write.c
	echo 'double link(double x) { return x + 1; }' >link.c
	echo 'int mkdir(const char *path, int mode) { return 200; }' >mkdir.c
	cat >main.c <<-'EOF'
		#include <fcntl.h>
		_READ_WRITE_RETURN_TYPE write(int, const void *, unsigned long);
		double link(double);
		int main(void)
		{
			int fd = open("made", O_CREAT, 0600);
			return fd + write(1, "x", 1) + link(3) + mkdir("folder", 0700);
		}
	EOF
	ptxio-cc nvptx-none-gcc -c mkdir.c
	# Either end of the alphabet wins with one generation of the linker.
	for name in 0 z; do
		nvptx-none-ar rc lib$name.a mkdir.o
		ptxio-cc nvptx-none-gcc -include sys/types.h main.c write.c link.c -L. -l$name -o own
		expect_status 237 launch own
		expect_lines out
	done
	[ -f made ]
	[ ! -e folder ]
}

test_system_calls_that_only_resemble_the_stubs_stay() {
	need_toolchain
	cat >calls.c <<-'EOF'
		int close(int fd) { return -1; }
		long lseek(int fd, long offset, int whence) { return 0; }
		_READ_WRITE_RETURN_TYPE read(int fd, char *buffer, unsigned long count) { *buffer = 9; return 0; }
	EOF
	echo '_READ_WRITE_RETURN_TYPE read(int, char *, long);
		int main(void) { char c = 1; read(0, &c, 1L); return c; }' >main.c
	nvptx-none-gcc -w -O2 -mmainkernel -include sys/types.h main.c calls.c -o own
	expect_status 9 launch own
}

test_the_last_thread_to_return_runs_the_exit_handlers() {
	need_toolchain
	cat >threads.c <<-'EOF'
		#include <stdio.h>
		#include <stdlib.h>
		static int arrived;
		static void report(void) { printf("%d\n", arrived); }
		int main(void)
		{
			int rank = __sync_fetch_and_add(&arrived, 1);
			if (!rank)
				atexit(report);
			return rank == 70 ? 6 : 0;
		}
	EOF
	prebuilt ptxio-cc nvptx-none-gcc threads.c -o threads
	expect_status 6 launch --grid 3 --block 40 threads
	expect_lines out 120
}

test_a_program_needs_neither_crt0_nor_linking() {
	need_toolchain
	cat >lone.c <<-'EOF'
		#include <errno.h>
		#include <fcntl.h>
		#include <stdio.h>
		int main(void)
		{
			int fd = open("/proc/self/cwd", O_RDONLY | O_NOFOLLOW);
			printf("%d %d\n", fd, errno == ELOOP);
			return 3;
		}
	EOF
	for mode in -c -O2; do
		nvptx-none-gcc -Wa,--no-verify $mode lone.c -o lone
		expect_status 3 launch lone
		expect_lines out '-1 1'
	done
}

test_an_unlinked_program_is_told_that_it_lacks_streams() {
	need_toolchain
	printf '#include <stdio.h>\nint main(void) { fflush(stderr); }\n' >lone.c
	nvptx-none-gcc -Wa,--no-verify -c lone.c
	expect_status 127 launch lone.o
	expect_match err 'JIT compilation'
	expect_match err fflush
}

test_clocks_signals_and_the_environment_work() {
	need_toolchain
	prebuilt ptxio-cc nvptx-none-gcc "$programs/process.c" -o process
	KEPT=1 GONE=1 expect_status 143 launch process
	expect_lines out "$(id -u) $(id -g) $(pwd -P)"
}

run_stdio() {
	prebuilt ptxio-cc nvptx-none-gcc "$@" -O2 "$programs/stdio.c" -o stdio
	NOW=$(date +%s) launch stdio <<<17
}

test_iso_c_streams_work() {
	need_toolchain
	prebuilt cc "$programs/stdio.c" -o native
	NOW=$(($(date +%s) - 1)) ./native <<<17
	with_each_newlib run_stdio
}

run_order() {
	local ending
	prebuilt ptxio-cc nvptx-none-gcc "$@" "$programs/order.c" -o order
	for ending in '' exit; do
		rm -f reopened left-open
		expect_status 3 launch order $ending
		diff <(head out reopened left-open) wanted
	done
}

test_output_stays_in_order_and_exit_flushes_it() {
	need_toolchain
	prebuilt cc "$programs/order.c" -o native
	expect_status 3 ./native
	head out reopened left-open >wanted
	with_each_newlib run_order
}

test_printf_follows_stdout_into_memory_and_fails_once_it_is_closed() {
	need_toolchain
	cat >memory.c <<-'EOF'
		#include <stdio.h>
		int main(void)
		{
			char text[16];
			stdout = fmemopen(text, sizeof(text), "w");
			printf("%d", 1);
			fputs("23", stdout);
			printf("%d", 4);
			fclose(stdout);
			fprintf(stderr, "%s %d\n", text, printf("%d", 5));
		}
	EOF
	ptxio-cc nvptx-none-gcc memory.c -o memory
	expect_status 0 launch memory
	expect_lines out
	expect_lines err '1234 -1'
}

test_a_program_that_only_prints_links_no_streams() {
	need_toolchain
	cat >print.c <<<'int main(int n) { __builtin_printf("%d\n", n); }'
	ptxio-cc nvptx-none-gcc print.c -o print
	expect_match print 'FUNCTION DEF: printf'
	expect_no_match print 'FUNCTION DEF: .*(vfprintf|sfvwrite|swbuf)'
	expect_status 0 launch print
	expect_lines out 1
}

test_a_failed_assertion_names_itself() {
	need_toolchain
	printf '#include <assert.h>\nint main(void) { assert(1 + 1 == 3); }\n' >false.c
	prebuilt nvptx-none-gcc -mmainkernel false.c -o false
	expect_status 127 launch false
	expect_match err 'false\.c:2: main: .*1 \+ 1 == 3'
}

test_only_the_same_file_has_the_same_identity() {
	need_toolchain
	ptxio-cc nvptx-none-gcc "$programs/identity.c" -o identity
	touch file{1..1100}
	ln file1 again
	# The roots of these file systems tend to share an inode number.
	expect_status 0 launch identity file* /proc /sys /dev again
	expect_equal "$(sort -u out | wc -l)" 1103
	expect_equal "$(tail -n 1 out)" "$(head -n 1 out)"
}

test_a_record_lock_keeps_another_program_waiting() {
	need_toolchain
	ptxio-cc nvptx-none-gcc "$programs/locks.c" -o locks
	mkfifo release
	launch locks <release >holder &
	local holder=$!
	exec 3>release
	await grep -qs locked holder
	launch locks </dev/null >waiter 3>&- &
	await grep -qs waiting waiter
	expect_no_match waiter locked
	exec 3>&-
	wait $holder
	wait $!
	expect_lines holder locked
	expect_lines waiter 'waiting for a write lock on 2+5' locked
}

test_fortran_has_every_kind_of_file() {
	need_toolchain
	prebuilt ptxio-cc nvptx-none-gfortran "$programs/files.f90" -o files
	expect_status 7 launch files word <<<17
	expect_lines out 'word 17'
	expect_lines err 'STOP 7'
	expect_lines formatted ' 12  2.50'
	expect_equal "$(od -An -td4 unformatted | xargs)" '12 1 2 3 12 4 4 4'
}

test_fortran_knows_the_date() {
	local before
	need_toolchain
	[ "$(toolchain_release)" = 12 ] || skip "an unpatched libgfortran has another prototype"
	printf 'character(8) d\ncall date_and_time(d)\nprint "(a)", d\nend\n' >date.f90
	ptxio-cc nvptx-none-gfortran date.f90 -o date
	export TZ=UTC0
	before=$(date +%Y%m%d)
	expect_status 0 launch date
	expect_match out "^($before|$(date +%Y%m%d))\$"
}

test_fortran_prints_under_a_c_main() {
	need_toolchain
	printf 'subroutine f\nprint "(a)", "from Fortran"\nend\n' >f.f90
	echo 'void f_(void); int main(void) { f_(); }' >main.c
	prebuilt ptxio-cc nvptx-none-gfortran main.c f.f90 -o mixed
	expect_status 0 launch mixed
	expect_lines out 'from Fortran'
}

# Only from GCC 15 on can a region have such code, so this stands in for one.
test_the_passes_for_offloaded_fortran_keep_records_whole_and_unbuffered() {
	local level schedule
	need_toolchain
	need_clang
	cat >main.c <<-'EOF'
		void report(int);
		static int arrived, finished;
		int main(void)
		{
			report(__sync_add_and_fetch(&arrived, 1));
			if (__sync_add_and_fetch(&finished, 1) == 80)
				__builtin_abort();
		}
	EOF
	"$CLANG" --target=nvptx64-nvidia-cuda -march=sm_30 --cuda-feature=+ptx60 -O2 -w -S \
		-I"$PTXIO_SOURCE/include" "$PTXIO_SOURCE/device/offload/statements.c" -o - |
		sed 's/ptxio_\(try\|end\)_statement/ptxio_glibc_&/; s/__nvptx_stacks/unused/g
			s/^.extern .shared/.shared/' >lock.ptx
	for level in -O0 -O2 -Os; do
		nvptx-none-gfortran $level -c "$programs/report.f90"
		"$PTXIO_BUILD/lib/ptxio/ptxio-link" offload-object report.o report.o
		ptxio-cc nvptx-none-gfortran main.c report.o -o linked
		"$PTXIO_BUILD/lib/ptxio/ptxio-link" join program linked lock.ptx
		for schedule in lockstep adversarial; do
			PTXIO_SIM_SCHEDULE=$schedule expect_status 127 launch --grid 2 --block 40 program
			expect_match err 'abort\(\) was called'
			seq 80 | awk '{ print $1, $1 % 2 ? "odd" : "even", "<" $1 ">" }' |
				diff -u - <(sort -n out)
		done
	done
	need ptxas
	ptxas -c -arch=sm_90 report.o -o report.cubin
}

# GCC hands this one on to collect2.
test_a_link_can_turn_lto_off() {
	need_toolchain
	echo 'int main(void) { return 5; }' >five.c
	ptxio-cc nvptx-none-gcc -fno-lto five.c -o five
	expect_status 5 launch five
}

test_debians_assembler_works_beside_a_current_ptxas() {
	need_toolchain
	need ptxas
	echo 'int main(void) { return 5; }' >five.c
	ptxio-cc nvptx-none-gcc -B/usr/nvptx-none/bin five.c -o five
	expect_status 5 launch five
}

# Since 2024, nvptx-none-ld searches for no objects and refuses duplicates.
test_the_link_suits_a_current_linker() {
	need_toolchain
	cat >ld <<-'EOF'
		#!/bin/sh
		for word; do
			case $word in *.o) [ -f "$word" ] || exit 1 ;; esac
		done
		exec nvptx-none-ld "$@"
	EOF
	chmod +x ld
	ptxio-cc nvptx-none-gfortran -B"$PWD" "$programs/files.f90" -o files
	grep -a '^// BEGIN GLOBAL FUNCTION DEF' files >defined
	# From GCC 15 on, crt0 has a weak one.
	grep -v __gbl_ctors defined | sort | uniq -d >duplicates
	expect_lines duplicates
}

run_tests "$@"
