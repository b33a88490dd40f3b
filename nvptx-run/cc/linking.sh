# shellcheck shell=bash
# What build systems tell a linker, for both clang and GCC. Whoever sources this
# defines die, and gets from read_linker_arguments:
#
#     link_inputs   files, found, between --whole-archive and its opposite
#     link_names    --host-call and --undefined, each with a name
#     stack_size    from -z stack-size=

link_inputs=() link_names=() link_folders=() stack_size=''

# expand_responses ARGUMENT...: into $expanded, with each @FILE's words in its place.
expand_responses() {
	local argument words depth=$((${depth:-0} + 1))
	[ $depth -gt 1 ] || expanded=()
	[ $depth -lt 20 ] || die "response files refer to each other without end"
	for argument; do
		if [[ $argument != @?* ]]; then
			expanded+=("$argument")
			continue
		fi
		[ -r "${argument#@}" ] || die "cannot read the response file ${argument#@}"
		mapfile -d '' words < <(sed '1s/^\xef\xbb\xbf//; s/\r$//' <"${argument#@}" |
			xargs -r printf '%s\0')
		wait $! || die "the quotes of ${argument#@} do not match"
		expand_responses "${words[@]}"
	done
}

is_host_library() {
	[[ $1 == *.so && $(head -c 4 "$1" | tr -d '\0') != '!<ar' ]]
}

# find_library NAME: as for -lNAME. Sets $found, or fails.
find_library() {
	local folder file files=("lib$1.so" "lib$1.a")
	[[ $1 != :* ]] || files=("${1#:}")
	for folder in "${link_folders[@]}"; do
		for file in "${files[@]}"; do
			found=$folder/$file
			[ ! -f "$found" ] || is_host_library "$found" || return 0
		done
	done
	return 1
}

# These are parts of the C library.
is_standard_library() {
	[[ $1 =~ ^(c|m|dl|rt|pthread|util|crypt|xnet|atomic|gcc|ssp|(std)?c\+\+)$ ]]
}

# Options about ELF, shared libraries or the order of archives change nothing here.
means_nothing() {
	case ${1#-} in
	O[0-3] | [sSxXEg\(\)] | B*static | B*dynamic | Bsymbolic* | static | pie | no-pie | \
		-start-group | -end-group | *-as-needed | -no-undefined* | *-shlib-undefined | \
		*-gc-sections | *export-dynamic | -strip-* | -build-id* | -hash-style=* | \
		*-new-dtags | -eh-frame-hdr | -sort-* | *-warn* | \
		-discard-* | -icf=* | *rpath*=* | *soname=* | *version-script=* | \
		-exclude-libs=* | -dynamic-list=* | -push-state | -pop-state | \
		fno-lto | flto*) ;;
	*) return 1 ;;
	esac
}

add_library() {
	if find_library "$1"; then
		link_inputs+=("$found")
	elif ! is_standard_library "$1"; then
		die "cannot find -l$1"
	fi
}

# Takes the option that its arguments begin with, and sets $taken to its length.
read_linker_option() {
	taken=1
	case $1 in
	-[Lluzh] | --undefined | -rpath | -rpath-link | --rpath | -soname | --soname | \
		-version-script | --version-script | --exclude-libs | -retain-symbols-file)
		[ $# -gt 1 ] || die "the linker's $1 needs an argument"
		taken=2
		case $1 in
		-[Lluz]) set -- "$1$2" ;;
		--undefined) set -- "-u$2" ;;
		*) return ;;
		esac
		;;
	esac
	case $1 in
	--version | -[vV])
		echo "ptxio-ld, for PTX (it takes the usual options of GNU ld)"
		[ "$1" != --version ] || exit 0
		;;
	-l*) add_library "${1#-l}" ;;
	-u*) link_names+=(--undefined "${1#-u}") ;;
	--undefined=* | --host-call=*) link_names+=("${1%%=*}" "${1#*=}") ;;
	-zstack-size=*) stack_size=${1#*=} ;;
	-[Lz]*) ;;
	--whole-archive | --no-whole-archive) link_inputs+=("$1") ;;
	-?*) means_nothing "$1" || die "the linker's option $1 is not supported" ;;
	*) link_inputs+=("$1") ;;
	esac
}

# Each -L serves every -l, wherever they are.
read_linker_arguments() {
	local argument previous='' taken found at=0 all=("$@")
	for argument; do
		[[ $previous != -L ]] || link_folders+=("$argument")
		[[ $argument != -L?* ]] || link_folders+=("${argument#-L}")
		previous=$argument
	done
	while [ $at -lt $# ]; do
		read_linker_option "${all[@]:at:2}"
		at=$((at + taken))
	done
}

# launcher_command BINDIR: sets $launcher, for a program's first line. An nvptx-run
# on PATH comes before the one beside this ptxio-cc.
launcher_command() {
	[[ $stack_size =~ ^[[:alnum:]]*$ ]] || die "$stack_size is no size for a stack"
	launcher="exec nvptx-run${stack_size:+ -S $stack_size}"
	[[ ! $1 =~ ^[[:alnum:]/._+@-]+$ ]] || launcher="PATH=\$PATH:$1 $launcher"
}
