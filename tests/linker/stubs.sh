#!/bin/bash
# Which modules of a GCC program count as newlib's stubs, which as its own, and
# which are refused.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

# sed scripts that change how a module is written, and not what it means.
readonly no_comments='s,//[^\n]*,,g'
readonly layouts=(
	's/,-1;/, -1;/g'
	's/[][{},;]/\t& /g'
	's/\n/\r\n/g'
	's/^/\xef\xbb\xbf/'
	's,^,/* Licence */\n\n,'
	's,;\n,; /* setp [x] */ // ld [y]\n,g'
	's/%(in_ar|value|frame|stack)/%my_\1/g'
	's/(mov.u32 %\w+),-1;/\1,0xffffffff;/g; s/,0;/,0x0;/g; s/\{37,99/{0x25,0143/'
	"$no_comments"
	"$no_comments; s/%value_out/%out/g; s/\\n/ /g"
)

readonly null_calls='int close(int fd) { return -1; }
	long lseek(int fd, long offset, int whence) { return 0; }'
readonly null_read='RESULT read(int fd, void *bytes, long count) { return 0; }'
readonly other_stubs='int fstat(int fd, void *status) { return -1; }
	int isatty(int fd) { return fd == 1; }
	int open(const char *path, int flags, ...) { return -1; }
	void sync(void) {}
	int unlink(const char *path) { return -1; }'
readonly reader='RESULT read(int, void *, long); int main(void) { char b[9]; return read(0, b, 9L); }'

# The type of read's result depends on the release of newlib.
compile() {
	nvptx-none-gcc -w -Wno-error=implicit-function-declaration -mmainkernel \
		-include sys/types.h -DRESULT=_READ_WRITE_RETURN_TYPE "$@"
}

# link_reader FILE SOURCE OPTION...: ./reader exits with what read() returns.
link_reader() {
	need_toolchain
	mkdir -p "$(dirname "$1")"
	echo "$2" >"$1"
	echo "$reader" >main.c
	compile "${@:3}" main.c "$1" -o reader
}

need_lone_stubs() {
	need_toolchain
	[ "$(toolchain_release)" = 12 ] ||
		skip "newlib 4.6 always links its own stubs, so one alone cannot be replaced"
}

expect_replaced() {
	expect_status 4 launch reader <<<abc
	expect_lines err
}

# expect_own STATUS
expect_own() {
	expect_status "$1" launch reader <<<abc
	expect_lines err
}

# expect_refused FUNCTION DIFFERENCE
expect_refused() {
	expect_status 127 launch reader <<<abc
	expect_match err "reader:[0-9]+: cannot tell .* newlib's stub of $1,.* but $2\\."
}

run_in_every_layout() {
	local layout
	cat >main.c <<-'EOF'
		#include <stdio.h>
		#include <stdlib.h>
		#include <unistd.h>
		int truncate(const char *, off_t);
		static void leave(void) { puts("left"); }
		int main(void)
		{
			char line[9];
			int count = read(0, line, sizeof(line));
			FILE *file = fopen("copy", "w");
			atexit(leave);
			write(fileno(file), line, count);
			truncate("copy", count - 1);
			fputs("!\n", file);
			return count;
		}
	EOF
	ptxio-cc nvptx-none-gcc "$@" main.c -o plain
	for layout in "${layouts[@]}"; do
		echo "$layout"
		sed -zE "$layout" plain >changed
		! cmp -s plain changed || fail "$layout changes nothing"
		expect_status 4 launch changed <<<abc
		expect_lines out left
		cmp copy <(printf 'abc\0!\n')
		rm copy
	done
}

test_the_toolchains_stubs_are_replaced_in_every_layout() {
	need_toolchain
	run_in_every_layout
}

test_debians_stubs_are_replaced_in_every_layout() {
	need_toolchain
	[ "$(toolchain_release)" = 12 ] || skip "Debian's newlib suits only GCC 12's headers"
	run_in_every_layout -L"$(debian_libraries)"
}

test_stubs_are_replaced_however_they_were_compiled() {
	local options
	for options in -O0 -O1 -Os '-O0 -mgomp' '-O2 -mgomp' '-O2 -misa=sm_70'; do
		# shellcheck disable=SC2086 # A list of words.
		link_reader misc.c "$null_calls $null_read $other_stubs
			int *__errno(void);
			int creat(const char *path, int mode) { return open(path, 1, mode); }
			int kill(int pid, int signal) { *__errno() = 3; return -1; }" $options
		expect_replaced
	done
}

test_a_programs_own_idle_read_stays() {
	local level
	for level in -O0 -O2; do
		link_reader own.c "$null_calls $other_stubs
			RESULT read(int fd, void *b, long count) { int spare = 0; return count; }" $level
		expect_own 9
		link_reader own.c "$null_calls $other_stubs
			RESULT read(int fd, void *b, long count) { return fd ? 0 : 7; }" $level
		expect_own 7
		link_reader own.c "$null_calls $other_stubs
			RESULT read(int fd, void *b, long count) { return -1; }" $level
		expect_own 255
	done
}

test_a_programs_own_stubs_stay_beside_its_other_code() {
	link_reader own.c "$null_calls $null_read int answer(void) { return 42; }"
	expect_own 0
	link_reader own.c "$null_calls $null_read $other_stubs
		int stat(const char *path, int *status) { *status = 1; return 0; }"
	expect_own 0
	echo "$null_calls $null_read $other_stubs int main(void) { return read(0, 0, 1); }" >all.c
	compile all.c -o reader
	expect_own 0
}

test_a_programs_own_write_and_abort_stay() {
	need_toolchain
	cat >write.c <<-'EOF'
		int printf(const char *, ...), *__errno(void);
		RESULT write(int fd, const char *bytes, long count)
		{
			*__errno() = 0;
			return printf("%c!\n", *bytes);
		}
	EOF
	echo 'void abort(void) { extern int *__exitval_ptr; *__exitval_ptr = 3; asm("exit;"); }' >abort.c
	echo 'RESULT write(int, const void *, long); int main(void) { write(1, "x", 1L); abort(); }' >main.c
	compile main.c write.c abort.c -o own
	expect_status 3 launch own
	expect_lines out 'x!'
	expect_lines err
}

test_newlibs_set_with_one_stub_more_is_refused() {
	link_reader misc.c "$null_calls $null_read $other_stubs
		int fsync(int fd) { return -1; }"
	expect_refused read 'it also defines fsync'
}

test_newlibs_set_with_one_stub_changed_is_refused() {
	local others="$null_read $other_stubs
		long lseek(int fd, long offset, int whence) { return 0; }"
	link_reader misc.c "$others int close(int fd) { return -2; }"
	expect_refused read 'its close does not plainly return -1'
	link_reader misc.c "$others int *__errno(void);
		int close(int fd) { *__errno() = 9; return -1; }"
	expect_refused read 'its close does not plainly return -1'
}

test_a_result_that_takes_arithmetic_is_refused() {
	link_reader misc.c "$null_calls $null_read" -O2
	sed -zEi 's/(DEF: read\n[^}]*)mov(.u[0-9]+ %value),0;/\1sub\2,1,1;/' reader
	expect_refused read 'its read does not plainly return 0'
}

# With -g, a module names the file that it came from.
test_an_unknown_stub_from_newlibs_sources_is_refused() {
	local port=newlib/libc/machine/nvptx
	need_lone_stubs
	link_reader $port/read.c "$null_read" -g
	expect_refused read 'it lacks lseek'
	link_reader $port/misc.c "$null_calls
		RESULT read(int fd, void *bytes, long count) { return -1; }" -g
	expect_refused read 'its read does not plainly return 0'
	link_reader $port/write.c \
		'RESULT write(int fd, char *bytes, long count) { return putchar(*bytes); }' -g
	expect_refused write 'it does not use __errno'
	link_reader $port/exit.c 'extern int *__exitval_ptr;
		void exit(int status) { *__exitval_ptr = status; asm("exit;"); }' -g
	expect_refused exit 'it lacks __exitval_ptr'
}

test_a_newlib_that_does_its_own_reading_is_left_to_it() {
	need_lone_stubs
	link_reader newlib/libc/machine/nvptx/read.c \
		'RESULT read(int fd, char *bytes, long count) { return *bytes = 8; }' -g
	expect_own 8
}

run_tests "$@"
