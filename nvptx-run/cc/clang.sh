# shellcheck shell=bash disable=SC2154 # ptxio-cc sets the variables.
# clang, with no C library. Objects are PTX text, and a program is its modules
# joined by NULs: nvptx-run links in the device library when it loads one.

inputs=() options=() output='' mode=link

check_version() {
	local major
	major=$("$compiler" -dumpversion)
	[ "${major%%.*}" -ge 19 ] ||
		die "$compiler is version $major, and variadic functions need 19"
}

sort_arguments() {
	while [ $# -gt 0 ]; do
		case $1 in
		-o | -D | -U | -I | -L | -l | -x | -M[FQT] | -include | -imacros | \
			-isystem | -iquote | -idirafter | -Xclang | -mllvm)
			[ $# -gt 1 ] || die "$1 needs an argument"
			case $1 in
			-o) output=$2 ;;
			-[Ll]) ;;
			*) options+=("$1" "$2") ;;
			esac
			shift
			;;
		-o*) output=${1#-o} ;;
		-c) mode=object ;;
		-S) [ "$mode" = other ] || mode=assembly ;;
		-E | -M | -MM | -fsyntax-only | --version | -print-*)
			mode=other
			options+=("$1")
			;;
		-lm | -lc | -L*) ;;
		-l*) die "$1: there are no libraries for clang; name the objects" ;;
		-?*) options+=("$1") ;;
		*) inputs+=("$1") ;;
		esac
		shift
	done
}

# By default, the oldest PTX that will do: it runs on every GPU and driver.
target_options() {
	local option
	target=(-march=sm_30 --cuda-feature=+ptx60)
	for option in "${options[@]}"; do
		case $option in -march=*) target=() ;; esac
	done
}

# clang makes these into operations that PTX lacks, and then crashes. As plain
# calls they can be the program's own, or the host's.
plain_math=(-fno-builtin-{{,a}{sin,cos,tan},{sin,cos,tan}h,exp{,2},log{,2,10},pow,l{,l}r{ound,int}}{,f})

run_clang() {
	run "$compiler" --target=nvptx64-nvidia-cuda "${target[@]}" \
		-Wno-unknown-cuda-version -nostdlibinc -I"$includedir" \
		-idirafter "$pkgdatadir/libc" "${plain_math[@]}" \
		"${options[@]}" "$@"
}

# Whether clang will write PTX with debug sections, whose names need mending.
has_debug_sections() {
	[[ " ${options[*]}" == *' -g'* && " ${options[*]} " != *' -emit-llvm '* ]]
}

# Whether what is written to this name cannot be read back from it.
is_stream() {
	[[ $1 == - || $1 == /dev/std* || $1 == /dev/fd/* || -e $1 && ! -f $1 ]]
}

compile_to_ptx() {
	local raw=$2
	if ! has_debug_sections; then
		run_clang -S "$1" -o "$2"
		return
	fi
	if is_stream "$2"; then
		make_scratch
		raw=$scratch/debug.ptx
	fi
	run_clang -S "$1" -o "$raw"
	# With an option such as -###, clang writes nothing.
	if $show || [ -f "$raw" ]; then
		run "$link_tool" debug-names "$2" "$raw"
	fi
}

is_ptx() {
	[[ $1 == *.o || $1 == *.ptx || $1 == *.s ]]
}

# compile_each OPTION SUFFIX
compile_each() {
	local input name
	[[ -z $output || ${#inputs[@]} -eq 1 ]] ||
		die "-o with $1 takes one source file"
	for input in "${inputs[@]}"; do
		name=${input##*/}
		compile_to_ptx "$input" "${output:-${name%.*}$2}"
	done
}

compile_assembly() {
	if has_debug_sections; then
		compile_each -S .s
	else
		run_clang -S "${inputs[@]}" ${output:+-o "$output"}
	fi
}

link_program() {
	local input modules=()
	output=${output:-a.out}
	for input in "${inputs[@]}"; do
		[ ! "$input" -ef "$output" ] || die "$input is also the output"
	done
	if [ ${#inputs[@]} -eq 1 ] && ! is_ptx "${inputs[0]}"; then
		compile_to_ptx "${inputs[0]}" "$output"
		return
	fi
	make_scratch
	for input in "${inputs[@]}"; do
		if ! is_ptx "$input"; then
			compile_to_ptx "$input" "$scratch/${#modules[@]}.ptx"
			input=$scratch/${#modules[@]}.ptx
		fi
		modules+=("$input")
	done
	run "$link_tool" join "$output" "${modules[@]}"
}

compile() {
	check_version
	sort_arguments "$@"
	target_options
	[[ $mode = other || ${#inputs[@]} -gt 0 ]] || die "no input files"
	case $mode in
	other) run_clang "${inputs[@]}" ${output:+-o "$output"} ;;
	assembly) compile_assembly ;;
	object) compile_each -c .o ;;
	link) link_program ;;
	esac
}
