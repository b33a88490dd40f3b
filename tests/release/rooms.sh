#!/usr/bin/env bash
# No files depend on each other in a circle. X.c and X.h are one unit, which
# depends on what it includes and on what defines the symbols that it uses.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

folders=(host src)
# Sources there of which this build may have no object.
unbuilt=(host/offload/hooks.c)

# Each of these takes the sources on stdin, and prints "USER USED" for units.

included_units() {
	local file name
	while read -r file; do
		while read -r name; do
			[ ! -e "$PTXIO_SOURCE/${file%/*}/$name" ] ||
				name=$(realpath -m --relative-to=/ "/${file%/*}/$name")
			echo "${file%.*} ${name%.*}"
		done < <(sed -En 's/^\s*#\s*include\s*"([^"]*)".*/\1/p' "$PTXIO_SOURCE/$file")
	done
}

linked_units() {
	local file
	grep '\.c$' | while read -r file; do
		list_symbols "$file"
	done >symbols
	awk '$3 ~ /^[Uwv]$/ { users[$2] = users[$2] " " $1; next }
		{ definers[$2] = definers[$2] " " $1 }
		END {
			for (symbol in users) {
				split(users[symbol], from)
				split(definers[symbol], to)
				for (i in from)
					for (j in to)
						print from[i], to[j]
			}
		}' symbols
}

# list_symbols SOURCE: prints "UNIT SYMBOL TYPE". Automake puts "TARGET-" before
# the name of an object that has flags of its own.
list_symbols() {
	local folder=$PTXIO_BUILD/${1%/*} name object
	name=$(basename "$1" .c)
	for object in "$folder/$name.o" "$folder"/*-"$name.o"; do
		[[ -e $object && ${object##*/} != *-*-"$name.o" ]] || continue
		nm -gP "$object" >listed
		sed "s|^|${1%.c} |" listed
		return
	done
	[[ " ${unbuilt[*]} " = *" $1 "* ]] || fail "$1 has not been built"
}

# Leaves the dependencies in ./edges.
find_edges() {
	need nm tsort
	(cd "$PTXIO_SOURCE" && find "${folders[@]}" -name '*.[ch]') >sources
	included_units <sources >edges
	linked_units <sources >>edges
}

test_no_files_depend_on_each_other_in_a_circle() {
	find_edges
	expect_match edges '^src/sim/link src/sim/decode/body$'
	expect_match edges '^src/sim/run/weak src/sim/run/machine$'
	tsort edges >/dev/null
}

# made_up STATUS FILE TEXT...: builds these files, and expects that of tsort.
made_up() {
	local status=$1 PTXIO_SOURCE=$PWD PTXIO_BUILD=$PWD folders=(room) file
	shift
	rm -rf room
	mkdir room
	while [ $# -gt 0 ]; do
		echo "$2" >"room/$1"
		shift 2
	done
	for file in room/*.c; do
		# shellcheck disable=SC2086 # CC may have several words.
		$CC -I. -c "$file" -o "room/target-$(basename "$file" .c).o"
	done
	find_edges
	expect_status "$status" tsort edges
}

test_a_circle_of_calls_or_of_includes_is_found() {
	local a='void b(void); void a(void) { b(); }'
	local b='extern int c; void b(void) { c++; }'
	made_up 0 a.c "$a" b.c "$b" c.c 'int c;'
	made_up 1 a.c "$a" b.c "$b" c.c 'int c; void a(void); void d(void) { a(); }'
	expect_match err 'room/c$'
	made_up 0 a.c '#include "room/a.h"' a.h '#include "b.h"' b.h 'int b;'
	made_up 1 a.c '#include "room/b.h"' a.h 'int a;' b.c '#include "a.h"' b.h 'int b;'
	made_up 1 a.c "$a" a.h '' b.c $'#include "a.h"\nvoid b(void) {}'
}

run_tests "$@"
