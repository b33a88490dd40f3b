# shellcheck shell=bash
# The harness, and what the scripts for threads.c share.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

# shellcheck disable=SC2034 # For the scripts that source this file.
old=$PTXIO_BUILD/tests/device/threads.ptx
new=$PTXIO_BUILD/tests/device/threads-sm70.ptx

# on_both COMMAND...: runs it with $program built for sm_30, then for sm_70.
on_both() {
	local program
	for program in "$old" "$new"; do
		echo "${program##*/}: $*"
		mkdir run
		(cd run && "$@")
		rm -r run
	done
}

# grid BLOCKS THREADS ARG...: launches, and never hangs.
grid() {
	launch --timeout "${PTXIO_TIME_LIMIT:-200}" --grid "$1" --block "$2" "${@:3}"
}

make_records() {
	seq -f %07.0f 0 $(($1 - 1)) >records
}

# has_lines FILE COUNT
has_lines() {
	[ -e "$1" ] && [ "$(wc -l <"$1")" -eq "$2" ]
}

# counter NAME: its value in what --stats left in ./err.
counter() {
	sed -n "s/^$1: //p" err
}
