#!/usr/bin/env bash
# What NVIDIA's tools make of the device library: registers, stack and copies.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

# A block of 1024 threads has 64 registers each, and CUDA's stack is 1 KiB.
readonly most_registers=64 most_stack=800
readonly architectures=(sm_75 sm_90 sm_120)

# expect_at_most LIMIT REGEX: of the numbers that the regex finds in ./report.
expect_at_most() {
	local most
	most=$(grep -oE "$2" report | tr -dc '0-9\n' | sort -n | tail -n 1)
	[[ $most && $most -le $1 ]] ||
		fail "$arch: '$most' for '$2' is over $1:"$'\n'"$(cat report)"
}

# Prints the copy's loops: L for a 16-byte load, S for such a store, and x for
# any other access, such as a spill.
copy_loops() {
	nvdisasm -c -ndf "$1" | awk '
		/^[$_a-z][^ ]*:$/ { inside = /ptxio_copy_vectors/ }
		!inside { next }
		/^\.L_x_[0-9]+:/ { label = $1; loop = "" }
		/ (LD|ST)[GL]?[. ]/ {
			loop = loop (!/ (LD|ST)G?\.E\.128/ ? "x" : / LD/ ? "L" : "S")
		}
		/ BRA / && loop && match($0, /\.L_x_[0-9]+/) &&
			substr($0, RSTART, RLENGTH) ":" == label { print loop }'
}

# One thread's copy and a team's each have an unrolled loop and a plain one.
expect_wide_copies() {
	need nvdisasm
	copy_loops "$1" | sort -u >loops
	expect_lines loops LLLLSSSS LS
}

link_and_report() {
	assemble_and_link "$1" "$arch"
	nvlink -v -arch="$arch" image/*.cubin -o linked.cubin 2>report
}

test_a_linked_program_fits_a_full_block_and_the_default_stack() {
	local arch
	for arch in "${architectures[@]}"; do
		link_and_report "$PTXIO_BUILD/examples/cat.ptx"
		expect_at_most $most_registers 'used [0-9]+ registers'
		expect_at_most $most_stack '[0-9]+ stack'
	done
}

test_linked_teams_copy_16_bytes_at_a_time_with_4_loads_in_flight() {
	local arch
	for arch in "${architectures[@]}"; do
		link_and_report "$PTXIO_BUILD/tests/bench/programs/kernels.ptx"
		expect_at_most $most_registers 'used [0-9]+ registers'
		expect_wide_copies linked.cubin
	done
}

test_a_cuda_kernel_fits_a_full_block_and_copies_without_spills() {
	local arch
	need nvcc ptxas
	cat >kernel.cu <<-'END'
		#include <ptxio/device.h>
		__global__ void save(const float *data, size_t size)
		{
			int fd = ptxio_open("data", PTXIO_O_WRONLY, 0);
			ptxio_write(fd, &size, sizeof(size));
			ptxio_block_write(fd, data, size);
			ptxio_printf("%s: %d\n", "closed", ptxio_close(fd));
		}
	END
	nvcc -I"$PTXIO_SOURCE/include" -arch=compute_75 -ptx kernel.cu
	for arch in "${architectures[@]}"; do
		ptxas -v -arch="$arch" kernel.ptx -o kernel.cubin 2>report
		expect_at_most $most_registers 'Used [0-9]+ registers'
		expect_at_most 512 '[0-9]+ bytes cumulative'
		expect_at_most 0 '[0-9]+ bytes spill'
		expect_wide_copies kernel.cubin
	done
}

run_tests "$@"
