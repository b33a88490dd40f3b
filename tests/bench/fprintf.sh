#!/usr/bin/env bash
# fprintf.sh build: makes ./fprintf with newlib, if all the tools are there.
# fprintf.sh assemble: does to it what a driver's JIT would.
set -eu
PATH=$PTXIO_BUILD/bin:$PATH:$HOME/.cache/ptxio/toolchain/bin${CUDA_HOME:+:$CUDA_HOME/bin}

if [ "$1" = assemble ]; then
	for module in image/*.ptx; do
		ptxas -c -arch=sm_90 "$module" -o "${module%.ptx}.cubin"
	done
	nvlink -arch=sm_90 image/*.cubin -o linked.cubin
elif type nvptx-none-gcc ptxas nvlink; then
	ptxio-cc nvptx-none-gcc -O2 -xc - -o fprintf <<-'END'
		#include <stdio.h>
		int main(void)
		{
			return fprintf(stdout, "%d is %.1e\n", 42, 42.0) < 0;
		}
	END
	mkdir image
	"$PTXIO_BUILD/tests/linker/link-image" fprintf image
fi
