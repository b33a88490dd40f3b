# shellcheck shell=bash disable=SC2154 # ptxio-cc sets the variables.
# A host GCC that offloads OpenMP or OpenACC regions. Compiling needs only search
# paths. Linking adds the device library to the offload image, and the host part.

sources=$pkgdatadir/offload
additions=(-isystem "$sources/host/offload/include" -idirafter "$includedir")

# A GCC in its build tree is told where its programs and libgomp's headers are.
find_own_parts() {
	local previous='' argument
	own_parts=()
	for argument; do
		case $previous:$argument in
		-B:*) own_parts+=("-B$argument") ;;
		*:-B?* | *:--sysroot=*) own_parts+=("$argument") ;;
		*:-I?*) own_parts+=(-idirafter "${argument#-I}") ;;
		esac
		previous=$argument
	done
}

# Module files differ between releases of gfortran, so each run makes its own.
add_fortran_module() {
	run "$compiler" "${own_parts[@]}" -x f95 -fsyntax-only -I"$sources" -J"$scratch" \
		"$sources/host/offload/ptxio.f90"
	additions+=(-I"$scratch")
}

# Prints -fopenmp or -fopenacc, as the options say or else the objects show.
find_model() {
	local options=$1 argument objects=(/dev/null) models=()
	shift
	[[ $options != *"'-fopenmp'"* ]] || models+=(-fopenmp)
	[[ $options != *"'-fopenacc'"* ]] || models+=(-fopenacc)
	for argument; do
		[[ $argument != *.[oa] || ! -f $argument ]] || objects+=("$argument")
	done
	if [ ${#models[@]} -eq 0 ]; then
		! grep -q GOMP_target_ext -- "${objects[@]}" || models+=(-fopenmp)
		! grep -q GOACC_parallel -- "${objects[@]}" || models+=(-fopenacc)
	fi
	# With both, GCC refuses to offload.
	[ ${#models[@]} -ne 1 ] || echo "${models[0]}"
}

check_offload_compiler() {
	local version
	version=$("$compiler" -dumpversion)
	[[ $("$compiler" "${own_parts[@]}" -print-prog-name=accel/nvptx-none/mkoffload) == /* ]] ||
		die "$compiler cannot offload: install gcc-${version%%.*}-offload-nvptx"
	[[ $("$compiler" -dumpmachine) == x86_64-*linux-gnu ]] ||
		die "offloading needs an x86-64 Linux host with glibc"
}

add_device_library() {
	local data=$pkgdatadir lib=$libdir
	# GCC splits these options at spaces and commas.
	if [[ $data$lib == *[\ ,]* ]]; then
		[[ $scratch != *[\ ,]* ]] ||
			die "GCC cannot pass on a folder with a space or a comma: $scratch"
		data=$scratch/share lib=$scratch/lib
		run ln -s "$pkgdatadir" "$data"
		run ln -s "$libdir" "$lib"
	fi
	local wrapper=$data/cc/offload-wrapper,$lib/ptxio/ptxio-link
	# Older assemblers ask ptxas for an architecture that it has dropped.
	additions+=("-foffload-options=nvptx-none=-Wa,--no-verify -wrapper $wrapper")
}

# GCC 13 and later do this themselves.
add_fortran_library() {
	[[ $1 != *' -lgfortran '* ]] || additions+=('-foffload-options=nvptx-none=-lgfortran -lm')
}

add_hooks() {
	local model=$1
	run "$compiler" "${own_parts[@]}" -x c "$model" -fPIC -I"$sources" -I"$includedir" \
		-c "$sources/host/offload/hooks.c" -o "$scratch/hooks.o"
	# Debian's own table of offloaded code has relocations in its text.
	additions+=("$model" -Xlinker "$scratch/hooks.o" "-Wl,-z,notext")
	case $model in
	-fopenmp) additions+=("-Wl,--wrap=GOMP_target_"{ext,data_ext,update_ext,enter_exit_data}) ;;
	-fopenacc) additions+=("-Wl,--wrap=acc_shutdown,--wrap=acc_shutdown_h_") ;;
	esac
}

# Files go by -Xlinker: more inputs would change the names of dumps and profiles.
add_for_linking() {
	local plan=$1 model libraries
	shift
	model=$(find_model "$plan" "$@")
	if [[ -n $model && $plan != *"'-foffload=disable'"* ]]; then
		check_offload_compiler
		add_hooks "$model"
	fi
	add_device_library
	add_fortran_library "$plan"
	read -ra libraries <<<"$host_libraries"
	additions+=("-Wl,--wrap=_gfortran_st_write,--wrap=_gfortran_st_write_done"
		-Xlinker "$libdir/ptxio/libptxio-offload.a" "${libraries[@]}")
}

compile() {
	local plan
	# GCC knows best what its arguments mean, and reports bad ones below.
	plan=$("$compiler" -### "$@" 2>&1) || plan=
	make_scratch
	find_own_parts "$@"
	[[ $plan != */f951\ * ]] || add_fortran_module
	[[ $plan != */collect2\ * || $plan == *"'-r'"* ]] ||
		add_for_linking "$plan" "$@"
	run "$compiler" "$@" "${additions[@]}"
}
