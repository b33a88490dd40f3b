#!/usr/bin/env bash
# Makes ./fprintf with newlib, and ./fprintf-native, if GCC for nvptx is there.
set -eu
PATH=$PTXIO_BUILD/bin:$PATH:${XDG_CACHE_HOME:-$HOME/.cache}/ptxio/toolchain/bin

type nvptx-none-gcc || exit 0
cat >fprintf.c <<'END'
#include <stdio.h>
int main(void)
{
	return fprintf(stdout, "%d is %.1e\n", 42, 42.0) < 0;
}
END
cc -O2 fprintf.c -o fprintf-native
ptxio-cc nvptx-none-gcc -O2 fprintf.c -o fprintf
