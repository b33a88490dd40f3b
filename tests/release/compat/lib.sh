# shellcheck shell=bash
# The harness, a release's install and today's. `make check-compat` makes both.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

: "${RELEASE:?names a commit; make check-compat sets it}"
release=$PTXIO_BUILD/compat/$RELEASE/prefix
sources=$PTXIO_BUILD/compat/$RELEASE/source
today=$PTXIO_BUILD/compat/today/prefix
export PATH=$today/bin:$PATH PTXIO_DEVICE=sim

if [ ! -e "$release/../built" ]; then
	echo "1..0 # SKIP commit ${RELEASE::7} is not here: this is a tarball or a shallow clone"
	exit
elif [ -n "$SANITIZERS" ]; then
	echo "1..0 # SKIP a sanitized library needs a sanitized program"
	exit
fi

# source_of NAME: an example or test program of the release, in whichever folder.
source_of() {
	local found
	mapfile -t found < <(find "$sources"/{examples,tests} -name "$1")
	[ ${#found[@]} -eq 1 ] || fail "the release has ${#found[@]} files named $1"
	echo "${found[0]}"
}

# in_folder COMMAND...: runs it in an empty folder, and logs which case it is.
in_folder() {
	echo "== $*"
	(cd "$(mktemp -d -p .)" && "$@")
}

# by_each FUNCTION ARG...: with $builder naming the release's install, then today's.
by_each() {
	local builder
	for builder in "$release" "$today"; do
		echo "Built by $builder"
		in_folder "$@"
	done
}

# Options that put the builder's own client into a C program, as nvcc always does.
# shellcheck disable=SC2034 # For the scripts that source this file.
own_client=(-DPTXIO_IMPLEMENTATION -include ptxio/device.h)

# build COMPILER NAME OPTION...: makes ./program.
build() {
	"$builder/bin/ptxio-cc" "$1" -O2 "$(source_of "$2")" "${@:3}" -o program
}

# relink COMPILER NAME OPTION...: makes ./program today from the release's object.
relink() {
	"$release/bin/ptxio-cc" "$1" -O2 -c "$(source_of "$2")" "${@:3}" -o old.o
	"$today/bin/ptxio-cc" "$1" -O2 old.o "${@:3}" -o program
}

# each_way FUNCTION ARG...: the function's first argument says how to build.
each_way() {
	by_each "$1" build "${@:2}"
	in_folder "$1" relink "${@:2}"
}

# run ARG...: today's installed launcher, with $chunk_size if that is set.
run() {
	"$today/bin/nvptx-run" --timeout 200 ${chunk_size:+--chunk-size "$chunk_size"} "$@"
}
