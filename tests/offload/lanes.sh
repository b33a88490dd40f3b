#!/bin/bash
# Standalone programs compiled with -mgomp, whose lanes act as one thread.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

# GCC's code counts on it.
export PTXIO_SIM_SCHEDULE=lockstep

test_32_lanes_make_each_call_once() {
	need_toolchain
	cat >main.c <<-'EOF'
		#include <errno.h>
		#include <fcntl.h>
		#include <ptxio/device.h>
		#include <stdio.h>
		#include <stdlib.h>
		#include <sys/stat.h>
		#include <unistd.h>

		/* Traps unless every lane sees it hold. */
		static void agree(int holds)
		{
			if (!holds)
				__builtin_trap();
		}

		static void goodbye(void)
		{
			fprintf(stdout, "good%s", "bye");
		}

		int main(void)
		{
			int fd = open("file", O_RDWR | O_CREAT | O_EXCL, 0666);
			FILE *stream = fopen("stream", "a");
			struct stat status;

			agree(fd == 3 && write(fd, "once\n", 5) == 5);
			agree(lseek(fd, 1L << 33, SEEK_CUR) == (1L << 33) + 5);
			agree(fstat(fd, &status) == 0 && status.st_size == 5);
			agree(close(9) == -1 && errno == EBADF);
			fprintf(stream, "%d\n", 1);
			fprintf(stdout, "%s, ", "buffered");
			agree(printf("%d\n", 42) == 3);
			agree(!ptxio_dump_pgm("pgm", "\1", "u1", 1, 1, 0, 0, 5));
			atexit(goodbye);
			return 7;
		}
	EOF
	prebuilt ptxio-cc nvptx-none-gcc -mgomp -O2 main.c -o program
	expect_status 7 launch -L 32 --trace=trace ./program
	expect_equal "$(cat out)" $'buffered, 42\ngoodbye'
	expect_lines file once
	expect_lines stream 1
	printf 'P5\n1 1\n255\n\063' | cmp - pgm
	expect_equal "$(grep -c 'exit(' trace)" 1
}

test_a_stock_executable_needs_no_relinking() {
	need_toolchain
	cat >main.c <<-'EOF'
		#include <unistd.h>
		int main(void) { return write(1, "once\n", 5); }
	EOF
	prebuilt nvptx-none-gcc -mgomp -mmainkernel -Wa,--no-verify -O2 main.c -o program
	expect_status 5 launch -L 32 ./program
	expect_lines out once
	is_prebuilt || assemble_and_link program sm_90
}

run_tests "$@"
