#!/bin/sh
# demo.sh FOLDER [CLANG]: compiles the examples to PTX in FOLDER, runs them, and
# checks what they did against the host. ptxio-cc and nvptx-run must be on PATH.
set -eu
examples=$(cd "$(dirname "$0")" && pwd)
clang=${2:-clang-19}
mkdir -p "$1"
cd "$1"
cp "$examples/hello.c" "$examples/wc.c" "$examples/mandelbrot.c" "$examples/cat.c" .

show() {
	printf '$ %s\n' "$*" >&2
	"$@"
}

printf '\n== Device code writes a file\n'
show ptxio-cc "$clang" -O2 hello.c -o hello
show nvptx-run hello
show cat hello.txt
echo 'Hello, host' | cmp - hello.txt

printf '\n== Device code reads a file and counts it\n'
show ptxio-cc "$clang" -O2 wc.c -o wc
show nvptx-run wc wc.c >counts
cat counts
LC_ALL=C wc wc.c | xargs | cmp - counts
echo "The host's wc agrees."

printf '\n== Device code writes an image\n'
show ptxio-cc "$clang" -O2 mandelbrot.c -o mandelbrot
show nvptx-run mandelbrot mandelbrot.pgm
"${CC:-cc}" -I"$examples/../include" mandelbrot.c -o on-host
./on-host on-host.pgm
cmp mandelbrot.pgm on-host.pgm
echo "$PWD/mandelbrot.pgm has the bytes that the same C writes on the host."

printf '\n== Device code copies 100 MiB of random bytes\n'
trap 'rm -f original copy' EXIT
head -c 104857600 /dev/urandom >original
show ptxio-cc "$clang" -O2 cat.c -o cat
show nvptx-run --stats cat original >copy
cmp original copy
echo "The copy is exact."

printf '\n== Lua, unchanged, is built by its own makefile and runs on a GPU thread\n'
fetch=$(dirname "$(command -v ptxio-cc)")/../share/ptxio/cc/debian-source
if ! ptxio-cc "$clang" -E -dM -x c /dev/null | grep -q PTXIO_MUSL || ! tarball=$("$fetch" lua5.4); then
	echo "Left out: it needs musl, and Debian's source package lua5.4."
	exit
fi
mkdir -p lua
tar -xf "$tarball" -C lua --strip-components=1
show make -s -j"$(nproc)" -C lua/src lua CC="ptxio-cc $clang" AR='ar rc'
cat >count.lua <<'END'
local lines = 0
for _ in io.lines(arg[1]) do lines = lines + 1 end
print(_VERSION, lines .. " lines", select(2, pcall(error, "an error, caught")))
END
show lua/src/lua count.lua wc.c
