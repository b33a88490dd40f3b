# shellcheck shell=bash
# The simulator against real compilers, NVIDIA's header and plain clients.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

here=$PTXIO_SOURCE/tests/sim
export PTXIO_DEVICE=sim

client() {
	# shellcheck disable=SC2086 # The wrapper is a command with options.
	${PTXIO_TEST_WRAPPER:-} "$PTXIO_BUILD/tests/sim/client" "$@"
}

matches_the_host() {
	local level
	need "$1"
	$CC -O1 -I"$PTXIO_SOURCE/include" "$here/mixture.c" -o native
	./native >wanted
	for level in -O0 -O2; do
		ptxio-cc "$1" $level "$here/mixture.c" -o mixture
		launch mixture >out
		diff -u wanted out
	done
}

test_c_from_clang_matches_the_host() {
	matches_the_host "$CLANG"
}

test_c_from_gcc_matches_the_host() {
	PATH=$PATH:~/.cache/ptxio/toolchain/bin matches_the_host nvptx-none-gcc
}

# cuda_passes KERNEL NVCC_OPTION...
cuda_passes() {
	need nvcc
	nvcc -ptx "${@:2}" "$here/$1.cu" -o kernel.ptx
	expect_status 0 client kernel.ptx "$1" 96
	expect_lines out 'status 0'
	PTXIO_SIM_SCHEDULE=adversarial PTXIO_SIM_MEMORY_MODEL=weak \
		expect_status 0 client kernel.ptx "$1" 96
	expect_lines out 'status 0'
}

test_optimised_cuda_passes_its_checks() {
	cuda_passes ordinary -arch=sm_75 -lineinfo
}

test_debug_cuda_passes_its_checks() {
	cuda_passes ordinary -arch=sm_90 -G
}

test_nvidias_libraries_pass_their_checks() {
	cuda_passes libraries -std=c++17 -arch=sm_80
	cuda_passes libraries -std=c++17 -arch=sm_90 -G
}

test_the_drivers_printf_formats_and_counts() {
	need "$CLANG"
	"$CLANG" --target=nvptx64-nvidia-cuda -ffreestanding -S "$here/printing.c"
	expect_status 0 client printing.s print 1
	expect_lines out '255|abc  |+02.50|0x10000000000|x|(null)|%|%n|' 'status 7'
}

test_a_report_that_nobody_fetched_is_printed_or_filed() {
	printf '%s\n' '.version 6.0' '.target sm_30' '.address_size 64' \
		'.entry k { trap; }' >trap.ptx
	expect_status 1 client trap.ptx k 1
	expect_match err '^ptxio-sim: trap$'
	CUDA_LOG_FILE=log expect_status 1 client trap.ptx k 1
	expect_lines err
	expect_match log '#0 k \(input, line 4\)'
}

test_our_declarations_agree_with_cuda_h() {
	[ -f "$CUDA_HOME/include/cuda.h" ] || skip "cuda.h is not installed"
	grep -Eq 'define CUDA_VERSION 13...$' "$CUDA_HOME/include/cuda.h" ||
		skip "cuda.h is not that of CUDA 13"
	$CC -fsyntax-only -I"$PTXIO_SOURCE" -I"$CUDA_HOME/include" \
		"$here/declarations.c"
}

test_every_declared_function_is_exported_and_nothing_else() {
	need nm
	nm -D --defined-only -j "$PTXIO_BUILD/lib/ptxio/libcuda.so.1" | sort >exported
	grep -oE 'X\(cu\w+' "$PTXIO_SOURCE/src/cuda/lists.h" | cut -c3- | sort >declared
	expect_equal "$(comm -13 exported declared)" ''
	expect_no_match exported '^([^c]|c[^u])'
}

run_tests "$@"
